"""Tab-separated lines, kept as bytes. Only the cells that are asked for become strings."""

import re
from itertools import islice
from sys import intern
from threading import Lock

import numpy as np
from numpy.typing import NDArray

from corefscope.formats import limits
from corefscope.formats.reading import Place, check_length

Indices = NDArray[np.intp]
_TAB, _NEWLINE = b"\t\n"
_ZEROS, _PLACE_VALUES = np.frombuffer(b"00000000", np.uint64)[0], 10.0 ** np.arange(7, -1, -1)


class _Recent:
    """Short cells that were read lately, each in the slot that its bytes hash to.

    A cell's key is its bytes with its tab, as two words of eight. A longer cell's key is all
    zeros, and is never kept.
    """

    MASKS = np.vstack([255 * np.tri(17, 16, -1, np.uint8), np.zeros(16, np.uint8)]).view(np.uint64)
    """By a cell's length."""

    def __init__(self) -> None:
        self.keys, self.cells = np.ones((2**14, 2), np.uint64), np.empty(2**14, object)
        self.lock = Lock()

    @staticmethod
    def slots(keys: NDArray[np.uint64]) -> Indices:
        mixed = (keys[:, 0] + keys[:, 1]) * np.uint64(0x9E3779B97F4A7C15)
        return (mixed >> np.uint64(50)).astype(np.intp)


_recent = _Recent()


class Grid:
    """A table of tab-separated cells, with a row for each line that is not empty."""

    def __init__(self, text: bytes, first_line: int) -> None:
        padded = b"".join((b"\n", text, b"" if text.endswith(b"\n") else b"\n", bytes(15)))
        self._text = memoryview(padded)[1:-15]
        before = np.frombuffer(padded, np.uint8)
        self._bytes = before[1:]
        # The eight, and the sixteen, bytes from each byte on.
        self._eights = np.ndarray(len(self._text), "<u8", padded, offset=1, strides=1)
        self._sixteens = np.ndarray(len(self._text), "V16", padded, offset=1, strides=1)
        self._begins = before - _TAB <= 1
        # Cell k is the bytes from _bounds[k] up to _bounds[k + 1], with its tab or line end.
        self._bounds = self._begins.nonzero()[0]
        lines = (before.take(self._bounds) == _NEWLINE).nonzero()[0]
        initials = self._bytes[self._bounds[lines[:-1]]]
        rows = (initials != _NEWLINE).nonzero()[0]
        self.initials = initials[rows]
        """Each row's first byte."""
        self._firsts = lines[rows]
        self.widths, self.lines = lines[1:][rows] - self._firsts, rows + first_line

    def __len__(self) -> int:
        return len(self.lines)

    def keep(self, rows: NDArray[np.bool_]) -> None:
        self.initials, self.widths = self.initials[rows], self.widths[rows]
        self.lines, self._firsts = self.lines[rows], self._firsts[rows]

    @property
    def has_empty_cell(self) -> bool:
        empty_lines = len(self._bounds) - 1 - self.widths.sum()
        return bool(np.count_nonzero(self._begins[1:] & self._begins[:-1]) > empty_lines)

    def _cells(self, index: int, rows: Indices | slice) -> tuple[Indices, Indices]:
        cells = self._firsts[rows] + (self.widths[rows] + index if index < 0 else index)
        return self._bounds[cells], self._bounds[1:][cells]

    def filled(self, index: int, blank: str) -> Indices:
        """The rows whose cell is not just that one character."""
        starts, stops = self._cells(index, slice(None))
        is_blank: NDArray[np.bool_] = (stops - starts == 2) & (self._bytes[starts] == ord(blank))
        return (~is_blank).nonzero()[0]

    def column(self, index: int, rows: Indices | slice = slice(None)) -> list[str]:
        """Give one column's cells in `rows`, all of which must have it.

        A negative index counts from each row's end.
        """
        return self._joined(*self._cells(index, rows)).split("\t")[:-1]

    def labels(self, index: int, rows: Indices | slice = slice(None)) -> list[str]:
        """Give a column whose cells recur, such as tags or words, with shared strings."""
        starts, stops = self._cells(index, rows)
        keys = self._sixteens[starts].view(np.uint64).reshape(-1, 2)
        keys &= _recent.MASKS.take(stops - starts, axis=0, mode="clip")
        slots = _recent.slots(keys)
        with _recent.lock:
            cells: NDArray[np.object_] = _recent.cells[slots]
            differs = (_recent.keys.take(slots, axis=0) != keys).view(np.uint16)
            if len(new := differs.nonzero()[0]):
                made = self._joined(starts[new], stops[new]).split("\t")[:-1]
                cells[new] = list(map(intern, made))
                new = new[keys[new, 0] > 0]
                _recent.keys[slots[new]], _recent.cells[slots[new]] = keys[new], cells[new]
        found: list[str] = cells.tolist()
        return found

    def _joined(self, starts: Indices, stops: Indices) -> str:
        """The cells, each followed by a tab."""
        lengths = stops - starts
        reached = lengths.cumsum()
        places = (stops - reached).repeat(lengths)
        places += np.arange(len(places))
        picked = self._bytes[places]
        picked[reached - 1] = _TAB
        return str(picked.data, "utf-8")

    def numbers(self, index: int, rows: Indices | slice = slice(None)) -> Indices:
        """Give a column as whole numbers, with -1 for a cell that is not one to eight digits."""
        starts, stops = self._cells(index, rows)
        lengths = stops - starts - 1
        # Shifted up, a cell's digits end its eight bytes, and zeros lead them.
        digits = (self._eights[starts] ^ _ZEROS) << (64 - 8 * lengths).astype(np.uint64)
        places = digits.astype("<u8", copy=False).view(np.uint8)
        values: Indices = (places.reshape(-1, 8) @ _PLACE_VALUES).astype(np.intp)
        values[((places > 9).view(np.uint64) > 0) | (lengths == 0) | (lengths > 8)] = -1
        return values

    def rows_with(self, pattern: bytes) -> Indices:
        places = [match.start() for match in re.finditer(pattern + rb".*", self._text)]
        rows: Indices = self._bounds[self._firsts].searchsorted(places, "right") - 1
        # Some may lie in lines that were not kept.
        kept: NDArray[np.bool_] = (rows >= 0) & (
            self._bounds[(self._firsts + self.widths)[rows]] > places
        )
        return rows[kept]


def unless_absent(cells: list[str], absent: frozenset[str]) -> tuple[str, ...] | None:
    """Return the cells, or None if no word has a value."""
    return None if absent.issuperset(cells) else tuple(cells)


def count_lines(text: bytes, start: int = 0, stop: int | None = None) -> int:
    """Count the line ends in part of a text. `bytes.count` takes several times as long."""
    return int(np.count_nonzero(np.frombuffer(text, np.uint8)[start:stop] == _NEWLINE))


def check_rows(place: Place, text: bytes, start: int, stop: int, row: bytes) -> None:
    """Refuses a document of too many words, before any memory is spent on it."""
    if stop - start > limits.DOCUMENT_WORDS < (lines := count_lines(text, start, stop) + 1):
        rows = re.compile(row, re.M).finditer(text, start, stop)
        check_length(
            place, max(lines // 8, sum(1 for _ in islice(rows, limits.DOCUMENT_WORDS + 1)))
        )
