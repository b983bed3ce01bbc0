"""Run A against run B on the same gold: each difference, how sure it is, and what else differs.

Differences are B minus A. The documents are the sample: nothing here says how another seed, or
the same training on other data, would do.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.versions import by_passage
from corefscope.analysis.compare.limits import limits_of
from corefscope.analysis.compare.verdicts import Limit, Verdict, reason_withheld
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation, on_their_own
from corefscope.analysis.grouping import document_groups
from corefscope.documents import Corpus, Run
from corefscope.metrics import scores
from corefscope.metrics.counts import CONLL, PARTS, conll_statistic, gold_mentions
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import (
    FEWEST_TO_TELL,
    Difference,
    Statistic,
    corrected,
    paired_test,
)
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False)
class Comparison:
    """The differences between two runs, with their intervals and tests.

    `a` and `b` are the two evaluations. They are scored on their own documents, even if a third run
    that lacks some was evaluated with them.
    """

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
        for name, own in zip("ab", on_their_own([self.a, self.b]), strict=True):
            object.__setattr__(self, name, own)

    @cached_property
    def limits(self) -> list[Limit]:
        return limits_of([self.a, self.b])

    @cached_property
    def verdict(self) -> Verdict:
        """Whether one run can be called better. Act on this, not on the p-value alone.

        It has `winner`, `outcome`, `text` and `limits`.
        """
        return self.verdict_on(self.conll_f1, "CoNLL F1")

    def verdict_on(self, difference: Difference, measure: str) -> Verdict:
        """Give the verdict on another measure of the same two runs, under the same limits."""
        a, b = self.a.run, self.b.run
        size = tested_documents(self.a.gold, (a, b))
        return Verdict(a.name, b.name, difference, size, self.limits, measure)

    @property
    def method(self) -> str:
        a, b = self.a, self.b
        match = a.match_note
        if b.match_note != match:
            match = " ".join(f"For {side.run.name}: {side.match_note}" for side in (a, b))
        if self._untested:
            return f"Nothing is tested, since {self._untested}. {match}".strip()
        units = "pairs of sentences" if self.challenge else "documents"
        return (
            f"Intervals and p-values come from one paired randomisation test over {units}:"
            f" {self.samples:,} samples, seed {self.seed}. {match}"
        ).strip()

    def test(
        self, a: Floats, b: Floats, statistic: Statistic, sizes: Floats | None = None
    ) -> list[Difference]:
        """Compare any statistic of counts [n_documents, ...] that add up over documents.

        `sizes` are those of `paired_test`. By default they are the gold mentions.
        """
        sizes = gold_mentions(self.a.counts.values) if sizes is None else sizes
        a, b, sizes = (by_passage(self.a.gold, counts) for counts in (a, b, sizes))
        found = paired_test(a, b, statistic, sizes=sizes, samples=self.samples, seed=self.seed)
        return list(map(self._as_allowed, found))

    @cached_property
    def _untested(self) -> str:
        """Why a test would mislead: it would find the lost or the training documents significant.

        An oracle is tested, since what it gains is a fair question.
        """
        return reason_withheld(limit for limit in self.limits if limit.code != "oracle")

    def _as_allowed(self, difference: Difference) -> Difference:
        return Difference(*difference[:3]) if self._untested else difference

    @cached_property
    def metrics(self) -> Mapping[tuple[str, str], Difference]:
        """The difference in each metric, by metric and part, as in `("muc", "recall")`."""

        def every_score(totals: Floats) -> Floats:
            return np.stack([x for score in scores(totals).values() for x in score], axis=-1)

        found = self.test(self.a.counts.values, self.b.counts.values, every_score)
        keys = ((metric, part) for metric in scores(self.a.counts.totals) for part in PARTS)
        return dict(zip(keys, found, strict=True))

    @cached_property
    def conll_f1(self) -> Difference:
        """The difference in CoNLL F1, B minus A.

        It has `a`, `b`, `difference`, the interval's `low` and `high`, `p_value` and `significant`.
        """
        a, b = (by_passage(side.gold, side.counts.values) for side in (self.a, self.b))
        return self._as_allowed(conll_difference(a, b, self.samples, self.seed))

    @cached_property
    def challenge(self) -> ChallengeComparison | None:
        """On WinoBias, the differences in the set's own measures. None on any other gold."""
        a, b = self.a.challenge, self.b.challenge
        return ChallengeComparison(a, b, self.samples, self.seed) if a and b else None

    @property
    def b_is_worse(self) -> bool:
        return self.verdict.b_is_worse

    @cached_property
    def errors(self) -> Mapping[ErrorType, Difference]:
        """The difference in each of the seven error counts, corrected for multiple tests."""
        found = self.test(_error_counts(self.a), _error_counts(self.b), lambda totals: totals)
        return dict(zip(ErrorType, corrected(found), strict=True))

    def weighted_f1(self, *, muc: float, b_cubed: float, ceaf_e: float) -> Difference:
        """Compare a weighted mean of MUC, B³ and CEAF-e, in place of the plain mean."""
        weights = np.array([muc, b_cubed, ceaf_e], dtype=float)
        if not (np.isfinite(weights).all() and weights.min() >= 0 and weights.sum() > 0):
            raise CorefscopeError("Give at least one metric a weight above 0, and none below.")

        def mean(totals: Floats) -> Floats:
            found = scores(totals)
            f1 = np.stack([found[metric].f1 for metric in CONLL], axis=-1)
            return np.asarray(f1 @ weights[:, None] / weights.sum())

        return self.test(self.a.counts.values, self.b.counts.values, mean)[0]

    def metric_differences(self) -> "pd.DataFrame":
        """Give the difference in each metric, with its interval and p-value."""
        return difference_frame(self.metrics, ["metric", "part"])

    def error_differences(self) -> "pd.DataFrame":
        """Give the difference in the count of each error type, with its interval and p-value."""
        return difference_frame({k.value: found for k, found in self.errors.items()}, ["type"])

    def by_genre(self) -> "pd.DataFrame":
        """Give the difference in CoNLL F1 in each genre.

        A genre with too few documents for a test gets no interval and no p-value.
        """
        groups = document_groups(self.a.gold, "genre")
        differences = {}
        for genre, members in groups.items():
            a, b = (by_passage(e.gold, e.counts.values, members) for e in (self.a, self.b))
            of_a, of_b = (conll_statistic(counts.sum(axis=0)).item() for counts in (a, b))
            enough = len(a) >= FEWEST_TO_TELL and not self._untested
            untested = Difference(of_a, of_b, of_b - of_a)
            differences[genre] = (
                conll_difference(a, b, self.samples, self.seed) if enough else untested
            )
        frame = difference_frame(
            dict(zip(differences, corrected(differences.values()), strict=True)), ["genre"]
        )
        return frame.assign(documents=[len(members) for members in groups.values()])

    def differing_slices(self) -> "pd.DataFrame":
        """List the kinds of mention in which the runs differ most, if they can be tested."""
        from corefscope.analysis.weak.tables import differing_slice_table

        found = self.a.remember(("slices", self.b), lambda: differing_slice_table(self.a, self.b))
        return found.iloc[: 0 if self._untested else None].copy()

    def by_document(self) -> "pd.DataFrame":
        """Give both runs' CoNLL F1 on each document, or NaN where it is undefined."""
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


