"""The columns of a CoNLL document: cutting its lines into cells, and finding the words."""

import re
from functools import cache, lru_cache
from itertools import compress, pairwise
from operator import gt, ne
from typing import NamedTuple

from corefscope.formats.columns.brackets import parse_cell
from corefscope.formats.columns.grid import Grid

EMPTY = frozenset({"-", "_", "", "–", "—"})
NUMBER = re.compile(r"\d+(?:[-.]\d+)?(?:E\+\d+)?")
"""A word's number: 7, or 2-7 with its sentence's, or 7.0 after a spreadsheet."""
# The columns of a full CoNLL-2012 row.
WORD, TAG, TREE, SPEAKER, NAMED = 3, 4, 5, 9, 10

_WIDE_SPACE = re.compile(r"[\xa0\u2000-\u200a\u202f\u3000]")
SAMPLE = 200

Row = list[str]


class Columns(NamedTuple):
    """Which columns of a CoNLL document hold the word numbers and the words."""

    counter: int | None
    """The column that numbers the words."""
    word: int | None
    fixed: int
    """How many leading columns are known not to hold coreference."""


def grid_of(text: bytes, first_line: int) -> Grid:
    if b" " not in text and not (grid := Grid(text, first_line)).has_empty_cell:
        return grid
    lines = list(map(str.rstrip, text.decode().split("\n")))
    rows = map("\t".join, _split_rows(list(filter(None, lines))))
    return Grid("\n".join([line and next(rows) for line in lines]).encode(), first_line)


def _split_rows(lines: list[str]) -> list[Row]:
    """On tabs, which let a cell be empty or hold a space; else on runs of white space."""
    text = "\n".join(lines)
    if "\t" not in text and (text.isascii() or not _WIDE_SPACE.search(text)):
        return [line.split() for line in lines]
    if " " not in text and "\n\t" not in "\n" + text:
        rows = [line.split("\t") for line in lines]
    else:
        rows = [_split_mixed(line.strip(" \t")) for line in lines]
    if "\t\t" in text and any("" in row[: WORD + 1] for row in rows):
        return [[cell for cell in row if cell] for row in rows]  # Lined up with runs of tabs.
    return rows


def _split_mixed(line: str) -> Row:
    """Spaces pad the tabs, or stand in for some of them, or belong to a word or a name."""
    cells = [cell.strip(" ") for cell in line.split("\t")]
    if len(cells) == 1 or " " in cells[-1] or any("  " in cell for cell in cells):
        return re.split(r"[ \t]+", re.sub(r"(?<=[\d)]) ?\| ?(?=[\d(])", "|", line))
    return cells


def columns_of(grid: Grid, width: int) -> Columns:
    @cache
    def column(index: int) -> list[str]:
        return grid.column(index, (grid.widths[:SAMPLE] > index).nonzero()[0])

    @cache
    def counts(index: int) -> bool:
        return _counts(column(index))

    def is_coreference(index: int) -> bool:
        return index == width - 1 and all(c in EMPTY or parse_cell(c) for c in column(index))

    index: int | None
    if width >= 4 and counts(1) and counts(2) and is_running_text(column(0)):
        return Columns(2, 0, 3)
    if width >= 4 and counts(1) and counts(2):
        index, word = 2, WORD
    elif width >= 3 and counts(1) and is_running_text(column(0)):
        return Columns(1, 0, 2)
    elif width >= 3 and counts(1) and (width > 3 or not counts(0)):
        index, word = 1, 2
    elif counts(0):
        index, word = 0, 1
    else:
        repeats_id = width > 2 and len(grid) > 1 and len(set(column(0))) == 1
        index, word = None, int(repeats_id)
    if not is_running_text(column(word)):  # ECB+ has a topic, a subtopic and a file before it.
        later = range(word + 1, min(width - 1, 8))
        if at := next((i for i in later if is_running_text(column(i)) and counts(i - 1)), None):
            return Columns(at - 1, at, at + 1)
    if word >= width or is_coreference(word):
        return Columns(index, None, word)
    return Columns(index, word, NAMED + 1 if word == WORD and width > NAMED + 1 else word + 1)


def _counts(cells: list[str]) -> bool:
    """Whether a column numbers the words, sentences or parts. Words may be numbers, too."""
    if cells and cells.count(cells[0]) == len(cells):
        return bool(_number(cells[0]))
    numbers = list(filter(None, map(_number, cells)))
    if len(numbers) <= 0.8 * len(cells):
        return False
    if len(numbers) == len(cells):  # A column of nothing but numbers may skip some, as offsets do.
        falls = compress(numbers[1:], map(gt, numbers, numbers[1:]))
        return sum(b[-1] > 1 for b in falls) <= 0.2 * (len(numbers) - 1)
    in_order = sum(b[-1] <= 1 or (a <= b and b[0] <= a[0] + 1) for a, b in pairwise(numbers))
    return in_order >= 0.8 * (len(numbers) - 1)


@lru_cache(maxsize=4096)
def _number(cell: str) -> tuple[float, ...]:
    """Its parts, or none if it is no number. Every document has the same few."""
    if not NUMBER.fullmatch(cell):
        return ()
    return tuple(map(float, re.split(r"[-.]", cell.partition("E")[0].removesuffix(".0"))))


def is_running_text(cells: list[str]) -> bool:
    """Whether a column holds words and not ids.

    An id stays the same from row to row, or has a digit.
    """
    changed = "\t".join(compress(cells[1:], map(ne, cells, cells[1:])))
    changes = changed.count("\t") + 1 - len(re.findall(r"\d[^\t]*", changed))
    return changes > max(2, len(cells) / 2)
