"""WebAnno and INCEpTION TSV 3: a word on each line, with a chain layer or spans and relations."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from corefscope.documents import Document
from corefscope.formats.annotation.links import OTHER_RELATION, entity_names
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, Listed, Place, Reading, check_length, shorten, some
from corefscope.formats.source import Source

_FORMAT = re.compile(r"#FORMAT=WebAnno TSV")
_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ID = re.compile(r"(\d+)-\d+(\.\d+)?")
_ESCAPE = re.compile(r"\\([\\\[\]|_;*]|->)")
_VALUE = re.compile(r"(?:\\.|[^|])+")
_NUMBERED = re.compile(r"\[(\d+)\]$")
_CHAIN = re.compile(r"(?<!\\)->(\d+)-(\d+)")
_SOURCE = re.compile(r"([\d.-]+)(?:\[(\d+)_(\d+)\])?")
_COREFERENCE = re.compile(r"co-?ref|anaph|anteced", re.I)
_MENTIONS = re.compile(r"referent|mention|markable|co-?ref", re.I)
_NOT_IDENTITY = re.compile(r"bridg|part|subset|member|element|split|meron", re.I)


class _Layer(NamedTuple):
    kind: str
    name: str
    columns: range
    base: str
    """For relations, the layer of the spans that they link."""


class _Row(NamedTuple):
    line: int
    word: int
    cells: list[str]

    def values(self, column: int) -> list[str]:
        return [] if self.cells[column] in ("_", "") else _VALUE.findall(self.cells[column])


@dataclass
class _Sheet:
    """One document."""

    place: Place
    layers: list[_Layer] = field(default_factory=list)
    rows: list[_Row] = field(default_factory=list)
    words: list[str] = field(default_factory=list)
    starts: dict[str, int] = field(default_factory=dict)
    """Each sentence's first word, by its number."""
    width: int = 3

    def add_layer(self, kind: str, declaration: str) -> None:
        name, *features = declaration.strip().rstrip("|").split("|")
        columns = range(self.width, self.width + max(1, len(features)))
        self.layers.append(_Layer(kind, name, columns, "".join(features[-1:]).removeprefix("BT_")))
        self.width = columns.stop

    def add_row(self, line: str, number: int) -> None:
        cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else line.split()
        place = self.place._replace(line=number)
        if not (id := _ID.fullmatch(cells[0])) or (id[2] and not self.words):
            raise place.error(f"expected a row that starts such as 1-1, not “{shorten(line)}”.")
        if len(cells) < self.width:
            cause = f"the row has {len(cells)} of the {self.width} columns that the header names"
            raise place.error(f"{cause}: it is damaged, or the file is cut off.")
        if not id[2]:  # `1-3.1` is a part of word `1-3`.
            self.starts.setdefault(id[1], len(self.words))
            self.words.append(_ESCAPE.sub(r"\1", cells[2]))
            check_length(place, len(self.words))
        self.rows.append(_Row(number, len(self.words) - 1, cells))


def recognises(opening: str) -> bool:
    return bool(_FORMAT.search(opening[:2000]))


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    sheet = _Sheet(Place(source.name, 1))
    for number, line in as_plain_columns(source).lines():
        if _FORMAT.match(line):
            if not re.search(r"TSV 3", line):
                raise Place(source.name, number).error("export it as WebAnno TSV 3, not older.")
            yield from [_draft(sheet, reading)] if sheet.words else []
            sheet = _Sheet(Place(source.name, number))
        elif layer := _LAYER.match(line):
            sheet.add_layer(*layer.groups())
        elif line[0] not in "#`" and (sheet.layers or sheet.words or _ID.match(line)):
            sheet.add_row(line, number)
    yield from [_draft(sheet, reading)] if sheet.words else []


def _draft(sheet: _Sheet, reading: Reading) -> Draft:
    document = Document("", tuple(sheet.words), tuple(sheet.starts.values()))
    return Draft(sheet.place, document, _chains(sheet) or _linked(sheet, reading))


def _chains(sheet: _Sheet) -> list[Listed]:
    """`*->2-3` is on each word of the third mention of chain 2."""
    mentions: dict[tuple[int, str, str], Listed] = {}
    for column in (c for layer in sheet.layers if layer.kind == "CH" for c in layer.columns):
        for row in sheet.rows:
            for chain, link in _CHAIN.findall(row.cells[column]):
                start = mentions.get((column, chain, link), (row.word,))[0]
                mentions[column, chain, link] = (start, row.word, f"{chain} of column {column + 1}")
    return list(mentions.values())


def _linked(sheet: _Sheet, reading: Reading) -> list[Listed]:
    own = [layer for layer in sheet.layers if layer.kind == "RL" and "dkpro.core" not in layer.name]
    relations = [layer for layer in own if _COREFERENCE.search(layer.name)] or own
    if len({layer.base for layer in relations}) > 1:
        names = some(layer.name for layer in relations)
        raise sheet.place.error(f"any of {names} may hold the coreference. Export only one.")
    # A layer without any annotation is not exported.
    bases = (
        layer
        for layer in sheet.layers
        if layer.kind == "SP"
        and (layer.name == relations[0].base if relations else _MENTIONS.search(layer.name))
    )
    if not (base := next(bases, None)):
        return []
    spans: dict[str, tuple[int, int]] = {}
    for row in sheet.rows:
        for value in row.values(base.columns[0]):
            name = number[1] if (number := _NUMBERED.search(value)) else row.cells[0]
            spans[name] = (spans.get(name, (row.word,))[0], row.word)
    links = []
    for layer in relations:
        for line, one, other in _links(sheet, layer, reading):
            if one in spans and other in spans:
                links.append((one, other))
            else:
                cause = "a relation leads to no mention: it is damaged, or the file is cut off"
                reading.broken(sheet.place._replace(line=line), "", cause)
    entities = entity_names(spans, links)
    return [(start, end, entities[name]) for name, (start, end) in spans.items()]


def _links(sheet: _Sheet, layer: _Layer, reading: Reading) -> Iterator[tuple[int, str, str]]:
    """`2-6[4_0]` links span 4, at word 2-6, to the span on this row that has no number."""
    named = _COREFERENCE.search(layer.name)
    for row in sheet.rows:
        for index, value in enumerate(row.values(layer.columns[-1])):
            kind = " ".join("".join(row.values(c)[index : index + 1]) for c in layer.columns[:-1])
            if _NOT_IDENTITY.search(kind) or not (
                named or _COREFERENCE.search(kind) or not kind.strip("* ")
            ):
                reading.count(OTHER_RELATION, f"“{shorten(kind)}”, line {row.line}")
                continue
            word, one, other = m.groups("0") if (m := _SOURCE.fullmatch(value.strip())) else "000"
            yield row.line, word if one == "0" else one, row.cells[0] if other == "0" else other
