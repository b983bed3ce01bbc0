"""Tables and blocks as GitHub-flavoured Markdown."""

import re
from collections.abc import Iterable

from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Card, Empty, Evidence, Files, Part, Text, walk

_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|:(?=//|\w+:)|(?<=www)\.")


def markdown_blocks(blocks: Iterable[Block]) -> str:
    """Render blocks as Markdown. Charts, views, controls and links are left out."""
    paragraphs: list[str] = []
    for block in walk(blocks):
        if isinstance(block, Table | Files | Evidence):
            table = block if isinstance(block, Table) else block.table
            paragraphs.append(markdown_table(table).rstrip())
        elif isinstance(block, Part):
            title = f"### {markdown_text(block.title)}" if block.title and not block.folded else ""
            paragraphs += title, markdown_text(block.note)
        elif isinstance(block, Text) and block.kind != "hint":
            lead = f"**{markdown_text(block.lead)}** " if block.lead else ""
            text = markdown_text(block.text)
            marks = {"answer": f"### {text}", "caution": f"> {lead}{text}"}
            paragraphs.append(marks.get(block.kind, lead + text))
        elif isinstance(block, Card):
            paragraphs += map(markdown_text, block.sentences)
        elif isinstance(block, Empty):
            paragraphs.append(markdown_text(f"{block.title}. {block.advice}"))
    return "\n\n".join(filter(None, paragraphs)) + "\n"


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
    parts = (f"**{markdown_text(table.file_title)}**", grid, *notes)
    return "\n\n".join(filter(None, parts)) + "\n"


def _cell(table: Table, row: int, column: int) -> str:
    text = markdown_text(table.text(row, column))
    return f"**{text}**" if (row, column) in table.best else text


def _line(cells: Iterable[str]) -> str:
    return f"| {' | '.join(cells)} |"


def markdown_text(text: str) -> str:
    """Escape text as one line in which nothing is markup, a link or a mention of a user."""
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))
