"""A CoNLL-U document's rows are words and empty nodes. From mentions on rows to those on words."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, compress, count, pairwise

from corefscope.documents import EmptyNode, Span
from corefscope.formats.columns.brackets import Fault, Marked
from corefscope.formats.reading import Draft
from corefscope.formats.shapes import add_shaped, shaped

_PIECE = re.compile(r"(.*)\[(\d{1,4})/(\d{1,4})\]")
_NUMBERS = {str(number): number for number in range(1, 1000)}


class Nodes:
    """The rows of a document, without those of multiword tokens."""

    def __init__(self, ids: Sequence[str], forms: Sequence[str], deps: Sequence[str]) -> None:
        self.ids, self._forms, self._deps = ids, forms, deps
        self.is_word = list(map(str.isdecimal, ids))
        self.before = list(accumulate(self.is_word, initial=0))
        """The number of words before each row."""
        self.starts = list(compress(count(), map("1".__eq__, ids)))
        """The row of each sentence's first word."""
        self._empty: dict[int, EmptyNode] = {}

    @cached_property
    def _sentences(self) -> list[int]:
        """The first row of each, which may be an empty node's, and the number of rows."""
        firsts = []
        for row in self.starts:
            while row and self.ids[row - 1].startswith("0."):
                row -= 1
            firsts.append(row)
        return [0, *firsts[1:], len(self.ids)]

    def row_of(self, near: int, id: str) -> int:
        """In the sentence of the row `near`; -1 if it has no such id."""
        sentence = bisect_right(self._sentences, near)
        try:
            return self.ids.index(id, *self._sentences[sentence - 1 : sentence + 1])
        except ValueError:
            return -1

    def _bare(self, row: int) -> EmptyNode:
        anchor, _, number = self.ids[row].partition(".")
        follows = anchor != "0" or self.before[row] == self.before[-1]
        return EmptyNode(self.before[row] - follows, follows, int(number), self._forms[row])

    def _dependencies(self, row: int) -> Iterator[tuple[int | EmptyNode, str]]:
        for id, _, relation in (pair.partition(":") for pair in self._deps[row].split("|")):
            if id == "0":
                yield -1, relation
            elif (at := self.row_of(row, id)) >= 0:
                yield self.before[at] if self.is_word[at] else self._bare(at), relation

    def _node(self, row: int) -> EmptyNode:
        if row not in self._empty:
            self._empty[row] = replace(self._bare(row), dependencies=tuple(self._dependencies(row)))
        return self._empty[row]

    def place(self, marked: list[Marked], draft: Draft, fault: Fault) -> None:
        """Gives the draft its mentions, and its document their heads and types."""
        before, mentions, new = self.before, draft.mentions, tuple.__new__
        heads: dict[Span, int] = {}
        types: dict[Span, str] = {}
        others = []
        for mention in marked:
            first, last, entity, kind, head = mention
            start = before[first]
            end = start + last - first
            if before[last + 1] <= end or entity[-1] == "]":
                others.append(mention)
                continue
            mentions.append((start, end, entity))
            span = new(Span, (start, end))
            if head in _NUMBERS and (word := start + _NUMBERS[head] - 1) <= end:
                heads.setdefault(span, word)
            if kind:
                types.setdefault(span, kind)

        for rows, entity, kind, head in _joined(others, fault):
            at = rows[_NUMBERS[head] - 1] if _NUMBERS.get(head, len(rows) + 1) <= len(rows) else -1
            zero = self._node(at) if at >= 0 and not self.is_word[at] else None
            words = [before[row] for row in rows if self.is_word[row]]
            span = shaped(words, [self._node(row) for row in rows if not self.is_word[row]], zero)
            add_shaped(draft, span, entity)
            if at >= 0 and not zero:
                heads.setdefault(span, before[at])
            if kind:
                types.setdefault(span, kind)
        draft.document = replace(draft.document, heads=heads, named_entities=types)

    def first_out_of_order(self) -> int | None:
        """The row of the first word whose number does not follow the one before."""
        numbers = list(compress(self.ids, self.is_word))
        bounds = [0, *(self.before[row] for row in self.starts), len(numbers)]
        expected = list(map(str, range(1, max(b - a for a, b in pairwise(bounds)) + 1)))
        for start, stop in pairwise(bounds):
            if numbers[start:stop] != expected[: stop - start]:
                word = next(w for w in range(start, stop) if numbers[w] != expected[w - start])
                return bisect_right(self.before, word) - 1
        return None


def _joined(marked: list[Marked], fault: Fault) -> Iterator[tuple[list[int], str, str, str]]:
    """Each mention's rows, entity, type and head. `e1[1/2]` and `e1[2/2]` are pieces of one."""
    waiting: defaultdict[tuple[str, int, int], list[tuple[list[int], str]]] = defaultdict(list)
    for first, last, label, kind, head in marked:
        rows = list(range(first, last + 1))
        piece = _PIECE.fullmatch(label)
        entity, number, total = (piece[1], int(piece[2]), int(piece[3])) if piece else (label, 1, 1)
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
