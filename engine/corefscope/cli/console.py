"""What the commands print. Users' text is never read as markup."""

import io
import json
import re
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NoReturn

from typer import secho

from corefscope.problems import Notice

if TYPE_CHECKING:
    from corefscope.report.pages.blocks import Block

# A corpus word must not be able to move the cursor or retitle the terminal.
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def printable(text: str) -> str:
    """Replace control characters, so that users' text cannot steer the terminal."""
    return _CONTROL.sub("\ufffd", text)


def escape_unprintable_output() -> None:
    """Print an escape for each character that the output cannot encode.

    Redirected output on Windows has a code page, which lacks "φ" and most corpora's letters.
    """
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def say(text: str = "") -> None:
    print(printable(text))


def warn(warnings: Iterable[Notice | str]) -> None:
    for warning in dict.fromkeys(map(str, warnings)):
        print(f"Warning: {printable(warning)}", file=sys.stderr)


def fail(error: Exception) -> NoReturn:
    print(f"Error: {printable(str(error))}", file=sys.stderr)
    sys.exit(2)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_blocks(blocks: Iterable["Block"], *, terms: bool = False) -> None:
    """Print a page's blocks. With `terms`, the tables' labels are explained."""
    from shutil import get_terminal_size

    from corefscope.report.writers.terminal import terminal_text

    text = terminal_text(blocks, get_terminal_size((120, 24)).columns, terms=terms)
    say(text if getattr(sys.stdout, "encoding", "") == "utf-8" else text.replace("─", "-"))


def print_figures(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Print a few figures under our own short labels, as `print_table` would but without Rich.

    They need no folding or measuring, and loading Rich would take a twentieth of `score`.
    """
    if getattr(sys.stdout, "encoding", "") != "utf-8":
        print_table(header, rows)
        return
    table = [header, *rows]
    first, *others = (max(map(len, column)) for column in zip(*table, strict=True))
    top, *lines = (
        "   ".join([row[0].ljust(first), *map(str.rjust, row[1:], others)]) for row in table
    )
    secho(top, bold=True)
    print("─" * len(top), *lines, sep="\n")


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]], *, left: int = 1) -> None:
    """Print a table. The first `left` columns are text; the others are numbers."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(header):
        name = Text(printable(title))
        table.add_column(name, justify="left" if index < left else "right", overflow="fold")
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else 200).print(table)
