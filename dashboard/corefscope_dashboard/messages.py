"""Warnings and failures as messages, and users' text made safe for Streamlit's Markdown."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from corefscope.problems import CorefscopeError, Notice, counted

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, icons, arrows and links after it has undone the escapes.
_SHORTCUT = re.compile(r":(?=\S)|@|(?<=www)(?=\.)|[<>-](?=[-=>])", re.IGNORECASE)
_OPEN_WARNINGS = 2
_WEIGHTY = {
    "documents_left_out",
    "missing_datasets",
    "missing_documents",
    "shifted_offsets",
    "trained_on_gold",
    "unopened_run",
}


def markdown_text(text: object) -> str:
    """Escape users' text for a label, a caption or anywhere else that Streamlit reads Markdown."""
    parted = _SHORTCUT.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", parted)


def notice(text: str) -> None:
    st.warning(markdown_text(text), icon=":material/warning:")


def show_warnings(warnings: Iterable[Notice | str]) -> None:
    """Show each warning once. In a long list, all but the first few are folded away."""
    distinct = list(dict.fromkeys(w if isinstance(w, str) else w.message for w in warnings))
    shown = len(distinct) if len(distinct) <= _OPEN_WARNINGS + 1 else _OPEN_WARNINGS
    for warning in distinct[:shown]:
        notice(warning)
    if rest := distinct[shown:]:
        with st.expander(counted(len(rest), "more warning"), icon=":material/warning:"):
            st.markdown("\n".join(f"- {markdown_text(warning)}" for warning in rest))


def caution_line(notices: Iterable[Notice]) -> str:
    """Return the HTML of one line that unfolds into every notice.

    What changes the figures comes first.
    """
    ordered = sorted(notices, key=lambda notice: notice.code not in _WEIGHTY)
    messages = [escape(text) for text in dict.fromkeys(notice.message for notice in ordered)]
    if not messages:
        return ""
    first, *rest = messages
    more = f"<b>{len(rest)} more</b>" if rest else ""
    return (
        f'<details class="cs-cautions" role="alert"><summary><span>{first}</span>{more}</summary>'
        f"{''.join(f'<p>{message}</p>' for message in rest)}</details>"
    )


@contextmanager
def problems_shown() -> Iterator[None]:
    """Show a CorefscopeError as a message. Every page runs in it; a fragment needs its own."""
    try:
        yield
    except CorefscopeError as error:
        st.error(markdown_text(error.message), icon=":material/error:")
