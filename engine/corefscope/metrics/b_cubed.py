"""B³ (Bagga and Baldwin 1998): for each mention, the share of its entity that stays with it."""

from corefscope.metrics.overlaps import Fraction, Overlaps


def b_cubed(overlaps: Overlaps) -> Fraction:
    gold = overlaps.gold
    credit = overlaps.shared**2 / gold.sizes[gold.cells]
    return overlaps.sum_cells(credit), overlaps.sum_gold(gold.sizes)
