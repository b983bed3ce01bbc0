"""What the head is told about a text. It holds no gold.

The head counts in *units*: words under a frozen encoder; subtokens, with each segment's opening
and closing token among them, under a fine-tuned one.
"""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate

import torch
from torch import Tensor

from corefscope.documents import Document, Span
from corefscope.neural.encoding.segments import Segment

_FRAME = -1
_DETERMINERS = frozenset(("the", "a", "an", "this", "that", "these", "those", "'s", "’s", "'"))


@dataclass(frozen=True)
class Passage:
    """Consecutive segments of one document. Each tensor has one value per unit."""

    key: str
    segments: tuple[Segment, ...]
    sizes: tuple[int, ...]
    """Units in each segment."""
    genre: int
    word: Tensor
    """The offset in the document of the unit's word."""
    sentence: Tensor
    speaker: Tensor
    segment: Tensor
    form: Tensor
    """Equal for words that are equal but for case; 0 for a determiner or possessive marker."""

    def __len__(self) -> int:
        return len(self.word)

    def units(self, start: int, stop: int) -> slice:
        """The units of segments `start` up to `stop`."""
        return slice(sum(self.sizes[:start]), sum(self.sizes[:stop]))

    def part(self, start: int, stop: int, device: torch.device) -> "Passage":
        """Segments `start` up to `stop`, on a device."""
        units = self.units(start, stop)
        columns = (column[units].to(device) for column in self._columns)
        return Passage(
            self.key, self.segments[start:stop], self.sizes[start:stop], self.genre, *columns
        )

    def joined(self, following: "Passage") -> "Passage":
        segments, sizes = self.segments + following.segments, self.sizes + following.sizes
        columns = map(torch.cat, zip(self._columns, following._columns, strict=True))
        return Passage(self.key, segments, sizes, self.genre, *columns)

    @property
    def _columns(self) -> tuple[Tensor, ...]:
        return self.word, self.sentence, self.speaker, self.segment, self.form

    def in_words(self, spans: Tensor) -> list[Span]:
        """Spans of units, [n_spans, 2], as spans of the document's words."""
        return [Span(start, end) for start, end in self.word[spans].tolist()]

    def in_units(self, span: Span) -> tuple[int, int] | None:
        """The units of a span of words, or None if it is not all in the passage."""
        first, last = self._extents.get(span.start), self._extents.get(span.end)
        return (first[0], last[1]) if first and last else None

    @cached_property
    def _extents(self) -> dict[int, tuple[int, int]]:
        extents: dict[int, tuple[int, int]] = {}
        pairs = zip(self.word.tolist(), self.speaker.tolist(), strict=True)
        for unit, (word, speaker) in enumerate(pairs):
            if speaker != _FRAME:
                extents[word] = (extents.get(word, (unit,))[0], unit)
        return extents


def passage_of(
    document: Document, segments: tuple[Segment, ...], *, by_word: bool, genres: Sequence[str]
) -> Passage:
    """A whole document."""
    n_words = len(document.words)
    sentences = [document.sentence_of(word) for word in range(n_words)]
    sentences.append(len(document.sentence_starts))
    speakers = _numbered(document.speakers or [""] * n_words)
    lowered = [word.lower() for word in document.words]
    forms = [
        0 if w in _DETERMINERS else n for w, n in zip(lowered, _numbered(lowered), strict=True)
    ]

    rows: list[tuple[int, int, int, int, int]] = []
    sizes = []
    for index, segment in enumerate(segments):
        lengths = [1] * len(segment.words) if by_word else segment.word_lengths
        units = [
            (word, sentences[word], speakers[word], index, forms[word])
            for word, length in zip(segment.words, lengths, strict=True)
            for _ in range(length)
        ]
        if not by_word:
            # As coref-hoi places them: both count as the word before and the sentence after.
            start, stop = segment.words.start, segment.words.stop
            units.insert(0, (max(0, start - 1), sentences[start], _FRAME, index, 0))
            units.append((stop - 1, sentences[stop], _FRAME, index, 0))
        rows += units
        sizes.append(len(units))
    columns = torch.tensor(rows, dtype=torch.long).view(-1, 5).T.contiguous()
    genre = next((genres.index(g) for g in (document.genre, document.key[:2]) if g in genres), 0)
    return Passage(document.key, segments, tuple(sizes), genre, *columns)


def blocks(passage: Passage, limit: int) -> list[range]:
    """One run of segments if there are at most `limit` units; else runs of about half that."""
    if len(passage) <= limit:
        return [range(len(passage.sizes))] if passage.sizes else []
    n_blocks = -(-2 * len(passage) // limit)
    owners = [(end - 1) * n_blocks // len(passage) for end in accumulate(passage.sizes)]
    starts = [i for i, owner in enumerate(owners) if i == 0 or owner != owners[i - 1]]
    return [range(*bounds) for bounds in zip(starts, [*starts[1:], len(owners)], strict=True)]


def _numbered(values: Iterable[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(value, len(numbers) + 1) for value in values]
