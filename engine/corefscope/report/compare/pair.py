"""How the two runs of a comparison are named and coloured, and whether they may be ranked."""

from collections.abc import Sequence
from typing import NamedTuple

from corefscope.analysis.compare.comparison import Comparison
from corefscope.documents import Run
from corefscope.report.elements import palette
from corefscope.report.elements.runs import run_label, run_letter


class Pair(NamedTuple):
    """The labels and colours of the two runs in a comparison."""

    a: str
    b: str
    slots: tuple[int, int] = (0, 1)
    unranked: str = ""
    """Why neither may be called the better: "the gold helped x"."""
    places: tuple[int, int] = (0, 1)
    """Among the runs of a report, which gives each its letter."""

    @classmethod
    def of(cls, a: Run, b: Run, slots: Sequence[int] | None = None) -> "Pair":
        return cls(run_label(a), run_label(b), (slots[0], slots[1]) if slots else (0, 1))

    @classmethod
    def compared(cls, comparison: Comparison, slots: Sequence[int] | None = None) -> "Pair":
        a, b = comparison.a.run, comparison.b.run
        return cls.of(a, b, slots)._replace(unranked=comparison.verdict.withheld)

    @property
    def headings(self) -> tuple[str, str, str]:
        """The column headings for each run and for their difference."""
        first, second = map(run_letter, self.places)
        return f"{first}: {self.a}", f"{second}: {self.b}", f"{second} − {first}"

    @property
    def colours(self) -> tuple[str, str]:
        return palette.run_colour(self.slots[0]), palette.run_colour(self.slots[1])

    def colour_of_better(self, gain_of_b: float) -> str:
        return self.colours[int(gain_of_b > 0)] if gain_of_b else palette.NEUTRAL.light

    def better(self, *, lower_is_better: bool = False) -> str:
        if not self.unranked:
            return "better"
        return "lower" if lower_is_better else "higher"
