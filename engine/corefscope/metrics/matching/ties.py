"""The heaviest pairing of mentions, with ties broken as the CorefUD scorer breaks them.

It hands SciPy's `linear_sum_assignment` a document's whole matrix, so a tie goes wherever that
algorithm (Crouse 2016) happens to send it. This takes the same steps in the same order, without
the matrix and without SciPy, which takes longer to import than a corpus takes to score.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

Weights = Mapping[tuple[int, int], float]
"""By row and column. Each is above 0, and what is absent is 0."""


def heaviest(weights: Weights, n_rows: int, n_columns: int) -> list[tuple[int, int]]:
    """Find the one-to-one pairing of rows and columns with the greatest weight."""
    if (plain := _without_a_tie(weights)) is not None:
        return plain
    if n_columns >= n_rows:
        return _as_scipy(weights, n_rows, n_columns)
    turned = {(column, row): weight for (row, column), weight in weights.items()}
    return [(row, column) for column, row in _as_scipy(turned, n_columns, n_rows)]


def _without_a_tie(weights: Weights) -> list[tuple[int, int]] | None:
    """The pairing, if each of its cells outweighs any two that it displaces."""
    lines: defaultdict[int, list[float]] = defaultdict(lambda: [0.0])
    for (row, column), weight in weights.items():
        lines[row].append(weight)
        lines[~column].append(weight)
    second = {line: sorted(found)[-2] for line, found in lines.items()}
    sure = [cell for cell, w in weights.items() if w > second[cell[0]] + second[~cell[1]] + 1e-9]
    taken = {line for row, column in sure for line in (row, ~column)}
    return sure if all(row in taken or ~column in taken for row, column in weights) else None


def _as_scipy(weights: Weights, n_rows: int, n_columns: int) -> list[tuple[int, int]]:
    """Shortest augmenting paths, row by row. There are no fewer columns than rows."""
    cells: list[dict[int, float]] = [{} for _ in range(n_rows)]
    for (row, column), weight in weights.items():
        cells[row][column] = weight
    row_prices, column_prices = [0.0] * n_rows, np.zeros(n_columns)
    column_of, row_of = [-1] * n_rows, np.full(n_columns, -1)
    first_free, no_price_rose = 0, True
    for start in range(n_rows):
        while row_of[first_free] >= 0:
            first_free += 1
        # Most paths end at their first step. No column outside the row's cells is nearer than 0.
        steps = [(-w - column_prices[c], row_of[c] >= 0, c) for c, w in cells[start].items()]
        price, is_taken, column = min([*steps, (0.0, False, first_free)])
        if no_price_rose and not is_taken:
            row_prices[start], row_of[column], column_of[start] = price, start, column
            continue
        remaining = np.arange(n_columns - 1, -1, -1)
        distances, reached_from = np.full(n_columns, np.inf), np.full(n_columns, -1)
        visited: list[int] = []
        row, nearest = start, 0.0
        while row >= 0:
            through = np.full(n_columns, nearest)
            for column, weight in cells[row].items():
                through[column] -= weight
            through = through - row_prices[row] - column_prices
            nearer = remaining[through[remaining] < distances[remaining]]
            distances[nearer], reached_from[nearer] = through[nearer], row
            ahead = distances[remaining]
            nearest = float(ahead.min())
            tied = np.flatnonzero(ahead == nearest)
            free = tied[row_of[remaining[tied]] < 0]
            index = free[-1] if len(free) else tied[0]
            visited.append(int(remaining[index]))
            remaining[index] = remaining[-1]
            remaining, row = remaining[:-1], int(row_of[visited[-1]])
        row_prices[start] += nearest
        for column in visited[:-1]:
            row_prices[row_of[column]] += nearest - distances[column]
            column_prices[column] -= nearest - distances[column]
            no_price_rose &= bool(column_prices[column] <= 0)  # Only by a rounding error.
        column = visited[-1]
        while row != start:
            row = row_of[column] = int(reached_from[column])
            column_of[row], column = column, column_of[row]
    return [cell for cell in enumerate(column_of) if cell in weights]
