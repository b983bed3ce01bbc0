"""CoNLL-U, with coreference in MISC: CorefUD's `Entity=`, or Stanza's `coref_chains=`."""

import re
from collections.abc import Iterator
from sys import intern

from corefscope.documents import Document, Span
from corefscope.formats.columns.brackets import Bracket, Pairing, parse_cell
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, Listed, Oddity, Place, Reading, check_length, shorten
from corefscope.formats.source import Source
from corefscope.problems import counted

_ROW = re.compile(r"\d+(?:[-.]\d+)?\s", re.A)
_DECLARATION = re.compile(r"^[ \t]*+#\s*(?:newdoc|global\.Entity|sent_id)\b", re.M)
_DECLARATION_IN_ROW = re.compile(r"# (?:newdoc|global\.Entity|sent_id)\b")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|]*)")
_CHAINS = re.compile(r"(?:^|\|)coref_chains=([^|]*)")
_CHAIN = re.compile(r"(start|middle|end|unit)-(?:repr-)?id(\d+)")
_PIECE = re.compile(r"\[(\d+)/\d+\]$")
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_ABSENT = frozenset({"_", ""})

ZERO = Oddity("zero_mention", "zero mention", "left out {}: mentions on empty nodes are not scored")
DISCONTINUOUS = Oddity(
    "discontinuous_mention",
    "discontinuous mention",
    "left out {}: mentions with gaps are not scored",
)


def recognises(opening: str) -> bool:
    if re.search(r"^#\s*begin document", opening, re.M | re.I):
        return False
    lines = (line.strip(" \t") for line in opening.split("\n", 500)[:500])
    rows = list(filter(_ROW.match, lines))
    wide = [cells for row in rows if 10 in (len(cells := row.split()), row.count("\t") + 1)]
    if rows and _DECLARATION.search(opening):
        return bool(wide) or "Entity=" in opening
    return len(wide) > len(rows) / 2 and not any(parse_cell(cells[-1]) for cells in wide)


def is_corefud(opening: str) -> bool:
    return "coref_chains=" not in opening and recognises(opening)


def _is_row(line: str) -> bool:
    """Tells the first row from a title that starts with a number."""
    return bool(_ROW.match(line)) and ("\t" in line or len(line.split()) >= 10)


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    for first, passage in source.passages():
        for number, line in enumerate(passage.split("\n"), first):
            # Files that lack a final newline were joined.
            if "#" in line and "\t" in line and (joined := _DECLARATION_IN_ROW.search(line)):
                yield number, line[: joined.start()].strip(" \t")
                line = line[joined.start() :]
            yield number, line.strip(" \t")


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    builder = _Builder(Place(source.name, 1), reading, ["eid", "etype"])
    for number, line in _lines(as_plain_columns(source)):
        if line[:1].isdecimal() and (builder.words or _is_row(line)):
            builder.add_row(line, number)
        elif line.startswith("#"):
            name, _, value = (part.strip() for part in line[1:].partition("="))
            if builder.is_ended_by(name, value):
                if builder.words:
                    yield builder.finish()
                key = "" if name == "sent_id" else value
                builder = _Builder(Place(source.name, number, key), reading, builder.fields)
                builder.declared = name in _NEW_DOCUMENT
            else:
                builder.add_comment(name, value)
        elif "\t" in line and (builder.words or builder.place.key):
            cause = f"expected a row that starts with a word's number, not “{shorten(line)}”."
            raise builder.place._replace(line=number).error(cause)
    if builder.words:
        yield builder.finish()


