"""The heaviest one-to-one pairing of gold and system entities."""

import numpy as np
from numpy.typing import NDArray

from corefscope.metrics.overlaps import Floats, Indices, Overlaps

_MAX_ROUNDS = 16


def best_pairing(overlaps: Overlaps, weights: Floats) -> NDArray[np.bool_]:
    """Which cells an optimal pairing uses. `weights` and the result are [n_cells].

    Nearly all pairs are obvious. Settling those first leaves the solver a few small matrices,
    where a book's whole matrix would not fit in memory.
    """
    rows, columns = overlaps.gold.cells, overlaps.system.cells
    chosen = np.zeros(len(weights), dtype=bool)
    undecided = np.flatnonzero(weights > 0)
    for _ in range(_MAX_ROUNDS):
        sure = undecided[_obvious(rows[undecided], columns[undecided], weights[undecided])]
        if not len(sure):
            break
        chosen[sure] = True
        taken = np.isin(rows[undecided], rows[sure]) | np.isin(columns[undecided], columns[sure])
        undecided = undecided[~taken]
    documents = overlaps.cell_documents[undecided]
    for cells in np.split(undecided, np.flatnonzero(np.diff(documents)) + 1):
        if len(cells):
            chosen[cells[_solve(rows[cells], columns[cells], weights[cells])]] = True
    return chosen


def _obvious(rows: Indices, columns: Indices, weights: Floats) -> Indices:
    """Cells that weigh as much as the two they could displace: some best pairing has them all."""
    sure = np.flatnonzero(weights >= _best_rival(rows, weights) + _best_rival(columns, weights))
    for groups in (rows, columns):  # Of tied cells, one may stay.
        sure = sure[np.unique(groups[sure], return_index=True)[1]]
    return sure


def _best_rival(groups: Indices, weights: Floats) -> Floats:
    """For each cell, the greatest weight among the other cells of its group, or 0."""
    order = np.lexsort((-weights, groups))
    groups, weights = groups[order], weights[order]
    leads = np.diff(groups, prepend=-1) != 0
    following = np.where(np.roll(leads, -1), 0.0, np.roll(weights, -1))
    rivals = np.empty_like(weights)
    rivals[order] = np.where(leads, following, weights[leads][np.cumsum(leads) - 1])
    return rivals


def _solve(rows: Indices, columns: Indices, weights: Floats) -> Indices:
    from scipy.optimize import linear_sum_assignment

    rows = np.unique(rows, return_inverse=True)[1]
    columns = np.unique(columns, return_inverse=True)[1]
    matrix = np.zeros((rows.max() + 1, columns.max() + 1))
    matrix[rows, columns] = weights
    paired_rows, paired_columns = linear_sum_assignment(matrix, maximize=True)
    partner = np.full(len(matrix), -1)
    partner[paired_rows] = paired_columns
    return np.flatnonzero(partner[rows] == columns)
