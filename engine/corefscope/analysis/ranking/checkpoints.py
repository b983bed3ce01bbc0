"""What a training learnt and forgot."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from corefscope.analysis.ranking.entrants import Entrant
from corefscope.analysis.ranking.tallies import Codes


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    checkpoints: Mapping[float, Entrant]
    """By step, earliest first."""

    @property
    def best_step(self) -> float:
        return max(self.checkpoints, key=lambda step: self.checkpoints[step].conll_f1)

    @cached_property
    def lost(self) -> dict[str, dict[float, Codes]]:
        """Each step's errors whose mentions were right at the `previous` step, or at `any`."""
        found: dict[str, dict[float, Codes]] = {"previous": {}, "any": {}}
        steps = list(self.checkpoints)
        for position, step in enumerate(steps[1:], start=1):
            now = self.checkpoints[step]
            since = [now.newly_wrong(self.checkpoints[earlier]) for earlier in steps[:position]]
            found["previous"][step] = since[-1]
            found["any"][step] = np.unique(np.concatenate(since))
        return found
