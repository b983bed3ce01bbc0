"""MUC (Vilain et al. 1995): the share of an entity's spanning links that survive."""

from corefscope.metrics.overlaps import Fraction, Overlaps


def muc(overlaps: Overlaps) -> Fraction:
    return overlaps.sum_cells(overlaps.shared - 1), overlaps.sum_gold(overlaps.gold.sizes - 1)
