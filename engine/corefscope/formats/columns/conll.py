"""CoNLL-2012 and its relatives: a word on each line, brackets in the last column."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import compress
from operator import itemgetter
from string import ascii_lowercase

import numpy as np

from corefscope.documents import Document, Span
from corefscope.formats.columns import conllu
from corefscope.formats.columns.brackets import Bracket, paired, parse_cell
from corefscope.formats.columns.cells import (
    EMPTY,
    NAMED,
    NUMBER,
    SAMPLE,
    SPEAKER,
    TAG,
    TREE,
    WORD,
    Columns,
    columns_of,
    grid_of,
)
from corefscope.formats.columns.conll_blocks import MARKER, Block, blocks
from corefscope.formats.columns.grid import Grid, Indices, unless_absent
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import (
    Draft,
    Listed,
    NoticeKind,
    Place,
    Reading,
    check_length,
    shorten,
)
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source
from corefscope.problems import InputError

FROM_CORENLP = "If CoreNLP wrote it: its CoNLL holds no coreference; give its JSON output instead."
_NO_WORD = frozenset({"-", "_", "", "[WORD]"})
_OTHERS = ("(EntityID=", "#FORMAT=WebAnno")
_PIECE = re.compile(r"\d+(?:[a-z]{1,3}|([a-z])\1+)")
"""CRAFT letters an entity's discontinuous mentions a to z, then aa to zz, then aaa, and so on."""
_BARE = re.compile(r"(?<![^|])([^()|]+)(?![^|])")
_LABEL = re.compile(r"\(([^()*]+)")

TOUCHING = NoticeKind(
    "touching_brackets",
    "word",
    "one entity both closes and opens on {}; read as the reference scorer does, as a one-word "
    "mention inside a longer one",
)
SKIPPING = NoticeKind(
    "word_numbers_skip",
    "row",
    "the word numbers skip or repeat at {}; a missing or repeated row moves the mentions after it",
)
NOT_LAST = NoticeKind(
    "brackets_not_last",
    "document",
    "only the last column is read, and in {} the brackets are all in the one before",
)
PIECES = NoticeKind(
    "joined_pieces", "mention", "joined the pieces of {}, as CRAFT marks them: (1a)"
)


def recognises(opening: str) -> bool:
    """Whether a file is CoNLL, going by a header or else by rows that end in brackets."""
    if conllu.recognises(opening) or any(mark in opening for mark in _OTHERS):
        return False
    lines = opening.split("\n", 2000)[:2000]
    if any(MARKER.match(line) for line in lines):
        return True
    rows = [row for line in lines if not line.startswith("#") and len(row := line.split()) > 1]
    fitting = [row for row in rows if row[-1] in EMPTY or parse_cell(row[-1])]
    # A short note may have a line or two that end in a bracket, but no columns.
    in_columns = len(set(map(len, fitting))) < len(fitting)
    marked = any(row[-1] not in EMPTY for row in fitting)
    return marked and in_columns and len(fitting) > 0.9 * (len(rows) - 2)


def is_from_corenlp(opening: str) -> bool:
    """Whether a file has CoreNLP's seven columns: number, form, lemma, tag, name, head and
    relation.
    """
    rows = [line.split("\t") for line in opening.split("\n", 50)[:50] if line.strip()]
    return len(rows) > 1 and all(len(row) == 7 and row[0].isdecimal() for row in rows[:-1])


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    known: dict[int, Columns] = {}
    for block in blocks(as_plain_columns(source), reading):
        try:
            yield _draft(block, known, reading)
        except InputError as error:
            cut = " The file is cut off: “#end document” is missing." if block.cut else ""
            raise InputError(error.file, error.line, error.cause + cut, error.flags) from None


