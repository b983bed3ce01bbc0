"""The assignment problem: the heaviest one-to-one pairing of a sparse table's rows and columns."""

from collections import defaultdict
from heapq import heappop, heappush

import numpy as np
from numpy.typing import NDArray

from corefscope.metrics.overlaps import Floats, Indices

_MAX_ROUNDS = 16
_WORTH_SCIPY = 5000
"""Cells that are still undecided. Fewer are solved in less time than SciPy takes to import."""


def best_pairing(rows: Indices, columns: Indices, weights: Floats) -> NDArray[np.bool_]:
    """Which cells an optimal pairing uses. The arguments and the result are [n_cells].

    Nearly all pairs are obvious. Settling those first, all at once, leaves the solver few cells.
    """
    chosen = np.zeros(len(weights), dtype=bool)
    undecided = np.flatnonzero(weights > 0)
    rows_taken = np.zeros(rows.max(initial=0) + 1, dtype=bool)
    columns_taken = np.zeros(columns.max(initial=0) + 1, dtype=bool)
    for _ in range(_MAX_ROUNDS):
        sure = undecided[_obvious(rows[undecided], columns[undecided], weights[undecided])]
        if not len(sure):
            break
        chosen[sure] = rows_taken[rows[sure]] = columns_taken[columns[sure]] = True
        undecided = undecided[~(rows_taken[rows[undecided]] | columns_taken[columns[undecided]])]
    if len(undecided) > _WORTH_SCIPY:
        chosen[undecided] = _solve_many(rows[undecided], columns[undecided], weights[undecided])
        return chosen
    partners = _solve(*(values[undecided].tolist() for values in (rows, columns, weights)))
    chosen[undecided] = [
        partners[row] == column
        for row, column in zip(rows[undecided].tolist(), columns[undecided].tolist(), strict=True)
    ]
    return chosen


def _obvious(rows: Indices, columns: Indices, weights: Floats) -> Indices:
    """Cells that weigh as much as the two they could displace: some best pairing has them all."""
    sure = np.flatnonzero(
        weights >= _best_alternative(rows, weights) + _best_alternative(columns, weights)
    )
    for groups in (rows, columns):  # Of tied cells, one may stay.
        sure = sure[np.argsort(groups[sure], kind="stable")]
        sure = sure[np.diff(groups[sure], prepend=-1) != 0]
    return sure


def _best_alternative(groups: Indices, weights: Floats) -> Floats:
    """For each cell, the greatest weight among the other cells of its group, or 0."""
    order = np.lexsort((-weights, groups))
    groups, weights = groups[order], weights[order]
    leads = np.diff(groups, prepend=-1) != 0
    following = np.where(np.roll(leads, -1), 0.0, np.roll(weights, -1))
    alternatives = np.empty_like(weights)
    alternatives[order] = np.where(leads, following, weights[leads][np.cumsum(leads) - 1])
    return alternatives


def _solve_many(rows: Indices, columns: Indices, weights: Floats) -> NDArray[np.bool_]:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import min_weight_full_bipartite_matching

    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (rows, columns))
    if rows.max() > columns.max():
        rows, columns = columns, rows
    # Every row must get a partner, so each has a spare column, which weighs nothing.
    each_row = np.arange(rows.max() + 1)
    cells = np.append(rows, each_row), np.append(columns, columns.max() + 1 + each_row)
    costs = weights.max() + 1 - np.append(weights, np.zeros(len(each_row)))
    matrix = csr_array((costs, tuple(side.astype(np.int32) for side in cells)))
    return np.asarray(min_weight_full_bipartite_matching(matrix)[1][rows] == columns)


def _solve(rows: list[int], columns: list[int], weights: list[float]) -> dict[int, int]:
    """Each row's column, by shortest augmenting paths (Jonker and Volgenant 1987).

    It visits only the cells that exist, where a book's whole matrix would not fit in memory.
    """
    # Each row has a column of its own, ~row, that stands for having no partner.
    costs = {row: {~row: 0.0} for row in rows}
    for row, column, weight in zip(rows, columns, weights, strict=True):
        costs[row][column] = -weight
    prices: defaultdict[int, float] = defaultdict(float)
    column_of: dict[int, int] = {}
    row_of: dict[int, int] = {}
    for start in costs:
        frontier: list[tuple[float, bool, int, int]] = []  # Of equal paths, one that ends is first.
        distances: dict[int, float] = {}
        reached_from: dict[int, int] = {}
        row, base = start, 0.0
        while True:
            for column, cost in costs[row].items():
                if column not in distances:
                    heappush(
                        frontier, (base + cost - prices[column], column in row_of, column, row)
                    )
            while frontier[0][2] in distances:
                heappop(frontier)
            distance, taken, column, row = heappop(frontier)
            distances[column], reached_from[column] = distance, row
            if not taken:
                break
            row = row_of[column]
            base = distance - costs[row][column] + prices[column]
        for visited, nearer in distances.items():
            prices[visited] += nearer - distance
        while (row := reached_from[column]) != start:
            row_of[column] = row
            column, column_of[row] = column_of[row], column
        row_of[column], column_of[start] = start, column
    return column_of
