"""CEAF (Luo 2005): pair entities one to one, so that their similarities add up to the most."""

from collections.abc import Callable

import numpy as np

from corefscope.documents import Clustering
from corefscope.metrics.assignment import best_pairing
from corefscope.metrics.overlaps import Floats, Fraction, Overlaps, overlaps

Similarity = Callable[[Floats, Floats, Floats], Floats]
"""Of shared mentions, gold sizes and system sizes."""


def phi1(shared: Floats, gold: Floats, system: Floats) -> Floats:
    """Similarity that is 1 for identical entities, and otherwise 0."""
    return np.where((shared == gold) & (shared == system), 1.0, 0.0)


def phi2(shared: Floats, gold: Floats, system: Floats) -> Floats:
    """Similarity that is 1 for entities that share any mention, and otherwise 0."""
    return np.minimum(shared, 1.0)


def phi3(shared: Floats, gold: Floats, system: Floats) -> Floats:
    """Similarity as the number of shared mentions, which gives CEAF-m."""
    return shared


def phi4(shared: Floats, gold: Floats, system: Floats) -> Floats:
    """Similarity as the Dice coefficient, which gives CEAF-e."""
    return 2 * shared / (gold + system)


def ceaf(overlaps: Overlaps, phi: Similarity) -> tuple[Fraction, Fraction]:
    """Precision and recall, which share one pairing and so one numerator."""
    weights = _weights(overlaps, phi)
    credit = weights * best_pairing(overlaps.gold.cells, overlaps.system.cells, weights)
    precision, recall = (
        (side.sum_cells(credit), side.sum_gold(phi(*[side.gold.sizes] * 3)))
        for side in (overlaps.transposed(), overlaps)
    )
    return precision, recall


def align_entities(*, gold: Clustering, system: Clustering) -> dict[int, int]:
    """The gold entity that each system entity stands for, by index, where it has one.

    This is CEAF-m's pairing, with ties going to the entities that are most alike.
    """
    cells = overlaps(gold=[gold], system=[system])
    weights = cells.shared + _weights(cells, phi4) / (len(gold) + 1)
    chosen = best_pairing(cells.gold.cells, cells.system.cells, weights)
    pairs = cells.system.cells[chosen].tolist(), cells.gold.cells[chosen].tolist()
    return dict(zip(*pairs, strict=True))


def _weights(overlaps: Overlaps, phi: Similarity) -> Floats:
    gold, system = overlaps.gold, overlaps.system
    return phi(overlaps.shared, gold.sizes[gold.cells], system.sizes[system.cells])
