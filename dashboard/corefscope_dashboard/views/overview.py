"""The Overview page."""

from functools import partial

import streamlit as st

from corefscope.report.overview.page import OFFER, page, prepare
from corefscope_dashboard import fetching, selection, sources, widgets
from corefscope_dashboard.blocks import show_page

__all__ = ["blocks", "prepare", "render"]

blocks = page


def render() -> None:
    chosen = selection.require()
    st.html(f"<style>{widgets.static('overview.css')}</style>")
    show_page(partial(blocks, chosen), {OFFER: _offer})


def _offer() -> None:
    if not sources.launch.gold:
        fetching.offer_spanbert()