def _draft(block: Block, known: dict[int, Columns], reading: Reading) -> Draft:
    """`known` has the columns that a long document of the same file and width had."""
    place, grid = block.place, grid_of(block.text, block.first_line)
    check_length(place, len(grid))
    if not grid:
        return Draft(place, Document(place.key, ()), [])
    narrowest, width = int(grid.widths.min()), int(grid.widths.max())
    columns = known.get(width) or columns_of(grid, width)
    if len(grid) >= SAMPLE and None not in columns:
        known[width] = columns
    _check_rows(place, grid, columns, narrowest, width)
    numbers, numbered_starts = None, _numbered_sentences(grid, columns)
    if columns.counter is not None and narrowest > columns.counter:
        numbers = _word_numbers(place, grid, columns.counter, numbered_starts, reading)

    def has(index: int) -> bool:
        full = columns.word == WORD and narrowest > index + (index + 1 > columns.fixed)
        return full and not reading.words_only

    def layer(index: int) -> tuple[str, ...] | None:
        return unless_absent(grid.labels(index), EMPTY) if has(index) else None

    words = () if columns.word is None else tuple(grid.labels(columns.word))
    trees = layer(TREE)
    document = Document(
        place.key,
        () if all(map(_NO_WORD.__contains__, words)) else words,
        numbered_starts or _sentence_starts(grid, numbers if narrowest > 2 else None),
        speakers=layer(SPEAKER),
        tags=layer(TAG),
        tree_bits=trees if trees and _are_trees(trees) else None,
        named_entities=_named_entities(grid) if has(NAMED) else {},
    )
    mentions = _mentions(place, grid, columns, reading)
    return _with_pieces_joined(Draft(place, document, mentions, len(grid)), reading)


def _check_rows(place: Place, grid: Grid, columns: Columns, narrowest: int, width: int) -> None:
    """A stray line would pass for a word, and move every mention after it."""

    def fault(row: int | np.intp, cause: str) -> InputError:
        return place._replace(line=int(grid.lines[row])).error(cause)

    if columns.word is not None and narrowest <= columns.word:
        cause = f"the row has no column {columns.word + 1}, where the other rows have their word."
        raise fault(grid.widths.argmin(), cause)
    if len(grid) > 2 and width == 1:
        cells = grid.column(0)
        if any(all(mark in cell[1:] for cell in cells) for mark in ",;"):
            raise fault(
                0,
                "commas or semicolons separate the columns here, but not in the rest of the file.",
            )


def _numbered_sentences(grid: Grid, columns: Columns) -> tuple[int, ...]:
    """The sentence starts where, as in ECB+, a file and a sentence number precede the word's."""
    if columns.counter is None or columns.counter < WORD or grid.widths.min() <= columns.counter:
        return ()
    if grid.numbers(columns.counter - 1).min() < 0:
        return ()
    ids = list(zip(*map(grid.labels, range(columns.counter)), strict=True))
    starts = tuple(row for row in range(len(ids)) if not row or ids[row] != ids[row - 1])
    # A column that never changes, or changes with every word, numbers something else.
    return starts if 1 < len(starts) <= len(ids) / 2 else ()


def _word_numbers(
    place: Place, grid: Grid, counter: int, starts: tuple[int, ...], reading: Reading
) -> Indices:
    """Each cell such as `2-7` or `7.0` stands as a negative number of its own.

    The numbers may skip at `starts`: ECB+ leaves out the sentences that are not annotated.
    """
    numbers, others = grid.numbers(counter), dict[str, int]()
    if len(rows := (numbers < 0).nonzero()[0]):
        for row, cell in zip(rows.tolist(), grid.column(counter, rows), strict=True):
            if not NUMBER.fullmatch(cell):
                cause = f"no number in column {counter + 1}, where the other rows have one."
                raise place._replace(line=int(grid.lines[row])).error(f"the row has {cause}")
            numbers[row] = others.setdefault(cell, -1 - len(others))
        return numbers
    skips = ((numbers[1:] != numbers[:-1] + 1) & (numbers[1:] != numbers.min())).nonzero()[0]
    if starts:
        skips = skips[~np.isin(skips + 1, starts)]
    if 0 < len(skips) <= len(numbers) / 5:  # With more, they count sentences or characters.
        reading.count(SKIPPING, f"line {grid.lines[skips[0] + 1]}", len(skips))
    return numbers


def _sentence_starts(grid: Grid, numbers: Indices | None) -> tuple[int, ...]:
    """After a blank line, unless the word numbers show that the line is a stray one."""
    starts = (grid.lines[1:] - grid.lines[:-1] > 1).nonzero()[0] + 1
    if numbers is not None and len(numbers) > 1:
        anew = numbers == numbers[0]
        if anew[starts].any():
            starts = starts[anew[starts]]
        elif not len(starts) and not anew[1]:
            starts = anew.nonzero()[0][1:]
    return (0, *starts.tolist())


def _are_trees(bits: tuple[str, ...]) -> bool:
    text = np.frombuffer("".join(bits).encode(), np.uint8)
    words, opened, closed = (int(np.count_nonzero(text == mark)) for mark in b"*()")
    return words == len(bits) and opened == closed > 0


