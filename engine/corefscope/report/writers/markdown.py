"""A table as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from corefscope.report.elements.tables import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=//|\w+:)|(?<=www)\.")


def markdown_table(table: Table) -> str:
    table = table.for_paper()
    rules = [":--"] * len(table.row_titles) + ["--:" if right else ":--" for right in table.numeric]
    rows = [
        _line(
            [
                *map(markdown_text, table.row_heading(row)),
                *(_cell(table, row, at) for at in range(len(values))),
            ]
        )
        for row, values in enumerate(table.values)
    ]
    grid = "\n".join([_line(map(markdown_text, table.header())), f"|{'|'.join(rules)}|", *rows])
    notes = map(markdown_text, (table.file_note, table.signature))
    parts = (f"**{markdown_text(table.title)}**", grid, *notes)
    return "\n\n".join(filter(None, parts)) + "\n"


def _cell(table: Table, row: int, column: int) -> str:
    text = markdown_text(table.text(row, column))
    return f"**{text}**" if (row, column) in table.best else text


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def markdown_text(text: str) -> str:
    """One line in which nothing is markup, a link or a mention of a user."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
