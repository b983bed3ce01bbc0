"""The Data page."""

from functools import partial

import streamlit as st

from corefscope.report.data.page import ANNOUNCEMENT, DETAILS, page
from corefscope_dashboard import selection, widgets
from corefscope_dashboard.blocks import show_page
from corefscope_dashboard.views.data import fetch, parts, stored, upload

blocks = page


def render() -> None:
    st.html(f"<style>{widgets.static('data.css')}</style>")
    store = selection.store()
    own = {"upload": upload, "fetch": fetch, DETAILS: stored}
    drawers = {name: partial(module.render, store) for name, module in own.items()}
    show_page(partial(blocks, store), {**drawers, ANNOUNCEMENT: parts.show_announcement})
