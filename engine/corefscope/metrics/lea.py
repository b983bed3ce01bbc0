"""LEA (Moosavi and Strube 2016): each entity's share of resolved links, weighted by its size."""

import numpy as np

from corefscope.metrics.overlaps import Fraction, Overlaps, links


def lea(overlaps: Overlaps) -> Fraction:
    gold, system = overlaps.gold, overlaps.system
    sizes = gold.sizes[gold.cells]
    # A singleton has one link, to itself, and only another singleton resolves it.
    resolved = np.where(sizes == 1, system.sizes[system.cells] == 1, links(overlaps.shared))
    credit = sizes * resolved / np.maximum(links(sizes), 1)
    return overlaps.sum_cells(credit), overlaps.sum_gold(gold.sizes)
