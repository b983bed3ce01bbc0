"""The Compare page."""

from functools import partial

import streamlit as st

from corefscope.options import DEFAULT_SCORING
from corefscope.problems import CorefscopeError
from corefscope.report.compare import page, spanbert
from corefscope.report.compare.sections.documents import SIDE_BY_SIDE
from corefscope.report.elements.links import Link, anchor
from corefscope.report.own_text.retrieval import RUN_AGAIN
from corefscope.report.viewer import View
from corefscope.store.public.corpora import SPANBERT_VIEW
from corefscope_dashboard import (
    address,
    fetching,
    layout,
    parsing,
    selection,
    sources,
    widgets,
)
from corefscope_dashboard.blocks import Widgets, href, show_page
from corefscope_dashboard.pair_controls import choose_pair
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.tag_bar import current_notes
from corefscope_dashboard.viewer_component import DOCUMENT_STATE, REST_OF_WINDOW, show_view
from corefscope_dashboard.views.compare import retrieval

blocks = page.page


def render() -> None:
    if address.read("section") == spanbert.AS_PUBLISHED:  # The tables' address in bookmarks.
        address.update(section=SPANBERT_VIEW["section"], **{spanbert.PART: spanbert.AS_PUBLISHED})
    own: Widgets = {
        page.OFFER: fetching.offer_spanbert,
        page.PAIR: _pair,
        page.NO_PAIR: partial(selection.require, runs=2, gold=False),
        RUN_AGAIN: retrieval.offer_to_run,
        spanbert.MISSING: _missing,
        SIDE_BY_SIDE: _side_by_side,
    }
    show_page(
        lambda query: blocks(selection.current(), query, current_notes, _open, retrieval.results),
        own,
    )


def _open(corpus: str, pair: tuple[str, ...], others: tuple[str, ...]) -> Selection | None:
    source = next((each for each in sources.stored_sources() if each.label == corpus), None)
    if source is None or not source.runs.keys() >= {*pair, *others}:
        return None
    chosen = selection.select(source, [*pair, *others], DEFAULT_SCORING)
    if chosen.problems:
        raise CorefscopeError(chosen.problems[0])
    if chosen.evaluations:
        parsing.wait_with_progress(chosen)
    address.carry(corpus=corpus, runs=pair)
    return chosen


def _missing(name: str) -> None:
    if fetching.is_running(name):
        layout.note("The runs are being fetched. They will appear here.")
        return
    st.write("These runs have not been fetched. They come from GitHub, and are at most 10 MB.")
    st.button("Fetch them", on_click=fetching.start_spanbert, type="primary")


def _pair(swap: Link) -> None:
    choose_pair(selection.require(runs=2, gold=False), clears=(layout.ITEM, "run"))
    with st.container(width=100):
        widgets.show_html(anchor(swap, href), key="swap")


def _side_by_side(key: str, view: View, asked: bool) -> None:
    with layout.revealed(key if asked else ""):
        layout.title(key)
        show_view(view, key="disagreement", parameters=DOCUMENT_STATE, height=REST_OF_WINDOW)
