"""Warnings and failures as messages, and users' text made safe for Streamlit's Markdown."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import streamlit as st

from corefscope.problems import CorefscopeError, Notice, counted

_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")
# Streamlit turns these into emoji, icons, arrows and links after it has undone the escapes.
_SHORTCUT = re.compile(r":(?=\S)|@|(?<=www)(?=\.)|[<>-](?=[-=>])", re.IGNORECASE)
_OPEN_WARNINGS = 2


def markdown_text(text: object) -> str:
    """Users' text for a label, a caption or any other place where Streamlit reads Markdown."""
    parted = _SHORTCUT.sub("\\g<0>\u2060", " ".join(str(text).split()))
    return _PUNCTUATION.sub(r"\\\g<0>", parted)


def notice(text: str) -> None:
    st.warning(markdown_text(text), icon=":material/warning:")


def show_warnings(warnings: Iterable[Notice | str]) -> None:
    """Each warning once. The first stay in view; a long list folds."""
    distinct = list(dict.fromkeys(w if isinstance(w, str) else w.message for w in warnings))
    shown = len(distinct) if len(distinct) <= _OPEN_WARNINGS + 1 else _OPEN_WARNINGS
    for warning in distinct[:shown]:
        notice(warning)
    if rest := distinct[shown:]:
        with st.expander(counted(len(rest), "more warning"), icon=":material/warning:"):
            st.markdown("\n".join(f"- {markdown_text(warning)}" for warning in rest))


@contextmanager
def problems_shown() -> Iterator[None]:
    """Show a CorefscopeError as a message. Every page runs in it; a fragment needs its own."""
    try:
        yield
    except CorefscopeError as error:
        st.error(markdown_text(error.message), icon=":material/error:")
