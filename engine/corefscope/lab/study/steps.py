"""Each experiment as steps. A step is one row to measure, and says which models it needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from corefscope.lab.study import trainings
from corefscope.lab.study.arms import ARMS, FIXED_DETECTOR, ORIGINAL, Arm
from corefscope.lab.study.mentions import TARGETS
from corefscope.lab.study.results import Parameter
from corefscope.lab.study.trainings import BASELINE, Training
from corefscope.neural.settings import Recipe

SweepTraining = Literal["none", "largest", "all"]
SWEEPS: dict[Parameter, tuple[float, ...]] = {
    "max_width": (2, 5, 10, 15, 20, 25, 30, 32, 34, 36, 38, 40),
    "spans_per_word": (0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.65),
}
"""Table 5's values, and lower ones."""


@dataclass(frozen=True)
class Scope:
    """How much training the experiments may ask for."""

    from_scratch: bool = False
    """Whether the original system is trained like every other arm, and not taken as it is."""
    post_hoc: bool = False
    """Leaves out every step that needs another model than the original."""
    seeds: int = 3
    """Of the baseline: the original if the lab trains it, and else the fixed detector."""
    sweeps: SweepTraining = "none"


@dataclass(frozen=True)
class Step:
    """One row of an experiment to measure, and the models that it needs."""

    experiment: str
    name: str
    needs: tuple[Training, ...] = (BASELINE,)
    """The last is the model that is measured."""
    arm: Arm | None = None
    """The arm whose output the row speaks of, and which is stored as a run."""
    limit: tuple[Parameter, float] | None = None
    """What a sweep sets."""


def steps(original: Recipe, recipe: Recipe, scope: Scope) -> list[Step]:
    """Every step of every experiment, given the original system's recipe and the lab's."""
    seeded = ORIGINAL if scope.from_scratch else FIXED_DETECTOR
    seeds = [trainings.for_seed(seeded, recipe.training.seed + n) for n in range(1, scope.seeds)]
    found = [
        Step("detector", ORIGINAL.name, arm=ORIGINAL),
        *_arm_steps(),
        *(Step("oracles", training.name, (BASELINE, training)) for training in seeds),
        *(Step("classifiers", target, (trainings.for_classifier(target),)) for target in TARGETS),
        Step("confusion_index", "classifier", (trainings.for_classifier("anaphoric"),)),
        Step("confusion_index", "detector"),
        Step("confusion_index", "linker", arm=ORIGINAL),
        *_sweep_steps(original, scope),
    ]
    return [step for step in found if step.needs == (BASELINE,) or not scope.post_hoc]


def _arm_steps() -> Iterator[Step]:
    for arm in ARMS.values():
        needs = tuple(dict.fromkeys(map(trainings.for_arm, (ORIGINAL, arm.baseline, arm))))
        yield Step("oracles", arm.name, needs, arm)
        yield Step("impact", arm.name, needs, arm)
        if arm.fix in ("precision", "recall"):
            yield Step("operations", arm.name, needs, arm)
        if arm.has_perfect_detector:
            yield Step("conflations", arm.name, needs, arm)


def _sweep_steps(original: Recipe, scope: Scope) -> Iterator[Step]:
    for parameter, listed in SWEEPS.items():
        own = getattr(original.head, parameter)
        values = sorted({*listed, own})
        retrained = {"none": set(), "largest": {own, values[-1]}, "all": {*values}}[scope.sweeps]
        for value in values:
            yield Step("sweeps", f"post-hoc-{parameter}-{value:g}", limit=(parameter, value))
            # A re-trained value is held against the own value under the same short schedule.
            if value in retrained:
                training = trainings.for_sweep(parameter, value)
                model = BASELINE if scope.from_scratch and value == own else training
                yield Step("sweeps", training.name, (model,), limit=(parameter, value))
