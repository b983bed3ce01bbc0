"""The mention overlap ratio (Žabokrtský et al. 2022): the share of mentions' words that are found.

Mentions are paired afresh, so that they share the most words. No choice of match changes it.
"""

from collections.abc import Sequence

import numpy as np

from corefscope.metrics.assignment import best_pairing
from corefscope.metrics.matching import Matching
from corefscope.metrics.matching.places import shared, size, touching
from corefscope.metrics.overlaps import Floats


def mention_overlap(matchings: Sequence[Matching]) -> Floats:
    """Count the mention overlap of each document, as [n_documents, COLUMNS]."""
    counts = np.zeros((len(matchings), 4))
    cells = []
    n_gold = n_system = 0
    for number, matching in enumerate(matchings):
        gold, system = matching.mentions
        # Some best pairing has every pair of equal mentions.
        sides = gold & system, list(gold - system), list(system - gold)
        equal, only_gold, only_system = map(size, sides)
        counts[number] = equal, equal + only_system, equal, equal + only_gold
        _, rows, columns = sides
        cells += [
            (number, n_gold + row, n_system + column, shared(rows[row], columns[column]))
            for row, column in touching(rows, columns)
        ]
        n_gold += len(rows)
        n_system += len(columns)
    documents, in_gold, in_system, words = np.array(cells, dtype=np.intp).reshape(-1, 4).T
    found = words * best_pairing(in_gold, in_system, words.astype(float))
    counts[:, ::2] += np.bincount(documents, found, len(matchings))[:, None]
    return counts
