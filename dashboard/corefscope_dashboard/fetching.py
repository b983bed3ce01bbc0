"""Download corpora in the background, and show the progress on every page."""

import logging
from dataclasses import dataclass
from threading import Lock, Thread

import streamlit as st

from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.public.corpora import COUNTER_GAP, SPANBERT, SPANBERT_VIEW
from corefscope_dashboard import address
from corefscope_dashboard.messages import markdown_text

_WATCHED, _SAID = "fetching.watched", "fetching.said"
_OF_SPANBERT = (COUNTER_GAP, SPANBERT.name)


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
            with _fetching:
                added = fetch(self.label, progress=self._note)
            self.outcome = summary(self.label, added, Store())
        except CorefscopeError as error:
            self.failed, self.outcome = True, f"{self.label} was not fetched. {error.message}"
        except Exception:
            logging.getLogger("corefscope").exception("Fetching %s failed.", self.label)
            self.failed, self.outcome = (
                True,
                f"Fetching {self.label} failed because of a bug in corefscope.",
            )

    def _note(self, done: int, total: int, activity: str) -> None:
        self.share, self.activity = done / total, f"{activity}, {done} of {total}"


_fetches: dict[str, _Fetch] = {}  # The last of each label. All tabs share them.
_starting = Lock()
_fetching = Lock()  # One at a time, so that the first that was asked for is soon done.


def is_running(label: str) -> bool:
    return label in _fetches and not _fetches[label].outcome


def start(*labels: str) -> None:
    """Start downloads in the background, as a button's `on_click`.

    A fetch that is running is joined, not started again.
    """
    # Streamlit may stop the script at any use of the session state, so those come first.
    watched = st.session_state.setdefault(_WATCHED, {})
    st.session_state.pop(_SAID, None)
    with _starting:
        for label in labels:
            if not is_running(label):
                _fetches[label] = _Fetch(label)
                Thread(target=_fetches[label].run, daemon=True).start()
            watched[label] = _fetches[label]


def offer_spanbert() -> None:
    """Draw a button that opens the comparison with SpanBERT, and fetches what that needs."""
    about = (
        "The thesis's two models, on published runs. The first time, 10 MB are downloaded from"
        " GitHub."
    )
    icon = ":material/compare_arrows:"
    if st.button("BERT against SpanBERT", "offer-spanbert", about, start_spanbert, icon=icon):
        address.go("compare", **SPANBERT_VIEW)


def start_spanbert() -> None:
    from corefscope.store.fetch import files_to_fetch

    if missing := [label for label in _OF_SPANBERT if files_to_fetch(label, Store())]:
        start(*missing)


def is_at_spanbert() -> bool:
    """Whether the address is that of BERT against SpanBERT, which has runs of its own."""
    return address.page() == "compare" and address.read("section") in ("spanbert", "published")


def show_status() -> None:
    """Show the running downloads. How one ended stays in view until the user turns the page."""
    watched: dict[str, _Fetch] = st.session_state.setdefault(_WATCHED, {})
    watched |= {label: each for label, each in list(_fetches.items()) if not each.outcome}
    page, earlier = st.session_state.get(_SAID, ("", []))
    ended = [each for each in watched.values() if each.outcome]
    shown = _OF_SPANBERT if is_at_spanbert() else ()  # There, the result says it.
    news = [each for each in ended if each.failed or each.label not in shown]
    said = [*(earlier if page == address.page() else ()), *news]
    st.session_state[_SAID] = (address.page(), said)
    for each in ended:  # Only now, or a script that was stopped above would lose its outcome.
        watched.pop(each.label, None)
    for each in said:
        _say(each)
    if watched:
        _progress(list(watched.values()))


def _say(ended: _Fetch) -> None:
    if ended.failed:
        st.error(markdown_text(ended.outcome), icon=":material/error:")
    else:
        st.success(markdown_text(ended.outcome), icon=":material/check_circle:")


@st.fragment(run_every=0.7)
def _progress(running: list[_Fetch]) -> None:
    if any(each.outcome for each in running):
        st.rerun(scope="app")
    for each in running:
        st.progress(each.share, markdown_text(f"Fetching {each.label}: {each.activity}"))
