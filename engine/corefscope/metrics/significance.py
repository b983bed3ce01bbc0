"""Intervals and tests over documents, from statistics that add up (Berg-Kirkpatrick et al. 2012).

A *statistic* maps totals [..., *counts] to values [..., n_values]. It is computed for all samples
at once, so no document is ever scored twice.
"""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.metrics.overlaps import Floats

Statistic = Callable[[Floats], Floats]

CONFIDENCE = 0.95
_CELLS_AT_ONCE, _SAMPLES_AT_ONCE = 1 << 21, 10_000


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
        drawn = random.integers(n_documents, size=(size, n_documents))
        drawn += np.arange(size)[:, None] * n_documents
        weights = np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape)
        values.append(statistic(np.tensordot(weights.astype(float), counts, 1)))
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


def holm(p_values: Floats) -> Floats:
    """P-values corrected for being a family of tests (Holm 1979)."""
    order = np.argsort(p_values)
    corrected = np.empty_like(p_values)
    corrected[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(corrected, 1.0)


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
