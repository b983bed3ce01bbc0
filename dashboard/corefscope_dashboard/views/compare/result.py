"""Compare, first section: is the difference real?"""

from typing import Any

import streamlit as st

from corefscope.analysis.compare.claims import claims, roles
from corefscope.metrics.counts import METRICS, PARTS
from corefscope.report.compare.cards import settings_card, verdict_card
from corefscope.report.compare.claims import HERE, claims_table
from corefscope.report.compare.tables import error_differences, metric_differences, settings_table
from corefscope.report.elements.tables import Cell
from corefscope.report.overview.tables import errors_behind
from corefscope_dashboard import address, controls, widgets
from corefscope_dashboard.evidence import errors_address
from corefscope_dashboard.layout import HIDDEN, halves, note
from corefscope_dashboard.views.compare.parts import (
    Rivals,
    show_differences,
    show_limits,
    wants_tables,
)

_PARTS = {part: PARTS[part] for part in ("f1", "precision", "recall")}


def render(rivals: Rivals) -> None:
    comparison, pair = rivals.comparison, rivals.pair
    a, b = rivals.runs
    with st.container(gap=None), st.spinner("Testing the difference…"):
        verdict, by_type = verdict_card(comparison, pair), comparison.error_differences()
    widgets.show_html(verdict, key="verdict")
    show_limits(rivals)
    widgets.show_html(settings_card(a, b, pair, folded=True), key="settings")
    with st.container(horizontal=True, vertical_alignment="center"):
        note(
            "Significant: chance gives as much under 5% of the time. Click a row for its errors.",
            lead="The thesis's findings are tested below." if roles(comparison) else "",
        )
        part = controls.segments("Part of the score", "part", _PARTS, **HIDDEN)
        as_table = wants_tables()

    def errors_behind_score(key: Any) -> str | None:
        found = comparison.metrics[key[0], key[1]]
        made, worse = ("only_b", pair.b) if found.difference < 0 else ("only_a", pair.a)
        lower = Cell(METRICS[key[0]], (worse, PARTS[part]), 100 * min(found.a, found.b))
        if (conditions := errors_behind(lower, comparison.a.singletons)) is None:
            return None
        return address.url("compare", section="errors", made=made, **conditions)

    def errors_of_type(kind: Any) -> str:
        made = "only_b" if by_type["difference"][kind] > 0 else "only_a"
        return address.url("compare", section="errors", made=made, type=kind)

    metrics = metric_differences(comparison.metric_differences(), part)
    shown = (metrics, errors_behind_score), (error_differences(by_type), errors_of_type)
    for (found, link), place in zip(shown, halves(stacked=as_table), strict=True):
        with place:
            show_differences(found, rivals, link, as_table=as_table, rows=len(metrics.frame))
    if as_table:
        widgets.show_table(settings_table(a, b, pair))
    else:
        note(comparison.method)
    _findings(rivals)


def _findings(rivals: Rivals) -> None:
    if not (models := roles(rivals.comparison)):
        return
    with st.container(gap=None), st.spinner("Testing the thesis's findings…"):
        found = rivals.remember("claims", lambda: claims(rivals.comparison))
    by_text = {claim.text: claim for claim in found}

    def evidence_of(cell: Cell) -> str | None:
        (group, run), claim = cell.column, by_text[cell.row]
        if group == HERE:
            return errors_address(run, **claim.errors) if cell.value else None
        return errors_address(None, **claim.errors) if run == "Verdict" else None

    widgets.show_table(claims_table(found, models), link=evidence_of)