def _named_entities(grid: Grid) -> dict[Span, str]:
    """From `(GPE)`, or `(ORG*` to `*)`."""
    labels: dict[Span, str] = {}
    stack: list[tuple[int, str]] = []
    rows = grid.filled(NAMED, "*")
    for word, cell in zip(rows.tolist(), grid.column(NAMED, rows), strict=True):
        stack += [(word, label) for label in _LABEL.findall(cell)]
        for _ in range(min(cell.count(")"), len(stack))):
            start, label = stack.pop()
            labels[Span(start, word)] = label
    return labels


def _mentions(place: Place, grid: Grid, columns: Columns, reading: Reading) -> list[Listed]:
    rows, widths = grid.filled(-1, "-"), grid.widths
    marked, cells = rows.tolist(), grid.column(-1, rows)
    # An empty last cell leaves another column at the end of its row.
    for at in (widths[rows] <= columns.fixed).nonzero()[0].tolist():
        if widths[marked[at]] <= WORD + 1 or not _is_numbered(cells[at]):
            cells[at] = ""
    brackets, touches, bares = list(zip(*map(_parse, cells), strict=True)) or ((), (), ())
    if not (any(brackets) or any(bares)) and any(
        map(_is_numbered, grid.column(-2, (widths > columns.fixed + 1).nonzero()[0]))
    ):
        reading.count(NOT_LAST, f"line {place.line}")

    def fault(word: int, entity: str, cause: str) -> None:
        reading.broken(place._replace(line=int(grid.lines[word])), entity, cause)

    mentions = list(map(itemgetter(0, 1, 2), paired(zip(marked, brackets, strict=True), fault)))
    if any(touches) or any(bares):
        full_width = min(compress(widths[rows], brackets), default=None)
        wanted = set().union(*bares)
        inside = {(w, id) for a, b, id in mentions if id in wanted for w in range(a + 1, b)}
        for word, cell, touching, bare in zip(marked, cells, touches, bares, strict=True):
            if touching:
                reading.count(TOUCHING, f"line {grid.lines[word]}", touching)
            is_full = widths[word] >= full_width if full_width else re.search(r"\d", cell)
            if is_full and not all((word, id) in inside for id in bare):
                fault(word, "", _not_brackets(cell))
    return mentions


@lru_cache(maxsize=1 << 14)
def _parse(cell: str) -> tuple[tuple[Bracket, ...], int, tuple[str, ...]]:
    """The brackets, opening before closing as in the reference scorer; how many that reorders
    within an entity; and the rest. Some tools put a bare id on the words inside a mention."""
    if cell in EMPTY or "*" in cell:
        return (), 0, ()
    brackets, bare = parse_cell(cell), tuple[str, ...]()
    if brackets is None:
        brackets = parse_cell("|".join(filter(None, _BARE.sub("", cell).split("|"))))
        bare = (brackets is not None and tuple(_BARE.findall(cell))) or (cell,)
    closed, touching = set(), 0
    for entity, _, _, shut, closing in brackets or ():
        touching += bool(entity) and not shut and entity in closed
        closed.add(closing)
    return tuple(sorted(brackets or (), key=lambda bracket: not bracket[0])), touching, bare


def _not_brackets(cell: str) -> str:
    cause = f"the last column has “{shorten(cell)}”, not brackets such as (1) or (1|(2)"
    if re.fullmatch(r"-\d+|0", cell):
        cause += "; a spreadsheet turns (1) into -1 unless the column is imported as text"
    return cause


def _is_numbered(cell: str) -> bool:
    brackets = parse_cell(cell) or ()
    return bool(brackets) and all((bracket[0] or bracket[4]).isdecimal() for bracket in brackets)


def _with_pieces_joined(draft: Draft, reading: Reading) -> Draft:
    """Among numbered entities, all that is marked `1a` is one mention of entity 1."""
    names = set(map(itemgetter(2), draft.mentions))
    others = sorted(name for name in names if not name.isdecimal())
    if not 0 < len(others) < len(names) or not all(map(_PIECE.fullmatch, others)):
        return draft
    pieces = {name: list[int]() for name in others}
    for start, end, entity in draft.mentions:
        pieces.get(entity, []).extend(range(start, end + 1))
    draft.mentions = [mention for mention in draft.mentions if mention[2] not in pieces]
    for name, words in pieces.items():
        add_shaped(draft, shaped(words), name.rstrip(ascii_lowercase))
        reading.count(PIECES, f"{name} in {draft.place.key or 'the file'}")
    return draft
