"""The Errors page: where every other page's numbers open."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from corefscope.analysis.errors.filters import filter_errors
from corefscope.problems import counted
from corefscope.report.errors.facets import describe
from corefscope.report.errors.listing import error_list_table
from corefscope_dashboard import address, error_filters, selection, widgets
from corefscope_dashboard.evidence import evidence_list
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.viewer_component import TO_THE_BOTTOM


def render() -> None:
    chosen = selection.require()
    st.html(f"<style>{widgets.static('evidence.css')}</style>")
    asked = error_filters.read_conditions()
    typed = _wants_entity_types(chosen, asked)
    with st.container(gap=None):
        with st.spinner("Finding the errors…"):
            table = chosen.remember(("errors.table", typed), partial(_all_errors, chosen, typed))
        conditions = error_filters.usable(table, asked)
    if table.empty:
        widgets.no_errors()
        return

    listed = filter_errors(table, **conditions)
    with st.container(key="error-filters"):
        error_filters.show_bar(error_filters.bar_data(chosen, table, conditions))
        if not listed.empty:
            whole = chosen.remember(("errors.export", typed), partial(error_list_table, table))
            rows = whole.frame.loc[listed.index].reset_index(drop=True)
            widgets.export_buttons(replace(whole, frame=rows), key="errors")
    if listed.empty:
        _no_match(table, conditions)
    else:
        evidence_list(chosen.evaluations, listed, key="error", beside=False, height=TO_THE_BOTTOM)


def _wants_entity_types(chosen: Selection, conditions: dict[str, list[str]]) -> bool:
    """Always, unless spaCy would have to read the whole corpus for them."""
    at_hand = chosen.evaluations[0].syntax.entity_type_source != "spacy"
    needed = any("entity_type" in name for name in conditions)
    return at_hand or needed or bool(address.read(error_filters.FIND_TYPES))


def _all_errors(chosen: Selection, typed: bool) -> pd.DataFrame:
    """Of every chosen run, in the order of the text."""
    table = pd.concat([evaluation.errors(entity_types=typed) for evaluation in chosen.evaluations])
    places = {document.key: place for place, document in enumerate(chosen.gold.documents)}
    order = table.assign(place=table["document"].map(places)).sort_values(
        ["place", "start"], kind="stable", ignore_index=True
    )
    return order.drop(columns="place")


def _no_match(table: pd.DataFrame, conditions: dict[str, list[str]]) -> None:
    """Say which one filter stands in the way."""
    links = {}
    for name, values in conditions.items():
        others = {other: wanted for other, wanted in conditions.items() if other != name}
        if found := len(filter_errors(table, **others)):
            label = f"{counted(found, 'error')} without “{describe(name, values)}”"
            links[label] = address.here(**{name: None, "error": None})
    if len(conditions) > 1:
        links[f"All {counted(len(table), 'error')}"] = address.url("errors")
    advice = "An error must meet every filter to be listed. Take one away to see more."
    widgets.empty_state("No error matches these filters", advice, links)
