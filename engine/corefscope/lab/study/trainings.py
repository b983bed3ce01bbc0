"""The models that the experiments need, each as a change to one recipe."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from corefscope.lab.study.arms import ORIGINAL, Arm
from corefscope.lab.study.mentions import Target
from corefscope.lab.study.results import Parameter
from corefscope.neural.settings import Recipe

EPOCHS = 2
# As in the paper, no speaker or genre. Nothing is chosen on the documents that are scored: no link
# bias and no best epoch. A moving average of the weights would lag behind so short a schedule.
_LAB_SETTINGS = (
    "head.speaker=false",
    "head.genre=false",
    "head.genres=[]",
    "training.link_biases=[0]",
    "training.averaging=0",
)


def lab_recipe(recipe: Recipe, epochs: int = EPOCHS, changes: Iterable[str] = ()) -> Recipe:
    """A model's recipe as every arm of the lab trains it."""
    return recipe.changed([*_LAB_SETTINGS, f"training.epochs={epochs}", *changes])


@dataclass(frozen=True)
class Training:
    """One model that the lab has to train, as changes to the lab's recipe."""

    name: str
    changes: tuple[str, ...] = ()
    """To the lab's recipe, as `section.key=value`."""
    arm: Arm | None = None
    """The arm whose candidates stand in for the detector's."""
    target: Target | None = None
    """The mentions that a span classifier learns."""
    is_control: bool = False
    """Controls are trained last, so that a lab that is stopped early has its main results."""


BASELINE = Training(ORIGINAL.name)


def for_arm(arm: Arm) -> Training:
    if not arm.trains_a_linker:
        return BASELINE
    changes = ("training.mention_weight=0", "training.link_weight=1")
    is_control = arm.target == "all" or arm.fix == "semi-precision"
    return Training(arm.name, changes, arm=arm, is_control=is_control)


def for_seed(arm: Arm, seed: int) -> Training:
    first = for_arm(arm)
    changes = (*first.changes, f"training.seed={seed}")
    return replace(first, name=f"{arm.name}-seed-{seed}", changes=changes, is_control=True)


def for_classifier(target: Target) -> Training:
    changes = ("training.link_weight=0", "training.mention_weight=1")
    return Training(f"classifier-{target}", changes, target=target)


def for_sweep(parameter: Parameter, value: float) -> Training:
    changes = (f"head.{parameter}={value:g}",)
    return Training(f"re-trained-{parameter}-{value:g}", changes, is_control=True)
