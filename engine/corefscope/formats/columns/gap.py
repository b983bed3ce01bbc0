"""GAP's columns: a passage with a pronoun and two names on each row, or only a system's answers."""

import csv
import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise

from corefscope.documents import Choice, Document, Question, Span
from corefscope.documents.corpus import Original
from corefscope.formats.plain_text import sentence_starts
from corefscope.formats.reading import Draft, Place, Reading, shorten
from corefscope.formats.source import Source
from corefscope.problems import InputError, counted

_ANSWER_COLUMNS = ("ID", "A-coref", "B-coref")
_MARKED = ("Pronoun", "A", "B")
_GOLD_COLUMNS = (*_ANSWER_COLUMNS, "Text", *_MARKED, *(f"{name}-offset" for name in _MARKED))
_COLUMNS = {name.casefold(): name for name in _GOLD_COLUMNS}
_LABELS = {"true": True, "false": False, "1": True, "0": False}
_HEADER = re.compile(r'(?i)(?:^|[\t,;])[" ]*(?:a-coref|pronoun-offset)[" ]*(?:[\t,;]|$)')
_ANSWER_ROW = re.compile(r'(?i)[^\t,;]+(?:[\t,;]"?(?:true|false)"?){2}(?:[\t,;]|\s*$)')

_CLITIC = r"(?i:n['’]t|['’](?:s|d|m|re|ve|ll))\b"
# Runs are stored by these words. spaCy's would change with its version, and the runs be lost.
_WORD = re.compile(
    r"(?:Mrs?|Ms|Dr|St|Jr|Sr|Prof|Rev|Gen|Col|Capt|Lt|Sgt|Mt|vs)\.(?!\.)"
    r"|(?:[A-Za-z]\.){2,}|[A-HJ-Z]\.(?= )"  # U.S., and an initial
    r"|\d+(?:[.,:]\d+)+"
    rf"|{_CLITIC}"
    rf"|(?:(?!{_CLITIC})(?:[\w*\u0300-\u036f]|(?<=\w)['’](?=\w)))+"  # GAP writes * for é.
    r"|``|''|-{2,}|\.{2,}|\S"
)

_Row = tuple[int, list[str]]
"""A line number and its cells."""


def recognises(opening: str) -> bool:
    """Whether a file is GAP's, by its header or else by a first row of an ID and two labels."""
    first = _first_line(opening)
    return bool(_HEADER.search(first) or _ANSWER_ROW.match(first))


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    """Read each row: as a question in a gold file, and as a choice of names in a system's file."""
    header, rows = _table(source)
    needed = _GOLD_COLUMNS if reading.side == "gold" else _ANSWER_COLUMNS
    if missing := [name for name in needed if name not in header]:
        cause = f"lacks {len(missing)} of GAP's columns: {', '.join(missing)}."
        if {"Text", "Pronoun"} <= set(missing):
            cause += " A file of answers is a system's output: give it after the gold."
        raise InputError(source.name, 1, cause)
    width = 1 + max(map(header.index, needed))
    for line, cells in rows:
        place, row = Place(source.name, line), dict(zip(header, cells, strict=False))
        if len(cells) < width:
            raise place.error(f"the row has {counted(len(cells), 'column')}, and needs {width}.")
        place = place._replace(key=row["ID"].strip())
        choice = Choice(_label(row, "A-coref", place), _label(row, "B-coref", place))
        if reading.side == "system":
            yield Draft(place, Document(place.key, ()), [], choice=choice)
        elif fault := _offset_fault(row):
            reading.broken(place, "", fault)
        else:
            yield Draft(place, _passage(place.key, row, choice), [])


def _first_line(text: str) -> str:
    return text.lstrip().partition("\n")[0]


def _table(source: Source) -> tuple[list[str], list[_Row]]:
    """The column names and the rows.

    Counter-GAP quotes its cells as CSV does, and a file joined with tabs does not. Where a text
    opens with a quotation mark, only the offsets tell the two apart.
    """
    first = _first_line(source.opening)
    separator = max("\t,;", key=first.count)
    names = next(csv.reader([first], delimiter=separator), [])
    header = [_COLUMNS.get(name.strip().casefold(), name) for name in names]
    has_header = not _ANSWER_ROW.match(first)
    readings = []
    for quoted in (True, False) if separator == "\t" else (True,):
        try:
            readings.append(_rows(source, separator, quoted)[has_header:])
        except InputError:
            if not (readings or (quoted and separator == "\t")):
                raise

    def sound(rows: list[_Row]) -> int:
        return sum(not _offset_fault(dict(zip(header, row, strict=False))) for _, row in rows)

    return header if has_header else list(_ANSWER_COLUMNS), max(readings, key=sound)


def _rows(source: Source, separator: str, quoted: bool) -> list[_Row]:
    lines = (line.replace("\ufeff", "") for line in source.text())
    reader = csv.reader(lines, delimiter=separator, quotechar='"' if quoted else None, strict=True)
    try:
        return [(reader.line_num, cells) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise InputError(source.name, reader.line_num, f"cannot be read: {error}.") from None


def _label(row: dict[str, str], column: str, place: Place) -> bool:
    if (label := _LABELS.get(row[column].strip().casefold())) is None:
        raise place.error(f"{column} is “{shorten(row[column])}”, not TRUE or FALSE.")
    return label


def _offset(cell: str) -> int:
    """-1 for what is no whole number. pandas writes 48.0 in a column that has had a gap."""
    number = re.fullmatch(r"(\d{1,9})(?:\.0*)?", cell.strip())
    return int(number[1]) if number else -1


def _offset_fault(row: dict[str, str]) -> str:
    """What is wrong with where the row says that its pronoun and names are. Empty if nothing."""
    for column in _MARKED:
        wanted, offset = row.get(column, ""), row.get(f"{column}-offset", "")
        if not wanted.strip():
            return f"the column {column} is empty"
        if (start := _offset(offset)) < 0:
            return f"{column}-offset is “{shorten(offset)}”, not a number of characters"
        if (there := row.get("Text", "")[start : start + len(wanted)]) != wanted:
            return (
                f"{column}-offset is {start}, where the text has “{shorten(there)}” and not "
                f"“{shorten(wanted)}”"
            )
    return ""


def _passage(key: str, row: dict[str, str], answer: Choice) -> Document:
    text = row["Text"]
    places = [(start := _offset(row[f"{name}-offset"]), start + len(row[name])) for name in _MARKED]
    edges = sorted({edge for place in places for edge in place})
    bounds: list[tuple[int, int]] = []
    for word in _WORD.finditer(text):
        start, stop = word.span()
        bounds += pairwise((start, *(edge for edge in edges if start < edge < stop), stop))
    starts = [start for start, _ in bounds]
    pronoun, a, b = (Span(bisect_left(starts, i), bisect_left(starts, j) - 1) for i, j in places)
    words = tuple(text[start:stop] for start, stop in bounds)
    original, question = Original(text, tuple(bounds)), Question(pronoun, a, b, answer)
    return Document(key, words, sentence_starts(text, bounds), original=original, question=question)
