"""Which runs are checkpoints of one training, and what that training learnt and forgot."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from corefscope.analysis.ranking.entrants import Entrant
from corefscope.analysis.ranking.tallies import Codes
from corefscope.documents import Provenance

_STEP = re.compile(
    r"(?<![a-z])(?:epochs?|ep|steps?|checkpoint|ckpt|iter(?:ation)?|updates?)[-_=. ]?(\d{1,15}k?)",
    re.IGNORECASE,
)
_LAST_NUMBER = re.compile(r"(\d{1,15}k?)(?=\D*$)")


class Series(NamedTuple):
    """The runs of one training, by step."""

    system: str
    runs: dict[int, str]


class _Checkpoint(NamedTuple):
    run: str
    step: int
    stem: str
    """Its name less the step."""


@dataclass(frozen=True, eq=False)
class Curve:
    name: str
    checkpoints: Mapping[int, Entrant]
    """By step, earliest first."""

    @property
    def best_step(self) -> int:
        return max(self.checkpoints, key=lambda step: self.checkpoints[step].conll_f1)

    @cached_property
    def lost(self) -> dict[str, dict[int, Codes]]:
        """Each step's errors whose mentions were right at the `previous` step, or at `any`."""
        found: dict[str, dict[int, Codes]] = {"previous": {}, "any": {}}
        steps = list(self.checkpoints)
        for position, step in enumerate(steps[1:], start=1):
            now = self.checkpoints[step]
            since = [now.newly_wrong(self.checkpoints[earlier]) for earlier in steps[:position]]
            found["previous"][step] = since[-1]
            found["any"][step] = np.unique(np.concatenate(since))
        return found


def find_series(runs: Mapping[str, Provenance], *, numbered: bool = False) -> dict[str, Series]:
    """Trainings of two or more steps, by name.

    A number in a name may be a seed, so it is a step only after a word such as `epoch`, unless the
    runs are said to be `numbered`.
    """
    families: dict[tuple[str, int | None], list[_Checkpoint]] = {}
    for name, provenance in runs.items():
        if point := _checkpoint(name, provenance.step, numbered):
            families.setdefault((provenance.system or point.stem, provenance.seed), []).append(
                point
            )
    found = [
        (system, seed, part)
        for (system, seed), points in families.items()
        for part in _trainings(points)
        if len({point.step for point in part}) == len(part) > 1
    ]
    trainings = Counter(system for system, *_ in found)
    series = {}
    for system, seed, part in found:
        apart = part[0].stem if seed is None else f"{part[0].stem}, seed {seed}"
        name = system if trainings[system] == 1 else f"{system}: {apart}"
        series[name] = Series(system, {p.step: p.run for p in sorted(part, key=lambda p: p.step)})
    return series


def contenders(runs: Mapping[str, Provenance], series: Iterable[Series]) -> dict[str, list[str]]:
    """The runs that stand for each system: its finished ones, or else its last checkpoints.

    The best checkpoint would flatter it, being chosen on the documents that it is ranked on.
    """
    trainings = list(series)
    checkpoints = {run for each in trainings for run in each.runs.values()}
    finished: dict[str, list[str]] = {}
    for name, provenance in runs.items():
        if name not in checkpoints:
            finished.setdefault(provenance.system or name, []).append(name)
    for system, names in finished.items():
        finished[system] = [name for name in names if runs[name].step is None] or names
    last: dict[str, list[str]] = {}
    for each in trainings:
        last.setdefault(each.system, []).append(each.runs[max(each.runs)])
    return last | finished


def _checkpoint(name: str, step: int | None, numbered: bool) -> _Checkpoint | None:
    guess = (numbered or step is not None) and not _STEP.search(name)
    pattern = _LAST_NUMBER if guess else _STEP
    if step is None and (number := pattern.search(name)):
        step = int(number[1].lower().replace("k", "000"))
    stem = re.sub(r"([-_. ])[-_. ]+", r"\1", pattern.sub("", name)).strip("-_. ")
    return None if step is None else _Checkpoint(name, step, stem or "checkpoints")


def _trainings(points: list[_Checkpoint]) -> list[list[_Checkpoint]]:
    """Where steps repeat, the rest of the names tells the trainings apart."""
    if len({point.step for point in points}) == len(points):
        return [points]
    return [[p for p in points if p.stem == stem] for stem in dict.fromkeys(p.stem for p in points)]
