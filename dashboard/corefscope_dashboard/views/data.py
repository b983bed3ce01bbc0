"""The Data page: what is stored, and three ways to get more."""

import streamlit as st

from corefscope_dashboard import controls, selection, widgets
from corefscope_dashboard.views import data_fetch, data_parts, data_stored, data_try, data_upload

_SECTIONS = {
    "stored": ("Corpora and runs", data_stored.render),
    "upload": ("Upload files", data_upload.render),
    "fetch": ("Public corpora", data_fetch.render),
    "try": ("Try a model on your text", data_try.render),
}


def render() -> None:
    st.html(f"<style>{widgets.static('data.css')}</style>")
    labels = {name: label for name, (label, _) in _SECTIONS.items()}
    section = controls.segments(
        "Section", "section", labels, label_visibility="collapsed", clears=("show", "of", "models")
    )
    with st.container():
        data_parts.show_announcement()
    _SECTIONS[section][1](selection.store())
