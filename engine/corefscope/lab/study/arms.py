"""The systems that the lab compares: baselines, and the oracles of Wu and Gardner's Table 3."""

from dataclasses import dataclass
from typing import Literal

from corefscope.lab.study.mentions import TARGETS, Target
from corefscope.lab.study.oracles import Fix

Kind = Literal["original", "fixed-detector", "post-hoc", "re-trained", "oracle-linker"]

_FIXES: dict[Fix, tuple[str, str]] = {
    "precision": ("Perfect precision", "every candidate that is not {one} is removed"),
    "recall": ("Perfect recall", "{each} that the detector missed is added"),
    "both": ("Both perfect", "the candidates are exactly the {many}"),
    "semi-precision": (
        "Semi-perfect precision",
        "only as many of the best-scored extra candidates are removed as perfect recall adds",
    ),
}
_WORDING: dict[Target, dict[str, str]] = {
    "anaphoric": {
        "one": "an anaphoric mention",
        "each": "each anaphoric mention",
        "many": "anaphoric mentions",
    },
    "all": {
        "one": "a mention, anaphoric or singleton,",
        "each": "each mention, anaphoric or singleton,",
        "many": "mentions, anaphoric and singleton",
    },
}
_PLAIN = {
    "original": ("Original", "the detector and the linker are trained together"),
    "fixed-detector": ("Fixed detector", "a new linker is trained on the original's candidates"),
    "oracle-linker": ("Oracle linker", "each of the original's candidates is linked correctly"),
}


@dataclass(frozen=True)
class Arm:
    """One system in an experiment: a baseline or an oracle."""

    kind: Kind
    target: Target = "anaphoric"
    fix: Fix | None = None

    @property
    def name(self) -> str:
        return f"{self.kind}-{self.target}-{self.fix}" if self.fix else self.kind

    @property
    def is_oracle(self) -> bool:
        return self.kind not in ("original", "fixed-detector")

    @property
    def trains_a_linker(self) -> bool:
        return self.kind in ("fixed-detector", "re-trained")

    @property
    def has_perfect_detector(self) -> bool:
        return (self.target, self.fix) == ("anaphoric", "both")

    @property
    def baseline(self) -> "Arm":
        """The arm that gains are measured from, which differs from this one in one thing."""
        return FIXED_DETECTOR if self.kind == "re-trained" else ORIGINAL

    @property
    def group(self) -> str:
        if self.fix is None:
            return "Linker" if self.is_oracle else "Real systems"
        return f"{self.kind.replace('post-hoc', 'post hoc').capitalize()}, {self.target} mentions"

    @property
    def label(self) -> str:
        """The arm's name within its `group`."""
        return _FIXES[self.fix][0] if self.fix else _PLAIN[self.kind][0]

    @property
    def meaning(self) -> str:
        """An explanation of the arm's `label`, which holds in any group."""
        if self.fix is None:
            return _PLAIN[self.kind][1]
        return _FIXES[self.fix][1].format(
            one="such a mention", each="each mention", many="mentions"
        )

    @property
    def group_meaning(self) -> str:
        if self.fix is None:
            return (
                "The gold makes every link."
                if self.is_oracle
                else "These systems get no help from the gold."
            )
        linker = "A new linker is trained on" if self.trains_a_linker else "The same linker gets"
        return (
            f"{linker} candidates that were corrected against the {_WORDING[self.target]['many']}."
        )

    @property
    def description(self) -> str:
        if self.fix is None:
            return _PLAIN[self.kind][1]
        change = _FIXES[self.fix][1].format(**_WORDING[self.target])
        linker = "a new linker is trained" if self.trains_a_linker else "the linker is unchanged"
        return f"{change}; {linker}"


def _oracles(kind: Kind, target: Target) -> list[Arm]:
    fixes: list[Fix] = ["recall", "precision", "both"]
    control: list[Fix] = ["semi-precision"] if (kind, target) == ("re-trained", "anaphoric") else []
    return [Arm(kind, target, fix) for fix in control + fixes]


ORIGINAL, FIXED_DETECTOR = Arm("original"), Arm("fixed-detector")
ORACLE_LINKER = Arm("oracle-linker")
_KINDS: tuple[Kind, ...] = ("post-hoc", "re-trained")
_DETECTORS = [arm for target in TARGETS[::-1] for kind in _KINDS for arm in _oracles(kind, target)]
ARMS = {arm.name: arm for arm in (ORIGINAL, FIXED_DETECTOR, *_DETECTORS, ORACLE_LINKER)}
"""By name, from the least help to the most."""


def run_name(model: str, arm: Arm) -> str:
    """The cached run that holds an arm's output."""
    return f"{model}.lab" if arm == ORIGINAL else f"{model}.lab.{arm.name}"
