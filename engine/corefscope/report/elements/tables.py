"""The table that pages show and exporters write: numbers, and how to print them."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from numbers import Integral, Real
from typing import Any, Literal, NamedTuple

import pandas as pd

from corefscope.report.elements.links import Link
from corefscope.report.elements.names import file_stem


class Cell(NamedTuple):
    """A cell by its labels in the frame. A label of a MultiIndex is a tuple."""

    row: Any
    column: Any
    value: Any


CellLink = Callable[[Cell], str | None]
"""Gives the address that a cell opens, or None."""


@dataclass(frozen=True, eq=False)
class Table:
    """A frame with what a reader needs to understand it. All its text is plain text.

    The index holds the row labels, and is not shown if it is an unnamed range. Rows and columns
    may have several levels. The keys of `formats` and `explanations` are labels of any level.
    """

    title: str
    frame: pd.DataFrame
    note: str = ""
    formats: Mapping[Hashable, str] = field(default_factory=dict)
    """Format specifications (",d", "+.1f", ".1%", "± .2f") by column, or else by row."""
    number_format: str = ""
    """For all other numbers. Default: ",d" for integers and ".1f" for the rest."""
    shading: Literal["none", "table"] = "none"
    totals: tuple[Hashable, ...] = ()
    """Rows and columns that sum up others: bold, and never shaded."""
    best: Collection[tuple[int, int]] = ()
    """Cells to print in bold, by the positions of their row and column."""
    tones: Mapping[str, Literal["good", "bad", "open"]] = field(default_factory=dict)
    """Texts that are verdicts, which HTML marks."""
    asides: Mapping[Hashable, str] = field(default_factory=dict)
    """Columns that only qualify their neighbour, such as intervals, with a short heading each."""
    printed: tuple[Hashable, ...] = ()
    """Of a table too wide for paper, the columns that LaTeX and Markdown keep."""
    explanations: Mapping[Hashable, str] = field(default_factory=dict)
    """What a row's or column's label means."""
    missing: str = "–"
    name: str = ""
    """A short name for files and sheets, such as "Table 4.8". Default: the title."""
    signature: str = ""
    """Where the numbers come from. A page's `Stamp` fills it in, with `documents` and `caution`."""
    sheet: str = ""
    """For a sheet, which has room for 31 characters, where `name` would be cut too soon."""
    unit: str = ""
    """What the numbers are, where the headings do not say: "errors per 1,000 gold mentions"."""
    caution: str = ""
    """What a page says once, at its top, and a file has to say for itself."""
    filter: str = ""
    """What narrowed the table, in sentences, such as "31 of 476 errors" and each condition."""
    documents: str = ""
    """What the numbers were counted on: "ontogum:test (30 documents)"."""
    subject: str = ""
    """What a page says around the table, and a file adds to its title: "bert vs spanbert"."""
    link: Callable[[Cell], Link | None] | None = None
    """What a click on a cell opens."""
    height: int | None = None
    """The most pixels that it takes on the screen, before it scrolls."""

    @property
    def key(self) -> str:
        """Names the table among those of its page, and is the stem of its files."""
        return file_stem(self.name or self.title)

    @property
    def file_title(self) -> str:
        return f"{self.title} ({self.subject})" if self.subject else self.title

    @property
    def page_note(self) -> str:
        """The note that is shown under the title on a page."""
        return f"{self.filter} {self.note}".strip()

    @property
    def own_note(self) -> str:
        """The part of the note that holds for this table alone, and not for all of its runs'."""
        return f"{unit_sentence(self.unit)} {self.page_note}".strip()

    @property
    def documents_sentence(self) -> str:
        return documents_sentence(self.documents)

    @property
    def file_note(self) -> str:
        """The whole note for an exported file, apart from the title and the signature."""
        parts = self.caution, self.own_note, self.documents_sentence
        return " ".join(part for part in parts if part)

    @cached_property
    def row_labels(self) -> list[tuple[Any, ...]]:
        """One tuple for each row; empty tuples where the index is not shown."""
        index = self.frame.index
        if isinstance(index, pd.RangeIndex) and index.name is None:
            return [()] * len(index)
        return [_levels(label) for label in index]

    @cached_property
    def row_titles(self) -> list[str]:
        """The headings above the row labels."""
        index = self.frame.index
        if isinstance(index, pd.RangeIndex) and index.name is None:
            return []
        return ["" if name is None else str(name) for name in index.names]

    @cached_property
    def column_labels(self) -> list[tuple[Any, ...]]:
        return [_levels(label) for label in self.frame.columns]

    @cached_property
    def values(self) -> list[list[Any]]:
        """The cells, row by row, with None for what is missing."""
        rows = self.frame.astype(object).to_numpy().tolist()
        return [[None if _is_missing(value) else value for value in row] for row in rows]

    @cached_property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds no text."""
        return [
            all(row[column] is None or is_number(row[column]) for row in self.values)
            for column in range(len(self.column_labels))
        ]

    @cached_property
    def glossary(self) -> dict[str, str]:
        """The explanations of the labels that the table has."""
        labels = {*self.row_titles, *chain(*self.row_labels, *self.column_labels)}
        return {str(term): text for term, text in self.explanations.items() if term in labels}

    def for_paper(self) -> "Table":
        return replace(self, frame=self.frame[list(self.printed)]) if self.printed else self

    def is_total(self, labels: tuple[Any, ...]) -> bool:
        return labels in self.totals or any(label in self.totals for label in labels)

    def specification(self, row: int, column: int) -> str:
        """The format specification of the number at this position."""
        for labels in (self.column_labels[column], self.row_labels[row]):
            for label in (labels, *reversed(labels)):
                if label in self.formats:
                    return self.formats[label]
        whole = isinstance(self.values[row][column], Integral)
        return self.number_format or (",d" if whole else ".1f")

    def text(self, row: int, column: int) -> str:
        """The cell at this position, as it is printed."""
        value = self.values[row][column]
        if value is None:
            return self.missing
        if not is_number(value):
            return plain(value)
        # A column of counts becomes one of floats as soon as one count is missing.
        prefix, space, number = self.specification(row, column).rpartition(" ")
        text = format(float(value), number.replace("d", ".0f"))
        text = text.replace("-", "−") if text.strip("+-0.%") else text.lstrip("+-")
        return prefix + space + text

    def header(self) -> list[str]:
        """The headings as one row, for formats that allow no more."""
        columns = (" · ".join(filter(None, map(str, labels))) for labels in self.column_labels)
        return [*self.row_titles, *columns]

    def header_groups(self, level: int) -> list[tuple[Any, int]]:
        """The column labels of one level, each with the number of columns that it covers."""
        groups: list[tuple[Any, int]] = []
        last = self.frame.columns.nlevels - 1
        for column, labels in enumerate(self.column_labels):
            before = self.column_labels[column - 1][: level + 1] if column else None
            if level < last and before == labels[: level + 1]:
                groups[-1] = (labels[level], groups[-1][1] + 1)
            else:
                groups.append((labels[level], 1))
        return groups

    def row_heading(self, row: int) -> list[str]:
        """A row's labels, blank where an outer label only repeats the one above."""
        labels = self.row_labels[row]
        above = self.row_labels[row - 1] if row else ()
        return [
            "" if level < len(labels) - 1 and above[: level + 1] == labels[: level + 1] else str(at)
            for level, at in enumerate(labels)
        ]


def unit_sentence(unit: str) -> str:
    return f"Unit: {unit}." if unit else ""


def documents_sentence(documents: str) -> str:
    return f"Based on {documents}." if documents else ""


def is_number(value: object) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool)


def plain(value: object) -> str:
    """A value that is no number, as text."""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list | tuple):
        return "; ".join(map(plain, value))
    return str(value)


def _levels(label: Any) -> tuple[Any, ...]:
    return label if isinstance(label, tuple) else (label,)


def _is_missing(value: Any) -> bool:
    return value is None or value is pd.NA or (isinstance(value, float) and value != value)
