"""Repair columns that a spreadsheet saved, or that have a stray carriage return."""

import re
from bisect import bisect_left
from dataclasses import replace
from functools import partial

from corefscope.formats.source import Source

_QUOTED = r'"((?:[^"\n]++|"")*+)"'
_OPENING_QUOTE = r'"(?<![^\t\n]")'
# Cells that only quoting makes: a quotation mark, a comma, a header, or a whole row of them.
_QUOTING = re.compile(_OPENING_QUOTE + r'(?:""[^\t\n]*|,|#[ be][^\t\n]*|\w*"\t"\w*)"(?![^\t\n])')
_BARE_QUOTE = re.compile(_OPENING_QUOTE + r"(?![^\t\n])")
_COMMENT = r"^#(?: |begin |end ).*"
_SAMPLE = 200
_INNER_RETURN = re.compile(rb"\r(?<=[^\r\n]\r)\r*+(?=[^\n])")


def as_plain_columns(source: Source) -> Source:
    """Turn a file that a spreadsheet saved back into plain, tab-separated columns."""
    source = _without_returns_in_words(source)
    separator = _separator(source.opening)
    return replace(source, tidy=partial(_plain, separator=separator)) if separator else source


def _without_returns_in_words(source: Source) -> Source:
    """A word may keep the carriage return that ended a line of its raw text.

    That is no line end if the row, read across it, has as many cells as a row next to it.
    """
    data = source.data
    if b"\r" not in data or b"\0" in data or not _INNER_RETURN.search(data):
        return source
    lines = data.split(b"\n")
    doubtful = {index for index, line in enumerate(lines) if _INNER_RETURN.search(line)}
    plain = [i for i, line in enumerate(lines) if i not in doubtful and line.strip()]
    for index in doubtful:
        at, joined = bisect_left(plain, index), _INNER_RETURN.sub(b"", lines[index])
        if _width(joined) in (_width(lines[near]) for near in plain[max(0, at - 1) : at + 1]):
            lines[index] = joined
    return replace(source, data=b"\n".join(lines))


def _width(line: bytes) -> int:
    return line.count(b"\t") + 1 if b"\t" in line else len(line.split())


def _separator(opening: str) -> str | None:
    if "\t" in opening:
        quoted = not _BARE_QUOTE.search(opening) and _QUOTING.search(opening)
        return "\t" if quoted else None
    lines = (line.strip() for line in opening.split("\n", _SAMPLE)[:_SAMPLE])
    rows = [line for line in lines if line and not line.startswith(("#", '"#'))]
    separator = max(",;", key="".join(rows).count)
    # Where spaces part the columns, a comma in a word or a key has a space on one side of it.
    cells = (row.split(separator) for row in rows)
    parted = sum(len(row) > 1 and " " not in row[0] + row[-1] for row in cells)
    return separator if parted > max(1, 0.8 * (len(rows) - 1)) else None


def _plain(text: str, separator: str) -> str:
    def plain(match: re.Match[str]) -> str:
        comment, quoted = match.groups()
        if comment is not None:
            return comment.rstrip(separator)
        return "\t" if quoted is None else quoted.replace('""', '"')

    cell = rf"(?<![^{separator}\n]){_QUOTED}(?![^{separator}\n])"
    return re.sub(rf"({_COMMENT})|{cell}|{separator}", plain, text, flags=re.M)
