"""BLANC for system mentions (Luo et al. 2014): links and non-links, scored apart, then averaged.

Pairs are counted, never listed, so a long document costs no more than its overlaps.
"""

import numpy as np

from corefscope.metrics.overlaps import Floats, Fraction, Overlaps, links


def coreference_links(overlaps: Overlaps) -> Fraction:
    return overlaps.sum_cells(links(overlaps.shared)), overlaps.sum_gold(links(overlaps.gold.sizes))


def non_coreference_links(overlaps: Overlaps) -> Fraction:
    in_both, in_gold = coreference_links(overlaps)
    # Inclusion and exclusion over the pairs of mentions that both sides have.
    apart_in_both = (
        links(overlaps.sum_cells(overlaps.shared))
        - _matched_links(overlaps)
        - _matched_links(overlaps.transposed())
        + in_both
    )
    return apart_in_both, links(overlaps.sum_gold(overlaps.gold.sizes)) - in_gold


def _matched_links(overlaps: Overlaps) -> Floats:
    """Gold links between two mentions that the system has too."""
    matched = np.bincount(overlaps.gold.cells, overlaps.shared, len(overlaps.gold.sizes))
    return overlaps.sum_gold(links(matched.astype(float)))
