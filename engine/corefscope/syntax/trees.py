"""Constituents and their heads, from the CoNLL-2012 parse column."""

import re
from collections.abc import Sequence

from corefscope.documents import Document, Span
from corefscope.syntax.collins import Node, head_child

# A label ends where its function tags or its index begin: NP-SBJ-1, NP=2.
_OPENING = re.compile(r"\(([^(*=-]*)")


class Trees:
    """A document's trees, each parsed when it is first asked about."""

    def __init__(self, document: Document, bits: Sequence[str], tags: Sequence[str]) -> None:
        self._document = document
        self._bits = bits
        self._tags = tags
        self._parsed: dict[int, dict[tuple[int, int], list[Node]]] = {}

    def head(self, span: Span) -> int:
        """The head of the lowest constituent with exactly this span, or else the last word."""
        nodes = self._nodes(span)
        return nodes[0].head if nodes else span.end

    def label(self, span: Span) -> str:
        """The label of the highest constituent with exactly this span, or else ""."""
        nodes = self._nodes(span)
        return nodes[-1].label if nodes else ""

    def _nodes(self, span: Span) -> list[Node]:
        sentence = self._document.sentence_of(span.start)
        if sentence not in self._parsed:
            self._parsed[sentence] = self._parse(sentence)
        return self._parsed[sentence].get(span, [])

    def _parse(self, sentence: int) -> dict[tuple[int, int], list[Node]]:
        """Nodes by span, lowest first. Brackets that do not balance are passed over."""
        starts = self._document.sentence_starts
        stop = starts[sentence + 1] if sentence + 1 < len(starts) else len(self._bits)
        nodes: dict[tuple[int, int], list[Node]] = {}
        open_phrases: list[tuple[str, int, list[Node]]] = []
        for index in range(starts[sentence], stop):
            bit, tag = self._bits[index], self._tags[index]
            open_phrases += [(label, index, []) for label in _OPENING.findall(bit)]
            node = Node(tag, index, tag)
            nodes[index, index] = [node]
            for _ in range(min(bit.count(")"), len(open_phrases))):
                label, start, children = open_phrases.pop()
                head = head_child(label, [*children, node])
                node = Node(label, head.head, head.head_tag)
                nodes.setdefault((start, index), []).append(node)
            if open_phrases:
                open_phrases[-1][2].append(node)
        return nodes
