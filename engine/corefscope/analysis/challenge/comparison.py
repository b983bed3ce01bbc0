"""Run A against run B on a challenge set. Differences are B minus A, over whole passages."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefscope.analysis.challenge.evaluating import on_their_own
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation, challenge_limits
from corefscope.analysis.challenge.measures import ASKED, accuracy, of_groups
from corefscope.analysis.challenge.slices import slicings_of
from corefscope.analysis.compare.verdicts import Limit, Verdict, reason_withheld
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import (
    FEWEST_TO_TELL,
    Difference,
    Statistic,
    corrected,
    paired_test,
)
from corefscope.problems import CorefscopeError

UNIT = "passage"


class Slice(NamedTuple):
    """The two runs' accuracy on some of the pronouns."""

    slicing: str
    value: str
    label: str
    pronouns: int
    difference: Difference


@dataclass(frozen=True, eq=False)
class ChallengeComparison:
    """The differences between two runs on a challenge set.

    `a` and `b` are scored again if a third run had narrowed their documents.
    """

    a: ChallengeEvaluation
    b: ChallengeEvaluation
    samples: int = 10_000
    seed: int = 0

    def __post_init__(self) -> None:
        if self.a.signature != self.b.signature or list(self.a.gold.by_key) != list(
            self.b.gold.by_key
        ):
            names = f"{self.a.run.name} and {self.b.run.name}"
            raise CorefscopeError(f"{names} were not scored alike. Evaluate them together.")
        if self.samples < 1 or self.seed < 0:
            raise CorefscopeError("The samples must be 1 or more, and the seed 0 or more.")
        for name, own in zip("ab", on_their_own([self.a, self.b]), strict=True):
            object.__setattr__(self, name, own)

    @property
    def challenge(self) -> "ChallengeComparison":
        """Itself, so that `compare(…).challenge` serves every challenge set."""
        return self

    @cached_property
    def limits(self) -> list[Limit]:
        return challenge_limits([self.a, self.b])

    @cached_property
    def verdict(self) -> Verdict:
        """Whether one run can be called better on the set's headline measure."""
        a, b = self.a, self.b
        difference, size = (
            headline_difference(a, b, self.samples, self.seed),
            tested_passages([a, b]),
        )
        difference = Difference(*difference[:3]) if reason_withheld(self.limits) else difference
        return Verdict(a.run.name, b.run.name, difference, size, self.limits, a.headline.noun, UNIT)

    @property
    def b_is_worse(self) -> bool:
        return self.verdict.b_is_worse

    @property
    def method(self) -> str:
        if reason := reason_withheld(self.limits):
            return f"Nothing is tested, since {reason}."
        together = " The versions of a passage are swapped together." * self.a.has_versions
        return (
            "Intervals and p-values come from one paired randomisation test over passages:"
            f" {self.samples:,} samples, seed {self.seed}.{together}"
        )

    @cached_property
    def differences(self) -> Mapping[str, Difference]:
        """The difference in each measure, by the measure's key."""
        a = self.a
        sizes = np.stack([of_groups(a.counts, m.groups)[:, ASKED] for m in a.measures], axis=-1)
        found = self._test(a.counts, self.b.counts, a.statistic, sizes)
        return dict(zip(a.scores, found, strict=True))

    @cached_property
    def slices(self) -> list[Slice]:
        """Accuracy by gender, by pronoun and so on, corrected as one family."""
        items = self.a.items
        slicings = slicings_of(items)
        if not slicings:
            return []
        a, b = (
            np.concatenate([each.counts(items, side.answers) for each in slicings.values()], axis=1)
            for side in (self.a, self.b)
        )
        named = [(name, *v) for name, each in slicings.items() for v in each.present(items).items()]
        found = corrected(self._test(a, b, accuracy, a[..., ASKED]))
        sizes = a[..., ASKED].sum(axis=0)
        return [Slice(*n, int(size), d) for n, size, d in zip(named, sizes, found, strict=True)]

    @cached_property
    def right_in(self) -> list[str]:
        """For each item, who answers it rightly: `both`, `a`, `b` or `neither`."""
        names = {(True, True): "both", (True, False): "a", (False, True): "b"}
        pairs = zip(self.a.answers, self.b.answers, strict=True)
        return [names.get((a.is_right, b.is_right), "neither") for a, b in pairs]

    def _test(self, a: Floats, b: Floats, statistic: Statistic, sizes: Floats) -> list[Difference]:
        """Nothing is tested that is undefined, rests on too few passages, or allows no verdict."""
        fewest = math.inf if reason_withheld(self.limits) else FEWEST_TO_TELL
        found = paired_test(a, b, statistic, sizes=sizes, samples=self.samples, seed=self.seed)
        return [
            Difference(*each[:3]) if size < fewest or math.isnan(each.difference) else each
            for each, size in zip(found, np.count_nonzero(sizes, axis=0), strict=True)
        ]


def headline_difference(
    a: ChallengeEvaluation, b: ChallengeEvaluation, samples: int = 10_000, seed: int = 0
) -> Difference:
    sizes = a.counts[..., ASKED].sum(axis=1)

    return paired_test(a.counts, b.counts, a.headline.of, sizes=sizes, samples=samples, seed=seed)[
        0
    ]


def tested_passages(evaluations: Sequence[ChallengeEvaluation]) -> int:
    """Count the passages that some run has. The others cannot tell the runs apart."""
    known = set().union(*(each.run.predictions for each in evaluations))
    return len({i.version.passage for i in evaluations[0].items if i.document.key in known})
