"""How well a run's confidence tells its right links from its wrong ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from corefscope.analysis.links.table import Confidence, confidence_of, link_table
from corefscope.analysis.scored import ScoredRun

N_BINS = 10


@dataclass(frozen=True, eq=False)
class Reliability:
    """How well a run's confidence ranks its links.

    Raw scores get ranks, but no calibration error.
    """

    confidence: Confidence
    n_links: int
    n_left_out: int
    """The run's other links, which lack this confidence and are in no figure."""
    precision: float
    auroc: float | None
    """The chance that a right link is surer than a wrong one. None unless there are both."""
    calibration_error: float | None
    """The mean gap between a bin's probability and its share of right links."""
    bins: pd.DataFrame
    """Ten equally full bins, least sure first: `links`, `confidence` (the mean), `correct`."""
    thresholds: pd.DataFrame
    """For each `threshold`, lowest first: the `links` at or above it, `precision` and `recall`.

    Recall is over the links that the gold needs: one for each mention but its entity's first.
    """

    def threshold_for(self, precision: float) -> "pd.Series[Any] | None":
        """The row of the lowest threshold that gives this precision, if any does."""
        enough = self.thresholds[self.thresholds["precision"] >= precision]
        return enough.iloc[0] if len(enough) else None

    def record(self) -> dict[str, Any]:
        """Give the figures as plain values for JSON, without the long table of thresholds."""
        figures = {name: value for name, value in vars(self).items() if name != "thresholds"}
        return figures | {"bins": self.bins.to_dict("records")}


def reliability(evaluation: ScoredRun) -> Reliability | None:
    """Measure how reliable a run's links are. None if it has no probabilities or scores."""
    if not (column := confidence_of(evaluation)):
        return None
    links = link_table(evaluation).dropna(subset=column).sort_values(column, kind="stable")
    sure, right = links[column], links["correct"]
    # Equal confidences share their outcomes, or their order in the text would decide their bins.
    expected = right.groupby(sure).transform("mean")
    number = np.arange(len(links)) * min(N_BINS, len(links)) // len(links)
    bins = pd.DataFrame({"confidence": sure, "correct": expected}).groupby(number).mean()
    bins.insert(0, "links", np.bincount(number))
    gap = np.average((bins["confidence"] - bins["correct"]).abs(), weights=bins["links"])

    n_right, n_wrong = int(right.sum()), int((~right).sum())
    pairs_in_order = float(sure.rank()[right].sum()) - n_right * (n_right + 1) / 2

    needed = sum(len(e) - 1 for entities in evaluation.gold_entities.values() for e in entities)
    kept = right.groupby(sure).agg(["size", "sum"]).iloc[::-1].cumsum().iloc[::-1]
    thresholds = {
        "threshold": kept.index,
        "links": kept["size"],
        "precision": kept["sum"] / kept["size"],
        "recall": kept["sum"] / max(needed, 1),
    }
    return Reliability(
        column,
        len(links),
        len(link_table(evaluation)) - len(links),
        n_right / len(links),
        pairs_in_order / (n_right * n_wrong) if n_right and n_wrong else None,
        float(gap) if column == "probability" else None,
        bins,
        pd.DataFrame(thresholds).reset_index(drop=True),
    )
