"""A mention as the words and empty nodes that it covers."""

from collections.abc import Collection, Iterable, Iterator

from corefscope.documents import EmptyNode, Mention, Span
from corefscope.documents.mentions import parts_of


def place_of(node: EmptyNode) -> float:
    """Give an empty node a position between the offsets of the words around it."""
    return node.word + (0.0 if node.follows else -0.5) + 0.4 * node.number / (node.number + 1)


def places(span: Span) -> Collection[float]:
    """Give the positions of all the words and empty nodes of a mention."""
    if not isinstance(span, Mention):
        return range(span.start, span.end + 1)
    words = (word for part in parts_of(span) for word in range(part.start, part.end + 1))
    return {*words, *map(place_of, span.nodes)}


def extent(span: Span) -> tuple[float, float, int]:
    """Give a mention's first place, last place and size, by which the CorefUD scorer sorts it."""
    if not isinstance(span, Mention) or span.unplaced:
        return span.start, span.end, span.end - span.start + 1
    if not span.parts:
        if len(span.nodes) == 1:
            return (place := place_of(span.nodes[0])), place, 1
        return place_of(span.nodes[0]), place_of(span.nodes[-1]), len(span.nodes)
    covered = places(span)
    return min(covered), max(covered), len(covered)


def size(spans: Iterable[Span]) -> int:
    """Count the words and empty nodes that some mentions cover."""
    return sum(extent(s)[2] if isinstance(s, Mention) else s[1] - s[0] + 1 for s in spans)


def shared(a: Span, b: Span) -> int:
    """Count the places that two mentions have in common."""
    if isinstance(a, Mention) or isinstance(b, Mention):
        return len(set(places(a)).intersection(places(b)))
    return max(0, min(a.end, b.end) - max(a.start, b.start) + 1)


def is_placed(span: Span) -> bool:
    return not (isinstance(span, Mention) and span.unplaced)


def touching(gold: Iterable[Span], system: Iterable[Span]) -> Iterator[tuple[int, int]]:
    """Yield the indices of each gold and system mention whose extents overlap."""
    sweep = sorted(
        (extent(span), side, index)
        for side, spans in enumerate((gold, system))
        for index, span in enumerate(spans)
        if is_placed(span)
    )
    reaching: list[list[tuple[float, int]]] = [[], []]
    for (first, last, _), side, index in sweep:
        others = reaching[1 - side] = [each for each in reaching[1 - side] if each[0] >= first]
        for _, other in others:
            yield (other, index) if side else (index, other)
        reaching[side].append((last, index))
