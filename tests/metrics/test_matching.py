import random

import numpy as np
from scipy.optimize import linear_sum_assignment

from corefscope.metrics.matching.ties import heaviest


def test_ties_go_where_scipy_sends_them():
    chance = random.Random(0)
    for _ in range(400):
        shape = chance.randint(1, 7), chance.randint(1, 7)
        matrix = np.array(chance.choices((0,) * 9 + (1, 1, 1 / 2, 1 / 3, 2 / 3), k=49))
        matrix = matrix.reshape(7, 7)[: shape[0], : shape[1]]
        weights = {cell: weight for cell, weight in np.ndenumerate(matrix) if weight}
        expected = set(zip(*linear_sum_assignment(-matrix), strict=True)) & weights.keys()
        assert set(heaviest(weights, *shape)) == expected
