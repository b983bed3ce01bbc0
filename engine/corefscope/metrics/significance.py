"""Intervals and tests over documents, from statistics that add up (Berg-Kirkpatrick et al. 2012).

A *statistic* maps totals [..., *counts] to values [..., n_values]. It is computed for all samples
at once, so no document is ever scored twice.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.metrics.overlaps import Floats

Statistic = Callable[[Floats], Floats]

CONFIDENCE = 0.95
FEWEST_TO_TELL = 6
"""With fewer documents, no difference can reach p < 0.05: the smallest p-value is 2 / 2ⁿ."""

_CELLS_AT_ONCE, _SAMPLES_AT_ONCE = 1 << 18, 10_000
_NO_VARIANCE = 1e-24  # Keeps 0/0 out of a comparison of identical runs.
_TIE = 1e-12  # Keeps a tie a tie, whatever order its terms were added in.


class Interval(NamedTuple):
    low: Floats
    high: Floats


class Difference(NamedTuple):
    """B's figure minus A's, with its 95% interval and its p-value. What is unknown is NaN."""

    a: float
    b: float
    difference: float
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan
    p_holm: float = np.nan
    """Where the difference is one of a family, its p-value corrected for that."""

    @property
    def deciding_p(self) -> float:
        return self.p_value if np.isnan(self.p_holm) else self.p_holm

    @property
    def significant(self) -> bool:
        return round(self.deciding_p + CONFIDENCE, 12) < 1

    def swapped(self) -> "Difference":
        """A's figure minus B's."""
        return Difference(self.b, self.a, -self.difference, -self.high, -self.low, *self[5:])


def score_interval(counts: Floats, statistic: Statistic) -> Interval:
    """The 95% interval of one run's ratios, such as F1. `counts` is [n_documents, *counts].

    It holds the middle 95% of the values on random halves of the documents (Hartigan 1969). Unlike
    a percentile bootstrap, that is not too narrow on few documents. The halves are always the same,
    so a run has one interval wherever it is shown. Under `FEWEST_TO_TELL` documents it is NaN.
    """
    if len(counts) < FEWEST_TO_TELL:
        unknown = np.full_like(statistic(counts.sum(axis=0)), np.nan)
        return Interval(unknown, unknown)
    halves = (chosen[chosen.any(axis=1)] for chosen in _swaps(len(counts), 2048, seed=0))
    values = np.sort(np.concatenate([statistic(np.tensordot(h, counts, 1)) for h in halves]), 0)
    rank = _rank(len(values) + 1, tails=2)
    # A ratio that some half leaves undefined sorts last, and has no interval.
    return Interval(values[rank - 1] + 0 * values[-1], values[-rank] + 0 * values[-1])


def paired_test(
    a: Floats,
    b: Floats,
    statistic: Statistic,
    *,
    sizes: Floats | None = None,
    samples: int = 10_000,
    seed: int = 0,
) -> list[Difference]:
    """Test each value of a statistic between two runs, whose counts are [n_documents, *counts].

    The p-value is how often swapping A's and B's documents at random gives as large a difference,
    either way. If `samples` is enough to try every way of swapping them, p is exact.

    The interval holds every true difference that the same swaps would not reject, so it leaves out
    0 exactly when p < 0.05. Swapping a document reverses its share of a true difference, and that
    share is in proportion to its size: what the statistic divides by, such as gold mentions or
    items. `sizes` is [n_documents] or [n_documents, n_values]. By default all are equal.
    """
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)
    of_a, of_b = np.ravel(statistic(total_a)), np.ravel(statistic(total_b))
    observed = of_b - of_a
    weights = np.reshape(np.ones(len(a)) if sizes is None else sizes, (len(a), -1))
    shares = weights / np.maximum(weights.sum(axis=0), _TIE)
    tried = 2 ** len(a) if 2 ** len(a) <= samples else samples + 1
    rank = _rank(tried, tails=1)
    as_large, reach = np.zeros_like(observed), np.empty((2, 0, len(observed)))
    for swaps in _swaps(len(a), samples, seed):
        moved = np.tensordot(swaps, b - a, 1)
        swapped = statistic(total_b - moved) - statistic(total_a + moved)
        swapped = swapped.reshape(len(swaps), -1)
        agrees = np.abs(swapped) >= np.abs(observed) - _TIE
        as_large += agrees.sum(axis=0)
        low, high = _unrejected(observed, swapped, 1 - 2 * swaps @ shares, agrees)
        reach = np.concatenate([reach, np.stack([low, -high])], axis=1)
        if reach.shape[1] > rank:  # Only the furthest ends matter.
            reach = np.partition(reach, rank, axis=1)[:, :rank]
    low, negated = reach.max(axis=1)
    bounds = np.where(np.isfinite(low + negated), [low, 0 - negated], np.nan)
    columns = np.stack([of_a, of_b, observed, *bounds, as_large / tried], axis=-1)
    return [Difference(*row) for row in columns.tolist()]


def _unrejected(
    observed: Floats, swapped: Floats, kept: Floats, agrees: NDArray[np.bool_]
) -> Interval:
    """For each swap, the true differences d with |swapped − kept × d| ≥ |observed − d|.

    `kept` is what the swap leaves of a true difference, from 1 to −1. `agrees` is the answer for 0.
    """
    whole = np.abs(kept) > 1 - 1e-9  # Nothing or everything was swapped.
    kept = np.where(whole, 0, kept)
    ends = (observed - swapped) / (1 - kept), (observed + swapped) / (1 + kept)
    low, high = np.minimum(*ends), np.maximum(*ends)
    at_zero = np.where(whole, np.inf, 0)
    return Interval(
        np.where(agrees, np.minimum(low, -at_zero), low),
        np.where(agrees, np.maximum(high, at_zero), high),
    )


def _rank(tried: int, tails: int) -> int:
    """The fewest of so many samples that make up 5%, or with two tails 2.5%."""
    return math.ceil(round(tried * (1 - CONFIDENCE) / tails, 9))


def corrected(family: Iterable[Difference]) -> list[Difference]:
    """Add Holm's corrected p-value, `p_holm`, to each difference that was tested."""
    members = list(family)
    p_values = np.array([member.p_value for member in members])
    tested = ~np.isnan(p_values)
    p_values[tested] = holm(p_values[tested])
    return [m._replace(p_holm=p) for m, p in zip(members, p_values.tolist(), strict=True)]


