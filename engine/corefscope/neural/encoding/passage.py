"""What the head is told about a text. It holds no gold.

The head counts in *units*: words under a frozen encoder; subtokens, with each segment's opening
and closing token among them, under a fine-tuned one.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, count

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from corefscope.documents import Document, Span
from corefscope.neural.devices import send
from corefscope.neural.encoding.segments import Segment

_FRAME = -1
_DETERMINERS = frozenset(("the", "a", "an", "this", "that", "these", "those", "'s", "’s", "'"))


@dataclass(frozen=True)
class TokenisedPassage:
    """Consecutive segments of one document. Each tensor has one value per unit, on the CPU."""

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

    def part(self, start: int, stop: int) -> "TokenisedPassage":
        """Cut out the passage of segments `start` up to `stop`."""
        units = self.units(start, stop)
        columns = (column[units] for column in self.columns)
        return TokenisedPassage(
            self.key, self.segments[start:stop], self.sizes[start:stop], self.genre, *columns
        )

    def joined(self, following: "TokenisedPassage") -> "TokenisedPassage":
        segments, sizes = self.segments + following.segments, self.sizes + following.sizes
        columns = map(torch.cat, zip(self.columns, following.columns, strict=True))
        return TokenisedPassage(self.key, segments, sizes, self.genre, *columns)

    @property
    def columns(self) -> tuple[Tensor, ...]:
        return self.word, self.sentence, self.speaker, self.segment, self.form

    def in_words(self, spans: Tensor) -> list[Span]:
        """Spans of units, [n_spans, 2], as spans of the document's words."""
        return list(map(Span, *self.word[spans].T.tolist()))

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


class Batch:
    """Passages end to end, as one forward pass reads them. Its tensors are on the device.

    Spans stay on the CPU, and count their units from the start of the batch. So every shape is
    known without asking the device, which would have to finish its work to answer.
    """

    def __init__(self, passages: Sequence[TokenisedPassage], device: torch.device) -> None:
        self.passages, self.device = passages, device
        self.lengths = [len(passage) for passage in passages]
        self.offsets = [0, *accumulate(self.lengths)][:-1]
        tables = []
        for number, passage in enumerate(passages):
            sentence = passage.sentence
            room = torch.searchsorted(sentence, sentence, right=True) - torch.arange(len(passage))
            own = (torch.full_like(room, number), torch.full_like(room, passage.genre))
            tables.append(torch.stack([room, *own, *passage.columns[1:]]))
        table = torch.cat(tables, dim=1)
        self.room_on_cpu = table[0]
        """Units from each one to the end of its sentence."""
        self.room, self.owner, self.genre, *others = send(table, device)
        self.sentence, self.speaker, self.segment, self.form = others

    def divide(self, spans: Tensor) -> Iterator[tuple[TokenisedPassage, slice, Tensor]]:
        """Divide sorted spans by passage: yield it, its rows, and its spans from its own start."""
        starts = spans[:, 0].contiguous()
        firsts = torch.searchsorted(starts, torch.tensor(self.offsets)).tolist()
        rows = map(slice, firsts, [*firsts[1:], len(spans)])
        for passage, own, offset in zip(self.passages, rows, self.offsets, strict=True):
            yield passage, own, spans[own] - offset


def passage_of(
    document: Document, segments: tuple[Segment, ...], *, by_word: bool, genres: Sequence[str]
) -> TokenisedPassage:
    """Make the passage of a whole document."""
    n_words = len(document.words)
    sentences = np.searchsorted(document.sentence_starts, np.arange(n_words + 1), side="right") - 1
    sentences[-1] = len(document.sentence_starts)
    speakers = _numbered(document.speakers) if document.speakers else np.ones(n_words, np.int64)
    forms = _numbered(list(map(str.lower, document.words)), zero=_DETERMINERS)

    tables = [np.zeros((5, 0), dtype=np.int64)]
    for index, segment in enumerate(segments):
        start, stop = segment.words.start, segment.words.stop
        word = np.arange(start, stop).repeat(1 if by_word else segment.word_lengths)
        table = np.stack([word, sentences[word], speakers[word], 0 * word + index, forms[word]])
        if not by_word:
            # As coref-hoi places them: both count as the word before and the sentence after.
            opening = (max(0, start - 1), sentences[start], _FRAME, index, 0)
            table = np.column_stack([opening, table, (stop - 1, sentences[stop], _FRAME, index, 0)])
        tables.append(table)
    columns = torch.from_numpy(np.concatenate(tables, axis=1))
    sizes = [table.shape[1] for table in tables[1:]]
    genre = next((genres.index(g) for g in (document.genre, document.key[:2]) if g in genres), 0)
    return TokenisedPassage(document.key, segments, tuple(sizes), genre, *columns)


def blocks(passage: TokenisedPassage, limit: int) -> list[range]:
    """Divide a passage of over `limit` units into runs of segments of about half that size."""
    if len(passage) <= limit:
        return [range(len(passage.sizes))] if passage.sizes else []
    n_blocks = -(-2 * len(passage) // limit)
    owners = [(end - 1) * n_blocks // len(passage) for end in accumulate(passage.sizes)]
    starts = [i for i, owner in enumerate(owners) if i == 0 or owner != owners[i - 1]]
    return [range(*bounds) for bounds in zip(starts, [*starts[1:], len(owners)], strict=True)]


def _numbered(values: Sequence[str], zero: Iterable[str] = ()) -> NDArray[np.int64]:
    """From 1, with the same number for equal values."""
    numbers = dict(zip(dict.fromkeys(values), count(1))) | dict.fromkeys(zero, 0)
    return np.fromiter(map(numbers.__getitem__, values), np.int64, len(values))
