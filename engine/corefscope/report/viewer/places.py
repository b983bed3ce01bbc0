"""The positions at which the scripts draw mentions.

A word is at its offset, and a zero lies between two words.

So a zero after word 4 is at 4.01, and one that opens a sentence before word 5 at 4.61: rounding
gives the word whose row it is in.
"""

from corefscope.documents import EmptyNode, Mention, Span
from corefscope.documents.mentions import mention_id, mention_text
from corefscope.report.viewer.view import Payload

_STEP, _MOST = 0.01, 19
_BEFORE, _UNPLACED = -0.4, 0.2


def place(span: Span) -> tuple[float | str, ...]:
    """Give a mention's first and last position.

    A `Mention` adds its id, as others may have the same two.
    """
    return (*_extent(span), mention_id(span)) if isinstance(span, Mention) else span


def box(span: Span, label: str, state: str) -> tuple[object, ...]:
    if not isinstance(span, Mention):
        return (*span, label, state)
    more: Payload = {"id": mention_id(span)}
    if len(span.parts) > 1:
        more["parts"] = span.parts
    if (position := _sign(span)) is not None:
        bare = Mention(*span, zero=span.zero, unplaced=span.unplaced)
        more["sign"] = (position, mention_text((), bare))
    return (*_extent(span), label, state, more)


def placed_card(card: Payload) -> Payload:
    """Copy a card, with each mention replaced by its position."""
    places: Payload = {name: list(map(place, card[name])) for name in ("spans", "context")}
    return card | places | ({"goldSpan": place(card["goldSpan"])} if "goldSpan" in card else {})


def _extent(mention: Mention) -> tuple[float, float]:
    positions: list[float] = [] if mention.unplaced else [w for part in mention.parts for w in part]
    if (position := _sign(mention)) is not None:
        positions.append(position)
    return min(positions, default=mention.start), max(positions, default=mention.end)


def _sign(mention: Mention) -> float | None:
    """Of the ∅ or the ? that stands for it."""
    if mention.unplaced:
        return round(mention.start + _UNPLACED + _STEP * (mention.unplaced % _MOST), 2)
    return _between(mention.zero) if mention.zero else None


def _between(node: EmptyNode) -> float:
    return round(node.word + (0 if node.follows else _BEFORE) + _STEP * min(node.number, _MOST), 2)
