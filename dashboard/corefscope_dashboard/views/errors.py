"""The Errors page: its filter bar, and the list in which errors are judged."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from corefscope.notes.judgements import SavedSample
from corefscope.report.errors import page
from corefscope.report.errors.listed import TAG_CONDITIONS, ListedErrors
from corefscope.report.viewer.excerpts import entries_of, position_of
from corefscope_dashboard import address, parsing, selection
from corefscope_dashboard.blocks import Widgets, show_page
from corefscope_dashboard.evidence import evidence_list
from corefscope_dashboard.saving import notebook
from corefscope_dashboard.scripts import mount, static
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.tag_bar import Judging
from corefscope_dashboard.viewer_component import TO_THE_BOTTOM
from corefscope_dashboard.views.notes_exchange import show_exchange


def render() -> None:
    chosen = selection.require()
    st.html(f"<style>{static('evidence.css')}</style>")
    own: Widgets = {
        page.ENTITY_TYPES: partial(parsing.wait_with_progress, chosen, entity_types=True),
        page.FILTERS: _filters,
        page.LIST: partial(_list, chosen),
        page.EXCHANGE: partial(show_exchange, chosen),
    }
    show_page(partial(page.page, chosen, notebook()), own)


def _filters(data: Mapping[str, Any]) -> None:
    mount("filters", data, key="filters", css=static("filters.css"))


def _list(chosen: Selection, errors: ListedErrors) -> None:
    # Tagging an error can take it out of a list that is filtered by tag.
    if errors.by_tag and position_of(errors.listed, address.read("error")) is None:
        address.update(error=None)
    if address.read("resume"):
        address.update(resume=None, error=errors.first_unjudged())
    evidence_list(
        chosen.evaluations,
        errors.listed,
        key="error",
        beside=False,
        height=TO_THE_BOTTOM,
        judging=_judging(errors, chosen.label),
    )


def _judging(errors: ListedErrors, corpus: str) -> Judging:
    if not errors.size:
        return Judging(errors.judge)
    runs = ", ".join(sorted(set(errors.filtered["run"])))
    mistakes = list(errors.drawn["mistake"])
    whole = address.pinned(error=None, **dict.fromkeys(TAG_CONDITIONS))
    sample = SavedSample(whole, corpus, f"{errors.scope} ({runs})", mistakes)
    return Judging(errors.judge, sample, [entry.name for entry in entries_of(errors.drawn)])
