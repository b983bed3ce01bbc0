"""Fetches that go on whatever the user does meanwhile, with their progress on every page."""

import logging
from dataclasses import dataclass
from threading import Lock, Thread

import streamlit as st

from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.public.corpora import SPANBERT, SPANBERT_VIEW
from corefscope_dashboard import address, widgets
from corefscope_dashboard.messages import markdown_text

_WATCHED, _SAID, _ASKED_ON = "fetching.watched", "fetching.said", "fetching.asked on"
_TITLE = "BERT against SpanBERT"


@dataclass(eq=False)
class _Fetch:
    label: str
    share: float = 0.0
    activity: str = "Starting"
    outcome: str = ""
    """Empty while it runs."""
    failed: bool = False

    def run(self) -> None:
        from corefscope.store.fetch import fetch, summary

        try:
            added = fetch(self.label, progress=self._note)
            self.outcome = summary(self.label, added, Store())
        except CorefscopeError as error:
            self.failed, self.outcome = True, f"{self.label} was not fetched. {error.message}"
        except Exception:
            logging.getLogger("corefscope").exception("Fetching %s failed.", self.label)
            self.failed, self.outcome = True, f"Fetching {self.label} met a fault in corefscope."

    def _note(self, done: int, total: int, activity: str) -> None:
        self.share, self.activity = done / total, f"{activity}, {done} of {total}"


_fetches: dict[str, _Fetch] = {}  # The last of each label. All tabs share them.
_starting = Lock()


def is_running(label: str) -> bool:
    return label in _fetches and not _fetches[label].outcome


def start(label: str) -> None:
    """For a button's `on_click`. A fetch that is running is joined, not started again."""
    with _starting:
        if not is_running(label):
            _fetches[label] = _Fetch(label)
            Thread(target=_fetches[label].run, daemon=True).start()
    st.session_state.setdefault(_WATCHED, {})[label] = _fetches[label]
    st.session_state[_ASKED_ON] = address.page()
    st.session_state.pop(_SAID, None)


def offer_spanbert() -> None:
    """One click to the comparison, which first fetches whatever it lacks."""
    st.button(
        _TITLE,
        icon=":material/compare_arrows:",
        help=markdown_text(f"{SPANBERT.description} The first time, 7 MB come from GitHub."),
        on_click=start,
        args=(SPANBERT.name,),
        disabled=is_running(SPANBERT.name),
        key="offer-spanbert",
    )


def show_status() -> None:
    """What is being fetched, and how it ended. That stays until the user turns the page."""
    watched: dict[str, _Fetch] = st.session_state.setdefault(_WATCHED, {})
    watched |= {label: each for label, each in list(_fetches.items()) if not each.outcome}
    if ended := [watched.pop(label) for label, each in list(watched.items()) if each.outcome]:
        ready = any(each.label == SPANBERT.name and not each.failed for each in ended)
        if ready and st.session_state.get(_ASKED_ON) == address.page():
            address.go("compare", **SPANBERT_VIEW)
        st.session_state[_SAID] = (address.page(), ended)
    page, ended = st.session_state.get(_SAID, ("", []))
    if page == address.page():
        for each in ended:
            _say(each)
    else:
        st.session_state.pop(_SAID, None)
    if watched:
        _progress(list(watched.values()))


def _say(ended: _Fetch) -> None:
    if ended.failed:
        st.error(markdown_text(ended.outcome), icon=":material/error:")
    else:
        st.success(markdown_text(ended.outcome), icon=":material/check_circle:")
    if ended.label == SPANBERT.name:
        published = address.url("compare", section="published")
        link = (
            widgets.link("See the thesis's published tables instead", published)
            if ended.failed
            else widgets.link(_TITLE, address.fresh("compare", **SPANBERT_VIEW))
        )
        widgets.show_html(link, key="fetched")


@st.fragment(run_every=0.7)
def _progress(running: list[_Fetch]) -> None:
    if any(each.outcome for each in running):
        st.rerun(scope="app")
    for each in running:
        st.progress(each.share, markdown_text(f"Fetching {each.label}: {each.activity}"))
