"""The Breakdowns page: the thesis's tables for the chosen runs, with its own figures on request."""

from functools import partial
from typing import NamedTuple, cast

import streamlit as st

from corefscope.analysis import published
from corefscope.analysis.breakdowns.counting import Measure, breakdown, table_3_1, table_3_2
from corefscope.analysis.breakdowns.examples import examples
from corefscope.analysis.breakdowns.slices import SLICINGS
from corefscope.analysis.errors.filters import TYPES_BEHIND, ErrorFilter
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.report.breakdowns.charts import breakdown_chart, point_filter
from corefscope.report.breakdowns.slices import (
    slice_cell_filter,
    slice_chart,
    slice_filter,
    slice_table,
)
from corefscope.report.breakdowns.tables import (
    MEASURES,
    breakdown_table,
    cell_filter,
    conll_table,
    corpus_table,
    examples_table,
)
from corefscope.report.compare.published import published_chart, published_table
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell
from corefscope_dashboard import address, controls, parsing, selection, widgets
from corefscope_dashboard.evidence import document_address
from corefscope_dashboard.layout import HIDDEN, halves, note, style
from corefscope_dashboard.selection import Selection

_MOST_IN_HALF_A_PAGE = 2  # Runs.


class Topic(NamedTuple):
    label: str
    introduction: str
    columns: tuple[tuple[str, ...], ...]
    """The breakdowns of the left and the right half of the page."""
    examples: str = ""


_SECTIONS = {
    "summary": Topic(
        "Summary",
        "The corpus, the scores and the seven errors, numbered as in Pani's thesis (2021).",
        (("4.1",), ("3.1",)),
    ),
    "spans": Topic("Spans", ErrorType.SPAN_ERROR.definition, (("4.3",),), "4.2"),
    "mentions": Topic(
        "Mentions",
        "An extra mention was added to a real entity, and a missing one was left out of it.",
        (("4.5",), ("4.6",)),
        "4.4",
    ),
    "entities": Topic(
        "Entities",
        "An extra entity is not in the gold at all, and a missing one was not found at all.",
        (("4.8", "4.10"), ("4.9", "single-type")),
        "4.7",
    ),
    "pieces": Topic(
        "Conflated and divided",
        "A conflated piece was joined to the wrong entity, and a divided one was cut off from its"
        " own.",
        (("4.12", "pronoun-pieces"),),
        "4.11",
    ),
    "slices": Topic(
        "Distance, type, size",
        "Where the score is lost: over long gaps, on some kinds of thing, or on large entities.",
        (("distance", "entity-size"), ("entity-type",)),
    ),
}


def render() -> None:
    chosen = selection.require()
    style()
    with st.container(horizontal=True, vertical_alignment="center", key="sections"):
        labels = {name: section.label for name, section in _SECTIONS.items()}
        section = _SECTIONS[controls.segments("Section", "section", labels, **HIDDEN)]
        st.space("stretch")
        of_thesis = section is not _SECTIONS["slices"]
        measure: Measure = "count"
        if of_thesis:
            measures = {str(measure): label for measure, label in MEASURES.items()}
            measure = cast(Measure, controls.segments("Measure", "measure", measures, **HIDDEN))
        forms = {"table": "Table", "bars": "Bars"}
        bars = controls.segments("Show as", "form", forms, **HIDDEN) == "bars"
        beside = of_thesis and controls.toggle("Published", "published", help=published.SOURCE)
    note(f"{section.introduction} Click a {'bar' if bars else 'number'} to read its errors.")

    def show(name: str, *, stacked: bool) -> None:
        """A table, with its published twin beside it or under it."""
        own, twin = halves(stacked=stacked) if beside else (st.container(), None)
        with own:
            _own(chosen, measure, bars, name)
        if twin is not None:
            with twin:
                _published(measure, bars, name)

    if section is _SECTIONS["summary"]:
        show("3.2", stacked=True)
    wide = len(chosen.systems) > (_MOST_IN_HALF_A_PAGE if of_thesis or bars else 1)
    places = halves(stacked=beside or wide or len(section.columns) == 1)
    for names, place in zip(section.columns, places, strict=False):
        with place:
            for name in names:
                show(name, stacked=wide)
    if section.examples:
        _examples(chosen, section.examples)


def _own(chosen: Selection, measure: Measure, bars: bool, name: str) -> None:
    if name == "3.1":
        sizes = chosen.remember(("breakdowns", name), partial(table_3_1, chosen.gold))
        widgets.show_table(corpus_table(sizes))
        return
    if name == "3.2":
        _scores(chosen)
        return
    if name in ("4.6", "entity-type"):
        parsing.wait_with_progress(chosen, entity_types=True)
    if name in SLICINGS:
        _slices(chosen, bars, name)
        return
    with st.container(gap=None), st.spinner("Sorting the errors…"):
        found = chosen.remember(("breakdowns", name), partial(breakdown, chosen.evaluations, name))

    def errors_of_cell(cell: Cell) -> str | None:
        return _listed(cell_filter(found, cell)) if (cell.value or 0) > 0 else None

    if bars and not found.scheme.shares_only:
        chart = breakdown_chart(found, measure, chosen.slots)
        widgets.show_chart(chart, link=lambda point: _listed(point_filter(found, point)))
    else:
        widgets.show_table(breakdown_table(found, measure), link=errors_of_cell, key=name)


def _slices(chosen: Selection, bars: bool, name: str) -> None:
    with st.container(gap=None), st.spinner("Scoring each slice…"):
        found = chosen.remember(("breakdowns", name), partial(SLICINGS[name], chosen.evaluations))
    if bars:
        chart = slice_chart(found, chosen.slots)
        widgets.show_chart(chart, link=lambda point: _listed(slice_filter(found, *point)))
    else:
        table = slice_table(found)
        widgets.show_table(table, link=lambda cell: _listed(slice_cell_filter(found, cell)))


def _listed(conditions: ErrorFilter | None) -> str | None:
    return address.url("errors", **conditions) if conditions else None


def _published(measure: Measure, bars: bool, name: str) -> None:
    if name == "4.3":
        note(published.WHY_NOT_4_3)
    elif bars and name in published.BREAKDOWNS and name[0].isdigit():
        widgets.show_chart(published_chart(name, measure))
    else:
        widgets.show_table(published_table(name, measure), key=f"{name} published")


def _scores(chosen: Selection) -> None:
    names = {run_label(run): run.name for run in chosen.systems}

    def errors_of_cell(cell: Cell) -> str:
        part = {"P": "precision", "R": "recall", "F1": "f1"}[cell.column[1]]
        return address.url("errors", run=names[cell.row], type=TYPES_BEHIND[part])

    frame = table_3_2(chosen.evaluations).set_axis(list(names)).rename_axis("Run")
    widgets.show_table(conll_table(frame), link=errors_of_cell)


def _examples(chosen: Selection, number: str) -> None:
    runs = {run.name: run_label(run) for run in chosen.systems}
    name = next(iter(runs))
    if len(runs) > 1:
        name = controls.segments("Examples from", "run", runs)
    evaluation = chosen.evaluations[list(runs).index(name)]
    frame = chosen.remember(("examples", name, number), partial(examples, evaluation, number))
    if frame.empty:
        note(f"{runs[name]} makes no such error, so there is no example.")
        return
    table = examples_table({runs[name]: frame}, number)
    errors = dict(zip(table.frame.index, frame.itertuples(), strict=True))

    def in_its_text(cell: Cell) -> str:
        error = errors[cell.row]
        return document_address(str(error.document), str(error.id), name)

    widgets.show_table(table, link=in_its_text)
