"""CoNLL-U: its documents, and their columns. `misc` reads the coreference."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import chain, compress, pairwise, repeat
from pathlib import Path

import numpy as np

from corefscope.documents import Document
from corefscope.formats.columns import misc
from corefscope.formats.columns.brackets import parse_cell
from corefscope.formats.columns.grid import Grid, Indices, check_rows, count_lines, unless_absent
from corefscope.formats.columns.nodes import DEPREL, FORM, HEAD, ID, MISC, UPOS, XPOS, Nodes
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.languages import language_code
from corefscope.formats.reading import Draft, NoticeKind, Place, Reading, shorten
from corefscope.formats.source import Source
from corefscope.problems import counted

_ID = re.compile(r"([1-9]\d{0,8})|\d{1,9}(?:(-)\d{1,9}|\.\d{1,3})", re.A)
_ROW = re.compile(r"\d+(?:[-.]\d+)?\s", re.A)
_FIRST_ROW = re.compile(rb"(?m)^[ \t]*\d+(?:[-.]\d+)?(?:\t|(?: +\S+){9})")
_DECLARATION = re.compile(r"#\s*(?:newdoc|global\.Entity|sent_id)\b")
_COMMENT = re.compile(
    rb"#[ \t]*+((?:newdoc|global\.Entity|sent_id *= *0\b|doc_id|meta::|genre|speaker|lang).*)"
)
_ENTITY = re.compile(rb"(?:Entity|MentionSpan)=(?<!NamedEntity=)")
_SENTENCE = re.compile(rb"^(?:[ \t]*+\S[^\n]*+\n?)++", re.M)
_START_CHAR = re.compile(rb"start_char=(\d{1,12})")
_NEW_DOCUMENT = ("newdoc", "newdoc id", "newdoc_id")
_LONGEST_COMMENTS, _LONGEST_SENTENCE = 10_000, 100_000  # bytes
_TEXT = re.compile(r"^# *text *=(.*)", re.M)
_ABSENT = frozenset({"_", ""})
_MULTIWORD, _NO_ID = -1, -2
_SENTENCE_BEGUN = re.compile(rb"^# *(?:sent_id|text|newpar id) *=.*(?:\n#.*)*\n?\Z", re.M)

UNFINISHED = NoticeKind(
    "unended_document", "sentence", "the last words of {} are missing, so the file is cut off"
)
BAD_HEAD = NoticeKind(
    "bad_head",
    "document",
    "left out the dependencies of {}, where a HEAD is no word of its sentence",
)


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
    """What a document's comments say."""

    place: Place
    """Of its first line."""
    fields: Sequence[str] = ()
    """The names of the parts of an opening bracket."""
    declared: bool = False
    """Whether a `newdoc` line began it."""
    language: str = ""
    genre: str = ""
    speakers: dict[int, str] = field(default_factory=dict)
    """By the line that names them."""
    cut: bool = False
    """Whether it is the last, and the file stops short of the blank line that ends a sentence."""

    def is_ended_by(self, name: str, value: str) -> bool:
        """Stanza writes no `newdoc`: it gives each sentence a `doc_id`, or numbers them from 0."""
        if name == "sent_id":
            return value == "0" and not (self.place.key or self.declared)
        if name == "doc_id":
            return value != self.place.key and not self.declared
        return name in _NEW_DOCUMENT

    def add_comment(self, name: str, value: str, line: int) -> None:
        if name == "global.Entity":
            self.fields = value.split("-")
        elif name in ("meta::genre", "genre"):
            self.genre = value
        elif name in ("meta::language", "meta::lang", "language", "lang"):
            self.language = language_code(value)
        elif name in ("speaker", "speaker_id"):
            self.speakers[line] = value or "-"

    def at(self, line: int | np.intp) -> Place:
        return self.place._replace(line=int(line))


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    data = as_plain_columns(source).utf8
    block, start, counted_to, line = _Block(Place(source.name, 1)), 0, 0, 1
    for comment in _COMMENT.finditer(data):
        at = comment.start()
        name, _, value = map(str.strip, comment[1].decode().partition("="))
        before = data[data.rfind(b"\n", 0, at) + 1 : at]
        # It follows a row where files that lack a final newline were joined.
        if before.strip() and not (before.count(b"\t") >= 9 and block.is_ended_by(name, value)):
            continue
        line += count_lines(data, counted_to, at)
        counted_to = at
        if not block.is_ended_by(name, value):
            block.add_comment(name, value, line)
        elif name != "sent_id" or _FIRST_ROW.search(data, start, at):
            yield from _drafts(block, data, start, at, reading)
            place = Place(source.name, line, "" if name == "sent_id" else value)
            block, start = _Block(place, block.fields, name in _NEW_DOCUMENT), at
    block.cut = not data[-100:].replace(b" ", b"").endswith(b"\n\n")
    if begun := _SENTENCE_BEGUN.search(data, max(start, len(data) - _LONGEST_COMMENTS)):
        place = block.at(line + count_lines(data, counted_to, begun.start()))
        raise place.error("the file is cut off: its last sentence has comments, but no words.")
    yield from _drafts(block, data, start, len(data), reading)
    if _ends_inside_a_sentence(data, cut=block.cut):
        reading.count(UNFINISHED, f"at the end of {Path(source.name).name}")


