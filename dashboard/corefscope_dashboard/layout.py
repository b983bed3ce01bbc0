"""What the sections of several pages are laid out with."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from html import escape
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from corefscope_dashboard import widgets
from corefscope_dashboard.scripts import mount

ITEM = "error"
"""The parameter that names the chosen item of a list."""
HIDDEN: dict[str, Any] = {"label_visibility": "collapsed"}


def style() -> None:
    st.html(f"<style>{widgets.static('compare.css')}</style>")


def note(text: str, *, lead: str = "") -> None:
    st.html(f'<p class="cs-note"><b>{escape(lead)}</b> {escape(text)}</p>')


def title(text: str, aside: str = "") -> None:
    words = f"{escape(text)} <span>{escape(aside)}</span>"
    st.html(f'<div class="cs-title" role="heading" aria-level="3">{words}</div>')


def callout(text: str) -> None:
    st.html(f'<p class="cs-callout" role="status">{escape(text)}</p>')


def halves(*, stacked: bool = False) -> Sequence[DeltaGenerator]:
    """Two places side by side, or one under the other for what needs the page's width."""
    return [st.container(), st.container()] if stacked else st.columns(2, gap="large")


@contextmanager
def revealed(asked: str) -> Iterator[None]:
    """Holds evidence. `asked` names the click that opened it: the page scrolls when it changes."""
    with st.container(gap="xsmall", key="evidence"):
        yield
        mount("reveal", {"asked": asked}, key="reveal")
