"""A table as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from corefscope.report.elements.tables import Table

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=//|\w+:)|(?<=www)\.")


def markdown_table(table: Table) -> str:
    table = table.for_paper()
    rules = [":--"] * len(table.row_titles) + ["--:" if right else ":--" for right in table.numeric]
    rows = [
        _line([*table.row_heading(row), *(table.text(row, at) for at in range(len(values)))])
        for row, values in enumerate(table.values)
    ]
    grid = "\n".join([_line(table.header()), f"|{'|'.join(rules)}|", *rows])
    parts = (f"**{_text(table.title)}**", grid, _text(table.note), _text(table.signature))
    return "\n\n".join(filter(None, parts)) + "\n"


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(map(_text, cells))} |"


def _text(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
