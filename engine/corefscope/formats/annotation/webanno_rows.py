"""The rows of a WebAnno or INCEpTION TSV 3 file, and the words that they make."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import NamedTuple

from corefscope.documents import Document, EmptyNode
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, Place, check_length, shorten
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source

SIGNATURE = re.compile(r"^[ \t]*#FORMAT=WebAnno TSV", re.M)
_LAYER = re.compile(r"#T_(SP|CH|RL)=(.*)")
_ID = re.compile(r"(\d+)-\d+(\.\d+)?")
_OFFSETS = re.compile(r"(\d{1,12})-(\d{1,12})")
_ESCAPE = re.compile(r"\\([\\\[\]|_;*]|->)")
_VALUE = re.compile(r"(?:\\.|[^|])+")


class Layer(NamedTuple):
    """One annotation layer of the file, and the columns that it takes."""

    kind: str
    name: str
    columns: range
    features: list[str]
    """A name for each column. The last of a relation's is `BT_` and the layer that it links."""


class Row(NamedTuple):
    """A token, or a part of one, as `1-3.1` is of `1-3`. A zero is a part without characters."""

    line: int
    token: int
    start: int
    stop: int
    """With `start`, the characters of the token that it covers."""
    cells: list[str]

    def values(self, column: int) -> list[str]:
        return [] if self.cells[column] in ("_", "") else _VALUE.findall(self.cells[column])


Extent = tuple[Row, Row]
"""A mention's first row and its last."""


@dataclass
class Sheet:
    """The rows of one document."""

    place: Place
    layers: list[Layer] = field(default_factory=list)
    rows: list[Row] = field(default_factory=list)
    tokens: list[str] = field(default_factory=list)
    starts: dict[str, int] = field(default_factory=dict)
    """Each sentence's first token, by its number."""
    width: int = 3
    _token_offsets: str = ""

    def add_layer(self, kind: str, declaration: str) -> None:
        if self.rows:
            raise self.place.error("a layer is declared after the rows have begun.")
        name, *features = declaration.strip().rstrip("|").split("|")
        columns = range(self.width, self.width + max(1, len(features)))
        self.layers.append(Layer(kind, name, columns, features or [""]))
        self.width = columns.stop

    def add_row(self, line: str, number: int) -> None:
        cells = [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else line.split()
        place = self.place._replace(line=number)
        if not cells or not (id := _ID.fullmatch(cells[0])) or (id[2] and not self.tokens):
            raise place.error(f"expected a row that starts such as 1-1, not “{shorten(line)}”.")
        if len(cells) < self.width:
            cause = f"the row has {len(cells)} of the {self.width} columns that the header names"
            raise place.error(f"{cause}: it is damaged, or the file is cut off.")
        text = _ESCAPE.sub(r"\1", cells[2])
        if id[2]:
            start = self._start_of_part(place, text, cells[1])
        else:
            start, self._token_offsets, text = 0, cells[1], text or "_"
            self.starts.setdefault(id[1], len(self.tokens))
            self.tokens.append(text)
            check_length(place, len(self.tokens))
        self.rows.append(Row(number, len(self.tokens) - 1, start, start + len(text), cells))

    def _start_of_part(self, place: Place, text: str, offsets: str) -> int:
        """By its offsets, which count UTF-16 units. Where they do not fit, by its text."""
        token, before = self.tokens[-1], self.rows[-1]
        own, whole = _OFFSETS.fullmatch(offsets), _OFFSETS.fullmatch(self._token_offsets)
        if own and whole:
            units = token.encode("utf-16-le")[: 2 * max(0, int(own[1]) - int(whole[1]))]
            if token.startswith(text, start := len(units.decode("utf-16-le", "ignore"))):
                return start
        later = token.find(text, before.stop if "." in before.cells[0] else 0)
        if (start := later if later >= 0 else token.find(text)) < 0:
            raise place.error(f"“{shorten(text)}” is not part of the token “{shorten(token)}”.")
        return start

    def draft(self, mentions: Sequence[tuple[Extent, str]]) -> Draft:
        """Make the document, cutting a token into words wherever a mention starts or ends inside
        it.
        """
        edges = defaultdict[int, set[int]](set)
        for (first, last), _ in mentions:
            edges[first.token].add(first.start)
            edges[last.token].add(last.stop)
        cuts = [sorted({0, len(token), *edges.get(i, ())}) for i, token in enumerate(self.tokens)]
        before = list(accumulate((len(own) - 1 for own in cuts), initial=0))
        words = (t[a:b] for t, own in zip(self.tokens, cuts, strict=True) for a, b in pairwise(own))
        starts = tuple(before[token] for token in self.starts.values())
        draft = Draft(self.place, Document("", tuple(words), starts), [])
        zeros = Counter[tuple[int, bool]]()
        for (first, last), entity in mentions:
            start = before[first.token] + bisect_left(cuts[first.token], first.start)
            stop = before[last.token] + bisect_left(cuts[last.token], last.stop)
            if start < stop:
                draft.mentions.append((start, stop - 1, entity))
                continue
            follows = first.start > 0 or start not in starts
            zeros[start, follows] += 1
            zero = EmptyNode(start - follows, follows, zeros[start, follows])
            add_shaped(draft, shaped([], [zero]), entity)
        return draft


def sheets(source: Source) -> Iterator[Sheet]:
    sheet = Sheet(Place(source.name, 1))
    for number, line in as_plain_columns(source).lines():
        if SIGNATURE.match(line):
            if "TSV 3" not in line:
                raise Place(source.name, number).error("export it as WebAnno TSV 3, not older.")
            yield from [sheet] if sheet.tokens else []
            sheet = Sheet(Place(source.name, number))
        elif layer := _LAYER.match(line):
            sheet.add_layer(*layer.groups())
        elif line[0] not in "#`" and (sheet.layers or sheet.tokens or _ID.match(line)):
            sheet.add_row(line, number)
    yield from [sheet] if sheet.tokens else []
