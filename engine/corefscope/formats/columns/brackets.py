"""Mentions as brackets on words, which CoNLL-2012 and CoNLL-U share."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

from corefscope.documents import Span
from corefscope.formats.reading import NoticeKind

Bracket = tuple[str, str, str, str, str]
"""The entity that it opens, with its type and head; `)` if it ends there too; the entity that it
closes. What does not apply is empty: these are the groups of a pattern."""
Marked = list[Any]
"""A mention's first row, last row, entity, type and head."""
Fault = Callable[[int, str, str], None]
"""Is told the row, the entity and the cause."""

_BRACKET = re.compile(r"\|?(?:\(([^()|]++)(\))?|([^()|]++)\))\|?")

CROSSING = NoticeKind(
    "crossing_mention",
    "mention",
    "brackets cannot hold {} crossing another of the same entity",
    "A .jsonlines file can hold them.",
    anyway="leaves them out",
)


def bracket(entity: str, opens: object, closes: object, kind: str = "", head: str = "") -> Bracket:
    return (entity, kind, head, ")" if closes else "", "") if opens else ("", "", "", "", entity)


@lru_cache(maxsize=1 << 14)
def parse_cell(cell: str) -> tuple[Bracket, ...] | None:
    """`(1|(2)|3)` or `(1(2)3)` as brackets, left to right; None for anything else."""
    brackets, position = [], 0
    while match := _BRACKET.match(cell, position):
        brackets.append(bracket((match[1] or match[3]).strip(), match[1], match[2]))
        position = match.end()
    return tuple(brackets) if position == len(cell) else None


def paired(rows: Iterable[tuple[int, Iterable[Bracket]]], fault: Fault) -> list[Marked]:
    """Pair the brackets into mentions, in the order in which they open.

    A closing bracket ends the latest open one of its entity.
    """
    mentions: list[Marked] = []
    unclosed: defaultdict[str, list[Marked]] = defaultdict(list)
    for row, brackets in rows:
        for entity, kind, head, shut, closed in brackets:
            if shut:
                mentions.append([row, row, entity, kind, head])
            elif entity:
                mentions.append(mention := [row, None, entity, kind, head])
                unclosed[entity].append(mention)
            elif stack := unclosed[closed]:
                stack.pop()[1] = row
            elif closed:
                fault(row, closed, "has a closing bracket that was never opened")
            else:
                fault(row, "", "the coreference is not a series of brackets")
    if not any(unclosed.values()):
        return mentions
    for start, end, entity, *_ in mentions:
        if end is None:
            fault(start, entity, "has an opening bracket that is never closed")
    return [mention for mention in mentions if mention[1] is not None]


def crossing(entity: Iterable[Span]) -> set[Span]:
    """Find the mentions of one entity that cross each other, which brackets cannot express."""
    found, open_ends = set(), list[int]()
    for span in sorted(entity, key=_outermost_first):
        while open_ends and open_ends[-1] < span.start:
            open_ends.pop()
        if open_ends and open_ends[-1] < span.end:
            found.add(span)
        else:
            open_ends.append(span.end)
    return found


def _outermost_first(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def cells_of(mentions: Sequence[tuple[Span, str, str]], separator: str) -> dict[int, str]:
    """Write the bracket cell of each row, from spans with their opening and closing labels."""
    opening, single, closing = (defaultdict[int, list[str]](list) for _ in range(3))
    for (start, end), first, last in sorted(mentions, key=lambda m: _outermost_first(m[0])):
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