def _ends_inside_a_sentence(data: bytes, *, cut: bool) -> bool:
    """Whether the last sentence's `# text`, or a HEAD in it, calls for more words than it has.

    `cut` says that no blank line follows it, which alone is no fault.
    """
    lines = data[-_LONGEST_SENTENCE:].decode(errors="ignore").rstrip().rpartition("\n\n")[2]
    rows = [row for line in lines.split("\n") if len(row := line.split("\t")) == 10]
    written, words, token_ends = "", 0, 0
    for row in rows:
        if _number(row[ID]) == _MULTIWORD:
            written, token_ends = written + row[FORM], int(row[ID].partition("-")[2])
        elif _number(row[ID]) > 0 and (words := int(row[ID])) > token_ends:
            written += row[FORM]
    texts = _TEXT.findall(lines)
    text, written = ("".join(each.split()) for each in (texts[-1] if texts else "", written))
    if words and text.startswith(written):
        return text != written
    return cut and any(_number(row[HEAD]) > words for row in rows)


@lru_cache(maxsize=4096)
def _number(id: str) -> int:
    """A word's, or 0 for an empty node."""
    match = _ID.fullmatch(id)
    return _NO_ID if not match else _MULTIWORD if match[2] else int(match[1] or 0)


def _grid(block: _Block, text: bytes) -> Grid:
    """The rows, of ten cells each."""
    first_line = block.place.line or 1
    grid = Grid(text, first_line)
    grid.keep(grid.initials != ord("#"))
    if (grid.widths == 10).all() and (grid.initials - ord("0") < 10).all():
        return grid
    lines, rows, begun = text.decode().rstrip().split("\n"), list[str](), False
    for number, line in enumerate((line.strip(" \t") for line in lines), first_line):
        # A title may start with a number.
        is_row = line[:1].isdecimal() and (begun or _FIRST_ROW.match(line.encode()))
        cells = line.split("\t") if is_row else []
        if is_row and len(cells) != 10:  # Its empty MISC was trimmed, or its tabs became spaces.
            cells = (
                [*cells, "_"] if len(cells) == 9 and "=" not in cells[8] else line.split(None, 9)
            )
            if len(cells) != 10:
                cut = " The file is cut off." if block.cut and len(rows) + 1 == len(lines) else ""
                found = counted(len(cells), "column")
                raise block.at(number).error(f"the row has {found}; CoNLL-U has 10.{cut}")
            cells[MISC] = cells[MISC].replace("\t", " ")
        elif not is_row and line.strip() and line[0] != "#":
            follows_a_row = begun and rows[-1]
            if follows_a_row or ("\t" in line and (begun or block.place.key)):
                cause = f"expected a row that starts with a word's number, not “{shorten(line)}”."
                raise block.at(number).error(cause)
        rows.append("\t".join(cells))
        begun = begun or bool(is_row)
    return Grid("\n".join(rows).encode(), first_line)


def _nodes(block: _Block, grid: Grid) -> Nodes:
    ids, numbers = grid.labels(ID), grid.numbers(ID)
    odd = ((numbers < 0) | (grid.initials == ord("0"))).nonzero()[0].tolist()
    numbers[odd] = [_number(ids[row]) for row in odd]
    if numbers.min(initial=0) < 0:
        for row in (numbers == _NO_ID).nonzero()[0]:
            raise block.at(grid.lines[row]).error(f"“{shorten(ids[row])}” is not a word's number.")
        tokens = (numbers == _MULTIWORD).nonzero()[0]
        for row, cell in zip(tokens, grid.column(MISC, tokens), strict=True):
            if "|Entity=" in f"|{cell}" or "coref_chains=" in cell:
                cause = "a multiword token has coreference; CoNLL-U puts it on the words."
                raise block.at(grid.lines[row]).error(cause)
        grid.keep(kept := numbers >= 0)
        ids, numbers = list(compress(ids, kept.tolist())), numbers[kept]
    nodes = Nodes(grid, ids, numbers)
    words = np.concatenate(([0], numbers[nodes.words]))
    for row in nodes.words[(words[1:] != words[:-1] + 1) & (words[1:] != 1)]:
        cause = f"word {ids[row]} is out of order: a row is missing or repeated."
        raise block.at(grid.lines[row]).error(cause)
    return nodes


