"""What the sections of the Compare page share."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Run
from corefscope.report.compare.charts import difference_chart
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.tables import Differences, difference_table
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import Link
from corefscope.report.elements.signing import Stamp, documents_of
from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Part, row
from corefscope.report.pages.query import Control, Query
from corefscope.report.pages.selection import Selection

T = TypeVar("T")

ITEM = "error"
"""The parameter that names the chosen item of a list."""


@dataclass(frozen=True, eq=False)
class Sides:
    """The first two of the chosen runs: A and B. The others have no say in their comparison."""

    chosen: Selection
    places: tuple[int, int] = (0, 1)
    """Their places among the runs of a report, which give them their letters."""

    @classmethod
    def of(cls, compared: Comparison | Disagreement, slots: Sequence[int] | None = None) -> "Sides":
        """Make the sides from a comparison that a command or an export has made already."""
        if isinstance(compared, Comparison):
            sides = cls(Selection.of([compared.a, compared.b], slots))
            sides.remember("comparison", lambda: compared)
        else:
            sides = cls(
                Selection(compared.whole, [compared.a, compared.b], compared.scoring, [0, 1], {})
            )
            sides.remember("no gold", lambda: compared)
        return sides

    @property
    def runs(self) -> list[Run]:
        return self.chosen.systems[:2]

    @property
    def evaluations(self) -> list[Evaluation]:
        return [self.comparison.a, self.comparison.b]

    @property
    def pair(self) -> Pair:
        if self.chosen.has_gold:
            return Pair.compared(self.comparison, self.chosen.slots)._replace(places=self.places)
        return Pair.of(self.runs[0], self.runs[1], self.chosen.slots)

    @property
    def comparison(self) -> Comparison:
        a, b = self.chosen.evaluations[:2]
        return self.remember("comparison", lambda: Comparison(a, b))

    @property
    def disagreement(self) -> Disagreement:
        (a, b), chosen = self.runs, self.chosen
        return self.remember("no gold", lambda: Disagreement(chosen.gold, a, b, chosen.scoring))

    @property
    def stamp(self) -> Stamp:
        subject = " vs ".join(run.name for run in self.runs)
        if self.chosen.has_gold:
            stamp = self.remember("stamp", lambda: Stamp.of_runs(self.evaluations))
            return stamp._replace(subject=subject)
        disagreement = self.disagreement
        return Stamp(
            disagreement.signature,
            disagreement.left_out,
            subject,
            documents_of(disagreement.corpus),
        )

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.chosen.remember(("compare", key), compute)

    def differences(
        self, differences: Differences, link: Callable[[Any], Link | None], form: str, rows: int = 0
    ) -> Table | Chart:
        """Show differences as a table or a chart.

        `link` gives a row's link from its label in the frame's index.
        """
        if form == "chart":
            return replace(difference_chart(differences, self.pair, rows=rows), link=link)
        keys = dict(zip(differences.frame["label"], differences.frame.index, strict=True))
        table = difference_table(differences, self.pair, self.comparison.method)
        return replace(table, link=lambda cell: link(keys[cell.row]))


def every(control: Control[str], query: Query) -> list[str]:
    """List the options to draw: the chosen one, or for an export all of them."""
    return list(control.options) if query.whole else [control.value]


def form_control(query: Query) -> Control[str]:
    return query.choice("Show as", "form", {"chart": "Charts", "table": "Tables"})


def laid_out(form: str, *figures: Block) -> Part:
    """Lay out charts side by side, and tables one under the other."""
    return row(*figures) if form == "chart" else Part(blocks=figures)
