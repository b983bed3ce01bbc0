"""A system's entities before and after an edit of the text, and the links that the edit changed."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from corefscope.documents import Clustering, Corpus, Document, Mention, Run, Span, clustering

BEFORE, AFTER = "Before the edit", "After the edit"
"""The keys of an edited text's two documents. A system is run on both, so that only the edit
differs, and not the context that a passage had in its document."""


class ChangedLink(NamedTuple):
    """A mention whose antecedent changed with the edit, in spans of the edited text.

    Its antecedent is the previous mention of its entity, if there is one.
    """

    mention: Span
    before: Span | None
    after: Span | None


def is_an_edit(corpus: Corpus) -> bool:
    return corpus.by_key.keys() == {BEFORE, AFTER}


@dataclass(frozen=True)
class Edit:
    """A system's output on a text before and after the user edited it."""

    corpus: Corpus
    run: Run

    @property
    def document(self) -> Document:
        return self.corpus.by_key[AFTER]

    @cached_property
    def earlier_entities(self) -> Clustering:
        """The entities from before the edit, in the edited text's words, less what was deleted."""
        taken: set[Span] = set()
        entities = []
        for entity in self.run.entities(BEFORE):
            entities.append(own := set(filter(None, map(self._carried, entity))) - taken)
            taken |= own
        return clustering(entities)

    @cached_property
    def changed_links(self) -> list[ChangedLink]:
        """The links that the edit changed.

        A link is unchanged if its two mentions are in one entity both before and after.
        """
        sides = self.earlier_entities, self.run.entities(AFTER)
        was, now = ({span: n for n, e in enumerate(side) for span in e} for side in sides)
        old, new = ({span: last for e in side for last, span in pairwise(e)} for side in sides)
        changed = []
        for mention in sorted(old.keys() | new.keys()):
            before, after = old.get(mention), new.get(mention)
            kept = before and mention in now and now.get(before) == now[mention]
            known = after and mention in was and was.get(after) == was[mention]
            if not (before and after and (kept or known)):
                changed.append(ChangedLink(mention, before, after))
        return changed

    @cached_property
    def _places(self) -> tuple[list[int], list[int]]:
        """For each old word, where a mention that starts there starts now, and likewise its end."""
        old, new = self.corpus.by_key[BEFORE].words, self.document.words
        starts, ends = list[int](), list[int]()
        for same in Levenshtein.opcodes(old, new).as_matching_blocks():
            # The old words since the last equal stretch became the new words since then.
            first, changed = ends[-1] + 1 if ends else 0, same.a - len(starts)
            if changed == same.b - first:
                starts += range(first, same.b)
                ends += range(first, same.b)
            else:
                starts += [first] * changed
                ends += [same.b - 1] * changed
            starts += range(same.b, same.b + same.size)
            ends += range(same.b, same.b + same.size)
        return starts, ends

    def _carried(self, span: Span) -> Span | None:
        starts, ends = self._places
        start, end = starts[span.start], ends[span.end]
        if start > end or isinstance(span, Mention):
            return None
        # Where its edge was rewritten, as "She" to "Then he", it is the mention found there now.
        old, new = self.corpus.by_key[BEFORE].words, self.document.words
        last_start = start if old[span.start] == new[start] else end
        first_end = end if old[span.end] == new[end] else start
        now = self._mentions
        starting = now[bisect_left(now, (start,)) : bisect_left(now, (last_start + 1,))]
        within = (mention for mention in starting if first_end <= mention.end <= end)
        return max(within, key=lambda mention: mention.width, default=Span(start, end))

    @cached_property
    def _mentions(self) -> list[Span]:
        return sorted(span for entity in self.run.entities(AFTER) for span in entity)
