"""Layout helpers that several pages share."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import streamlit as st

from corefscope_dashboard.scripts import mount

ITEM = "error"
"""The parameter that names the chosen item of a list."""
HIDDEN: dict[str, Any] = {"label_visibility": "collapsed"}


def note(text: str, *, lead: str = "") -> None:
    st.html(f'<p class="cs-note"><b>{escape(lead)}</b> {escape(text)}</p>')


def title(text: str, aside: str = "") -> None:
    words = f"{escape(text)} <span>{escape(aside)}</span>"
    st.html(f'<div class="cs-title" role="heading" aria-level="3">{words}</div>')


@contextmanager
def revealed(asked: str) -> Iterator[None]:
    """Draw a container for evidence, and scroll to it when a click opens it.

    `asked` names the click that opened it: the page scrolls when it changes.
    """
    with st.container(gap="xsmall", key="evidence"):
        yield
        mount("reveal", {"asked": asked}, key="reveal")