def conll_difference(a: Floats, b: Floats, samples: int = 10_000, seed: int = 0) -> Difference:
    """The test of CoNLL F1, from two count tables' values."""
    rows, sizes = slice(len(CONLL)), gold_mentions(a)
    return paired_test(
        a[:, rows], b[:, rows], conll_statistic, sizes=sizes, samples=samples, seed=seed
    )[0]


def tested_documents(gold: Corpus, runs: Iterable[Run]) -> int:
    """Count the documents that some run has. The others cannot tell the runs apart."""
    return len(gold.by_key.keys() & set().union(*(run.predictions for run in runs)))


def difference_frame(differences: Mapping[Any, Difference], names: Sequence[str]) -> "pd.DataFrame":
    import pandas as pd

    labels = list(differences)
    index = pd.MultiIndex.from_tuples(labels) if len(names) > 1 else pd.Index(labels)
    frame = pd.DataFrame(
        list(differences.values()), index.set_names(names), list(Difference._fields)
    )
    return frame.assign(significant=[difference.significant for difference in differences.values()])


def _error_counts(evaluation: Evaluation) -> Floats:
    """[n_documents, n_types]"""
    found = (Counter(error.type for error in d.errors) for d in evaluation.diagnoses.values())
    return np.array([[counts[kind] for kind in ErrorType] for counts in found], dtype=float)