class _Builder:
    """One document, row by row."""

    def __init__(self, place: Place, reading: Reading, fields: list[str]) -> None:
        self.place = place
        self.fields = fields
        """The names of the parts of an opening bracket."""
        self.declared = False
        """Whether a `newdoc` line began it."""
        self.words: list[str] = []
        self._reading = reading
        self._genre = ""
        self._starts: list[int] = []
        self._speaker = self._next_speaker = "-"
        self._speakers: list[str] = []
        self._universal_tags: list[str] = []
        self._tags: list[str] = []
        self._heads: list[str] = []
        self._relations: list[str] = []
        self._pairing = Pairing(place, reading)
        self._opened: list[tuple[str, int]] = []
        """Each mention's entity type and line."""

    def is_ended_by(self, name: str, value: str) -> bool:
        """Stanza writes no `newdoc`: it gives each sentence a `doc_id`, or numbers them from 0."""
        if name == "sent_id":
            return value == "0" and bool(self.words) and not (self.place.key or self.declared)
        if name == "doc_id":
            return value != self.place.key and not self.declared
        return name in _NEW_DOCUMENT

    def add_comment(self, name: str, value: str) -> None:
        if name == "global.Entity":
            self.fields = ["eid" if field == "GRP" else field for field in value.split("-")]
        elif name in ("meta::genre", "genre"):
            self._genre = value
        elif name in ("speaker", "speaker_id"):
            self._next_speaker = value or "-"

    def add_row(self, line: str, number: int) -> None:
        cells = line.split("\t")
        if len(cells) != 10 and len(cells := self._loosely(line)) != 10:
            found = counted(len(cells), "column")
            raise self.place._replace(line=number).error(f"the row has {found}; CoNLL-U has 10.")
        index, misc = cells[0], cells[9]
        if index.isdecimal():
            self._add_word(cells, number)
            first = last = len(self.words) - 1
        else:
            # Brackets on an empty node reach the words inside them, which may be none.
            first, last = len(self.words), len(self.words) - 1
            if "-" in index and ("Entity=" in misc or "coref_chains=" in misc):
                cause = "a multiword token has coreference; CoNLL-U puts it on the words."
                raise self.place._replace(line=number).error(cause)
        if "Entity=" in misc and (match := _ENTITY.search(misc)):
            self._add_brackets(parse_cell(match[1]), match[1], first, last, number)
        elif "coref_chains=" in misc and (match := _CHAINS.search(misc)):
            self._add_brackets(_stanza_brackets(match[1]), match[1], first, last, number)

    @staticmethod
    def _loosely(line: str) -> list[str]:
        """A row whose tabs became spaces, or whose empty MISC was trimmed."""
        cells = line.split("\t")
        return [*cells, "_"] if len(cells) == 9 and "=" not in cells[8] else line.split(None, 9)

    def _add_word(self, cells: list[str], number: int) -> None:
        position = len(self.words)
        if cells[0] == "1":
            self._starts.append(position)
            self._speaker, self._next_speaker = self._next_speaker, "-"
        elif not self._starts or cells[0] != str(position - self._starts[-1] + 1):
            cause = f"word {shorten(cells[0])} is out of order: a row is missing or repeated."
            raise self.place._replace(line=number).error(cause)
        check_length(self.place, position + 1)
        self.words.append(intern(cells[1]))
        self._speakers.append(self._speaker)
        self._universal_tags.append(intern(cells[3]))
        self._tags.append(intern(cells[4]))
        self._heads.append(intern(cells[6]))
        self._relations.append(intern(cells[7]))

    def _add_brackets(
        self, brackets: tuple[Bracket, ...] | None, cell: str, first: int, last: int, line: int
    ) -> None:
        if brackets is None:
            cause = f"MISC has “{shorten(cell)}”, which is not a series of brackets"
            self._reading.broken(self.place._replace(line=line), "", cause)
            return
        for label, opens, closes in brackets:
            if opens:
                values = dict(zip(self.fields, label.split("-"), strict=False))
                entity = values.get("eid", label)
                self._pairing.open(entity, first, line)
                self._opened.append((values.get("etype") or values.get("entity", ""), line))
            else:
                entity = label if self._pairing.is_open(label) else label.partition("-")[0]
            if closes:
                self._pairing.close(entity, last, line)

    def finish(self) -> Draft:
        mentions: list[Listed] = []
        types: dict[Span, str] = {}
        for mention, (kind, line) in zip(self._pairing.finish(), self._opened, strict=True):
            if mention is None:
                continue
            start, end, entity = mention
            if piece := _PIECE.search(entity):
                if piece[1] == "1":
                    self._reading.count(DISCONTINUOUS, f"line {line}")
            elif start > end:
                self._reading.count(ZERO, f"line {line}")
            else:
                mentions.append(mention)
                if kind:
                    types.setdefault(Span(start, end), kind)
        governors = self._governors()
        worded = not _ABSENT.issuperset(self.words)
        document = Document(
            self.place.key,
            tuple(self.words) if worded else (),
            tuple(self._starts),
            genre=self._genre,
            speakers=tuple(self._speakers) if set(self._speakers) != {"-"} else None,
            tags=_layer(self._tags),
            universal_tags=_layer(self._universal_tags),
            governors=governors,
            relations=_layer(self._relations) if governors else None,
            named_entities=types,
        )
        return Draft(self.place, document, mentions, len(self.words))

    def _governors(self) -> tuple[int, ...] | None:
        """None unless every word has a head in its sentence, and some head is not the root.

        Without a parser, Stanza makes each word's head the word before it, and gives no relation.
        """
        heads = set(self._heads)
        if heads == {"0"} or _ABSENT.issuperset(self._relations):
            return None
        if not all(head.isdecimal() and len(head) < 9 for head in heads):
            return None
        governors: list[int] = []
        for start, stop in zip(self._starts, [*self._starts[1:], len(self.words)], strict=True):
            numbers = list(map(int, self._heads[start:stop]))
            if max(numbers) > stop - start:
                return None
            governors.extend(start + number - 1 if number else -1 for number in numbers)
        return tuple(governors)


def _layer(cells: list[str]) -> tuple[str, ...] | None:
    return None if _ABSENT.issuperset(cells) else tuple(cells)


def _stanza_brackets(cell: str) -> tuple[Bracket, ...] | None:
    """From `start-repr-id0,unit-id1`. Stanza gives a word one such mark for each mention."""
    marks = [_CHAIN.fullmatch(mark) for mark in cell.split(",")]
    if not all(marks):
        return None
    return tuple(
        Bracket(mark[2], mark[1] in ("start", "unit"), mark[1] in ("end", "unit"))
        for mark in marks
        if mark and mark[1] != "middle"
    )
