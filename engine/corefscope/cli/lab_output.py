"""The lab's tables as text that fits a terminal."""

import shutil
import textwrap
from collections.abc import Iterator, Sequence, Set
from itertools import groupby

from corefscope.cli.console import print_table, say
from corefscope.lab.published import CITATION
from corefscope.lab.storage import by_corpus
from corefscope.lab.study.results import EXPERIMENTS, Study
from corefscope.report.elements.tables import Table
from corefscope.report.lab.parts import study_description
from corefscope.report.lab.tables import experiment_tables, findings_table

_GAP = 3  # Between two columns.
_Column = tuple[str, list[str]]
"""A heading, and a cell for each line."""


def print_studies(studies: Sequence[Study], keys: Sequence[str], *, findings: bool) -> None:
    for study in studies:
        _paragraph(f"{study.label}: {study_description(study)}.")
    _paragraph(f"Published figures are from {CITATION}.")
    groups = by_corpus(studies).values()
    explained: set[str] = set()
    for key in keys:
        say(f"\n== {key}: {EXPERIMENTS[key]} ==")
        if tables := [table for group in groups for table in experiment_tables(group, key)]:
            explained |= print_tables(tables, explained)
        else:
            say("Not run yet.")
    if findings and (verdicts := list(filter(None, map(findings_table, groups)))):
        say("\n== The paper's findings ==")
        print_tables(verdicts)


def print_tables(tables: Sequence[Table], explained: Set[str] = frozenset()) -> set[str]:
    """Each table once, and then the terms that are not explained yet. Returns all their terms."""
    for table in {(t.title, t.frame.to_csv()): t for t in tables}.values():
        _print_table(table)
    terms = {term: meaning for table in tables for term, meaning in table.glossary.items()}
    if new := [term for term in terms if term not in explained]:
        say()
        for term in new:
            _paragraph(f"{term}: {terms[term]}", indent="  ")
    return set(terms)


def _print_table(table: Table) -> None:
    """An outer row label takes a line of its own. Columns that do not fit follow below."""
    say(f"\n{table.title}")
    _paragraph(table.note)
    lines: list[tuple[str, int | None]] = []
    for row in range(len(table.values)):
        *outer, own = table.row_heading(row)
        lines += [(label, None) for label in outer if label]
        lines.append(("  " * len(outer) + own, row))
    labels = (table.row_titles[0], [label for label, _ in lines])
    for part in _parts(list(_groups(table, [row for _, row in lines])), _room() - _width([labels])):
        headings, cells = zip(labels, *part, strict=True)
        say()
        print_table(headings, zip(*cells, strict=True), left=1)


def _groups(table: Table, rows: Sequence[int | None]) -> Iterator[list[_Column]]:
    """The columns that belong together. Their shared name stands over the first of them."""
    numbered = enumerate(table.column_labels)
    for name, members in groupby(numbered, key=lambda column: column[1][0]):
        group: list[_Column] = []
        for column, (*outer, own) in members:
            above = str(name).replace(" on ", "\n").replace(" (", "\n(").split("\n")
            heading = ([] if group else above) + (own.rsplit(" ", 1) if outer else [])
            cells = ["" if row is None else table.text(row, column) for row in rows]
            group.append(("\n".join(heading), cells))
        yield group


def _parts(groups: Sequence[list[_Column]], room: int) -> Iterator[list[_Column]]:
    part: list[_Column] = []
    for group in groups:
        if part and _width([*part, *group]) > room:
            yield part
            part = []
        part = [*part, *group]
    yield part


def _width(columns: Sequence[_Column]) -> int:
    return sum(_GAP + max(map(len, [*heading.split("\n"), *cells])) for heading, cells in columns)


def _room() -> int:
    return shutil.get_terminal_size((120, 24)).columns


def _paragraph(text: str, indent: str = "") -> None:
    say(textwrap.fill(text, min(_room(), 100), subsequent_indent=indent))
