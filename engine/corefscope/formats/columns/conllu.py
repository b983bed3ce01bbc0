"""CoNLL-U: its documents, and their columns. `misc` reads the coreference."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, chain, compress, pairwise, repeat
from sys import intern

from corefscope.documents import Document
from corefscope.formats import limits
from corefscope.formats.columns import misc
from corefscope.formats.columns.brackets import parse_cell
from corefscope.formats.columns.nodes import Nodes
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.languages import language_code
from corefscope.formats.reading import Draft, Place, Reading, check_length, shorten
from corefscope.formats.source import Source
from corefscope.problems import counted

_ID = r"\d{1,9}(?:-\d{1,9}|\.\d{1,3})?"
_ROW = re.compile(rf"{_ID}\s", re.A)
_DECLARATION = re.compile(r"#\s*(?:newdoc|global\.Entity|sent_id)\b")
# Files that lack a final newline were joined.
_JOINED = re.compile(r"# (?:newdoc|global\.Entity|sent_id)\b")
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_NAMES = r"newdoc|global\.Entity|sent_id *= *0\b|doc_id|meta::|genre|speaker|lang"
# A run of rows, a comment that matters, or a stray line with a tab. Other comments are passed over.
_PIECES = re.compile(
    rf"\n[ \t]*+(?:(\d.*+(?:\n\d.*+)*+)|#[ \t]*+((?:{_NAMES}).*)|([^#\s][^\t\n]*+\t[ \t]*+\S.*))"
)
_ABSENT = frozenset({"_", ""})
ID, FORM, UPOS, XPOS, HEAD, DEPREL, DEPS, MISC = 0, 1, 3, 4, 6, 7, 8, 9


def recognises(opening: str) -> bool:
    lines = [line.strip(" \t") for line in opening.split("\n", 500)[:500]]
    comments = "\n".join(line for line in lines if line.startswith("#"))
    if re.search(r"^#\s*begin document", comments, re.M | re.I) or "(EntityID=" in opening:
        return False
    rows = list(filter(_ROW.match, lines))
    wide = [cells for row in rows if 10 in (len(cells := row.split()), row.count("\t") + 1)]
    if rows and _DECLARATION.search(comments):
        return bool(wide) or "Entity=" in opening
    return len(wide) > len(rows) / 2 and not any(parse_cell(cells[-1]) for cells in wide)


def is_corefud(opening: str) -> bool:
    by_stanza = "coref_chains=" in opening or ("ner=" in opening and "-id0" in opening)
    return not by_stanza and recognises(opening)


@dataclass
class _Block:
    """The rows of one document, and what its comments say."""

    place: Place
    fields: Sequence[str] = ()
    """The names of the parts of an opening bracket."""
    language: str = ""
    declared: bool = False
    """Whether a `newdoc` line began it."""
    cut: bool = False
    """Whether it is the last, and the file stops short of the blank line that ends a sentence."""
    genre: str = ""
    runs: list[str] = field(default_factory=list)
    """Each is rows on consecutive lines."""
    lines: list[int] = field(default_factory=list)
    """Of each run's first row."""
    sizes: list[int] = field(default_factory=list)
    speakers: dict[int, str] = field(default_factory=dict)
    """By the run that they come before."""

    def is_ended_by(self, name: str, value: str) -> bool:
        """Stanza writes no `newdoc`: it gives each sentence a `doc_id`, or numbers them from 0."""
        if name == "sent_id":
            return value == "0" and bool(self.runs) and not (self.place.key or self.declared)
        if name == "doc_id":
            return value != self.place.key and not self.declared
        return name in _NEW_DOCUMENT

    def add_comment(self, name: str, value: str) -> None:
        if name == "global.Entity":
            self.fields = value.split("-")
        elif name in ("meta::genre", "genre"):
            self.genre = value
        elif name in ("meta::language", "meta::lang", "language", "lang"):
            self.language = language_code(value)
        elif name in ("speaker", "speaker_id"):
            self.speakers[len(self.runs)] = value or "-"

    def at(self, row: int) -> Place:
        firsts = list(accumulate(self.sizes, initial=0))
        run = bisect_right(firsts, row) - 1
        return self.place._replace(line=self.lines[run] + row - firsts[run])


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    block, rows = _Block(Place(source.name, 1)), 0
    for number, run, comment, stray in _pieces(as_plain_columns(source)):
        if run:
            block.runs.append(run)
            block.lines.append(number)
            block.sizes.append(run.count("\n") + 1)
            if (rows := rows + block.sizes[-1]) > 2 * limits.DOCUMENT_WORDS:
                check_length(block.place, rows)
        elif comment:
            name, _, value = map(str.strip, comment.partition("="))
            if block.is_ended_by(name, value):
                yield from _drafts(block, reading)
                place = Place(source.name, number, "" if name == "sent_id" else value)
                block, rows = _Block(place, block.fields, declared=name in _NEW_DOCUMENT), 0
            else:
                block.add_comment(name, value)
        elif block.runs or block.place.key:
            cause = f"expected a row that starts with a word's number, not “{shorten(stray)}”."
            raise block.place._replace(line=number).error(cause)
    block.cut = not re.search(rb"\n[\0\r]*\n[\0\s]*\Z", source.data[-64:])
    yield from _drafts(block, reading)


