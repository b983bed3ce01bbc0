"""Mentions as brackets on words, which CoNLL-2012 and CoNLL-U share."""

import re
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

from corefscope.formats.reading import Listed, Place, Reading

_BRACKET = re.compile(r"\|?(?:\(([^()|]++)(\))?|([^()|]++)\))\|?")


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

    def open(self, entity: str, word: int, line: int) -> int:
        """Returns the mention's index in `finish`."""
        self._open[entity].append((len(self._mentions), word, line))
        self._mentions.append(None)
        return len(self._mentions) - 1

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