class MultiBootstrap(NamedTuple):
    """The result of resampling over runs and documents. A margin is half a 95% interval's width."""

    margins: Floats  # [n_systems]
    difference_margins: Floats  # [n_systems, n_systems]
    p_values: Floats  # [n_systems, n_systems]


def multi_bootstrap(
    datasets: Sequence[Floats],
    sizes: Sequence[int],
    statistic: Statistic,
    *,
    samples: int = 2000,
    seed: int = 0,
) -> MultiBootstrap:
    """Systems of several runs, resampled over both runs and documents (Sellam et al. 2022).

    Each dataset is [n_documents, n_runs, *counts], with the runs system by system, as many as
    `sizes` say. `statistic` gives one value. A system's is the mean over its runs and the datasets.

    Percentiles of a few resampled runs are far too narrow. So each sample draws one item fewer than
    there are, which makes the variance unbiased (Rao and Wu 1988), and a difference over its
    standard error is read against Student's t, with Satterthwaite's degrees of freedom.
    """
    from scipy.special import stdtr, stdtrit

    random = np.random.default_rng(seed)

    def drawn(size: int, n_items: int) -> Floats:
        return _resampled(random, size, n_items, draws=max(1, n_items - 1))

    def over_documents(counts: Floats) -> Floats:  # [samples, n_runs]
        batches = _batches(samples, max(len(counts), counts[0].size))
        return np.concatenate(
            [statistic(np.tensordot(drawn(size, len(counts)), counts, 1)) for size in batches]
        )

    bounds = np.cumsum(sizes)[:-1]
    observed = np.split(np.mean([statistic(c.sum(axis=0)) for c in datasets], axis=0), bounds)
    resampled = np.split(np.mean(list(map(over_documents, datasets)), axis=0), bounds, axis=1)
    values = [np.average(runs, axis=1, weights=drawn(*runs.shape)) for runs in resampled]
    covariance = np.atleast_2d(np.cov(values))
    run_freedom = np.maximum(np.array(sizes) - 1, 1)
    of_runs = np.array([runs.var() for runs in observed]) / run_freedom
    document_freedom = max(sum(len(counts) - 1 for counts in datasets), 1)

    def error_and_freedom(total: Floats, *sides: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
        rest = np.maximum(total - sum(part for part, _ in sides), _NO_VARIANCE)
        parts = [*sides, (rest, np.array(document_freedom))]
        whole = np.asarray(sum(part for part, _ in parts))
        return np.sqrt(whole), whole**2 / sum(part**2 / freedom for part, freedom in parts)

    level, variance = (1 + CONFIDENCE) / 2, np.diag(covariance)
    error, freedom = error_and_freedom(variance, (of_runs, run_freedom))
    margins = error * stdtrit(freedom, level)
    error, freedom = error_and_freedom(
        variance[:, None] + variance - 2 * covariance,
        (of_runs[:, None], run_freedom[:, None]),
        (of_runs, run_freedom),
    )
    means = np.array([runs.mean() for runs in observed])
    p_values = 2 * stdtr(freedom, -np.abs(means[:, None] - means) / error)
    return MultiBootstrap(margins, error * stdtrit(freedom, level), p_values)


def holm(p_values: Floats) -> Floats:
    """P-values corrected for being a family of tests (Holm 1979)."""
    order = np.argsort(p_values)
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0)


def _resampled(random: np.random.Generator, size: int, n_items: int, draws: int) -> Floats:
    """[size, n_items]: how often each item is drawn, with replacement."""
    drawn = random.integers(n_items, size=(size, draws)) + np.arange(size)[:, None] * n_items
    return np.bincount(drawn.ravel(), minlength=size * n_items).reshape(size, -1).astype(float)


def _swaps(n_documents: int, samples: int, seed: int) -> Iterator[Floats]:
    """[n_samples, n_documents] of 0 and 1. Swapping nothing is always one, so p is never 0."""
    if 2**n_documents <= samples:
        done = 0
        for size in _batches(2**n_documents, n_documents):
            yield (np.arange(done, done + size)[:, None] >> np.arange(n_documents) & 1) * 1.0
            done += size
        return
    yield np.zeros((1, n_documents))
    random = np.random.default_rng(seed)
    for size in _batches(samples, n_documents):
        yield random.integers(2, size=(size, n_documents)).astype(np.float64)


def _batches(samples: int, n_documents: int) -> Iterator[int]:
    step = max(1, min(_SAMPLES_AT_ONCE, _CELLS_AT_ONCE // n_documents))
    return (min(step, samples - done) for done in range(0, samples, step))
