"""Reproduce the cases in which the CorefUD scorer departs from its own matching.

It looks partners up by place, in one table for both sides. If a zero is matched with one at a
place that its own side uses too, one entry overwrites another. The official figure includes that.
"""

from typing import NamedTuple

from corefscope.documents import Clustering
from corefscope.metrics.matching.rules import Matching


class Crossed(NamedTuple):
    """Both sides' entities as the CorefUD scorer looks them up. A mention may then appear twice."""

    gold: Clustering
    system: Clustering
    mentions: int
    """How many of the look-ups disagree with the matching."""


def crossed(matching: Matching) -> Crossed | None:
    """Give a document's entities as the CorefUD scorer sees them, where that differs."""
    if not matching.partners:
        return None
    gold, system = matching.mentions
    if gold.isdisjoint(matching.partners) and system.isdisjoint(matching.written):
        return None
    table = {**matching.written, **matching.partners}
    wrong = sum(
        (found if found in other else None) != partners.get(span)
        for own, other, partners in (
            (gold, system, matching.written),
            (system, gold, matching.partners),
        )
        for span, found in table.items()
        if span in own
    )
    if not wrong:
        return None
    gold_side, system_side = (
        tuple(tuple(table.get(span, span) for span in entity) for entity in side)
        for side in (matching.gold, matching.system)
    )
    return Crossed(gold_side, system_side, wrong)
