"""What the sections of the Data page share."""

from collections.abc import Iterable, Mapping
from html import escape
from typing import NoReturn

import streamlit as st

from corefscope.store import Store
from corefscope_dashboard import address, widgets
from corefscope_dashboard.messages import markdown_text

_ANNOUNCEMENT = "data.announcement"


def title(name: str, aside: str = "") -> None:
    st.html(
        f'<div class="cs-name" role="heading" aria-level="3"><bdi>{escape(name)}</bdi> '
        f"<small>{escape(aside)}</small></div>"
    )


def facts(values: Mapping[str, str]) -> None:
    rows = "".join(f"<dt>{escape(k)}</dt><dd>{escape(v)}</dd>" for k, v in values.items())
    st.html(f'<dl class="cs-facts">{rows}</dl>')


def links(addresses: Mapping[str, str], *, key: str) -> None:
    anchors = "".join(widgets.link(label, href) for label, href in addresses.items())
    widgets.show_html(f'<div class="cs-links">{anchors}</div>', key=key)


def opening(corpus: str, runs: Iterable[str] | None = None, page: str = "overview") -> str:
    """The address of a stored corpus, with these runs or else its usual ones."""
    return address.fresh(page, corpus=corpus, runs=runs)


def first_page(store: Store, corpus: str) -> str:
    """The address of a stored corpus's scores, or of its documents if it has no run."""
    return opening(corpus, page="overview" if store.runs(corpus) else "documents")


def announce(text: str, addresses: Mapping[str, str] | None = None) -> NoReturn:
    """Draw the page afresh, since the store has changed, and say at its top what was done."""
    st.session_state[_ANNOUNCEMENT] = (text, addresses or {})
    st.rerun()


def show_announcement() -> None:
    if announcement := st.session_state.pop(_ANNOUNCEMENT, None):
        text, addresses = announcement
        st.success(markdown_text(text), icon=":material/check_circle:")
        if addresses:
            links(addresses, key="announcement")
