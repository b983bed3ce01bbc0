"""Streamlit may end a script at any use of its session state. No download may be lost to that."""

from contextlib import suppress
from types import SimpleNamespace

import pytest

from corefscope_dashboard import fetching

LABELS = ["counter-gap", "spanbert"]


class StoppedError(Exception):
    pass


class State(dict):
    """A session state that stops the script at its `stop_at`th use."""

    stop_at = 0

    def use(self, method, *arguments):
        self.stop_at -= 1
        if self.stop_at == 0:
            raise StoppedError
        return getattr(super(), method)(*arguments)

    def setdefault(self, *arguments):
        return self.use("setdefault", *arguments)

    def pop(self, *arguments):
        return self.use("pop", *arguments)

    def __setitem__(self, *arguments):
        self.use("__setitem__", *arguments)


@pytest.fixture
def session(monkeypatch):
    """Each download fails at once. `said` collects the messages that the page shows."""
    session = SimpleNamespace(session_state=State(), said=[])
    monkeypatch.setattr(fetching, "st", session)
    monkeypatch.setattr(fetching, "_fetches", {})
    monkeypatch.setattr(fetching, "_say", lambda ended: session.said.append(ended.label))
    monkeypatch.setattr(fetching, "Thread", lambda target, daemon: SimpleNamespace(start=target))
    monkeypatch.setattr(fetching._Fetch, "run", lambda self: vars(self).update(outcome="Failed."))
    monkeypatch.setattr(fetching.address, "page", lambda: "data")
    return session


@pytest.mark.parametrize("stop_at", [1, 2, 3])
def test_an_outcome_is_shown_though_a_script_was_stopped(stop_at, session):
    fetching.start_spanbert()
    session.session_state.stop_at = stop_at
    with suppress(StoppedError):
        fetching.show_status()
    session.session_state.stop_at = 0
    session.said.clear()
    fetching.show_status()
    assert session.said == LABELS


@pytest.mark.parametrize("stop_at", [1, 2, 3])
def test_a_click_starts_both_downloads_or_neither(stop_at, session):
    session.session_state.stop_at = stop_at
    with suppress(StoppedError):
        fetching.start_spanbert()
    assert list(fetching._fetches) in ([], LABELS)
