"""Run A against run B on the same gold: each difference, how sure it is, and what else differs.

Differences are B minus A. The documents are the sample: nothing here says how another seed, or
the same training on other data, would do.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import document_groups
from corefscope.metrics import scores
from corefscope.metrics.counts import CONLL, PARTS
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import (
    CONFIDENCE,
    Statistic,
    difference_interval,
    holm,
    randomisation_p_value,
)
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    import pandas as pd

FEWEST_TO_TELL = 6
"""With fewer documents, no difference can reach p < 0.05: the smallest p-value is 2 / 2ⁿ."""


class Difference(NamedTuple):
    """What is unknown is NaN."""

    a: float
    b: float
    difference: float
    low: float = np.nan
    high: float = np.nan
    p_value: float = np.nan
    p_holm: float = np.nan
    """Where the difference is one of a family, its p-value corrected for that."""

    @property
    def significant(self) -> bool:
        p_value = self.p_value if np.isnan(self.p_holm) else self.p_holm
        return round(p_value + CONFIDENCE, 12) < 1


@dataclass(frozen=True, eq=False)
class Comparison:
    a: Evaluation
    b: Evaluation
    samples: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.a.signature != self.b.signature or self.a.counts.keys != self.b.counts.keys:
            raise CorefscopeError(
                f"{self.a.run.name} and {self.b.run.name} were not scored alike. Evaluate them"
                " together, so that they share the gold, the singleton policy and the syntax."
            )
        if self.samples < 1 or self.seed < 0:
            raise CorefscopeError("The samples must be 1 or more, and the seed 0 or more.")

    @property
    def too_few_documents(self) -> bool:
        return len(self.a.gold.documents) < FEWEST_TO_TELL

    def test(self, a: Floats, b: Floats, statistic: Statistic) -> list[Difference]:
        """Compare any statistic of counts [n_documents, ...] that add up over documents."""
        options = {"samples": self.samples, "seed": self.seed}
        of_a, of_b = statistic(a.sum(axis=0)), statistic(b.sum(axis=0))
        low, high = difference_interval(a, b, statistic, **options)
        p_values = randomisation_p_value(a, b, statistic, **options)
        columns = np.stack([of_a, of_b, of_b - of_a, low, high, p_values], axis=-1)
        return [Difference(*row) for row in columns.tolist()]

    @cached_property
    def metrics(self) -> Mapping[tuple[str, str], Difference]:
        """By metric and part: `("muc", "recall")`."""

        def every_score(totals: Floats) -> Floats:
            return np.stack([x for score in scores(totals).values() for x in score], axis=-1)

        found = self.test(self.a.counts.values, self.b.counts.values, every_score)
        keys = ((metric, part) for metric in scores(self.a.counts.totals) for part in PARTS)
        return dict(zip(keys, found, strict=True))

    @property
    def conll_f1(self) -> Difference:
        return self.metrics["conll", "f1"]

    @property
    def b_is_worse(self) -> bool:
        """Significantly, in CoNLL F1."""
        return self.conll_f1.difference < 0 and self.conll_f1.significant

    @cached_property
    def errors(self) -> Mapping[ErrorType, Difference]:
        """The seven counts, corrected as one family."""
        found = self.test(_error_counts(self.a), _error_counts(self.b), lambda totals: totals)
        return dict(zip(ErrorType, corrected(found), strict=True))

    def weighted_f1(self, *, muc: float, b_cubed: float, ceaf_e: float) -> Difference:
        """A weighted mean in place of the plain one, as section 3.3.4 of the thesis suggests."""
        weights = np.array([muc, b_cubed, ceaf_e], dtype=float)
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.sum() > 0):
            raise CorefscopeError("Give at least one metric a weight above 0, and none below.")

        def mean(totals: Floats) -> Floats:
            found = scores(totals)
            f1 = np.stack([found[metric].f1 for metric in CONLL], axis=-1)
            return np.asarray(f1 @ weights[:, None] / weights.sum())

        return self.test(self.a.counts.values, self.b.counts.values, mean)[0]

    def metric_differences(self) -> "pd.DataFrame":
        return difference_frame(self.metrics, ["metric", "part"])

    def error_differences(self) -> "pd.DataFrame":
        return difference_frame({k.value: found for k, found in self.errors.items()}, ["type"])

    def by_genre(self) -> "pd.DataFrame":
        """CoNLL F1. A genre with too few documents for a test gets no interval and no p-value."""
        groups = document_groups(self.a.gold, "genre")
        found = {}
        for genre, members in groups.items():
            a, b = self.a.counts.values[members], self.b.counts.values[members]
            of_a, of_b = (_conll_f1(counts.sum(axis=0)).item() for counts in (a, b))
            enough = len(members) >= FEWEST_TO_TELL
            untested = Difference(of_a, of_b, of_b - of_a)
            found[genre] = self.test(a, b, _conll_f1)[0] if enough else untested
        frame = difference_frame(
            dict(zip(found, corrected(found.values()), strict=True)), ["genre"]
        )
        return frame.assign(documents=[len(members) for members in groups.values()])

    def by_document(self) -> "pd.DataFrame":
        """Each document's CoNLL F1, NaN where it is undefined."""
        import pandas as pd

        a, b = (scores(e.counts.values, undefined=np.nan)["conll"].f1 for e in (self.a, self.b))
        documents = self.a.gold.documents
        return pd.DataFrame(
            {
                "genre": [document.genre for document in documents],
                "words": [len(document.words) for document in documents],
                "a": a,
                "b": b,
                "difference": b - a,
            },
            pd.Index(self.a.counts.keys, name="document"),
        )


def corrected(family: Iterable[Difference]) -> list[Difference]:
    """The same differences with `p_holm`. Those that were not tested are no part of the family."""
    members = list(family)
    p_values = np.array([member.p_value for member in members])
    tested = ~np.isnan(p_values)
    p_values[tested] = holm(p_values[tested])
    return [m._replace(p_holm=p) for m, p in zip(members, p_values.tolist(), strict=True)]


def difference_frame(found: Mapping[Any, Difference], names: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    labels = list(found)
    index = pd.MultiIndex.from_tuples(labels) if len(names) > 1 else pd.Index(labels)
    frame = pd.DataFrame(list(found.values()), index.set_names(names), list(Difference._fields))
    return frame.assign(significant=[difference.significant for difference in found.values()])


def _conll_f1(totals: Floats) -> Floats:
    return np.asarray(scores(totals)["conll"].f1)[..., None]


def _error_counts(evaluation: Evaluation) -> Floats:
    """[n_documents, n_types]"""
    found = (Counter(error.type for error in d.errors) for d in evaluation.diagnoses.values())
    return np.array([[counts[kind] for kind in ErrorType] for counts in found], dtype=float)
