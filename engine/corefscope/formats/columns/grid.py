"""Tab-separated lines, kept as bytes. Only the cells that are asked for become strings."""

import re
from functools import cached_property
from itertools import islice
from sys import intern
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from corefscope.formats import limits
from corefscope.formats.reading import Place, check_length

Indices = NDArray[np.intp]
_TAB, _NEWLINE, _ZERO = b"\t\n0"


class _Recent:
    """Short cells that were read lately, each in the slot that its bytes hash to."""

    MASKS = np.array([2 ** (8 * length) - 1 for length in range(9)] + [0], np.uint64)
    """By a cell's length, with its tab. Past eight bytes its key is 0, which is never kept."""

    def __init__(self) -> None:
        self.keys, self.cells, self.lock = (
            np.ones(2**14, np.uint64),
            np.empty(2**14, object),
            Lock(),
        )

    @staticmethod
    def slots(keys: NDArray[np.uint64]) -> Indices:
        return (keys * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(50)).astype(np.intp)


_recent = _Recent()


class Grid:
    """Each line that is not empty is a row."""

    def __init__(self, text: bytes, first_line: int) -> None:
        self._text = text if text.endswith(b"\n") else text + b"\n"
        self._bytes = np.frombuffer(self._text, np.uint8)
        # Cell k is the bytes from _bounds[k] up to _bounds[k + 1], with its tab or line end.
        ends = (self._bytes - _TAB <= 1).nonzero()[0]
        self._bounds = np.concatenate(([0], ends + 1))
        stops = (self._bytes[ends] == _NEWLINE).nonzero()[0] + 1
        firsts = np.concatenate(([0], stops[:-1]))
        self.initials = self._bytes[self._bounds[firsts]]
        """Each row's first byte."""
        self.widths = stops - firsts
        self.lines = np.arange(first_line, first_line + len(firsts))
        self._firsts = firsts
        self.keep(self.initials != _NEWLINE)

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self.initials, self.widths = self.initials[rows], self.widths[rows]
        self.lines, self._firsts = self.lines[rows], self._firsts[rows]

    @property
    def has_empty_cell(self) -> bool:
        empty_lines = len(self._bounds) - 1 - self.widths.sum()
        return bool(np.count_nonzero(self._bounds[1:] - self._bounds[:-1] == 1) > empty_lines)

    def _cells(self, index: int, rows: Indices | slice) -> tuple[Indices, Indices]:
        cells = self._firsts[rows] + (self.widths[rows] + index if index < 0 else index)
        return self._bounds[cells], self._bounds[cells + 1]

    def filled(self, index: int, blank: str) -> dict[int, str]:
        """By row, the cells that are not just that one character."""
        starts, stops = self._cells(index, slice(None))
        rows = ((stops - starts != 2) | (self._bytes[starts] != ord(blank))).nonzero()[0]
        return dict(zip(rows.tolist(), self.column(index, rows), strict=True))

    def column(self, index: int, rows: Indices | slice = slice(None)) -> list[str]:
        """Every one of `rows` must have it. A negative index counts from each row's end."""
        starts, stops = self._cells(index, rows)
        lengths = stops - starts
        reached = lengths.cumsum()
        places = (stops - reached).repeat(lengths)
        places += np.arange(len(places))
        picked = self._bytes[places]
        picked[reached - 1] = _TAB
        return str(picked.tobytes(), "utf-8").split("\t")[:-1]

    def labels(self, index: int, rows: Indices | None = None) -> list[str]:
        """A `column` with few distinct cells, such as tags. Each is made a string only once."""
        rows = np.arange(len(self)) if rows is None else rows
        starts, stops = self._cells(index, rows)
        keys = self._eights[starts] & _recent.MASKS.take(stops - starts, mode="clip")
        slots = _recent.slots(keys)
        with _recent.lock:
            cells = _recent.cells[slots]
            if len(new := (_recent.keys[slots] != keys).nonzero()[0]):
                cells[new] = list(map(intern, self.column(index, rows[new])))
                new = new[keys[new] > 0]
                _recent.keys[slots[new]], _recent.cells[slots[new]] = keys[new], cells[new]
        found: list[str] = cells.tolist()
        return found

    def numbers(self, index: int, rows: Indices | slice = slice(None)) -> Indices:
        """-1 for a cell that is not one to eight digits."""
        starts, stops = self._cells(index, rows)
        lengths = stops - starts - 1
        values, unfit = np.zeros_like(lengths), (lengths == 0) | (lengths > 8)
        for place in range(min(8, lengths.max(initial=0))):
            digits = (self._bytes.take(stops - (2 + place), mode="clip") - _ZERO) * (
                lengths > place
            )
            values += digits * np.intp(10**place)
            unfit |= digits > 9
        values[unfit] = -1
        return values

    @cached_property
    def _eights(self) -> NDArray[np.uint64]:
        """The eight bytes from each byte on."""
        return np.ndarray(len(self._text), "<u8", self._text + bytes(7), strides=1)

    def rows_with(self, pattern: bytes) -> Indices:
        places = [match.start() for match in re.finditer(pattern + rb".*", self._text)]
        rows: Indices = self._bounds[self._firsts].searchsorted(places, "right") - 1
        # Some may lie in lines that were not kept.
        kept: NDArray[np.bool_] = (rows >= 0) & (
            self._bounds[(self._firsts + self.widths)[rows]] > places
        )
        return rows[kept]


def unless_absent(cells: list[str], absent: frozenset[str]) -> tuple[str, ...] | None:
    """None if no word has a value."""
    return None if absent.issuperset(cells) else tuple(cells)


def count_lines(text: bytes, start: int = 0, stop: int | None = None) -> int:
    """Its line ends. `bytes.count` takes several times as long."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8)[start:stop] == _NEWLINE))


def check_rows(place: Place, text: bytes, start: int, stop: int, row: bytes) -> None:
    """Refuses a document of too many words, before any memory is spent on it."""
    if stop - start > limits.DOCUMENT_WORDS < (lines := count_lines(text, start, stop) + 1):
        rows = re.compile(row, re.M).finditer(text, start, stop)
        check_length(
            place, max(lines // 8, sum(1 for _ in islice(rows, limits.DOCUMENT_WORDS + 1)))
        )
