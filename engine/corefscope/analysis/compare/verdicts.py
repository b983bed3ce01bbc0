"""The verdict: whether one run may be called better than another, and what limits that.

It is decided here and nowhere else. Pages, reports, gates and JSON only word this value. It is
built from plain parts, so it serves any measure that has counts by document.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from corefscope.metrics.significance import FEWEST_TO_TELL, Difference
from corefscope.problems import CorefscopeError, counted

Outcome = Literal["withheld", "level", "too_few", "not_significant", "significant"]

SCOPE = (
    "The test compares these two runs, on documents like these. It says nothing about their"
    " training methods: another seed could give another result."
)
_LEVEL = 5e-5


class Remedy(NamedTuple):
    """Another way to score, which a page offers as a link and a command as flags."""

    label: str
    options: Mapping[str, str]
    """Fields of `Scoring`, or `corpus` for another gold."""

    @property
    def advice(self) -> str:
        """The remedy as advice for the terminal, with the flags to add."""
        ways = (
            f"name {v}" if k == "corpus" else f"pass --{k} {v}" for k, v in self.options.items()
        )
        return f"To {self.label[0].lower()}{self.label[1:]}, {' and '.join(ways)}."


class Limit(NamedTuple):
    """Something that a reader must know before trusting a result. Programs go by its `code`."""

    code: str
    text: str
    """Whole sentences."""
    runs: tuple[str, ...] = ()
    """The runs that cause it."""
    reason: str = ""
    """If it forbids naming a winner, why, as a clause: "the gold helped x"."""
    remedy: Remedy | None = None
    shared: bool = False
    """Of missing documents: whether some are missing from every run."""

    def __str__(self) -> str:
        """For the terminal, with the flags of its remedy."""
        return f"{self.text} {self.remedy.advice}" if self.remedy else self.text

    def record(self) -> dict[str, Any]:
        return {
            "code": self.code,
            "text": self.text,
            "runs": list(self.runs),
            "withholds": bool(self.reason),
            "remedy": dict(self.remedy.options) if self.remedy else None,
        }


def reason_withheld(limits: Iterable[Limit]) -> str:
    """Why no winner may be named, as a clause. Empty where one may."""
    return ", and ".join(dict.fromkeys(limit.reason for limit in limits if limit.reason))


def caution(limits: Iterable[Limit]) -> str:
    """Word the limits as a caution that a table or a file carries with it."""
    return " ".join(dict.fromkeys(limit.text for limit in limits))


@dataclass(frozen=True)
class Verdict:
    """What may be concluded from B's score minus A's. Scores are fractions of 1."""

    a: str
    b: str
    difference: Difference
    size: int
    """How many units the test rests on."""
    limits: Sequence[Limit] = ()
    measure: str = "CoNLL F1"
    unit: str = "document"
    of_systems: bool = False
    """Whether both sides have several runs. If not, only the runs can be said to differ."""

    @property
    def withheld(self) -> str:
        return reason_withheld(self.limits)

    @property
    def outcome(self) -> Outcome:
        if self.withheld:
            return "withheld"
        if self.size >= FEWEST_TO_TELL and self.difference.significant:
            return "significant"
        if abs(self.difference.difference) < _LEVEL:
            return "level"
        return "too_few" if self.size < FEWEST_TO_TELL else "not_significant"

    @property
    def winner(self) -> str | None:
        return self._by_score[0] if self.outcome == "significant" else None

    @property
    def headline(self) -> str:
        """The conclusion, without a full stop."""
        lead = "{} is ahead of {}".format(*self._by_score)
        return {
            "withheld": f"No winner is named: {self.withheld}",
            "level": f"{self.a} and {self.b} are level",
            "too_few": f"{lead}, but on too few {self.unit}s to tell it from chance",
            "not_significant": f"{lead}, but the difference is not significant",
            "significant": f"{lead}, and the difference is significant",
        }[self.outcome]

    @property
    def label(self) -> str:
        """The conclusion in a word or two, for a table's cell."""
        differ = "systems differ" if self.of_systems else "runs differ"
        labels = {"withheld": "no verdict", "too_few": "not tested", "significant": differ}
        return labels.get(self.outcome, "tied")

    @property
    def figures(self) -> str:
        """The difference, with its interval and its p-value."""
        difference, size = self.difference, self._extent
        text = (
            f"{self.b} minus {self.a} is {_points(difference.difference)} points of {self.measure}"
        )
        if self.size < FEWEST_TO_TELL:
            return (
                f"{text}, on {size}. With fewer than {FEWEST_TO_TELL}, no test can tell it from"
                " chance."
            )
        if self.withheld:
            return f"{text}, on {size}."
        facts = [p_text(difference.p_value), size]
        if not math.isnan(difference.low):
            facts.insert(0, f"95% interval {_points(difference.low)} to {_points(difference.high)}")
        return f"{text} ({'; '.join(facts)})."

    @property
    def scope(self) -> str:
        """What the test can and cannot show. Empty where nothing was tested."""
        return "" if self.withheld or self.size < FEWEST_TO_TELL else SCOPE

    @property
    def summary(self) -> str:
        """The conclusion and its main figures, for where there is room for no more."""
        difference = self.difference
        if self.withheld:
            return f"{self.headline}."
        high, low = (
            f"{100 * score:.1f}" for score in sorted((difference.a, difference.b), reverse=True)
        )
        on = f"{self.measure} on {self._extent}"
        if self.outcome == "level":
            return f"{self.headline}, at {high} {on}."
        p_value = "" if self.outcome == "too_few" else f" ({p_text(difference.deciding_p)})"
        return f"{self.headline}: {high} to {low} {on}{p_value}."

    @property
    def text(self) -> str:
        """The conclusion, its figures and every limit."""
        return f"{self.headline}. {self.figures} {caution(self.limits)}".strip()

    @property
    def b_is_worse(self) -> bool:
        """Whether B scores significantly less than A, or lacks documents that A has."""
        lost = any(
            limit.code == "missing_documents" and limit.reason and self.b in limit.runs
            for limit in self.limits
        )
        return lost or (self.outcome == "significant" and self.difference.difference < 0)

    def gate(self) -> str:
        """Say why B fails against A, or return "" if it passes.

        Raise an error if the gate could never fail.
        """
        blocking = [limit for limit in self.limits if limit.reason]
        advice = " ".join(limit.remedy.advice for limit in blocking if limit.remedy)
        if self.b_is_worse:
            if blocking:
                return f"{self.withheld}. {advice}".strip()
            return f"{self.b} scores significantly less. {self.figures}"
        if blocking:
            raise CorefscopeError(f"The gate can neither pass nor fail: {self.withheld}.", advice)
        if self.size < FEWEST_TO_TELL:
            raise CorefscopeError(
                f"The gate cannot fail on {counted(self.size, self.unit)}: no difference is"
                f" significant on fewer than {FEWEST_TO_TELL}."
            )
        if not self.difference.a:
            raise CorefscopeError(f"The gate cannot fail: {self.a} scores 0, so nothing is worse.")
        return ""

    def record(self) -> dict[str, Any]:
        """Give the verdict as plain values for JSON."""
        return {
            "outcome": self.outcome,
            "winner": self.winner,
            "about": "systems" if self.of_systems else "runs",
            "text": self.text,
            "limits": [limit.record() for limit in self.limits],
        }

    @property
    def _extent(self) -> str:
        """What the scores cover. That is more than `size` if both sides lack some documents."""
        if any(limit.code == "missing_documents" and limit.shared for limit in self.limits):
            return f"{counted(self.size, self.unit)}, plus those that both lack, scored as empty"
        return counted(self.size, self.unit)

    @property
    def _by_score(self) -> tuple[str, str]:
        return (self.b, self.a) if self.difference.difference > 0 else (self.a, self.b)


def p_text(p_value: float) -> str:
    number = p_number(p_value)
    return f"p {number}" if number[0] == "<" else f"p = {number}"


def p_number(p_value: float) -> str:
    """Format a p-value to three places, or more where a significant one would round to 0.050."""
    if p_value < 0.001:
        return "< 0.001"
    return "< 0.05" if 0.0495 <= p_value < 0.05 - 1e-12 else f"{p_value:.3f}"


def signed(value: float, digits: int) -> str:
    """Format a number with a plus or a true minus sign, unless it rounds to zero."""
    text = f"{value:+,.{digits}f}".replace("-", "−")
    return text if round(value, digits) else text[1:]


def _points(fraction: float) -> str:
    return signed(100 * fraction, 2)
