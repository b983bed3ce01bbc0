"""The script that Streamlit runs: the navigation, the choice of runs, and the open page."""

import logging
from functools import cache
from html import escape
from importlib import import_module
from typing import NamedTuple

import streamlit as st

from corefscope.report.elements.assets import style_sheet
from corefscope_dashboard import address, choice_bar, fetching, selection, widgets
from corefscope_dashboard.messages import problems_shown


class Page(NamedTuple):
    module: str
    """In `views`. Its first part is the page's address."""
    title: str
    shows_runs: bool = True
    picks_runs: bool = True
    """False for a page that takes all the runs of the chosen corpus."""

    @property
    def path(self) -> str:
        return self.module.partition(".")[0]


PAGES = (
    Page("overview", "Overview"),
    Page("errors", "Errors"),
    Page("breakdowns", "Breakdowns"),
    Page("documents", "Documents"),
    Page("compare.page", "Compare"),
    Page("leaderboard.page", "Leaderboard", picks_runs=False),
    Page("lab.page", "Detector and linker", shows_runs=False),
    Page("data.page", "Data", shows_runs=False),
)


def _page(view: Page) -> "st.Page":
    def render() -> None:
        import_module(f"corefscope_dashboard.views.{view.module}").render()

    return st.Page(render, title=view.title, url_path=view.path, default=view is PAGES[0])


def _navigation(opened: Page) -> str:
    """Streamlit's own navigation would drop the chosen corpus and runs from the address."""
    links = "".join(
        f'<a href="{escape(address.as_left(view.path))}" '
        f'aria-current="{"page" if view is opened else "false"}">{view.title}</a>'
        for view in PAGES
    )
    return f'<nav class="cs-nav" aria-label="Pages"><b>corefscope</b>{links}</nav>'


def main() -> None:
    page = st.navigation([_page(view) for view in PAGES], position="hidden")
    view = next(view for view in PAGES if view.title == page.title)
    st.set_page_config(f"{view.title} · corefscope", widgets.static("icon.svg"), layout="wide")
    st.html(f"<style>{style_sheet()}{widgets.static('shell.css')}</style>")
    address.enter(view.path)
    selection.make_current(None)

    top = st.container(key="navigation")

    @cache
    def navigate() -> None:
        address.keep_place()
        with top:
            widgets.show_html(_navigation(view), key="navigation")

    try:
        try:
            with st.container(gap="xsmall", key="fetching"):
                fetching.show_status()
            if view.shows_runs:
                choice_bar.choose(picks_runs=view.picks_runs, on_known=navigate)
        finally:
            navigate()
        with problems_shown():
            page.run()
    except Exception:
        logging.getLogger("corefscope").exception("The %s page failed.", view.title)
        st.error(
            "This page met a fault in corefscope. Your data is untouched. The terminal that "
            "started the dashboard has the details.",
            icon=":material/error:",
        )


if __name__ == "__main__":
    main()
