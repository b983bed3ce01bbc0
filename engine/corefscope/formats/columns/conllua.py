"""Universal Anaphora's CoNLL-UA: CoNLL-U with markables in a further column, IDENTITY."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from corefscope.documents import Document, EmptyNode
from corefscope.formats.columns.brackets import Bracket, bracket, paired
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, NoticeKind, Place, Reading, check_length, shorten
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source

_BRACKET = re.compile(r"\(([^()]*)(\)?)|([^()]*)\)|(.)")
_ID = re.compile(r"\d+(?:(-)\d+|\.(\d{1,3}))?")
_IDENTITY = 10

NON_REFERRING = NoticeKind(
    "non_referring", "markable", "left out {} marked Pseudo, which refer to nothing"
)

_Row = tuple[int, int | EmptyNode, str]
"""Its line, its word or empty node, and its IDENTITY."""


def recognises(opening: str) -> bool:
    return "(EntityID=" in opening or bool(re.search(r"global\.columns.*IDENTITY", opening[:2000]))


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    place, column, begins = Place(source.name, 1), _IDENTITY, True
    words, starts, rows = list[str](), list[int](), list[_Row]()
    for number, line in as_plain_columns(source).lines():
        cells = [cell.strip() for cell in line.split("\t")] if "\t" in line else line.split()
        name, _, value = map(str.strip, line[1:].partition("="))
        if line[0] == "#" and name.startswith("newdoc"):
            yield from [_draft(place, words, starts, rows, reading)] if words else []
            place, words, starts, rows = Place(source.name, number, value), [], [], []
        elif line[0] == "#":
            begins = begins or name == "sent_id"
            if name == "global.columns" and "IDENTITY" in value.split():
                column = value.split().index("IDENTITY")
        elif not (id := _ID.fullmatch(cells[0])) or len(cells) < max(2, column):
            if words and line[0] != "`":
                cause = (
                    f"“{shorten(line)}” is not a whole row: it is damaged, or the file is cut off."
                )
                raise place._replace(line=number).error(cause)
        elif not id[1]:
            opens = not words or begins or cells[0] == "1"
            row: int | EmptyNode = len(words)
            if id[2]:
                row = EmptyNode(len(words) - (not opens), not opens, int(id[2]), cells[1])
            else:
                starts += [len(words)] if opens else []
                words.append(cells[1])
                check_length(place, len(words))
                begins = False
            rows.append((number, row, "".join(cells[column : column + 1]).strip("_")))
    yield from [_draft(place, words, starts, rows, reading)] if words else []


def _draft(
    place: Place, words: list[str], starts: list[int], rows: list[_Row], reading: Reading
) -> Draft:
    opened: list[str] = []

    def brackets(cell: str) -> Iterator[Bracket]:
        """A closing bracket ends the latest markable, unless it names one."""
        for label, shut, closed, junk in _BRACKET.findall(cell):
            values = dict(pair.partition("=")[::2] for pair in label.split("|"))
            if name := values.get("MarkableID", "") if "EntityID" in values else "":
                opened.extend([] if shut else [name])
                yield bracket(name, True, shut, values["EntityID"], values.get("Min", ""))
            elif label or shut or junk:
                yield bracket("", False, False)
            else:
                closed = closed or "".join(opened[-1:]) or "?"
                if closed in opened:
                    opened.remove(closed)
                yield bracket(closed, False, True)

    def fault(row: int, markable: str, cause: str) -> None:
        reading.broken(place._replace(line=rows[row][0]), markable, cause)

    # The pieces of a discontinuous markable have its name.
    covers = defaultdict[tuple[str, str], list[int | EmptyNode]](list)
    minimal: dict[str, str] = {}
    marks = ((index, brackets(row[2])) for index, row in enumerate(rows) if row[2])
    for first, last, name, entity, least in paired(marks, fault):
        if entity.endswith("-Pseudo"):
            reading.count(NON_REFERRING, f"line {rows[first][0]}")
        else:
            covers[name, entity] += (row for _, row, _ in rows[first : last + 1])
            minimal.setdefault(name, least)
    document = Document(place.key, () if set(words) == {"_"} else tuple(words), tuple(starts))
    draft, heads = Draft(place, document, [], len(words)), {}
    for (name, entity), cover in covers.items():
        own = [row for row in cover if isinstance(row, int)]
        nodes = [row for row in cover if isinstance(row, EmptyNode) and row.word < len(words)]
        if own or nodes:
            add_shaped(draft, span := shaped(own, [] if own else nodes), entity)
            if re.fullmatch(r"\d{1,9}", minimal[name]) and int(minimal[name]) - 1 in own:
                heads[span] = int(minimal[name]) - 1
    draft.document = replace(draft.document, heads=heads)
    return draft
