"""The Compare page."""

from functools import partial

import streamlit as st

from corefscope.report.compare import page
from corefscope.report.compare.sections.documents import SIDE_BY_SIDE
from corefscope.report.compare.sections.parts import Sides
from corefscope.report.elements.links import Link, anchor
from corefscope.report.viewer import View
from corefscope_dashboard import blind_judging, layout, selection, widgets
from corefscope_dashboard.blocks import Widgets, href, show_page
from corefscope_dashboard.fetching import offer_spanbert
from corefscope_dashboard.pair_controls import choose_pair
from corefscope_dashboard.tag_bar import current_notes
from corefscope_dashboard.viewer_component import DOCUMENT_STATE, REST_OF_WINDOW, show_view
from corefscope_dashboard.views.compare import published

blocks = page.page


def render() -> None:
    own: Widgets = {
        page.OFFER: offer_spanbert,
        page.PAIR: _pair,
        page.NO_PAIR: partial(selection.require, runs=2, gold=False),
        page.CHOOSING: _choosing,
        page.PUBLISHED: published.render,
        SIDE_BY_SIDE: _side_by_side,
    }
    show_page(partial(blocks, selection.current(), notes=current_notes), own)


def _pair(swap: Link) -> None:
    choose_pair(selection.require(runs=2, gold=False), clears=(layout.ITEM, "run"))
    with st.container(width=100):
        widgets.show_html(anchor(swap, href), key="swap")


def _choosing(sides: Sides) -> None:
    blind_judging.render(sides.chosen)


def _side_by_side(key: str, view: View, asked: bool) -> None:
    with layout.revealed(key if asked else ""):
        layout.title(key)
        show_view(view, key="disagreement", parameters=DOCUMENT_STATE, height=REST_OF_WINDOW)
