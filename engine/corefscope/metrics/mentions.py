"""Mention detection: the share of mentions that the other side has, in whatever entity."""

from corefscope.metrics.overlaps import Fraction, Overlaps


def mentions(overlaps: Overlaps) -> Fraction:
    return overlaps.sum_cells(overlaps.shared), overlaps.sum_gold(overlaps.gold.sizes)
