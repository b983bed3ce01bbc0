"""Intervals and tests over documents, from statistics that add up (Berg-Kirkpatrick et al. 2012).

A *statistic* maps totals [..., *counts] to values [..., n_values]. It is computed for all samples
at once, so no document is ever scored twice.
"""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.metrics.overlaps import Floats

Statistic = Callable[[Floats], Floats]

CONFIDENCE = 0.95
_CELLS_AT_ONCE, _SAMPLES_AT_ONCE = 1 << 21, 10_000
_NO_VARIANCE = 1e-24  # Keeps 0/0 out of a comparison of identical runs.


class Interval(NamedTuple):
    low: Floats
    high: Floats


def bootstrap_interval(
    counts: Floats, statistic: Statistic, *, samples: int = 10_000, seed: int = 0
) -> Interval:
    """The percentile interval over resampled documents. `counts` is [n_documents, *counts].

    One document cannot be resampled: its interval is NaN.
    """
    n_documents = len(counts)
    random = np.random.default_rng(seed)
    values = []
    for size in _batches(samples, n_documents):
        weights = _resampled(random, size, n_documents, draws=n_documents)
        values.append(statistic(np.tensordot(weights, counts, 1)))
    tail = (1 - CONFIDENCE) / 2
    bounds = np.quantile(np.concatenate(values), [tail, 1 - tail], axis=0)
    return Interval(*(bounds if n_documents > 1 else np.full_like(bounds, np.nan)))


def difference_interval(
    a: Floats, b: Floats, statistic: Statistic, *, samples: int = 10_000, seed: int = 0
) -> Interval:
    """The paired bootstrap interval of B minus A: both runs get the same resampled documents."""
    return bootstrap_interval(
        np.stack([a, b], axis=1),
        lambda totals: statistic(totals[:, 1]) - statistic(totals[:, 0]),
        samples=samples,
        seed=seed,
    )


def randomisation_p_value(
    a: Floats, b: Floats, statistic: Statistic, *, samples: int = 10_000, seed: int = 0
) -> Floats:
    """Two-sided: how often swapping A's and B's documents at random gives as large a difference.

    If `samples` is enough to try every way of swapping them, each is tried once and p is exact.
    """
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)
    # The margin keeps a tie a tie, whatever order its terms were added in.
    observed = np.abs(statistic(total_b) - statistic(total_a)) - 1e-12
    as_large, tried = np.zeros_like(observed), 0
    for swaps in _swaps(len(a), samples, seed):
        moved = np.tensordot(swaps.astype(float), b - a, 1)
        difference = statistic(total_b - moved) - statistic(total_a + moved)
        as_large += (np.abs(difference) >= observed).sum(axis=0)
        tried += len(swaps)
    return as_large / tried


class MultiBootstrap(NamedTuple):
    """Margins are half the width of a 95% interval."""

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


def _swaps(n_documents: int, samples: int, seed: int) -> Iterator[NDArray[np.int64]]:
    """[n_samples, n_documents] of 0 and 1. Swapping nothing is always one, so p is never 0."""
    if 2**n_documents <= samples:
        done = 0
        for size in _batches(2**n_documents, n_documents):
            yield np.arange(done, done + size)[:, None] >> np.arange(n_documents) & 1
            done += size
        return
    yield np.zeros((1, n_documents), dtype=np.int64)
    random = np.random.default_rng(seed)
    for size in _batches(samples, n_documents):
        yield random.integers(2, size=(size, n_documents))


def _batches(samples: int, n_documents: int) -> Iterator[int]:
    step = max(1, min(_SAMPLES_AT_ONCE, _CELLS_AT_ONCE // n_documents))
    return (min(step, samples - done) for done in range(0, samples, step))
