"""The Data page: what is stored, and three ways to get more."""

import streamlit as st

from corefscope_dashboard import controls, selection, widgets
from corefscope_dashboard.views.data import fetch, own_text, parts, stored, upload

_SECTIONS = {
    "stored": ("Corpora and runs", stored.render),
    "upload": ("Upload files", upload.render),
    "fetch": ("Public corpora", fetch.render),
    "try": ("Try a model on your text", own_text.render),
}


def render() -> None:
    st.html(f"<style>{widgets.static('data.css')}</style>")
    labels = {name: label for name, (label, _) in _SECTIONS.items()}
    section = controls.segments(
        "Section", "section", labels, label_visibility="collapsed", clears=("show", "of", "models")
    )
    with st.container():
        parts.show_announcement()
    _SECTIONS[section][1](selection.store())
