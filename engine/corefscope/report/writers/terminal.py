"""Blocks as text that fits a terminal. Charts, views, controls and links are left out."""

import io
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Card, Empty, Evidence, Files, Part, Text, walk

_GAP = 3  # Between two columns.
_LONGEST_LINE = 100  # Of a paragraph.
_WRAPPED = 40  # A column of text counts as no wider than this, and then wraps.


class _Column(NamedTuple):
    heading: str
    cells: list[str]
    is_text: bool

    @property
    def width(self) -> int:
        longest = max(map(len, [*self.heading.split("\n"), *self.cells]))
        return _GAP + (min(longest, _WRAPPED) if self.is_text else longest)


def terminal_text(blocks: Iterable[Block], width: int = 120, *, terms: bool = False) -> str:
    """Render blocks as text.

    Tables that follow each other and come from one source name it once, after the last.
    A note does not repeat the closing sentences of the previous table's note.

    With `terms`, each label is explained after the first table that has it.
    """
    paragraphs: list[str] = []
    explained: set[str] = set()
    source: tuple[str, ...] = ()
    last_note = ""

    def wrapped(*texts: str, indent: str = "") -> str:
        fill = textwrap.TextWrapper(
            min(width, _LONGEST_LINE),
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        ).fill
        return "\n".join(fill(text) for text in texts if text)

    def footer() -> str:
        return "\n".join(filter(None, (wrapped(*source[:-1]), *source[-1:])))

    for block in walk(blocks):
        if isinstance(block, Table | Files | Evidence):
            table = block if isinstance(block, Table) else block.table
            own = table.caution, table.documents_sentence, table.signature
            if own != source:
                paragraphs.append(footer())
                source = own
            if paragraphs[-1:] == [table.title]:  # The title of its folded part.
                paragraphs.pop()
            note, last_note = _without_shared_ending(table.own_note, last_note), table.own_note
            paragraphs.append("\n".join(filter(None, (table.file_title, wrapped(note)))))
            paragraphs += _grids(table.for_paper(), width)
            new = {t: text for t, text in table.glossary.items() if terms and t not in explained}
            paragraphs.append(wrapped(*(f"{t}: {text}" for t, text in new.items()), indent="  "))
            explained.update(new)
        elif isinstance(block, Part):
            paragraphs += filter(None, (block.title, wrapped(block.note)))
        elif isinstance(block, Text) and block.kind != "hint":
            paragraphs.append(f"{block.lead} {block.text}".strip())
        elif isinstance(block, Card):
            paragraphs.append("\n".join(block.sentences))
        elif isinstance(block, Empty):
            paragraphs.append(f"{block.title}. {block.advice}")
    return "\n\n".join(filter(None, [*paragraphs, footer()]))


def _without_shared_ending(note: str, previous: str) -> str:
    """Drop the closing sentences that `previous` also ends with, but keep the first sentence."""
    sentences, said = (re.split(r"(?<=\.) ", text) for text in (note, previous))
    while len(sentences) > 1 and said and sentences[-1] == said.pop():
        sentences.pop()
    return " ".join(sentences)


def _grids(table: Table, width: int) -> Iterator[str]:
    """Columns that do not fit follow below, under the same row labels."""
    headings = [table.row_heading(row) for row in range(len(table.values))]
    labels = [
        _Column(title, [heading[level] for heading in headings], is_text=True)
        for level, title in enumerate(table.row_titles)
    ]
    room, part = width - sum(column.width for column in labels), list[_Column]()
    for group in _groups(table):
        # Without row labels, nobody could tell which rows of two grids belong together.
        if labels and part and sum(column.width for column in (*part, *group)) > room:
            yield _grid([*labels, *part], width)
            part = []
        part += group
    yield _grid([*labels, *part], width)


def _groups(table: Table) -> Iterator[list[_Column]]:
    """The columns that stay together. Their shared name stands over the first of them."""
    rows, numbered = range(len(table.values)), enumerate(table.column_labels)
    starts = [at for at, labels in enumerate(table.column_labels) if labels[-1] not in table.asides]

    def owner(column: tuple[int, tuple[object, ...]]) -> object:
        at, labels = column
        return labels[0] if len(labels) > 1 else max((s for s in starts if s <= at), default=at)

    for _, members in groupby(numbered, key=owner):
        group: list[_Column] = []
        above: list[object] = []
        for column, (*outer, own) in members:
            cells = [table.text(row, column) for row in rows]
            is_text = not table.numeric[column] and own not in table.asides
            names = [
                label
                for level, label in enumerate(outer)
                if above[: level + 1] != outer[: level + 1]
            ]
            room = max([12, *map(len, cells)])
            lines = [
                line
                for label in (*names, table.asides.get(own, own))
                for line in textwrap.wrap(
                    str(label), room, break_long_words=False, break_on_hyphens=False
                )
            ]
            group.append(_Column("\n".join(lines), cells, is_text))
            above = outer
        yield group


def _grid(columns: Sequence[_Column], width: int) -> str:
    from rich import box
    from rich.console import Console
    from rich.table import Table as Grid
    from rich.text import Text as Plain

    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for column in columns:
        grid.add_column(
            Plain(column.heading),
            justify="left" if column.is_text else "right",
            overflow="fold",
            no_wrap=not column.is_text,
        )
    for cells in zip(*(column.cells for column in columns), strict=True):
        grid.add_row(*map(Plain, cells))
    # A number is never cut short: a grid that cannot fit runs over the edge.
    least = sum(min(column.width, 12) if column.is_text else column.width for column in columns)
    out = io.StringIO()
    Console(file=out, width=max(width, least), color_system=None, legacy_windows=False).print(grid)
    return "\n".join(line.rstrip() for line in out.getvalue().splitlines())
