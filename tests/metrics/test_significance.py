"""The tests against SciPy, worked values, and simulated pairs of runs that do not differ."""

import numpy as np
import pytest
from scipy import stats

from corefscope.metrics.significance import difference_interval, holm, randomisation_p_value


def f1(totals):
    """Of counts [..., (right, predicted, gold)]."""
    return (2 * totals[..., 0] / (totals[..., 1] + totals[..., 2]))[..., None]


def simulated(random, documents, advantage=0.0):
    """Two runs on documents that vary in size and difficulty. Only `advantage` sets them apart."""
    gold = random.integers(10, 200, documents)
    ease = random.uniform(0.4, 0.8, documents)
    runs = []
    for edge in (0, advantage):
        right = random.binomial(gold, ease + edge)
        runs.append(np.stack([right, right + random.binomial(gold, 1 - ease), gold], 1) * 1.0)
    return runs


def test_an_exact_p_value_equals_scipys():
    a, b = simulated(np.random.default_rng(1), 9, 0.03)
    rows = np.concatenate([a, b])

    def difference(first, second):
        return (f1(rows[second].sum(axis=0)) - f1(rows[first].sum(axis=0))).item()

    expected = stats.permutation_test(
        (np.arange(9), np.arange(9, 18)), difference, permutation_type="samples", vectorized=False
    )
    assert 0.01 < expected.pvalue < 0.99
    assert randomisation_p_value(a, b, f1) == pytest.approx([expected.pvalue])


def test_a_sampled_p_value_is_near_the_exact_one():
    a, b = simulated(np.random.default_rng(2), 15, 0.02)
    exact = randomisation_p_value(a, b, f1, samples=2**15)
    assert randomisation_p_value(a, b, f1) == pytest.approx(exact, abs=0.015)


def test_the_interval_is_near_scipys():
    a, b = simulated(np.random.default_rng(3), 40, 0.03)

    def difference(drawn, axis):
        return (f1(b[drawn].sum(axis=-2)) - f1(a[drawn].sum(axis=-2)))[..., 0]

    expected = stats.bootstrap((np.arange(40),), difference, method="percentile", rng=0)
    found = np.ravel(difference_interval(a, b, f1))
    assert found == pytest.approx(list(expected.confidence_interval), abs=0.001)


@pytest.mark.parametrize("documents", [8, 30])
def test_one_pair_of_equal_runs_in_twenty_is_a_false_alarm(documents):
    random = np.random.default_rng(documents)
    p_values = [
        randomisation_p_value(*simulated(random, documents), f1, samples=499, seed=trial).item()
        for trial in range(2000)
    ]
    # Three standard errors of a rate of 5% in 2,000 trials are 1.5 points.
    assert np.mean(np.array(p_values) < 0.05) == pytest.approx(0.05, abs=0.015)


@pytest.mark.parametrize(("documents", "least"), [(8, 0.85), (30, 0.92)])
def test_the_interval_of_equal_runs_mostly_holds_zero(documents, least):
    random = np.random.default_rng(documents)
    bounds = (
        difference_interval(*simulated(random, documents), f1, samples=499, seed=trial)
        for trial in range(1000)
    )
    assert least < np.mean([low < 0 < high for low, high in bounds]) < 0.97


def test_a_real_difference_is_found():
    random = np.random.default_rng(4)
    pairs = (simulated(random, 30, 0.06) for _ in range(100))
    assert sum(randomisation_p_value(*pair, f1, samples=499).item() < 0.05 for pair in pairs) > 85


def test_the_seed_decides_the_result():
    a, b = simulated(np.random.default_rng(5), 30, 0.01)
    for test in (randomisation_p_value, difference_interval):
        first, again, other = (np.ravel(test(a, b, f1, seed=seed)).tolist() for seed in (0, 0, 1))
        assert first == again != other


def test_identical_runs_and_single_documents():
    a, b = simulated(np.random.default_rng(6), 20)
    assert randomisation_p_value(a, a, f1) == [1]
    assert np.ravel(difference_interval(a, a, f1)) == pytest.approx([0, 0])
    assert randomisation_p_value(a[:1], b[:1], f1) == [1]
    assert np.isnan(difference_interval(a[:1], b[:1], f1)).all()


def test_holm():
    # In order: 0.005 × 4, 0.01 × 3, 0.03 × 2, and 0.04 × 1 raised to the one before.
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm(np.array([0.9, 0.6])).tolist() == [1, 1]
