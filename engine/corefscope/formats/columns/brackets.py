"""Mentions as brackets on words, which CoNLL-2012 and CoNLL-U share."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from corefscope.documents import Clustering, Document, Span
from corefscope.formats.reading import Listed, Oddity, Place, Reading, Tally, cite

_BRACKET = re.compile(r"\|?(?:\(([^()|]++)(\))?|([^()|]++)\))\|?")


CROSSING = Oddity(
    "crossing_mention",
    "mention",
    "left out {} crossing another of the same entity, which brackets cannot say; JSON lines can",
)


class Bracket(NamedTuple):
    label: str
    opens: bool
    closes: bool


@lru_cache(maxsize=1 << 14)
def parse_cell(cell: str) -> tuple[Bracket, ...] | None:
    """`(1|(2)|3)` or `(1(2)3)` as brackets, left to right; None for anything else."""
    brackets, position = [], 0
    while match := _BRACKET.match(cell, position):
        label = (match[1] or match[3]).strip()
        brackets.append(Bracket(label, bool(match[1]), bool(match[2] or match[3])))
        position = match.end()
    return tuple(brackets) if position == len(cell) else None


class Pairing:
    """Pairs each closing bracket with the latest open one of its entity."""

    def __init__(self, place: Place, reading: Reading) -> None:
        self._place = place
        self._reading = reading
        self._mentions: list[Listed | None] = []
        self._open: defaultdict[str, list[tuple[int, int, int]]] = defaultdict(list)

    def open(self, entity: str, word: int, line: int) -> None:
        self._open[entity].append((len(self._mentions), word, line))
        self._mentions.append(None)

    def close(self, entity: str, word: int, line: int) -> None:
        if stack := self._open[entity]:
            index, start, _ = stack.pop()
            self._mentions[index] = (start, word, entity)
        else:
            cause = "has a closing bracket that was never opened"
            self._reading.broken(self._place._replace(line=line), entity, cause)

    def is_open(self, entity: str) -> bool:
        return bool(self._open[entity])

    def finish(self) -> list[Listed | None]:
        """The mentions in the order that they opened; None for one that was dropped."""
        unclosed = [(line, entity) for entity, stack in self._open.items() for *_, line in stack]
        for line, entity in sorted(unclosed):
            cause = "has an opening bracket that is never closed"
            self._reading.broken(self._place._replace(line=line), entity, cause)
        return self._mentions


def writable(document: Document, entities: Clustering, tally: Tally) -> list[tuple[Span, int]]:
    """The mentions that brackets can say, outermost first, each with its entity's index."""
    mentions = []
    for index, entity in enumerate(entities):
        open_ends: list[int] = []
        for span in sorted(entity, key=_outermost_first):
            while open_ends and open_ends[-1] < span.start:
                open_ends.pop()
            if open_ends and open_ends[-1] < span.end:
                tally.count(CROSSING, cite(document, *span))
            else:
                open_ends.append(span.end)
                mentions.append((span, index))
    return sorted(mentions, key=lambda mention: _outermost_first(mention[0]))


def _outermost_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def cells_of(mentions: list[tuple[Span, str, str]], separator: str) -> dict[int, str]:
    """Brackets by word, from spans (outermost first) with their opening and closing labels."""
    opening, single, closing = (defaultdict[int, list[str]](list) for _ in range(3))
    for (start, end), first, last in mentions:
        if start == end:
            single[start].append(f"({first})")
        else:
            opening[start].append(f"({first}")
            closing[end].append(f"{last})")
    cells = {}
    for word in {*opening, *single, *closing}:
        closes = closing[word][::-1]
        # Without bars, `(1` followed by `2)` would read as entity 12.
        parts = closes + opening[word] + single[word] if opening[word] else single[word] + closes
        cells[word] = separator.join(parts)
    return cells
