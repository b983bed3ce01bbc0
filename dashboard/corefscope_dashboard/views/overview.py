"""The Overview page: which run is better, why, and what its errors look like."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st

from corefscope.analysis.errors.faults import DETECTOR_AND_LINKER
from corefscope.analysis.errors.filters import TYPES_BEHIND
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.findings import Finding, findings
from corefscope.analysis.grouping import Grouping, document_groups
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell
from corefscope.report.overview import cards, charts, tables
from corefscope_dashboard import address, controls, selection, widgets
from corefscope_dashboard.evidence import document_address, errors_address
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.viewer_component import show_view

_LONGEST_LIST = 200  # Documents that an address may name.


def prepare(chosen: Selection) -> list[Finding]:
    """Compute what the top of the page needs. The server calls this while the browser loads."""
    for evaluation in chosen.evaluations:
        tables.percent_scores(evaluation)
    return chosen.remember("overview.findings", lambda: findings(chosen.evaluations))


def render() -> None:
    chosen = selection.require()
    with st.container(gap=None):
        widgets.expect_charts()
        with st.spinner("Finding the errors…"):
            found = prepare(chosen)
        _headline(chosen, found)
    if any(any(evaluation.error_counts.values()) for evaluation in chosen.evaluations):
        _seven_errors(chosen)
        _example(chosen, found)
        _scores(chosen)
        _groups(chosen)
    else:
        widgets.no_errors()
        _scores(chosen)


def _headline(chosen: Selection, found: list[Finding]) -> None:
    real = [e for e in chosen.evaluations if not e.run.provenance.oracle]
    ranked = sorted(real, key=lambda evaluation: -evaluation.conll_f1)

    def evidence(finding: Finding) -> str:
        if finding.evidence:
            error = finding.example and finding.example.id
            href = errors_address(finding.run, error=error, **finding.evidence)
            return widgets.link("See them", href)
        if finding is found[0] and len(ranked) > 1:
            a, b = (e.run.name for e in chosen.evaluations if e in ranked[:2])
            return widgets.link("Compare", address.url("compare", a=a, b=b))
        return ""

    html = cards.headline(
        chosen.evaluations, chosen.slots, found, evidence, lambda run: errors_address(run.name)
    )
    if chosen.gold.name == "sample":
        own = widgets.link("Add your own files, or fetch a public corpus", address.url("data"))
        html += f'<p class="cs-note">{own}</p>'
    widgets.show_html(html, key="headline")


def _seven_errors(chosen: Selection) -> None:
    names = {run_label(run): run.name for run in chosen.systems}
    types = {kind.label: kind.value for kind in ErrorType}

    def errors_of_bar(point: Any) -> str:
        return errors_address(point[0], type=point[1])

    def errors_of_cell(cell: Cell) -> str | None:
        return errors_of_bar((names[cell.column[0]], types.get(cell.row))) if cell.value else None

    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.heading("The seven errors", "Click a bar or a number to read the errors behind it.")
        forms = {"bars": "Bars", "table": "Table"}
        form = controls.segments("Show as", "form", forms, label_visibility="collapsed")
    if form == "table":
        widgets.show_table(tables.error_table(chosen.evaluations), link=errors_of_cell)
        return
    builders = (charts.error_count_chart, charts.error_gain_chart)
    for build, column in zip(builders, st.columns([3, 2], gap="large"), strict=True):
        with column:
            widgets.show_chart(build(chosen.evaluations, chosen.slots), link=errors_of_bar)


def _example(chosen: Selection, found: list[Finding]) -> None:
    note = "A real one from this corpus. Mentions with the same colour and number are one entity."
    if any(p.detection for run in chosen.systems for p in run.predictions.values()):
        note += f" {DETECTOR_AND_LINKER}"
    widgets.heading("What each error looks like", note)
    made = [kind for kind in ErrorType if any(e.error_counts[kind] for e in chosen.evaluations)]
    first = next((finding.example.type for finding in found if finding.example), made[0])
    options = {kind.value: kind.label for kind in made}
    kind = ErrorType(
        controls.segments("Error", "example", options, first.value, label_visibility="collapsed")
    )
    find = partial(cards.example_of, chosen.evaluations, chosen.slots, kind)
    if example := chosen.remember(("overview.example", kind), find):
        show_view(example.view, key="example")
        run, count = example.evaluation.run, example.evaluation.error_counts[kind]
        href = errors_address(run.name, type=kind.value, error=example.error.id)
        widgets.show_html(widgets.link(f"All {count:,} by {run_label(run)}", href), key="more")


def _scores(chosen: Selection) -> None:
    names = {run_label(run): run.name for run in chosen.systems}

    def errors_behind_score(cell: Cell) -> str | None:
        run, part = cell.column
        types = TYPES_BEHIND.get(part.lower())
        return None if types is None else errors_address(names[run], type=types)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        advice = "Click a number for the errors that lower it."
        widgets.heading("Scores", f"{tables.PARTS_NOTE} {advice}")
        intervals = controls.toggle("Intervals", "intervals", default=True)
    table = tables.score_table(chosen.evaluations, intervals=intervals)
    widgets.show_table(table, link=errors_behind_score)


def _groups(chosen: Selection) -> None:
    if len(chosen.gold.documents) == 1:
        return
    widgets.heading("Where it is hard", "Click a point for the errors in those documents.")
    shown = tables.groupings(chosen.gold)
    columns = st.columns(2, gap="large")
    for by, column in zip(shown, columns, strict=False):
        with column:
            chart = charts.group_chart(chosen.evaluations, chosen.slots, by)
            widgets.show_chart(chart, link=_errors_in_group(chosen, by))
    names = {run_label(run): run.name for run in chosen.systems}
    with columns[-1 if shown else 0]:
        widgets.show_table(
            tables.hardest_table(chosen.evaluations),
            link=lambda cell: document_address(cell.row, run=names[cell.column]),
        )


def _errors_in_group(chosen: Selection, by: Grouping) -> Callable[[Any], str | None]:
    members = document_groups(chosen.gold, by)

    def link(point: Any) -> str | None:
        run, group = point
        documents = [chosen.gold.documents[index] for index in members[group]]
        if by == "genre" and documents[0].genre:
            return errors_address(run, genre=documents[0].genre)
        keys = [document.key for document in documents]
        return errors_address(run, document=keys) if len(keys) <= _LONGEST_LIST else None

    return link
