"""The script that Streamlit runs: the navigation, the choice of runs, and the open page."""

import logging
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from corefscope.report.elements.assets import style_sheet
from corefscope_dashboard import address, choice_bar, downloads, fetching, saving, selection
from corefscope_dashboard.messages import problems_shown
from corefscope_dashboard.scripts import mount, static
from corefscope_dashboard.views import challenge

_TURNS = "app.turns"


class Page(NamedTuple):
    """One page of the navigation: its module, its title and what it needs."""

    module: str
    """In `views`. Its first part is the page's address."""
    title: str
    shows_runs: bool = True
    picks_runs: bool = True
    """False for a page that takes all the runs of the chosen corpus."""
    has_charts: bool = False
    """Whether it opens with a chart, so that the browser should load Plotly at once."""

    @property
    def path(self) -> str:
        return self.module.partition(".")[0]


PAGES = (
    Page("overview", "Overview", has_charts=True),
    Page("errors", "Errors"),
    Page("breakdowns", "Breakdowns"),
    Page("documents", "Documents"),
    Page("compare.page", "Compare"),
    Page("text", "Your text"),
    Page("leaderboard.page", "Leaderboard", picks_runs=False, has_charts=True),
    Page("lab.page", "Detector and linker", shows_runs=False),
    Page("data.page", "Data", shows_runs=False),
)
_NOW_ON_YOUR_TEXT = {("data", "try"): "write", ("compare", "choose"): "judge"}
"""Where the bookmarks of two sections lead."""


def main() -> None:
    """Draw the navigation and the open page.

    Streamlit is not told of the pages, since its own navigation would write the address.
    """
    address.enter()
    if section := _NOW_ON_YOUR_TEXT.get((address.page(), address.read("section"))):
        address.go("text", **{**address.parameters(), "section": section})
    view = next((view for view in PAGES if view.path == address.page()), PAGES[0])
    st.set_page_config(f"{view.title} · corefscope", static("icon.svg"), layout="wide")
    st.html(f"<style>{style_sheet()}{static('shell.css')}{static('controls.css')}</style>")
    selection.make_current(None)
    top, above, body = st.container(key="navigation"), st.container(), _place_for(view)

    with downloads.collected() as files:

        @cache
        def frame() -> address.Redirect | None:
            """Draw the navigation, once. Returns the redirect that went with it."""
            with top:
                return _frame(view, files)

        try:
            try:
                with above:
                    _above(view, on_known=frame)
            finally:
                frame()
            with body, problems_shown():
                if not challenge.render():
                    import_module(f"corefscope_dashboard.views.{view.module}").render()
        except Exception:
            logging.getLogger("corefscope").exception("The %s page failed.", view.title)
            st.error(
                "This page failed because of a bug in corefscope. Your data is untouched. The"
                " terminal that started the dashboard has the details.",
                icon=":material/error:",
            )
    if address.redirect() != frame():
        st.rerun()


def _above(view: Page, on_known: Callable[[], object]) -> None:
    with st.container(gap="xsmall", key="fetching"):
        if view.path != address.page():
            address.reject("the page", address.page())
        fetching.show_status()
    if view.shows_runs and not fetching.is_at_spanbert():
        choice_bar.choose(picks_runs=view.picks_runs, on_known=on_known)


def _frame(opened: Page, files: str) -> address.Redirect | None:
    redirect = address.redirect()
    data = {
        "pages": [(address.fresh(view.path), view.title, view is opened) for view in PAGES],
        "address": address.drawn(),
        "redirect": redirect and {"id": redirect.id, "source": redirect.source},
        "choice": address.carried(),
        "carried": address.CARRIED,
        "weights": address.WEIGHTS,
        "hasCharts": opened.has_charts,
        "files": files,
        "store": saving.store_id(),
    }
    mount("frame", data, key="frame")
    return redirect


def _place_for(view: Page) -> DeltaGenerator:
    """Pages take turns in two places, or the last page would stand until the new one is whole."""
    last, turns = st.session_state.get(_TURNS, (view.path, 0))
    turns += last != view.path
    st.session_state[_TURNS] = view.path, turns
    if turns % 2:
        st.empty()
    place = st.container(key="page")
    if not turns % 2:
        st.empty()
    return place


if __name__ == "__main__":
    main()
