"""The figures that a system has for each of its runs, as tables and charts name them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.order import Order, S
from corefscope.analysis.ranking.systems import Ranking, Spread, Standing
from corefscope.metrics import METRICS
from corefscope.metrics.counts import metrics_to_show

ALL_ERRORS = "All errors"


class Measure(NamedTuple):
    """Something that each run has a figure for."""

    label: str
    of: Callable[[Standing], Spread]
    is_score: bool

    @property
    def specification(self) -> str:
        return ".2f" if self.is_score else ",.1f"


def shown_metrics(ranking: Ranking) -> list[str]:
    """List the metrics for which every dataset has something to count."""
    first = ranking.suite_runs[0]
    each = [metrics_to_show(own.counts.sum(axis=0)) for own in first.tallies.values()]
    return [metric for metric in first.scores if all(metric in shown for shown in each)]


def measures(ranking: Ranking) -> dict[str, Measure]:
    """Give every measure by its key, such as `muc`, `muc_recall`, `errors` or an error type."""
    by_key = {}
    for metric in shown_metrics(ranking):
        for part in ("f1", "precision", "recall"):
            key, word = (metric, "F1") if part == "f1" else (f"{metric}_{part}", part)
            by_key[key] = Measure(f"{METRICS[metric]} {word}", partial(points, metric, part), True)
    by_key["errors"] = Measure(ALL_ERRORS, Standing.error_count, False)
    for kind in ErrorType:
        by_key[kind.value] = Measure(kind.label, partial(Standing.error_count, kind=kind), False)
    return by_key


def place_text(ranking: Order[S], system: S) -> str:
    best, worst = ranking.places(system)
    return str(best) if best == worst else f"{best}–{worst}"


def points(metric: str, part: str, system: Standing, dataset: str | None = None) -> Spread:
    return Spread([100 * value for value in system.score(metric, part, dataset).values])
