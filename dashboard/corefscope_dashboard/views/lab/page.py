"""The Detector and linker page: the lab's results, beside the paper's."""

from typing import Any

import streamlit as st

from corefscope.analysis.errors.faults import DETECTOR_AND_LINKER, FAULTS
from corefscope.lab.measures import confusion
from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.storage import by_corpus, load_studies
from corefscope.lab.study.arms import ARMS, ORIGINAL
from corefscope.lab.study.results import by_name
from corefscope.report.elements.tables import Cell
from corefscope.report.lab import conflations, oracles, sweeps
from corefscope.report.lab import confusion as lab_confusion
from corefscope.report.lab.ladder import ladder_chart
from corefscope.report.lab.parts import ANAPHORIC
from corefscope.report.lab.tables import confusion_sources, findings_table
from corefscope_dashboard import controls, widgets
from corefscope_dashboard.messages import show_warnings
from corefscope_dashboard.views.lab import examples
from corefscope_dashboard.views.lab.choice import EXAMPLES, LabChoice, choose
from corefscope_dashboard.views.lab.examples import asked_for, examples_address


def render() -> None:
    st.html(f"<style>{widgets.static('lab.css')}</style>")
    stored, problems = load_studies()
    show_warnings(problems)
    if not stored:
        widgets.empty_state(
            "There are no lab results", "The manual's lab.md says how to make some."
        )
        return
    choice = choose(stored)
    if not choice.studies:
        widgets.empty_state("Choose a model", "Pick one or more from the list above.")
        return
    for section in (_ladder, _detector, _impact, _sweeps, _anaphoricity, _conflations, _findings):
        with st.container():  # Each keeps its place when one above it grows.
            section(choice)
    widgets.heading(
        "The confusion index of any system",
        "On gold that annotates singletons, a mention counts as recalled if the run links it.",
    )
    examples.any_run(choice)


def _as_table(title: str, note: str, name: str) -> bool:
    """Draw a section's heading, with the choice between its charts and its tables."""
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        widgets.heading(title, note)
        forms = {"chart": "Chart", "table": "Table"}
        form = controls.segments(f"Show {name} as", name, forms, label_visibility="collapsed")
    return form == "table"


def _errors_of_arm(choice: LabChoice, cell: Cell) -> str | None:
    label, column = cell.column
    kind = oracles.TYPE_OF_COLUMN.get(column)
    wanted = cell.value and (kind or column == "CoNLL F1")
    return choice.errors(label, oracles.ARM_OF_ROW[cell.row], type=kind) if wanted else None


def _ladder(choice: LabChoice) -> None:
    def of_point(point: Any) -> str | None:
        lack = examples_address("errors_of", *point) if choice.study(point[0]) else None
        return choice.errors(point[0], ARMS[point[1]]) or lack

    if not (studies := choice.having("oracles")):
        return
    note = (
        f"{DETECTOR_AND_LINKER} {oracles.ORACLE} Post hoc, the original's linker gets the "
        "corrected candidates; re-trained, a new linker learns from them. The fixed detector is "
        f"a new linker on uncorrected ones. {ANAPHORIC}"
    )
    if _as_table("What a perfect detector or linker would buy", note, "oracles"):
        table = oracles.oracle_table(studies)
        widgets.show_table(table, link=lambda cell: _errors_of_arm(choice, cell))
    else:
        chart = ladder_chart(studies, choice.slots)
        widgets.show_chart(chart, link=of_point)
    match asked_for("errors_of"):
        case [label, arm] if arm in ARMS and (study := choice.study(label)):
            if not choice.run(study, ARMS[arm]):
                examples.show_lack(choice, study)


def _detector(choice: LabChoice) -> None:
    def missed(cell: Cell) -> str | None:
        fault = oracles.FAULT_OF_ROW.get(cell.row, list(FAULTS))
        wanted = cell.value and cell.column[1] == "Errors"
        return choice.errors(cell.column[0], ORIGINAL, fault=fault) if wanted else None

    if studies := choice.having("detector"):
        widgets.heading("What the detector finds")
        widgets.show_table(oracles.detector_table(studies))
        widgets.show_table(oracles.fault_table(studies), link=missed)


