"""Convert mentions on CoNLL-U rows, which include empty nodes, to mentions on words."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from corefscope.documents import EmptyNode, Mention, Span
from corefscope.formats.columns.brackets import Fault, Marked
from corefscope.formats.columns.grid import Grid, Indices
from corefscope.formats.reading import Draft
from corefscope.formats.shapes import add_shaped, shaped

_PIECE = re.compile(r"(.*)\[(\d{1,4})/(\d{1,4})\]")
_NUMBERS = {str(number): number for number in range(1, 1000)}


ID, FORM, UPOS, XPOS, HEAD, DEPREL, DEPS, MISC = 0, 1, 3, 4, 6, 7, 8, 9


class Nodes:
    """The rows of a document, without those of multiword tokens."""

    def __init__(self, grid: Grid, ids: list[str], numbers: Indices) -> None:
        """`numbers` has each word's id, and 0 for an empty node."""
        self.grid, self.ids = grid, ids
        self.words = numbers.nonzero()[0]
        """The row of each."""
        self.before: list[int] = [0, *(numbers > 0).cumsum().tolist()]
        """The number of words before each row."""
        self.starts: list[int] = (numbers == 1).nonzero()[0].tolist()
        """The row of each sentence's first word."""
        self._empty_rows = (numbers == 0).nonzero()[0]

    def miscs(self, mark: bytes) -> dict[int, str]:
        """Give the MISC cell of each row that contains `mark`."""
        rows = self.grid.rows_with(mark)
        return dict(zip(rows.tolist(), self.grid.column(MISC, rows), strict=True))

    @cached_property
    def _sentences(self) -> list[int]:
        """The first row of each, which may be an empty node's, and the number of rows."""
        firsts = []
        for row in self.starts:
            while row and self.ids[row - 1][0] == "0":
                row -= 1
            firsts.append(row)
        return [0, *firsts[1:], len(self.ids)]

    def row_of(self, near: int, id: str) -> int:
        """Find the row with this id in the same sentence as the row `near`, or return -1."""
        sentence = bisect_right(self._sentences, near)
        try:
            return self.ids.index(id, *self._sentences[sentence - 1 : sentence + 1])
        except ValueError:
            return -1

    @cached_property
    def _empty(self) -> dict[int, tuple[str, str]]:
        """Each empty node's form and DEPS, by row."""
        forms, deps = (self.grid.column(index, self._empty_rows) for index in (FORM, DEPS))
        return dict(zip(self._empty_rows.tolist(), zip(forms, deps, strict=True), strict=True))

    def _node(self, row: int, form: str = "", deps: str = "") -> EmptyNode:
        before = self.before
        anchor, _, number = self.ids[row].partition(".")
        follows = anchor != "0" or before[row] == before[-1]
        dependencies: list[tuple[int | EmptyNode, str]] = []
        for pair in deps.split("|") if ":" in deps else ():
            id, _, relation = pair.partition(":")
            if id == "0":
                dependencies.append((-1, relation))
            elif (at := self.row_of(row, id)) >= 0:
                dependencies.append((self._node(at) if "." in id else before[at], relation))
        word = max(0, before[row] - follows)
        return EmptyNode(word, follows, int(number), form, tuple(dependencies))

    def place(self, marked: list[Marked], draft: Draft, fault: Fault) -> None:
        """Gives the draft its mentions, and its document their heads and types."""
        before, mentions, new = self.before, draft.mentions, tuple.__new__
        heads: dict[Span, int] = {}
        types: dict[Span, str] = {}
        others, empty = [], self._empty if marked and self._empty_rows.size else {}
        for mention in marked:
            first, last, entity, kind, head = mention
            start = before[first]
            end = start + last - first
            if before[last + 1] <= end or entity[-1] == "]":
                if first < last or entity[-1] == "]":
                    others.append(mention)
                    continue
                node = self._node(first, *empty[first])
                draft.shaped.append(
                    (bare := Mention(node.word, node.word, (), (node,), node), entity)
                )
                if kind:
                    types.setdefault(bare, kind)
                continue
            mentions.append((start, end, entity))
            span = new(Span, (start, end))
            if head in _NUMBERS and (word := start + _NUMBERS[head] - 1) <= end:
                heads.setdefault(span, word)
            if kind:
                types.setdefault(span, kind)

        for rows, entity, kind, head in _joined(others, fault):
            at = rows[_NUMBERS[head] - 1] if _NUMBERS.get(head, len(rows) + 1) <= len(rows) else -1
            nodes = {row: self._node(row, *empty[row]) for row in rows if row in empty}
            zero = nodes.get(at)
            words = [before[row] for row in rows if row not in empty]
            span = shaped(words, [*nodes.values()], zero)
            add_shaped(draft, span, entity)
            if at >= 0 and not zero:
                heads.setdefault(span, before[at])
            if kind:
                types.setdefault(span, kind)
        draft.document = replace(draft.document, heads=heads, named_entities=types)


def _joined(marked: list[Marked], fault: Fault) -> Iterator[tuple[list[int], str, str, str]]:
    """Each mention's rows, entity, type and head. `e1[1/2]` and `e1[2/2]` are pieces of one."""
    waiting: defaultdict[tuple[str, int, int], list[tuple[list[int], str]]] = defaultdict(list)
    for first, last, label, kind, head in marked:
        rows = list(range(first, last + 1))
        if not (piece := label[-1] == "]" and _PIECE.fullmatch(label)):
            yield rows, label, kind, head
            continue
        entity, number, total = piece[1], int(piece[2]), int(piece[3])
        if number != 1:
            queue = waiting[entity, number - 1, total]
            ended = (begun for begun in queue if begun[0][-1] < first)
            if not (begun := min(ended, key=lambda begun: begun[1] != head, default=None)):
                fault(first, entity, f"has piece {number} of a mention without the piece before")
                continue
            queue.remove(begun)
            rows = begun[0] + rows
        if number == total:
            yield rows, entity, kind, head
        else:
            waiting[entity, number, total].append((rows, head))
    for (entity, number, total), queue in waiting.items():
        for rows, _ in queue:
            fault(rows[0], entity, f"has a mention with only {number} of its {total} pieces")
