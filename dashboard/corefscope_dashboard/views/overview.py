"""The Overview page: which run is better, why, and what its errors look like."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from corefscope.analysis.findings import Finding, findings
from corefscope.analysis.grouping import Grouping, document_groups
from corefscope.analysis.taxonomy import ErrorType
from corefscope.report import overview_cards, overview_charts, overview_tables
from corefscope.report.runs import run_label
from corefscope.report.tables import Cell
from corefscope_dashboard import address, controls, selection, widgets
from corefscope_dashboard.selection import Selection

_LONGEST_LIST = 200  # Documents that an address may name.
_TYPES_BEHIND = {
    "Precision": ("span_error", "conflated_entities", "extra_mention", "extra_entity"),
    "Recall": ("span_error", "divided_entity", "missing_mention", "missing_entity"),
    "F1": (),
}


def prepare(chosen: Selection) -> list[Finding]:
    """Compute what the top of the page needs. The server calls this while the browser loads."""
    for evaluation in chosen.evaluations:
        overview_tables.percent_scores(evaluation)
    return chosen.remember("overview.findings", lambda: findings(chosen.evaluations))


def render() -> None:
    chosen = selection.require()
    with st.container(gap=None), st.spinner("Finding the errors…"):
        found = prepare(chosen)
    _headline(chosen, found)
    if any(any(evaluation.error_counts.values()) for evaluation in chosen.evaluations):
        _seven_errors(chosen)
        _example(chosen, found)
    else:
        widgets.empty_state(
            "No errors",
            "Every entity is exactly the gold's. If that is a surprise, check that the system's "
            "file is not the gold itself.",
            {"Read the documents": address.url("documents")},
        )
    _scores(chosen)
    _groups(chosen)


def _headline(chosen: Selection, found: list[Finding]) -> None:
    def evidence(finding: Finding) -> str:
        if finding.evidence:
            error = finding.example and finding.example.id
            href = address.url("errors", run=finding.run, error=error, **finding.evidence)
            return widgets.link("See them", href)
        if finding is found[0] and len(chosen.systems) > 1:
            return widgets.link("Compare", address.url("compare"))
        return ""

    widgets.show_html(
        overview_cards.headline(chosen.evaluations, chosen.slots, found, evidence), key="headline"
    )


def _seven_errors(chosen: Selection) -> None:
    def errors(point: Any) -> str:
        return address.url("errors", run=point[0], type=point[1])

    widgets.heading("The seven errors", "Click a bar to read the errors behind it.")
    counts, gains = st.columns([3, 2], gap="large")
    with counts:
        chart = overview_charts.error_count_chart(chosen.evaluations, chosen.slots)
        widgets.show_chart(chart, link=errors)
    with gains:
        chart = overview_charts.error_gain_chart(chosen.evaluations, chosen.slots)
        widgets.show_chart(chart, link=errors)


def _example(chosen: Selection, found: list[Finding]) -> None:
    from corefscope_dashboard.viewer_component import show_view

    widgets.heading(
        "What each error looks like",
        "A real one from this corpus. Mentions with the same colour and number are one entity.",
    )
    made = [kind for kind in ErrorType if any(e.error_counts[kind] for e in chosen.evaluations)]
    first = next((finding.example.type for finding in found if finding.example), made[0])
    options = {kind.value: kind.label for kind in made}
    kind = ErrorType(
        controls.segments("Error", "example", options, first.value, label_visibility="collapsed")
    )
    find = partial(overview_cards.example_of, chosen.evaluations, chosen.slots, kind)
    if example := chosen.remember(("overview.example", kind), find):
        show_view(example.view, key="example")
        run, count = example.evaluation.run, example.evaluation.error_counts[kind]
        href = address.url("errors", run=run.name, type=kind.value, error=example.error.id)
        widgets.show_html(widgets.link(f"All {count:,} by {run_label(run)}", href), key="more")


def _scores(chosen: Selection) -> None:
    names = {run_label(run): run.name for run in chosen.systems}
    types = {kind.label: kind.value for kind in ErrorType}

    def errors_behind_score(cell: Cell) -> str | None:
        run, part = cell.column
        if part not in _TYPES_BEHIND:
            return None
        return address.url("errors", run=names[run], type=_TYPES_BEHIND[part])

    def errors_counted(cell: Cell) -> str | None:
        href = address.url("errors", run=names[cell.column[0]], type=types.get(cell.row))
        return href if cell.value else None

    with st.container(horizontal=True, vertical_alignment="bottom"):
        advice = "Click a number for the errors that lower it."
        widgets.heading("Scores", f"{overview_tables.PARTS_NOTE} {advice}")
        intervals = controls.toggle("Intervals", "intervals", default=True)
    table = overview_tables.score_table(chosen.evaluations, intervals=intervals)
    widgets.show_table(table, link=errors_behind_score)
    widgets.show_table(overview_tables.error_table(chosen.evaluations), link=errors_counted)


def _groups(chosen: Selection) -> None:
    groupings: tuple[Grouping, ...] = ("genre", "length")
    shown = [by for by in groupings if len(document_groups(chosen.gold, by)) > 1]
    if not shown:
        return
    widgets.heading("Where it is hard", "Click a point for the errors in those documents.")
    for by, column in zip(shown, st.columns(2, gap="large"), strict=False):
        with column:
            chart = overview_charts.group_chart(chosen.evaluations, chosen.slots, by)
            widgets.show_chart(chart, link=_errors_in_group(chosen, by))


def _errors_in_group(chosen: Selection, by: Grouping) -> Callable[[Any], str | None]:
    members = document_groups(chosen.gold, by)

    def link(point: Any) -> str | None:
        run, group = point
        documents = [chosen.gold.documents[index] for index in members[group]]
        if by == "genre" and documents[0].genre:
            return address.url("errors", run=run, genre=documents[0].genre)
        keys = [document.key for document in documents]
        return address.url("errors", run=run, document=keys) if len(keys) <= _LONGEST_LIST else None

    return link
