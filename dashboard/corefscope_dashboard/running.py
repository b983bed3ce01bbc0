"""The systems that a page may run, and the background jobs that run them.

A page can run our own models. An endpoint or a function can be named only on the command line,
since one is sent the text and the other is code.
"""

import logging
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from threading import Lock, Thread
from typing import Any

import streamlit as st

from corefscope.cli.model_options import SystemFlags, open_systems
from corefscope.neural.catalog import CARD, available_models, models_installed
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.systems import Progress, System, open_system
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.messages import markdown_text

Step = tuple[str, Callable[[Progress], object]]
"""A name for the progress bar and for a failure, and the work."""

launched: dict[str, System] = {}
"""Those that were named when the dashboard was started, by the names of their runs."""

_SEEN_TO_END = "running.seen to end"
_loaded = Memo(2)
_QUICKEST = "distilroberta"


def launch(models: Sequence[str], prompt: str | None, reading: ReadOptions, **options: Any) -> None:
    """Open the systems that the command line names, so that a wrong one starts nothing."""
    flags = SystemFlags(prompt=Path(prompt) if prompt else None, **options)
    for system in open_systems(models, Store(), flags, reading):
        if launched.setdefault(system.name, system) is not system:
            raise CorefscopeError(f"Two of the systems would be called {system.name}. Rename one.")


def available_systems(store: Store) -> dict[str, str]:
    """Describe each system that a page may run, by its name. The quickest model comes first."""
    cards = available_models(store) if models_installed() else []
    cards.sort(key=lambda card: card.name != _QUICKEST)
    own = {card.name: card.description for card in cards}
    return own | {name: system.description for name, system in launched.items()}


def system_named(name: str, store: Store) -> System:
    """Open one of the systems that a page may run. The last two of our models stay loaded."""
    if name in launched:
        return launched[name]
    for card in available_models(store):
        if card.name == name:
            key = card.folder, (card.folder / CARD).stat().st_mtime_ns
            return _loaded.get(key, lambda: open_system(card.folder, store))  # noqa: B023
    raise CorefscopeError(f"There is no system {name!r} here.")


@dataclass(eq=False)
class _Job:
    share: float = 0.0
    activity: str = "Waiting for its turn"
    failures: list[str] = field(default_factory=list)
    waiting: int = 0
    """How many steps are not done yet."""

    def run(self, steps: Sequence[Step]) -> None:
        for name, work in steps:

            def note(stage: str, done: int, total: int, name: str = name) -> None:
                self.share = done / max(total, 1)
                self.activity = f"{name}. {stage}: {done:,} of {total:,}"

            try:
                with _one_at_a_time:
                    self.share, self.activity = 0.0, f"Starting {name}…"
                    work(note)
            except CorefscopeError as error:
                self.failures.append(f"{name} did not finish. {error.message}")
            except (Exception, SystemExit):
                logging.getLogger("corefscope").exception("Running %s failed.", name)
                self.failures.append(f"{name} failed unexpectedly. The terminal has the details.")
            with _counting:
                self.waiting -= 1


_jobs: dict[Hashable, _Job] = {}  # The last on each subject. All tabs share them.
_one_at_a_time, _counting = Lock(), Lock()


def start(subject: Hashable, steps: Sequence[Step]) -> None:
    """Do the steps in the background. If the subject has a job under way, they are added to it."""
    with _counting:
        if not is_busy(subject):
            _jobs[subject] = _Job()
        _jobs[subject].waiting += len(steps)
    Thread(target=_jobs[subject].run, args=(steps,), daemon=True).start()


def is_busy(subject: Hashable) -> bool:
    return subject in _jobs and _jobs[subject].waiting > 0


def show_status(subject: Hashable) -> bool:
    """Show what failed and what is under way, and return whether the page must wait for it.

    A tab always waits for one more run of its script after a job has ended, since the run that
    sees the end may have listed the store before it.
    """
    if not (job := _jobs.get(subject)):
        return False
    with st.container(gap="xsmall"):
        for failure in job.failures:
            st.error(markdown_text(failure), icon=":material/error:")
        if waits := job not in st.session_state.setdefault(_SEEN_TO_END, set()):
            _progress(job)
    return waits


@st.fragment(run_every=0.7)
def _progress(job: _Job) -> None:
    if not job.waiting:
        st.session_state[_SEEN_TO_END].add(job)
        st.rerun(scope="app")
    st.progress(job.share, markdown_text(job.activity))
