"""CoNLL-2012 and its relatives: a word on each line, brackets in the last column."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import compress, count, groupby
from operator import itemgetter
from string import ascii_lowercase
from sys import intern

from corefscope.documents import Document, Span
from corefscope.formats.align.keys import key_of_header
from corefscope.formats.columns import conllu
from corefscope.formats.columns.brackets import Bracket, paired, parse_cell
from corefscope.formats.columns.cells import (
    EMPTY,
    NAMED,
    NUMBER,
    SPEAKER,
    TAG,
    TREE,
    WORD,
    Columns,
    Row,
    columns_of,
    is_running_text,
    split_rows,
)
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, Listed, Oddity, Place, Reading, check_length, shorten
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source
from corefscope.problems import InputError

_MARKER = re.compile(r"\s*#\s*(begin|end)\s+document(.*)", re.I)
_NO_WORD = frozenset({"-", "_", "", "[WORD]"})
_OTHERS = ("(EntityID=", "#FORMAT=WebAnno")
_PIECE = re.compile(r"(\d+)[a-z]{1,2}")
_BARE = re.compile(r"(?<![^|])([^()|]+)(?![^|])")
FROM_CORENLP = "If CoreNLP wrote it: its CoNLL holds no coreference; give its JSON output instead."
_LABEL = re.compile(r"\(([^()*]+)")

TOUCHING = Oddity(
    "touching_brackets",
    "word",
    "one entity both closes and opens on {}; read as the reference scorer does, as a one-word "
    "mention inside a longer one",
)
NOT_LAST = Oddity(
    "brackets_not_last",
    "document",
    "only the last column is read, and in {} the brackets are all in the one before",
)
UNENDED = Oddity(
    "unended_document",
    "document",
    "no “#end document” follows {}, as if cut off; check that the file is whole",
)
PIECES = Oddity(
    "mention_in_pieces", "mention", "joined the pieces of {}, as CRAFT marks them: (1a)"
)


@dataclass
class _Block:
    """The lines of one document."""

    place: Place
    lines: list[str] = field(default_factory=list)
    numbers: list[int] = field(default_factory=list)
    cut: bool = False
    """Whether the file ends before its `#end document`."""


def recognises(opening: str) -> bool:
    """By a header or, in a file without any, by rows that end in brackets."""
    if conllu.recognises(opening) or any(mark in opening for mark in _OTHERS):
        return False
    lines = opening.split("\n", 2000)[:2000]
    if any(_MARKER.match(line) for line in lines):
        return True
    rows = [row for line in lines if not line.startswith("#") and len(row := line.split()) > 1]
    fitting = [row for row in rows if row[-1] in EMPTY or parse_cell(row[-1])]
    # A short note may have a line or two that end in a bracket, but no columns.
    in_columns = len(set(map(len, fitting))) < len(fitting)
    marked = any(row[-1] not in EMPTY for row in fitting)
    return marked and in_columns and len(fitting) > 0.9 * (len(rows) - 2)


def is_from_corenlp(opening: str) -> bool:
    """Its seven columns are a word's number, form, lemma, tag, name, head and relation."""
    rows = [line.split("\t") for line in opening.split("\n", 50)[:50] if line.strip()]
    return len(rows) > 1 and all(len(row) == 7 and row[0].isdecimal() for row in rows[:-1])


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    for block in _blocks(as_plain_columns(source), reading):
        try:
            yield _draft(block, reading)
        except InputError as error:
            cut = " The file is cut off: “#end document” is missing." if block.cut else ""
            raise InputError(error.file, error.line, error.cause + cut, error.flags) from None


def _blocks(source: Source, reading: Reading) -> Iterator[_Block]:
    headed = re.search(r"#\s*begin\s+document", source.opening, re.I) is not None
    block = None if headed else _Block(Place(source.name, 1))
    for number, text, marker in _pieces(source):
        if marker:
            begins = marker[1].lower() == "begin"
            if block is not None:
                yield from [block] if headed else _without_headers(block)
                if begins and headed:
                    reading.count(UNENDED, f"line {block.place.line}")
            place = Place(source.name, number, key_of_header(marker[2]))
            block = _Block(place) if begins or not headed else None
            headed = headed or begins
        elif block is not None:
            lines = list(map(str.rstrip, text.split("\n")))
            block.lines += filter(None, lines)
            block.numbers += compress(count(number), lines)
            check_length(block.place, len(block.lines))
        else:
            for stray in compress(count(number), map(_is_row, text.split("\n"))):
                if stray > 1:  # A title may end in brackets.
                    cause = "this row is outside any document: a “#begin document” line is missing."
                    raise Place(source.name, stray).error(cause)
    if block is not None:
        block.cut = headed
        yield from [block] if headed else _without_headers(block)
        if headed:
            reading.count(UNENDED, f"line {block.place.line}")


