"""Several systems on one set of questions: their scores, and paired tests by paragraph."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from corefscope.analysis.compare.verdicts import Verdict
from corefscope.downstream.results import PLAIN, Result
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import paired_test

if TYPE_CHECKING:
    import pandas as pd

MEASURES = {"top1": "top-1 accuracy", "mrr": "MRR"}


class Score(NamedTuple):
    """How well one retriever does on the text as one system resolved it."""

    retriever: str
    system: str
    top1: float
    """The share of questions whose answer's sentence came first."""
    mrr: float
    """The mean of 1 over its rank."""
    won: int
    lost: int
    """Questions that came first only after resolving, and only before."""


class PairedTest(NamedTuple):
    retriever: str
    measure: str
    a: str
    b: str
    verdict: Verdict


@dataclass(frozen=True)
class Study:
    """Results on the same questions, with the same embedding."""

    results: Sequence[Result]

    @property
    def retrievers(self) -> list[str]:
        return list(self.results[0].plain)

    @cached_property
    def scores(self) -> list[Score]:
        scores = []
        for retriever in self.retrievers:
            ranks = self._ranks(retriever)
            before = ranks[PLAIN] == 1
            for system, own in ranks.items():
                first = own == 1
                won, lost = int((first & ~before).sum()), int((before & ~first).sum())
                top1, mrr = float(first.mean()), float((1 / own).mean())
                scores.append(Score(retriever, system, top1, mrr, won, lost))
        return scores

    @cached_property
    def tests(self) -> list[PairedTest]:
        """Test each system against the plain text and against each other system.

        A paragraph's questions are resampled together.
        """
        _, paragraphs = np.unique(self.results[0].paragraphs, return_inverse=True)

        def counts(ranks: Floats) -> Floats:  # [paragraphs, 3]
            columns = (ranks == 1, 1 / ranks, np.ones(len(ranks)))
            return np.stack([np.bincount(paragraphs, column) for column in columns], axis=1)

        tests, sizes = [], np.bincount(paragraphs).astype(float)
        for retriever in self.retrievers:
            by_system = {name: counts(ranks) for name, ranks in self._ranks(retriever).items()}
            for (a, of_a), (b, of_b) in combinations(by_system.items(), 2):
                found = paired_test(
                    of_a, of_b, lambda totals: totals[..., :2] / totals[..., 2:], sizes=sizes
                )
                for (measure, label), difference in zip(MEASURES.items(), found, strict=True):
                    names = ("the plain text" if a == PLAIN else a), b
                    verdict = Verdict(*names, difference, len(of_a), (), label, "paragraph")
                    tests.append(PairedTest(retriever, measure, a, b, verdict))
        return tests

    def table(self) -> "pd.DataFrame":
        """A row for each retriever and system, as `results` has in the JSON."""
        import pandas as pd

        return pd.DataFrame(self.scores)

    def record(self) -> dict[str, Any]:
        """What `corefscope downstream --json` prints. Scores are fractions of 1."""
        first = self.results[0]
        return {
            "name": first.questions,
            "questions": len(first.paragraphs),
            "paragraphs": len(set(first.paragraphs)),
            "embedding": first.embedding or None,
            "mode": first.how.mode,
            "min_probability": first.how.min_probability,
            "results": [score._asdict() for score in self.scores],
            "tests": list(map(_test_record, self.tests)),
        }

    def _ranks(self, retriever: str) -> dict[str, Floats]:
        ranks = {PLAIN: self.results[0].plain[retriever]}
        ranks |= {result.system: result.resolved[retriever] for result in self.results}
        return {system: np.array(own, float) for system, own in ranks.items()}


def studies_of(results: Iterable[Result]) -> list[Study]:
    """Group results into studies that share their questions, embedding and way of resolving."""
    groups: dict[object, list[Result]] = {}
    for result in results:
        groups.setdefault((result.fingerprint, result.embedding, result.how), []).append(result)
    return list(map(Study, groups.values()))


def _test_record(test: PairedTest) -> dict[str, Any]:
    difference = test.verdict.difference
    return {
        "retriever": test.retriever,
        "measure": test.measure,
        "a": test.a,
        "b": test.b,
        "difference": difference.difference,
        "interval": None if np.isnan(difference.low) else [difference.low, difference.high],
        "p_value": difference.p_value,
        "outcome": test.verdict.outcome,
    }
