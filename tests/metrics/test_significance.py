"""The tests against SciPy, worked values, and simulated pairs of runs that do not differ."""

import numpy as np
import pytest
from scipy import stats

import corefscope
from corefscope.metrics.counts import conll_statistic, gold_mentions
from corefscope.metrics.significance import holm, multi_bootstrap, paired_test, score_interval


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
    assert paired_test(a, b, f1)[0].p_value == pytest.approx(expected.pvalue)


def test_a_sampled_test_is_near_the_exact_one():
    a, b = simulated(np.random.default_rng(2), 15, 0.02)
    (exact,), (sampled,) = paired_test(a, b, f1, samples=2**15), paired_test(a, b, f1)
    assert sampled.p_value == pytest.approx(exact.p_value, abs=0.015)
    assert sampled[:5] == pytest.approx(exact[:5], abs=0.001)


def test_the_interval_ends_where_scipys_test_begins_to_reject():
    a, b = np.random.default_rng(3).normal(size=(2, 9, 1))
    (found,) = paired_test(a, b, lambda totals: totals / 9)

    def rejects(shift):
        shifted = (b - a)[:, 0] - shift
        return stats.permutation_test((shifted,), np.mean, permutation_type="samples").pvalue < 0.05

    around = (found.low - 1e-6, found.low + 1e-6, found.high - 1e-6, found.high + 1e-6)
    assert list(map(rejects, around)) == [True, False, False, True]


def test_the_interval_leaves_out_zero_exactly_when_the_test_is_significant():
    random, outcomes = np.random.default_rng(7), set()
    for trial in range(600):
        # Small whole numbers make many ties, and documents of size 0.
        sizes = random.integers(0, 4, (random.integers(6, 20), 3))
        a, b = (np.stack([random.binomial(sizes, p), sizes], -1) * 1.0 for p in (0.4, 0.65))
        for found in paired_test(
            a,
            b,
            lambda totals: totals[..., 0] / np.maximum(totals[..., 1], 1),
            sizes=sizes,
            samples=random.choice([99, 100, 500]),
            seed=trial,
        ):
            assert found.significant == (found.low > 0 or found.high < 0)
            outcomes.add(found.significant)
    assert outcomes == {True, False}


@pytest.mark.parametrize("documents", [8, 30])
def test_one_pair_of_equal_runs_in_twenty_is_a_false_alarm(documents):
    random = np.random.default_rng(documents)
    alarms = [
        paired_test(*simulated(random, documents), f1, samples=499, seed=trial)[0].significant
        for trial in range(2000)
    ]
    # Three standard errors of a rate of 5% in 2,000 trials are 1.5 points.
    assert np.mean(alarms) == pytest.approx(0.05, abs=0.015)


def coverage(gold, a, b, documents, trials):
    """How often the intervals of a difference and of a score hold the whole corpus's figure."""
    both = corefscope.evaluate_all(gold=gold, systems=[a, b], singletons="drop")
    a, b = (each.counts.values[:, :3] for each in both)
    random, held = np.random.default_rng(0), []
    for trial in range(trials):
        drawn = random.integers(len(a), size=documents)
        sizes = gold_mentions(a[drawn])
        (found,) = paired_test(
            a[drawn], b[drawn], conll_statistic, sizes=sizes, samples=499, seed=trial
        )
        low, high = score_interval(a[drawn], conll_statistic)
        difference = both[1].conll_f1 - both[0].conll_f1
        held.append((found.low <= difference <= found.high, low <= both[0].conll_f1 <= high))
    return np.mean(held, axis=0)


def test_intervals_on_eight_real_documents_cover_the_truth():
    assert coverage("sample", "bert-base", "roberta-base", 8, 1000) == pytest.approx(0.95, abs=0.02)


def test_a_real_difference_is_found():
    random = np.random.default_rng(4)
    pairs = (simulated(random, 30, 0.06) for _ in range(100))
    assert sum(paired_test(*pair, f1, samples=499)[0].significant for pair in pairs) > 85


def test_the_seed_decides_the_result():
    a, b = simulated(np.random.default_rng(5), 30, 0.01)
    first, again, other = (paired_test(a, b, f1, seed=seed)[0][:6] for seed in (0, 0, 1))
    assert first == again != other


def test_identical_runs_and_too_few_documents():
    a, b = simulated(np.random.default_rng(6), 20)
    assert paired_test(a, a, f1)[0][2:6] == (0, 0, 0, 1)
    assert paired_test(a[:1], b[:1], f1)[0].p_value == 1
    assert np.isnan(paired_test(a[:5], b[:5], f1)[0][3:5]).all()
    assert np.isnan(score_interval(a[:5], f1)).all()


def test_holm():
    # In order: 0.005 × 4, 0.01 × 3, 0.03 × 2, and 0.04 × 1 raised to the one before.
    assert holm(np.array([0.01, 0.04, 0.03, 0.005])) == pytest.approx([0.03, 0.06, 0.06, 0.02])
    assert holm(np.array([0.9, 0.6])).tolist() == [1, 1]


def recall(totals):
    return totals[..., 0] / totals[..., 1]


def trained(random, skills, n_runs, seed_sd, n_documents=30):
    """[documents, runs, 2]: hits and tries. Documents differ, and so do seeds."""
    tries = random.integers(20, 200, n_documents)[:, None]
    ease = random.normal(0, 0.08, n_documents)[:, None]
    fit = np.repeat(random.normal(0, 0.02, (n_documents, len(skills))), n_runs, axis=1)
    luck = random.normal(0, seed_sd, len(skills) * n_runs)
    hits = random.binomial(tries, np.clip(np.repeat(skills, n_runs) + ease + fit + luck, 0, 1))
    return np.stack([hits, np.broadcast_to(tries, hits.shape)], axis=-1).astype(float)


def alarms(skills, n_runs, seed_sd, trials=400):
    """The share of experiments in which some pair is said to differ."""
    random, found = np.random.default_rng(0), 0
    for trial in range(trials):
        counts = trained(random, skills, n_runs, seed_sd)
        test = multi_bootstrap([counts], [n_runs] * len(skills), recall, samples=300, seed=trial)
        found += holm(test.p_values[np.triu_indices(len(skills), 1)]).min() < 0.05
    return found / trials


@pytest.mark.parametrize(("n_systems", "n_runs"), [(2, 3), (2, 6), (4, 6)])
def test_equal_systems_whose_seeds_differ_seldom_raise_an_alarm(n_systems, n_runs):
    assert 0.01 < alarms([0.6] * n_systems, n_runs, seed_sd=0.03) < 0.07


def test_one_run_each_takes_a_lucky_seed_for_a_better_system():
    assert alarms([0.6, 0.6], 1, seed_sd=0.03, trials=100) > 0.3


def test_a_real_difference_is_found_through_the_seeds():
    assert alarms([0.6, 0.66], 6, seed_sd=0.02, trials=100) > 0.85


def test_where_only_seeds_differ_it_is_welchs_test():
    from scipy.stats import ttest_ind

    a, b = [50, 54, 57, 61], [58, 60, 63, 64, 66, 71]
    counts = np.array([[[hits, 100] for hits in a + b]] * 10, dtype=float)
    test = multi_bootstrap([counts], [4, 6], recall, samples=50_000)
    assert test.p_values[0, 1] == pytest.approx(ttest_ind(a, b, equal_var=False).pvalue, rel=0.05)


def test_identical_runs_do_not_differ():
    counts = trained(np.random.default_rng(0), [0.6], 1, 0).repeat(2, axis=1)
    assert multi_bootstrap([counts], [1, 1], recall).p_values[0, 1] == 1
