"""Twins: short texts that differ in a word that matters, such as “he” for “she”.

Test suites are made of them, and an answer to one twin is no answer to the other.
"""

import re
from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from corefscope.documents import Document
from corefscope.formats.align.characters import letters
from corefscope.formats.reading import Draft

_MOST_SENTENCES = 2
_MOST_WORDS = 80
"""A format without sentences gives any text as one, so its length is checked too."""
_ALIKE, _SLIP = 0.5, 0.2
"""Shares of a text's words that may differ."""
_MISSPELT = 1 / 3
"""The share of its letters in which a word may differ, and still be the same word."""
_MARKERS = ("cls", "sep", "unk", "s")


def bare_text(words: Sequence[str]) -> str:
    """A text's letters and digits: the same if a tool drops or changes its punctuation."""
    return "".join(piece for _, piece in _pieces(words))


def is_twin(draft: Draft, gold: Document) -> bool:
    """Whether a text is like a short gold text, but for the words of one of its mentions."""
    changes = _changes(draft, gold)
    return _count_words(changes) < _ALIKE * len(gold.words) and _touches_mention(changes, gold)


def is_another_sentence(draft: Draft, gold: Document) -> bool:
    """Whether a text differs from a short gold text in a mention, or by more than a slip."""
    changes = _changes(draft, gold)
    if _count_words(changes) > max(2, _SLIP * len(gold.words)) or _touches_mention(changes, gold):
        return True
    # A language model may talk around its answer, but a resolver adds no words.
    return any(each.rewords or (each.adds and draft.answer is None) for each in changes)


class _Change(NamedTuple):
    """A place where a text departs from the gold's."""

    words: range
    """The gold words that it replaces or skips. If it only adds, the range is empty."""
    old: str
    new: str
    """Without the markers that tokenisers write."""

    @property
    def adds(self) -> bool:
        return bool(self.new) and not self.old

    @property
    def rewords(self) -> bool:
        """Whether it has other words, and not just another spelling."""
        from rapidfuzz.distance import OSA

        if not (self.old and self.new):
            return False
        return OSA.normalized_distance(self.old, self.new) > _MISSPELT


def _changes(draft: Draft, gold: Document) -> list[_Change]:
    """Where a draft departs from a short gold text. An answer may stop early."""
    from rapidfuzz.distance import Indel  # Clean files start without it.

    is_short = len(gold.sentence_starts) <= _MOST_SENTENCES and len(gold.words) <= _MOST_WORDS
    if not is_short or not (ours := [piece for _, piece in _pieces(draft.document.words)]):
        return []
    theirs = _pieces(gold.words)
    pieces = [piece for _, piece in theirs]
    word_of = [*(word for word, _ in theirs), len(gold.words)]
    changes, here, there = [], 0, 0
    for block in Indel.opcodes(ours, pieces).as_matching_blocks():
        stops_early = here == len(ours) and draft.answer is not None
        new, old = ours[here : block.a], "".join(pieces[there : block.b])
        if not stops_early and "".join(new) != old:
            words = range(word_of[there], word_of[block.b - 1] + 1 if old else word_of[there])
            changes.append(_Change(words, old, "".join(p for p in new if p not in _MARKERS)))
        here, there = block.a + block.size, block.b + block.size
    return changes


def _count_words(changes: Sequence[_Change]) -> int:
    return len({word for change in changes for word in change.words})


def _touches_mention(changes: Sequence[_Change], gold: Document) -> bool:
    """Whether a word of a gold mention is replaced or skipped, or a word is put inside one."""
    mentions = gold.question.spans if gold.question else chain(*gold.entities)
    return any(
        each.words.start <= span.end and span.start < each.words.stop
        for span in mentions
        for each in changes
    )


def _pieces(words: Sequence[str]) -> list[tuple[int, str]]:
    """Each run of letters or digits, after the index of its word."""
    return [
        (at, piece) for at, word in enumerate(words) for piece in re.findall(r"\w+", letters(word))
    ]
