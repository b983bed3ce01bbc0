"""Carrying a document's mentions, heads and empty nodes from its own words to the gold's."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from corefscope.documents import Document, EmptyNode, Links, Mention, Span
from corefscope.formats.align.characters import Text
from corefscope.formats.align.links import moved_links
from corefscope.formats.reading import Draft, Listed, NoticeKind, Reading, cite, shorten
from corefscope.formats.shapes import shaped

if TYPE_CHECKING:
    from corefscope.formats.align.edits import Edits

OFF_WORDS = NoticeKind(
    "widened_mention", "mention", "widened {} to whole words, since an edge fell inside a word"
)
LOOPED = NoticeKind("repeated_passage", "mention", "left out {} in passages that the text repeats")

_CONTEXT = 12
"""Letters. A mention is in a repeated passage if so many on one side came with it before."""


@dataclass
class Carried:
    """A system's mentions in the gold's words."""

    mentions: list[Listed]
    shaped: list[tuple[Mention, str]] = field(default_factory=list)
    heads: dict[Span, int] = field(default_factory=dict)
    links: Links = field(default_factory=dict)

    @property
    def unplaced(self) -> int:
        return sum(bool(mention.unplaced) for mention, _ in self.shaped)


class Carrier:
    """Carries one document's mentions to the gold's words.

    Without `edits`, the two texts have the same letters.
    """

    def __init__(self, ours: Text, theirs: Text, edits: "Edits | None" = None) -> None:
        self._ours, self._theirs, self._edits = ours, theirs, edits

    def carry(self, draft: Draft, gold: Document, reading: Reading) -> Carried:
        carried = Carried([], links=moved_links(draft.links, self._span))
        moved: dict[Span, Span] = {}
        lost: list[Listed] = []
        for start, end, entity in draft.mentions:
            if not (covered := self._words(start, end)):
                lost.append((start, end, entity))
                continue
            first, last, exact = covered
            if not exact:
                own = shorten(" ".join(self._ours.words[start : min(end + 1, start + 60)]))
                reading.count(OFF_WORDS, f"“{own}” became {cite(gold, first, last)}")
            carried.mentions.append((first, last, entity))
            moved[Span(start, end)] = Span(first, last)
        for mention, entity in draft.shaped:
            if not (placed := self._mention(mention)):
                lost.append((mention.start, mention.end, entity))
                continue
            moved[mention] = placed
            if isinstance(placed, Mention):
                carried.shaped.append((placed, entity))
            else:  # Its gap was a word that the gold does not have.
                carried.mentions.append((placed.start, placed.end, entity))
        for span, head in draft.document.heads.items():
            if span in moved and (covered := self._words(head, head)):
                carried.heads.setdefault(moved[span], covered[0])
        for number, (start, _, entity) in enumerate(
            self._unrepeated(lost, moved, gold, reading), 1
        ):
            word = self._near(start)
            carried.shaped.append((Mention(word, word, unplaced=number), entity))
        return carried

    def _words(self, start: int, end: int) -> tuple[int, int, bool] | None:
        if not self._edits:
            return self._ours.carry(start, end, self._theirs)
        first, stop = self._ours.bounds[start], self._ours.bounds[end + 1]
        place = self._edits.place(first, max(stop, first + 1))
        if place and first == stop:
            place = place[0], place[0]
        return place and self._ours.carry(start, end, self._theirs, place)

    def _span(self, span: Span) -> Span | None:
        covered = self._words(*span)
        return Span(covered[0], covered[1]) if covered else None

    def _near(self, word: int) -> int:
        assert self._edits
        return self._edits.word_before(self._ours.bounds[word])

    def _mention(self, mention: Mention) -> Span | None:
        found = [self._words(*part) for part in mention.parts]
        nodes = {node: self._node(node) for node in mention.nodes}
        if not all(found) or not all(nodes.values()):
            return None
        words = (word for first, last, _ in filter(None, found) for word in range(first, last + 1))
        zero = nodes.get(mention.zero) if mention.zero else None
        return shaped(words, tuple(filter(None, nodes.values())), zero)

    def _node(self, node: EmptyNode, *, governed: bool = True) -> EmptyNode | None:
        if not (found := self._words(node.word, node.word)):
            return None
        dependencies = tuple(
            (moved, relation)
            for governor, relation in (node.dependencies if governed else ())
            if (moved := self._governor(governor)) is not None
        )
        word = found[1] if node.follows else found[0]
        return replace(node, word=word, dependencies=dependencies)

    def _governor(self, governor: int | EmptyNode) -> int | EmptyNode | None:
        if isinstance(governor, EmptyNode):
            return self._node(governor, governed=False)
        if governor < 0:
            return governor
        found = self._words(governor, governor)
        return found[1] if found else None

    def _unrepeated(
        self, lost: Sequence[Listed], placed: dict[Span, Span], gold: Document, reading: Reading
    ) -> Iterator[Listed]:
        """A loop says again what was scored already, and is no claim of its own."""
        text, bounds = self._ours.letters, self._ours.bounds

        def contexts(start: int, end: int) -> set[tuple[str, str, str]]:
            first, stop = bounds[start], bounds[end + 1]
            before, after = text[max(0, first - _CONTEXT) : first], text[stop : stop + _CONTEXT]
            return {(before, text[first:stop], ""), ("", text[first:stop], after)}

        seen = {context for span in placed for context in contexts(*span)} if lost else set()
        for start, end, entity in sorted(lost):
            if seen & (own := contexts(start, end)):
                reading.count(LOOPED, gold.key)
            else:
                yield start, end, entity
            seen |= own