def _impact(choice: LabChoice) -> None:
    if studies := choice.having("impact"):
        own = {study.model: study for study in studies[:-1]}
        with st.container(horizontal=True, vertical_alignment="bottom"):
            widgets.heading("Which errors each oracle leaves")
            model = studies[0].model
            if len(own) > 1:
                model = controls.segments("Model", "of", list(own), label_visibility="collapsed")
        table = oracles.impact_table([own[model], studies[-1]])
        widgets.show_table(table, link=lambda cell: _errors_of_arm(choice, cell), key="heat map")
    if studies := choice.having("operations"):
        widgets.heading("Why precision and recall differ in worth")
        widgets.show_table(oracles.operations_table(studies))
        if studies := choice.having("oracles"):
            widgets.show_table(oracles.link_table(studies))


def _sweeps(choice: LabChoice) -> None:
    if not (studies := choice.having("sweeps")):
        return
    if _as_table("Do more candidates help?", sweeps.LIMITS, "sweeps"):
        for parameter in sweeps.PARAMETERS:
            widgets.show_table(sweeps.sweep_table(studies, parameter))
        return
    for parameter, column in zip(sweeps.PARAMETERS, st.columns(2, gap="large"), strict=True):
        with column:
            widgets.show_chart(sweeps.sweep_chart(studies, parameter, choice.slots))


def _anaphoricity(choice: LabChoice) -> None:
    studies = choice.having("confusion_index")
    title = "Can a span alone tell whether it is anaphoric?"
    if studies:
        as_table = _as_table(title, lab_confusion.INDEX, "confusion")
        offered = {name: confusion.SOURCES[name].label for name in confusion_sources(studies)}
        source = controls.segments("Recalled by", "by", offered, clears=EXAMPLES)
        _confusion(choice, source, as_table)
    if classified := choice.having("classifiers"):
        if not studies:
            widgets.heading(title)
        widgets.show_table(lab_confusion.classifier_table(classified))


def _confusion(choice: LabChoice, source: str, as_table: bool) -> None:
    def of_point(point: Any) -> str | None:
        opens = choice.study(point[0])
        return examples_address("singletons_of", source, *point) if opens else None

    def of_cell(cell: Cell) -> str | None:
        wanted = cell.value and cell.column == lab_confusion.RECALLED_SINGLETONS
        return of_point(cell.row) if wanted else None

    studies, thresholds = choice.having("confusion_index"), source == "classifier"
    if as_table:
        widgets.show_table(lab_confusion.index_table(studies, source), link=of_cell)
    else:
        columns = st.columns([4, 3] if thresholds else 1, gap="large")
        with columns[0]:
            chart = lab_confusion.width_chart(studies, source, choice.slots)
            widgets.show_chart(chart, link=of_point)
        if thresholds:
            with columns[1]:
                widgets.show_chart(lab_confusion.threshold_chart(studies, choice.slots))
    for study in studies[:-1]:
        row = by_name(study.confusion_index).get(source)
        for part in lab_confusion.parts_of(row) if row else ():
            if row and asked_for("singletons_of") == [source, study.label, part]:
                examples.show_singletons(choice, study, row, part)
    if as_table and thresholds:
        widgets.show_table(lab_confusion.threshold_table(studies))


def _conflations(choice: LabChoice) -> None:
    if not (studies := choice.having("conflations")):
        return
    series = conflations.series(studies)

    def of_bar(point: Any) -> str | None:
        study, row = series[point[0]]
        opens = row.counts.get(point[1]) and not study.published
        return examples_address("conflation", *point) if opens else None

    def of_cell(cell: Cell) -> str | None:
        return of_bar((cell.column[0], conflations.KIND_OF_ROW.get(cell.row)))

    note = (
        "A conflation joins mentions of different things. Here the candidates are exactly the "
        f"anaphoric mentions. {conflations.method_note(studies)}"
    )
    if _as_table("What the linker gets wrong under a perfect detector", note, "conflations"):
        widgets.show_table(conflations.conflation_table(studies), link=of_cell)
    else:
        widgets.show_chart(conflations.conflation_chart(studies, choice.slots), link=of_bar)
    match asked_for("conflation"):
        case [name, kind] if name in series and kind in KINDS:
            examples.show_conflations(choice, *series[name], kind)


def _findings(choice: LabChoice) -> None:
    if table := findings_table(choice.here):
        others = " or ".join(c for c in by_corpus(choice.studies) if c != choice.corpus)
        note = f"Choose {others} at the top of the page for the verdicts there." if others else ""
        widgets.heading("Do the paper's findings hold here?", note)
        widgets.show_table(table)
