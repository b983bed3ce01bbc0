"""The Errors page: where every other page's numbers open."""

from dataclasses import replace
from functools import partial

import streamlit as st

from corefscope.notes.columns import errors_of, with_notes
from corefscope.notes.notebook import Notebook
from corefscope.problems import counted
from corefscope.report.elements.tables import Table
from corefscope.report.errors.facets import describe
from corefscope.report.errors.listing import error_list_table
from corefscope.report.viewer.excerpts import position_of
from corefscope_dashboard import address, error_filters, parsing, selection, widgets
from corefscope_dashboard.evidence import evidence_list
from corefscope_dashboard.judged_errors import JudgedErrors
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.messages import show_warnings
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.tag_bar import notebook
from corefscope_dashboard.viewer_component import TO_THE_BOTTOM
from corefscope_dashboard.views import tags

_noted = Memo(2)  # Each judgement makes a new table, so the selection's own memo would fill up.


def render() -> None:
    chosen = selection.require()
    st.html(f"<style>{widgets.static('evidence.css')}</style>")
    asked = error_filters.read_conditions()
    typed = _wants_entity_types(chosen, asked)
    with st.container(gap=None):
        if typed:
            parsing.wait_with_progress(chosen, entity_types=True)
        with st.spinner("Finding the errors…"):
            find = partial(errors_of, chosen.evaluations, typed=typed)
            bare = chosen.remember(("errors.table", typed), find)
        now, unread = notebook().read_or_warn()
        judge = next(iter(address.read_known("judge", now.judges, "the judge")), "")
        table = _noted.get((chosen, typed, now, judge), partial(with_notes, bare, now, judge))
        errors = JudgedErrors.read(table, error_filters.usable(table, asked), now, judge)
    if table.empty:
        widgets.no_errors()
        return

    listed, sums_up = errors.listed, address.read("show") == "tags"
    with st.container(key="error-filters"):
        error_filters.show_bar(error_filters.bar_data(chosen, errors, sums_up=sums_up))
        if not (listed.empty or sums_up):
            whole = chosen.remember(("errors.export", typed), partial(error_list_table, table))
            narrow = partial(_as_listed, errors, notebook())
            widgets.export_buttons(whole, key="errors", narrow=narrow)
    if sums_up or listed.empty:  # Else the tag bar says it.
        show_warnings(unread)
    if sums_up:
        tags.render(chosen, errors)
    elif listed.empty:
        _no_match(errors)
    else:
        # Tagging an error can take it out of a list that is filtered by tag.
        if errors.by_tag and position_of(listed, address.read("error")) is None:
            address.update(error=None)
        if address.read("resume"):
            address.update(resume=None, error=errors.first_unjudged())
        judging = errors.judging(chosen.source.label)
        evidence_list(
            chosen.evaluations,
            listed,
            key="error",
            beside=False,
            height=TO_THE_BOTTOM,
            judging=judging,
        )


def _as_listed(errors: JudgedErrors, book: Notebook, whole: Table) -> Table:
    """The notes are read anew: a tag shows in the list before the page is drawn again."""
    listed = with_notes(errors.listed, book.read_or_warn()[0], errors.judge)
    rows = whole.frame.loc[listed.index].assign(Tags=listed["tags"], Note=listed["note"])
    filters = "; ".join(errors.filters.values())
    which = f"{len(rows):,} of {counted(len(whole.frame), 'error')}. {filters}." if filters else ""
    return replace(whole, frame=rows.reset_index(drop=True), filter=which)


def _wants_entity_types(chosen: Selection, conditions: dict[str, list[str]]) -> bool:
    """Always, unless spaCy would have to read the whole corpus for them."""
    at_hand = chosen.evaluations[0].syntax.entity_type_source != "spacy"
    needed = any("entity_type" in name or "main_type" in name for name in conditions)
    return at_hand or needed or bool(address.read(error_filters.FIND_TYPES))


def _no_match(errors: JudgedErrors) -> None:
    """Say which one filter stands in the way."""
    table, conditions, links = errors.table, errors.conditions, {}
    for name, values in conditions.items():
        others = {other: wanted for other, wanted in conditions.items() if other != name}
        if found := len(replace(errors, conditions=others).listed):
            label = f"{counted(found, 'error')} without “{describe(name, values)}”"
            links[label] = address.here(**{name: None, "error": None})
    if len(conditions) > 1:
        links[f"All {counted(len(table), 'error')}"] = address.url("errors")
    advice = "An error must meet every filter to be listed. Take one away to see more."
    widgets.empty_state("No error matches these filters", advice, links)
