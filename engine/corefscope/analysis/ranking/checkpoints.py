"""Learning curves: the scores of a training's checkpoints, and the errors that come and go."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefscope.analysis.compare.verdicts import Limit
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.ranking.pairs import ranking_limits
from corefscope.analysis.ranking.suite_runs import SuiteRun
from corefscope.analysis.ranking.tallies import Codes


@dataclass(frozen=True, eq=False)
class Curve:
    """The learning curve of one training: its checkpoints, each evaluated."""

    name: str
    checkpoints: Mapping[float, SuiteRun]
    """By step, earliest first."""

    @property
    def suite_runs(self) -> list[SuiteRun]:
        return list(self.checkpoints.values())

    @property
    def scored(self) -> list[Evaluation]:
        """One evaluation on each dataset, which says how all its checkpoints were scored."""
        suite_runs = self.suite_runs
        return [
            next(
                (each for each in suite_runs if name not in each.lacks), suite_runs[0]
            ).evaluations[name]
            for name in suite_runs[0].evaluations
        ]

    @cached_property
    def limits(self) -> list[Limit]:
        """This curve's own limits, since a training is scored apart from the ranked systems."""
        return ranking_limits(self.suite_runs)

    @property
    def best_step(self) -> float:
        return max(self.checkpoints, key=lambda step: self.checkpoints[step].conll_f1)

    @cached_property
    def lost(self) -> dict[str, dict[float, Codes]]:
        """Each step's errors whose mentions were right at the `previous` step, or at `any`."""
        lost: dict[str, dict[float, Codes]] = {"previous": {}, "any": {}}
        steps = list(self.checkpoints)
        for position, step in enumerate(steps[1:], start=1):
            now = self.checkpoints[step]
            since = [now.newly_wrong(self.checkpoints[earlier]) for earlier in steps[:position]]
            lost["previous"][step] = since[-1]
            lost["any"][step] = np.unique(np.concatenate(since))
        return lost
