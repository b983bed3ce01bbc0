"""The Overview page: which run is better, why, and what its errors look like."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from corefscope.analysis.alignment import alignments, form_groups
from corefscope.analysis.errors.faults import DETECTOR_AND_LINKER
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.findings import Finding, findings
from corefscope.analysis.grouping import Grouping, document_groups
from corefscope.analysis.ranking.systems import Ranking
from corefscope.documents import Corpus
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.runs import colour_slots, run_label
from corefscope.report.elements.tables import Cell
from corefscope.report.leaderboard.charts import standings_chart
from corefscope.report.overview import cards, charts, tables
from corefscope.store.public.corpora import SPANBERT
from corefscope_dashboard import address, controls, fetching, selection, sources, widgets
from corefscope_dashboard.evidence import document_address, errors_address
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.viewer_component import show_view

_LONGEST_LIST = 200  # Documents that an address may name.
_DETAILED = 3  # Of more runs than there are colours.
_RANKED = 12


@dataclass(frozen=True, eq=False)
class _Detail:
    """The runs that the page looks into."""

    evaluations: list[Evaluation]
    slots: list[int]
    findings: list[Finding]
    ranking: Ranking | None
    """Of all the chosen runs, where they are too many to look into."""

    @property
    def gold(self) -> Corpus:
        return self.evaluations[0].gold

    @property
    def names(self) -> dict[str, str]:
        """By label."""
        return {run_label(each.run): each.run.name for each in self.evaluations}


def prepare(chosen: Selection) -> _Detail:
    """Compute what the top of the page needs. The server calls this while the browser loads."""
    return chosen.remember("overview.detail", partial(_detail, chosen))


def render() -> None:
    chosen = selection.require()
    with st.container(gap=None, key="opening"):
        st.html(f"<style>{widgets.static('overview.css')}</style>")
        widgets.expect_charts()
        with st.spinner("Finding the errors…"):
            detail = prepare(chosen)
        if detail.ranking:
            with st.container(gap="xsmall", key="standings"):
                _standings(detail.ranking, detail)
        _headline(chosen, detail)
        if not (detail.ranking or sources.launch.gold or SPANBERT.name in detail.names):
            fetching.offer_spanbert()
    if any(any(evaluation.error_counts.values()) for evaluation in detail.evaluations):
        _seven_errors(detail)
        _example(chosen, detail)
        _scores(detail)
        _form(detail)
        _groups(detail)
    else:
        widgets.no_errors()
        _scores(detail)
        _form(detail)


def _detail(chosen: Selection) -> _Detail:
    evaluations, slots, ranking = chosen.evaluations, chosen.slots, None
    if len(evaluations) > len(palette.RUNS):
        names = [run.name for run in chosen.systems]
        leading = []
        if not all(run.provenance.oracle for run in chosen.systems):
            ranking = Ranking({chosen.gold.label: (chosen.gold, chosen.systems)}, chosen.scoring)
            leading = [system.typical.name for system in ranking.systems]
        shown = (leading or names)[:_DETAILED]
        evaluations = [evaluations[names.index(name)] for name in shown]
        slots = colour_slots(shown, list(chosen.source.runs))
    for evaluation in evaluations:
        tables.percent_scores(evaluation)
    return _Detail(evaluations, slots, findings(evaluations), ranking)


def _standings(ranking: Ranking, detail: _Detail) -> None:
    rest = len(ranking.systems) - _RANKED
    label = f"{counted(rest, 'more system')} on the Leaderboard" if rest > 0 else "Leaderboard"
    more = widgets.link(label, address.url("leaderboard"))
    widgets.show_html(cards.verdict(ranking.verdict, more), key="verdict")
    chart = standings_chart(ranking, most=_RANKED)
    widgets.show_chart(chart, link=lambda runs: address.url("overview", runs=runs))
    if ranking.curves:
        curves = address.url("leaderboard", section="checkpoints")
        widgets.show_html(widgets.link("The checkpoints, as curves", curves), key="curves")
    which = ", ".join(detail.names)
    widgets.heading("In detail", f"The middle run of each leading system: {which}.")


def _headline(chosen: Selection, detail: _Detail) -> None:
    found = detail.findings
    real = [e for e in detail.evaluations if not e.run.provenance.oracle]
    ranked = sorted(real, key=lambda evaluation: -evaluation.conll_f1)

    def evidence(finding: Finding) -> str:
        if finding.evidence:
            error = finding.example and finding.example.id
            href = errors_address(finding.run, error=error, **finding.evidence)
            return widgets.link("See them", href)
        if finding is found[0] and len(ranked) > 1:
            a, b = (e.run.name for e in detail.evaluations if e in ranked[:2])
            return widgets.link("Compare", address.url("compare", a=a, b=b))
        return ""

    html = cards.headline(
        detail.evaluations, detail.slots, found, evidence, lambda run: errors_address(run.name)
    )
    if detail.gold.name == "sample":
        own = widgets.link("Add your own files, or fetch a public corpus", address.url("data"))
        html += f'<p class="cs-note">{own}</p>'
    systems = Counter(p.system for p in chosen.source.runs.values() if p.step is None)
    shown = (each.run.provenance.system for each in detail.evaluations)
    if not detail.ranking and any(system and systems[system] > 1 for system in shown):
        others = widgets.link("The Leaderboard has their means", address.url("leaderboard"))
        html += f'<p class="cs-note">These are single runs of systems with several. {others}</p>'
    widgets.show_html(html, key="headline")


def _seven_errors(detail: _Detail) -> None:
    names = detail.names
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
        widgets.show_table(tables.error_table(detail.evaluations), link=errors_of_cell)
        return
    builders = (charts.error_count_chart, charts.error_gain_chart)
    for build, column in zip(builders, _halves("errors"), strict=True):
        with column:
            widgets.show_chart(build(detail.evaluations, detail.slots), link=errors_of_bar)


def _example(chosen: Selection, detail: _Detail) -> None:
    note = "A real one from this corpus. Mentions with the same colour and number are one entity."
    if any(p.detection for e in detail.evaluations for p in e.run.predictions.values()):
        note += f" {DETECTOR_AND_LINKER}"
    widgets.heading("What each error looks like", note)
    made = [kind for kind in ErrorType if any(e.error_counts[kind] for e in detail.evaluations)]
    first = next((finding.example.type for finding in detail.findings if finding.example), made[0])
    options = {kind.value: kind.label for kind in made}
    kind = ErrorType(
        controls.segments("Error", "example", options, first.value, label_visibility="collapsed")
    )
    find = partial(cards.example_of, detail.evaluations, detail.slots, kind)
    if example := chosen.remember(("overview.example", kind), find):
        show_view(example.view, key="example")
        run, count = example.evaluation.run, example.evaluation.error_counts[kind]
        href = errors_address(run.name, type=kind.value, error=example.error.id)
        widgets.show_html(widgets.link(f"All {count:,} by {run_label(run)}", href), key="more")


def _scores(detail: _Detail) -> None:
    names = detail.names

    def errors_behind_score(cell: Cell) -> str | None:
        run = cell.column[0]
        found = tables.errors_behind(cell, detail.evaluations[0].singletons)
        return None if found is None else errors_address(names[run], **found)

    with st.container(horizontal=True, vertical_alignment="bottom"):
        advice = "Click a number for the errors that lower it."
        widgets.heading("Scores", f"{tables.PARTS_NOTE} {advice}")
        intervals = controls.toggle("Intervals", "intervals", default=True)
    table = tables.score_table(detail.evaluations, intervals=intervals)
    widgets.show_table(table, link=errors_behind_score)


def _form(detail: _Detail) -> None:
    changed = [each for each in detail.evaluations if alignments(each)]
    if changed:
        note = "A run that changes the text, or stops early, can lose points for its form alone."
        widgets.heading("Form and coreference", f"{note} Click a row for those documents' errors.")
    for each in changed:
        widgets.show_table(tables.form_table(each), link=partial(_errors_in_state, each))


def _errors_in_state(evaluation: Evaluation, cell: Cell) -> str | None:
    (keys,) = (group.keys for group in form_groups(evaluation) if group.state == cell.row.lower())
    if len(keys) == len(evaluation.gold.documents):
        return errors_address(evaluation.run.name)
    return (
        errors_address(evaluation.run.name, document=keys) if len(keys) <= _LONGEST_LIST else None
    )


def _groups(detail: _Detail) -> None:
    if len(detail.gold.documents) == 1:
        return
    widgets.heading("Where it is hard", "Click a point for the errors in those documents.")
    shown = tables.groupings(detail.gold)
    columns = _halves("groups")
    for by, column in zip(shown, columns, strict=False):
        with column:
            chart = charts.group_chart(detail.evaluations, detail.slots, by)
            widgets.show_chart(chart, link=_errors_in_group(detail, by))
    names = detail.names
    with columns[-1 if shown else 0]:
        widgets.show_table(
            tables.hardest_table(detail.evaluations),
            link=lambda cell: document_address(cell.row, run=names[cell.column]),
        )


def _halves(name: str) -> list[DeltaGenerator]:
    """Side by side, or one under the other where the window is too narrow for their labels."""
    row = st.container(horizontal=True, gap="large", key=f"halves-{name}")
    return [row.container(), row.container()]


def _errors_in_group(detail: _Detail, by: Grouping) -> Callable[[Any], str | None]:
    members = document_groups(detail.gold, by)

    def link(point: Any) -> str | None:
        run, group = point
        documents = [detail.gold.documents[index] for index in members[group]]
        if by == "genre" and documents[0].genre:
            return errors_address(run, genre=documents[0].genre)
        keys = [document.key for document in documents]
        return errors_address(run, document=keys) if len(keys) <= _LONGEST_LIST else None

    return link