def _pieces(source: Source) -> Iterator[tuple[int, str, re.Match[str] | None]]:
    """Each marker, and the runs of lines between markers and comments, with their line numbers."""
    for number, passage in source.passages():
        done = stop = 0
        while (found := passage.find("#", stop)) >= 0:
            start = passage.rfind("\n", 0, found) + 1
            stop = passage.find("\n", found) + 1 or len(passage)
            line = passage[start:stop].rstrip()
            marker = _MARKER.match(line)
            if marker or (line[0] == "#" and not _is_row(line)):
                yield number, passage[done:start], None
                number += passage.count("\n", done, start) + 1
                done = stop
                if marker:
                    yield number - 1, line, marker
                    # Files that lack a final newline were joined.
                    if joined := _MARKER.match(marker[2]):
                        yield number - 1, line, joined
        yield number, passage[done:], None


def _is_row(line: str) -> bool:
    """Tells the word `#` from a comment, and a stray row from a title."""
    cells = line.split()
    if len(cells) < 2 or not (cells[-1] in EMPTY or parse_cell(cells[-1])):
        return False
    return "\t" in line or len(cells) == 2 or (cells[1].isdecimal() and cells[2].isdecimal())


def _without_headers(block: _Block) -> Iterator[_Block]:
    """Splits rows into documents by their first two columns, where these are id and part."""

    def key(row: tuple[str, int]) -> str:
        cells = row[0].split(None, 4)
        keyed = (
            not words_first and len(cells) == 5 and cells[1].isdecimal() and cells[2].isdecimal()
        )
        return key_of_header(f"({cells[0]}); part {cells[1]}") if keyed else ""

    words_first = is_running_text([line.split()[0] for line in block.lines[:200]])
    rows = list(zip(block.lines, block.numbers, strict=True))
    if len(rows) > 1 and not _is_row(rows[0][0]) and _is_row(rows[1][0]):
        del rows[0]  # A title.
    for name, group in groupby(rows, key):
        lines, numbers = zip(*group, strict=True)
        yield _Block(Place(block.place.file, numbers[0], name), list(lines), list(numbers))


def _draft(block: _Block, reading: Reading) -> Draft:
    place, rows = block.place, split_rows(block.lines)
    if not rows:
        return Draft(place, Document(place.key, ()), [])
    columns = columns_of(rows)
    narrowest = min(map(len, rows))
    _check_rows(block, rows, columns, narrowest)

    def layer(index: int) -> tuple[str, ...] | None:
        if reading.words_only or columns.word != WORD:
            return None
        if narrowest <= index + (index + 1 > columns.fixed):
            return None
        if EMPTY.issuperset(map(itemgetter(index), rows)):
            return None
        return tuple(map(intern, map(itemgetter(index), rows)))

    words = () if columns.word is None else tuple(map(intern, map(itemgetter(columns.word), rows)))
    worded = not _NO_WORD.issuperset(words)
    trees = layer(TREE)
    document = Document(
        place.key,
        words if worded else (),
        _sentence_starts(block.numbers, rows, columns.counter if narrowest > 2 else None),
        speakers=layer(SPEAKER),
        tags=layer(TAG),
        tree_bits=trees if trees and _are_trees(trees) else None,
        named_entities=_named_entities(layer(NAMED) or ()),
    )
    mentions = _mentions(block, rows, columns, reading)
    return _with_pieces_joined(Draft(place, document, mentions, len(rows)), reading)


def _with_pieces_joined(draft: Draft, reading: Reading) -> Draft:
    """Among numbered entities, all that is marked `1a` is one mention of entity 1."""
    names = {entity for _, _, entity in draft.mentions}
    pieces = {name: list[int]() for name in sorted(filter(_PIECE.fullmatch, names))}
    if not pieces or {name.isdecimal() for name in names - pieces.keys()} != {True}:
        return draft
    for start, end, entity in draft.mentions:
        pieces.get(entity, []).extend(range(start, end + 1))
    draft.mentions = [mention for mention in draft.mentions if mention[2] not in pieces]
    for name, words in pieces.items():
        add_shaped(draft, shaped(words), name.rstrip(ascii_lowercase))
        reading.count(PIECES, f"{name} in {draft.place.key or 'the file'}")
    return draft


def _check_rows(block: _Block, rows: list[Row], columns: Columns, narrowest: int) -> None:
    """A stray line would pass for a word, and move every mention after it."""

    def fault(is_odd: Callable[[Row], bool], cause: str) -> InputError:
        line = next(compress(block.numbers, map(is_odd, rows)))
        return block.place._replace(line=line).error(cause)

    if columns.word is not None and narrowest <= columns.word:
        cause = f"the row has no column {columns.word + 1}, where the other rows have their word."
        raise fault(lambda row: len(row) == narrowest, cause)
    if (counter := columns.counter) is not None and narrowest > counter:
        if odd := {c for c in set(map(itemgetter(counter), rows)) if not NUMBER.fullmatch(c)}:
            cause = f"the row has no number in column {counter + 1}, where the other rows have one."
            raise fault(lambda row: row[counter] in odd, cause)
    elif len(rows) > 2 and any(all(len(r) == 1 and m in r[0][1:] for r in rows) for m in ",;"):
        raise fault(bool, "commas or semicolons part these columns, but not the whole file's.")


