"""What the sections of the Data page share."""

from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import NoReturn

import streamlit as st

from corefscope.formats.source import visible_files
from corefscope.problems import CorefscopeError, counted
from corefscope.store import Store
from corefscope_dashboard import address, widgets
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.views.data.staging import Staging

_MOST_LISTED = 8
_ANNOUNCEMENT, _FAILURE = "data.announcement", "data.failure"


def title(name: str, aside: str = "") -> None:
    st.html(
        f'<div class="cs-card-title" role="heading" aria-level="3"><bdi>{escape(name)}</bdi> '
        f"<small>{escape(aside)}</small></div>"
    )


def facts(values: Mapping[str, str]) -> None:
    rows = "".join(f"<dt>{escape(k)}</dt><dd>{escape(v)}</dd>" for k, v in values.items())
    st.html(f'<dl class="cs-facts">{rows}</dl>')


def whole_number(text: str, what: str) -> int | None:
    """The number in a field that may be left empty."""
    if text and not (text.isascii() and text.isdigit() and len(text) < 16):
        raise CorefscopeError(f"{what} must be a whole number, not “{text}”.")
    return int(text) if text else None


def source_label(staging: Staging, path: Path) -> str:
    """An uploaded file's name, or a folder's with the number of its files."""
    name = staging.shown(path)
    if not path.is_dir():
        return str(name)
    files = counted(len(visible_files(path)), "file")
    return f"{name}/ ({files})" if name.name else files


def staged_line(staging: Staging, path: Path) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        title(source_label(staging, path))
        remove_button(staging, path)


def staged_lines(staging: Staging, path: Path) -> None:
    """A line for each file under `path`, or one line for all of them if they are many."""
    files = visible_files(path)
    for each in files if len(files) <= _MOST_LISTED else [path]:
        staged_line(staging, each)


def remove_button(staging: Staging, path: Path) -> None:
    st.button(
        markdown_text(f"Remove {source_label(staging, path)}"),
        key=f"take-out {path.relative_to(staging.folder)}",
        type="tertiary",
        icon=":material/close:",
        on_click=staging.remove,
        args=(path,),
    )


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


def report_failure(text: str) -> None:
    """Say at the top of the page what went wrong in a callback, which cannot draw there itself."""
    st.session_state[_FAILURE] = text


def show_failure() -> None:
    if failure := st.session_state.pop(_FAILURE, None):
        st.error(markdown_text(failure), icon=":material/error:")


def show_announcement() -> None:
    with st.container():  # Always there, so that the widgets below keep their places.
        show_failure()
        if announcement := st.session_state.get(_ANNOUNCEMENT):
            if not address.redirect():  # Otherwise the page is drawn again in a moment.
                del st.session_state[_ANNOUNCEMENT]
            text, addresses = announcement
            st.success(markdown_text(text), icon=":material/check_circle:")
            if addresses:
                links(addresses, key="announcement")
