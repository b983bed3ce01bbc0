"""What the sections of the Compare page share."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

import streamlit as st

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Run
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.compare.charts import difference_chart
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.tables import Differences, difference_table
from corefscope.report.elements.tables import Table
from corefscope.report.viewer.excerpts import Items
from corefscope.report.writers.block_html import sentence_html
from corefscope_dashboard import controls, widgets
from corefscope_dashboard.blocks import href
from corefscope_dashboard.evidence import evidence_list
from corefscope_dashboard.layout import HIDDEN, ITEM, note, revealed, title
from corefscope_dashboard.selection import Selection

T = TypeVar("T")

_LIST_HEIGHT = "max(420px, 100vh - 400px)"


@dataclass(frozen=True, eq=False)
class Rivals:
    """The first two of the chosen runs: A and B."""

    chosen: Selection

    @property
    def runs(self) -> list[Run]:
        return self.chosen.systems[:2]

    @property
    def evaluations(self) -> list[Evaluation]:
        return [self.comparison.a, self.comparison.b]

    @property
    def pair(self) -> Pair:
        if self.chosen.has_gold:
            return Pair.compared(self.comparison, self.chosen.slots)
        return Pair.of(self.runs[0], self.runs[1], self.chosen.slots)

    @property
    def comparison(self) -> Comparison:
        a, b = self.chosen.evaluations[:2]
        return self.remember("comparison", lambda: Comparison(a, b))

    @property
    def disagreement(self) -> Disagreement:
        (a, b), chosen = self.runs, self.chosen
        return self.remember("no gold", lambda: Disagreement(chosen.gold, a, b, chosen.scoring))

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        return self.chosen.remember(("compare", key), compute)


def wants_tables() -> bool:
    forms = {"chart": "Charts", "table": "Tables"}
    return controls.segments("Show as", "form", forms, **HIDDEN) == "table"


def show_differences(
    found: Differences,
    rivals: Rivals,
    link: Callable[[Any], str | None],
    *,
    as_table: bool,
    rows: int = 0,
) -> None:
    """`link` gives a row's address from its label in the frame's index."""
    if as_table:
        keys = dict(zip(found.frame["label"], found.frame.index, strict=True))
        table = difference_table(found, rivals.pair, rivals.comparison.method)
        widgets.show_table(table, link=lambda cell: link(keys[cell.row]))
    else:
        widgets.show_chart(difference_chart(found, rivals.pair, rows=rows), link=link)


def show_evidence(rivals: Rivals, items: Items, table: Table, *, asked: str) -> None:
    """A list in gold, A and B, under the title of `table`, which is what its buttons save."""
    with revealed(asked):
        with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
            title(table.title, f"{len(items):,}")
            if len(items):
                widgets.export_buttons(table, key="evidence")
        if len(items):
            evidence_list(rivals.evaluations, items, key=ITEM, height=_LIST_HEIGHT)
        else:
            note("There is none.")


def show_limits(rivals: Rivals) -> None:
    for block in limit_blocks(rivals.comparison.limits):
        widgets.show_html(sentence_html(block, href), key=f"limit {block.text}")
