"""Constituents and their heads, from the CoNLL-2012 parse column."""

import re
from collections.abc import Callable, Sequence
from functools import lru_cache

from corefscope.documents import Span
from corefscope.syntax.collins import Node

# A label ends where its function tags or its index begin: NP-SBJ-1, NP=2.
_OPENING = re.compile(r"\(([^(*=-]*)")

HeadRule = Callable[[str, Sequence[Node]], Node]


class Trees:
    """A document's trees. Only the words of a span that is asked about are parsed."""

    def __init__(self, bits: Sequence[str], tags: Sequence[str], head_child: HeadRule) -> None:
        self._head_child = head_child
        self._bits = bits
        self._tags = tags
        self._parsed: dict[Span, list[Node]] = {}

    def head(self, span: Span) -> int | None:
        """The head of the lowest constituent with exactly this span, if there is one."""
        nodes = self._nodes(span)
        return nodes[0].head if nodes else None

    def label(self, span: Span) -> str:
        """The label of the highest constituent with exactly this span, or else ""."""
        nodes = self._nodes(span)
        return nodes[-1].label if nodes else ""

    def _nodes(self, span: Span) -> list[Node]:
        if span not in self._parsed:
            self._parsed[span] = self._parse(*span)
        return self._parsed[span]

    def _parse(self, first: int, last: int) -> list[Node]:
        """The nodes over exactly these words, lowest first. Outer brackets are passed over."""
        nodes: list[Node] = []
        open_phrases: list[tuple[str, int, list[Node]]] = []
        for index in range(first, last + 1):
            opened, closed = _brackets(self._bits[index])
            for label in opened:
                open_phrases.append((label, index, []))
            node = Node(self._tags[index], index, self._tags[index])
            if first == last:
                nodes.append(node)
            for _ in range(min(closed, len(open_phrases))):
                label, start, children = open_phrases.pop()
                head = self._head_child(label, [*children, node])
                node = Node(label, head.head, head.head_tag)
                if start == first and index == last:
                    nodes.append(node)
            if not open_phrases:
                break
            open_phrases[-1][2].append(node)
        return nodes


@lru_cache(maxsize=1 << 14)
def _brackets(bit: str) -> tuple[tuple[str, ...], int]:
    """The labels that open on a word, and how many phrases close on it."""
    return tuple(_OPENING.findall(bit)), bit.count(")")
