"""The Detector and linker page."""

from functools import partial

import streamlit as st

from corefscope.lab.storage import load_studies
from corefscope.report.lab.choice import Lab, Source
from corefscope.report.lab.examples import FETCH
from corefscope.report.lab.page import page
from corefscope_dashboard import fetching, selection, sources, widgets
from corefscope_dashboard.blocks import show_page
from corefscope_dashboard.messages import show_warnings


def render() -> None:
    st.html(f"<style>{widgets.static('lab.css')}</style>")
    studies, problems = load_studies()
    show_warnings(problems)
    offers = filter(None, (sources.launched_source(), *sources.stored_sources()))
    texts = {
        offer.label: Source(
            offer.title, offer.runs, offer.default_runs, partial(selection.select, offer)
        )
        for offer in offers
    }
    show_page(partial(page, Lab(studies, texts)), {FETCH: _offer_fetch})


def _offer_fetch(label: str) -> None:
    busy = fetching.is_running(label)
    words = f"Fetching {label}…" if busy else f"Fetch {label}"
    st.button(words, on_click=fetching.start, args=(label,), disabled=busy)
