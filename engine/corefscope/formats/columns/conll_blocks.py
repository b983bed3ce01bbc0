"""Cutting a CoNLL file into its documents."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from corefscope.formats.align.keys import key_of_header
from corefscope.formats.columns.brackets import parse_cell
from corefscope.formats.columns.cells import EMPTY, is_running_text
from corefscope.formats.columns.grid import check_rows, count_lines
from corefscope.formats.reading import NoticeKind, Place, Reading
from corefscope.formats.source import Source

MARKER = re.compile(r"\s*#\s*(begin|end)\s+document(.*)", re.I)

UNENDED = NoticeKind(
    "unended_document",
    "document",
    "no “#end document” follows {}, so the file looks cut off",
    "If it is whole, add that line.",
)


class Block(NamedTuple):
    """The lines of one document in a CoNLL file, not yet parsed."""

    place: Place
    text: bytes
    """Its rows. A comment has left its line empty."""
    first_line: int
    cut: bool = False
    """Whether the file ends before its `#end document`."""


def blocks(source: Source, reading: Reading) -> Iterator[Block]:
    headed = re.search(r"#\s*begin\s+document", source.opening, re.I) is not None
    place = None if headed else Place(source.name, 1)
    data, start, first_line = source.utf8, 0, 1
    comments: list[tuple[int, int]] = []
    unended: list[Place] = []
    has_ends = False
    for stop, after, marker in _markers(data, comments):
        check_rows(place or Place(source.name, first_line), data, start, stop, rb"^[ \t]*[^#\s]")
        bounds = iter([start, *(edge for comment in comments for edge in comment), stop])
        text = b"".join(data[a:b] for a, b in zip(bounds, bounds, strict=True))
        begins = marker is not None and marker[1].lower() == "begin"
        if place is None:
            _check_no_row(source.name, text, first_line)
        elif not headed:
            yield from _without_headers(place, text.decode().split("\n"), first_line)
        else:
            yield Block(place, text, first_line, cut=not marker)
            if begins or not marker:
                unended.append(place)
        first_line += count_lines(text)
        if marker:
            headed, has_ends = headed or begins, has_ends or not begins
            opens = begins or not headed
            place = Place(source.name, first_line, key_of_header(marker[2])) if opens else None
        start = after
        comments.clear()
    # A file that ends none of its several documents was written that way.
    for place in unended if has_ends or len(unended) == 1 else ():
        file = f" of {Path(source.name).name}" if reading.in_folder else ""
        reading.count(UNENDED, f"line {place.line}{file}")


def _markers(
    data: bytes, comments: list[tuple[int, int]]
) -> Iterator[tuple[int, int, re.Match[str] | None]]:
    """Where each begins and ends, and at last the file's end. Comments are put in the list."""
    stop = 0
    while (found := data.find(b"#", stop)) >= 0:
        start = data.rfind(b"\n", 0, found) + 1
        stop = data.find(b"\n", found) % (len(data) + 1)
        line = data[start:stop].decode().rstrip()
        if marker := MARKER.match(line):
            yield start, stop, marker
            if joined := MARKER.match(marker[2]):  # Files that lack a final newline were joined.
                yield stop, stop, joined
        elif line[0] == "#" and not _is_row(line):
            comments.append((start, stop))
    yield len(data), len(data), None


def _check_no_row(file: str, text: bytes, first_line: int) -> None:
    for number, line in enumerate(text.decode().split("\n"), first_line):
        if number > 1 and _is_row(line):  # A title may end in brackets.
            cause = "this row is outside any document: a “#begin document” line is missing."
            raise Place(file, number).error(cause)


def _is_row(line: str) -> bool:
    """Tells the word `#` from a comment, and a stray row from a title."""
    cells = line.split()
    if len(cells) < 2 or not (cells[-1] in EMPTY or parse_cell(cells[-1])):
        return False
    return "\t" in line or len(cells) == 2 or (cells[1].isdecimal() and cells[2].isdecimal())


def _without_headers(place: Place, lines: list[str], first_line: int) -> Iterator[Block]:
    """Splits rows into documents by their first two columns, where these are id and part."""
    rows = [index for index, line in enumerate(lines) if line.strip()]
    words_first = is_running_text([lines[row].split()[0] for row in rows[:200]])

    def key(row: int) -> str:
        cells = lines[row].split(None, 4)
        keyed = len(cells) == 5 and cells[1].isdecimal() and cells[2].isdecimal()
        return key_of_header(f"({cells[0]}); part {cells[1]}") if keyed and not words_first else ""

    if len(rows) > 1 and not _is_row(lines[rows[0]]) and _is_row(lines[rows[1]]):
        del rows[0]  # A title.
    for name, group in groupby(rows, key):
        own = list(group)
        text, line = "\n".join(lines[own[0] : own[-1] + 1]), first_line + own[0]
        yield Block(Place(place.file, line, name), text.encode(), line)