def _drafts(block: _Block, data: bytes, start: int, stop: int, reading: Reading) -> Iterator[Draft]:
    """Stanza's `stream()` and `bulk_process` number the sentences on through the documents."""
    unnamed = not (block.declared or block.place.key)
    if unnamed and not _ENTITY.search(data, start, stop):
        for at in _restarts(data, start, stop):
            yield from _draft(replace(block, cut=False), data, start, at, reading)
            line = (block.place.line or 1) + count_lines(data, start, at)
            speakers = {number: name for number, name in block.speakers.items() if number >= line}
            block, start = replace(block, place=block.at(line), speakers=speakers), at
    yield from _draft(block, data, start, stop, reading)


def _restarts(data: bytes, start: int, stop: int) -> Iterator[int]:
    """The sentences whose character offsets go back, which is all that parts Stanza's documents."""
    reached = -1
    for sentence in _SENTENCE.finditer(data, start, stop):
        if offsets := _START_CHAR.findall(sentence[0]):
            if int(offsets[0]) <= reached:
                yield sentence.start()
            reached = int(offsets[-1])


def _draft(block: _Block, data: bytes, start: int, stop: int, reading: Reading) -> Iterator[Draft]:
    """One, unless the block has no word."""
    check_rows(block.place, data, start, stop, rb"^[ \t]*\d+\s")
    grid = _grid(block, data[start:stop])
    nodes = _nodes(block, grid)
    if not (length := len(nodes.words)):
        return

    def layer(index: int) -> tuple[str, ...] | None:
        return unless_absent(grid.labels(index, nodes.words), _ABSENT)

    def fault(row: int, entity: str, cause: str) -> None:
        cut = "; the file is cut off" if block.cut and row >= nodes.starts[-1] else ""
        reading.broken(block.at(grid.lines[row]), entity, cause + cut)

    starts = tuple(map(nodes.before.__getitem__, nodes.starts))
    words = tuple(grid.labels(FORM, nodes.words))
    words = () if all(map(_ABSENT.__contains__, words)) else words
    document = Document(block.place.key, words, starts, genre=block.genre, language=block.language)
    if not reading.words_only:
        relations, bounds = layer(DEPREL), [*starts, length]
        governors = _governors(nodes, bounds, reading) if relations else None
        document = replace(
            document,
            speakers=_speakers(block, grid.lines[nodes.starts], bounds),
            tags=layer(XPOS),
            universal_tags=layer(UPOS),
            governors=governors,
            relations=relations if governors else None,
        )
    draft = Draft(block.place, document, [], length)
    nodes.place(misc.marked(nodes, block.fields, fault), draft, fault)
    yield draft


def _speakers(block: _Block, lines: Indices, bounds: list[int]) -> tuple[str, ...] | None:
    """A comment names the speaker of the next sentence."""
    if set(block.speakers.values()) <= {"-"}:
        return None
    sentences = lines.searchsorted(list(block.speakers)).tolist()
    names = dict(zip(sentences, block.speakers.values(), strict=True))
    spoken = (repeat(names.get(i, "-"), b - a) for i, (a, b) in enumerate(pairwise(bounds)))
    return tuple(chain.from_iterable(spoken))


def _governors(nodes: Nodes, bounds: list[int], reading: Reading) -> tuple[int, ...] | None:
    """None unless every word has a head in its sentence, and some head is not the root.

    Without a parser, Stanza makes each word's head the word before it, and gives no relation.
    """
    heads, lengths = nodes.grid.numbers(HEAD, nodes.words), np.diff(bounds)
    if heads.max() <= 0:
        return None
    for row in nodes.words[(heads < 0) | (heads > lengths.repeat(lengths))]:
        reading.count(BAD_HEAD, f"line {nodes.grid.lines[row]}")
        return None
    return tuple(np.where(heads, np.repeat(bounds[:-1], lengths) + heads - 1, -1).tolist())
