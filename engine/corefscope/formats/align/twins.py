"""Twins: short texts that differ in a word that matters, such as “he” for “she”.

Test suites are made of them, and an answer to one twin is no answer to the other.
"""

import re
from collections.abc import Sequence
from itertools import chain

from corefscope.documents import Document
from corefscope.formats.align.characters import letters
from corefscope.formats.reading import Draft

_MOST_SENTENCES = 2
_MOST_WORDS = 80
"""A format without sentences gives any text as one, so its length is checked too."""
_ALIKE, _SLIP = 0.5, 0.2
"""Shares of a text's words that may differ."""


def bare_text(words: Sequence[str]) -> str:
    """A text's letters and digits: the same if a tool drops or changes its punctuation."""
    return "".join(piece for _, piece in _pieces(words))


def is_twin(draft: Draft, gold: Document) -> bool:
    """Whether a text is like a short gold text, but for the words of one of its mentions."""
    changed = _changed_words(draft, gold)
    return len(changed) < _ALIKE * len(gold.words) and _touches_mention(changed, gold)


def is_another_sentence(draft: Draft, gold: Document) -> bool:
    """Whether a text differs from a short gold text in a mention, or by more than a slip."""
    changed = _changed_words(draft, gold)
    return len(changed) > max(2, _SLIP * len(gold.words)) or _touches_mention(changed, gold)


def _changed_words(draft: Draft, gold: Document) -> set[int]:
    """The words of a short gold text that a draft replaces or skips. An answer may stop early."""
    from rapidfuzz.distance import Indel  # Clean files start without it.

    is_short = len(gold.sentence_starts) <= _MOST_SENTENCES and len(gold.words) <= _MOST_WORDS
    if not is_short or not (ours := [piece for _, piece in _pieces(draft.document.words)]):
        return set()
    theirs = _pieces(gold.words)
    pieces = [piece for _, piece in theirs]
    changed, here, there = set[int](), 0, 0
    for block in Indel.opcodes(ours, pieces).as_matching_blocks():
        stops_early = here == len(ours) and draft.answer is not None
        if not stops_early and "".join(ours[here : block.a]) != "".join(pieces[there : block.b]):
            changed.update(word for word, _ in theirs[there : block.b])
        here, there = block.a + block.size, block.b + block.size
    return changed


def _touches_mention(words: set[int], gold: Document) -> bool:
    mentions = gold.question.spans if gold.question else chain(*gold.entities)
    return any(span.start <= word <= span.end for span in mentions for word in words)


def _pieces(words: Sequence[str]) -> list[tuple[int, str]]:
    """Each run of letters or digits, after the index of its word."""
    return [
        (at, piece) for at, word in enumerate(words) for piece in re.findall(r"\w+", letters(word))
    ]