def _sentence_starts(numbers: list[int], rows: list[Row], index: int | None) -> tuple[int, ...]:
    """After a blank line, unless the word numbers show that the line is a stray one."""
    starts = [i for i in range(1, len(numbers)) if numbers[i] - numbers[i - 1] > 1]
    if index is not None:
        first = rows[0][index]
        starts = [start for start in starts if rows[start][index] == first] or starts
        if not starts and len(rows) > 1 and rows[1][index] != first:
            starts = [i for i in range(1, len(rows)) if rows[i][index] == first]
    return (0, *starts)


def _are_trees(bits: tuple[str, ...]) -> bool:
    text = "".join(bits)
    return text.count("*") == len(bits) and text.count("(") == text.count(")") > 0


def _named_entities(cells: tuple[str, ...]) -> dict[Span, str]:
    """From `(GPE)`, or `(ORG*` to `*)`."""
    labels: dict[Span, str] = {}
    stack: list[tuple[int, str]] = []
    for word, cell in compress(enumerate(cells), map("*".__ne__, cells)):
        stack.extend((word, label) for label in _LABEL.findall(cell))
        for _ in range(min(cell.count(")"), len(stack))):
            start, label = stack.pop()
            labels[Span(start, word)] = label
    return labels


def _mentions(block: _Block, rows: list[Row], columns: Columns, reading: Reading) -> list[Listed]:
    # An empty last cell leaves another column at the end of its row.
    marked = [
        (word, row, parse_cell(cell))
        for word, row in enumerate(rows)
        if (cell := row[-1]) not in EMPTY
        and "*" not in cell
        and (len(row) > columns.fixed or (len(row) > WORD + 1 and _is_numbered(cell)))
    ]
    if not marked and any(len(row) > columns.fixed + 1 and _is_numbered(row[-2]) for row in rows):
        reading.count(NOT_LAST, f"line {block.place.line}")
    full_width = min((len(row) for _, row, brackets in marked if brackets), default=None)

    def is_full(row: Row) -> object:
        return len(row) >= full_width if full_width else re.search(r"\d", row[-1])

    def fault(word: int, entity: str, cause: str) -> None:
        reading.broken(block.place._replace(line=block.numbers[word]), entity, cause)

    def bracketed() -> Iterator[tuple[int, tuple[Bracket, ...]]]:
        for word, row, brackets in marked:
            if brackets is None and (ids := _BARE.findall(row[-1])):
                brackets = parse_cell("|".join(filter(None, _BARE.sub("", row[-1]).split("|"))))
                inside.extend((word, id) for id in ids if brackets is not None)
            if brackets and len(brackets) > 1:
                brackets, touching = _opening_first(brackets)
                if touching:
                    reading.count(TOUCHING, f"line {block.numbers[word]}", touching)
            if brackets is not None:
                yield word, brackets
            elif is_full(row):
                fault(word, "", _not_brackets(row[-1]))

    inside: list[tuple[int, str]] = []
    mentions = [(start, end, entity) for start, end, entity, _, _ in paired(bracketed(), fault)]
    # Some tools put an entity's bare id on the words inside its mention.
    wanted = {id for _, id in inside}
    covered = {(w, id) for a, b, id in mentions if id in wanted for w in range(a + 1, b)}
    for word, id in inside:
        if (word, id) not in covered and is_full(rows[word]):
            fault(word, "", _not_brackets(rows[word][-1]))
    return mentions


def _not_brackets(cell: str) -> str:
    cause = f"the last column has “{shorten(cell)}”, not brackets such as (1) or (1|(2)"
    if re.fullmatch(r"-\d+|0", cell):
        cause += "; a spreadsheet turns (1) into -1 unless the column is imported as text"
    return cause


def _opening_first(brackets: tuple[Bracket, ...]) -> tuple[tuple[Bracket, ...], int]:
    """As the reference scorer orders a word's brackets, and how many that pairs otherwise."""
    closed: set[str] = set()
    touching = 0
    for entity, _, _, shut, closing in brackets:
        touching += bool(entity) and not shut and entity in closed
        closed.add(closing)
    return tuple(sorted(brackets, key=lambda bracket: not bracket[0])), touching


def _is_numbered(cell: str) -> bool:
    brackets = parse_cell(cell) or ()
    return bool(brackets) and all((bracket[0] or bracket[4]).isdecimal() for bracket in brackets)