def _pieces(source: Source) -> Iterator[tuple[int, str, str, str]]:
    begun = False
    for number, passage in source.passages():
        passage, done = f"\n{passage}", 0
        number -= 1
        for match in _PIECES.finditer(passage):
            number += passage.count("\n", done, done := match.start() + 1)
            run, comment, stray = match.groups()
            if run and not begun:  # A title may start with a number.
                title, _, rest = run.partition("\n")
                if not (_ROW.match(title) and ("\t" in title or len(title.split()) >= 10)):
                    yield from [(number + 1, rest, "", "")] if rest else []
                    continue
                begun = True
            if run and "# " in run and (joined := _JOINED.search(run, run.rfind("\n") + 1)):
                yield number, run[: joined.start()], "", ""
                yield number + run.count("\n"), "", run[joined.start() + 1 :], ""
            else:
                yield number, run, comment, stray


def _cells(block: _Block) -> list[str]:
    """Ten for each row."""
    cells = "\t".join(block.runs).replace("\n", "\t").split("\t")
    if len(cells) == 10 * sum(block.sizes) and _are_ids(cells[::10]):
        return cells
    cells = []
    for row, line in enumerate("\n".join(block.runs).split("\n")):
        own = line.strip(" \t").split("\t")
        if len(own) != 10:  # Its empty MISC was trimmed, or its tabs became spaces.
            trimmed = len(own) == 9 and "=" not in own[8]
            own = [*own, "_"] if trimmed else line.strip(" \t").split(None, 9)
        if len(own) != 10:
            cut = " The file is cut off." if block.cut and row + 1 == sum(block.sizes) else ""
            found = counted(len(own), "column")
            raise block.at(row).error(f"the row has {found}; CoNLL-U has 10.{cut}")
        if not _are_ids(own[:1]):
            raise block.at(row).error(f"“{shorten(own[ID])}” is not a word's number.")
        cells += own
    return cells


def _are_ids(cells: list[str]) -> bool:
    return all(re.fullmatch(_ID, id, re.A) for id in set(cells))


def _drafts(block: _Block, reading: Reading) -> Iterator[Draft]:
    """One, unless the block has no word."""
    if sum(block.sizes) > limits.DOCUMENT_WORDS:
        check_length(block.place, len(re.findall(r"(?m)^\d+\s", "\n".join(block.runs))))
    cells = _cells(block) if block.runs else []
    kept: Sequence[int] = range(len(cells) // 10)
    if multiword := {id for id in set(cells[::10]) if "-" in id}:
        kept = [row for row, id in enumerate(cells[::10]) if id not in multiword]
        for row in sorted(set(range(len(cells) // 10)).difference(kept)):
            if re.search(r"(?:^|\|)(?:Entity|coref_chains)=", cells[10 * row + MISC]):
                cause = "a multiword token has coreference; CoNLL-U puts it on the words."
                raise block.at(row).error(cause)

    def column(index: int) -> list[str]:
        return list(map(cells[index::10].__getitem__, kept)) if multiword else cells[index::10]

    def layer(index: int) -> tuple[str, ...] | None:
        values = tuple(map(intern, compress(column(index), nodes.is_word)))
        return None if _ABSENT.issuperset(values) else values

    def fault(row: int, entity: str, cause: str) -> None:
        cut = "; the file is cut off" if block.cut and row >= nodes.starts[-1] else ""
        reading.broken(block.at(kept[row]), entity, cause + cut)

    nodes = Nodes(column(ID), column(FORM), column(DEPS))
    if not (length := nodes.before[-1]):
        return
    if (row := nodes.first_out_of_order()) is not None:
        cause = f"word {nodes.ids[row]} is out of order: a row is missing or repeated."
        raise block.at(kept[row]).error(cause)
    starts = tuple(nodes.before[row] for row in nodes.starts)
    document = Document(
        block.place.key, layer(FORM) or (), starts, genre=block.genre, language=block.language
    )
    if not reading.words_only:
        relations = layer(DEPREL)
        governors = _governors(layer(HEAD) or (), [*starts, length]) if relations else None
        document = replace(
            document,
            speakers=_speakers(block, [kept[row] for row in nodes.starts], [*starts, length]),
            tags=layer(XPOS),
            universal_tags=layer(UPOS),
            governors=governors,
            relations=relations if governors else None,
        )
    draft = Draft(block.place, document, [], length)
    nodes.place(misc.marked(column(MISC), block.fields, nodes.row_of, fault), draft, fault)
    yield draft


def _speakers(block: _Block, rows: list[int], bounds: list[int]) -> tuple[str, ...] | None:
    """A comment names the speaker of the next sentence."""
    if set(block.speakers.values()) <= {"-"}:
        return None
    firsts = list(accumulate(block.sizes, initial=0))
    names = {bisect_right(rows, firsts[run] - 1): name for run, name in block.speakers.items()}
    spoken = (repeat(names.get(i, "-"), b - a) for i, (a, b) in enumerate(pairwise(bounds)))
    return tuple(chain.from_iterable(spoken))


def _governors(heads: Sequence[str], bounds: list[int]) -> tuple[int, ...] | None:
    """None unless every word has a head in its sentence, and some head is not the root.

    Without a parser, Stanza makes each word's head the word before it, and gives no relation.
    """
    distinct = set(heads)
    if distinct <= {"0"} or not all(head.isdecimal() and len(head) < 9 for head in distinct):
        return None
    numbers = list(map({head: int(head) for head in distinct}.__getitem__, heads))
    governors: list[int] = []
    for start, stop in pairwise(bounds):
        if max(own := numbers[start:stop]) > stop - start:
            return None
        governors += map([-1, *range(start, stop)].__getitem__, own)
    return tuple(governors)
