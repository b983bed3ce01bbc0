"""The chosen corpus, runs and scoring, with everything computed from them."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, TypeVar

import streamlit as st

from corefscope import glossary
from corefscope.options import Scoring
from corefscope.problems import Notice, counted
from corefscope.report.elements.runs import colour_slots
from corefscope.report.pages import selection as pages
from corefscope.store import Store
from corefscope_dashboard import address, widgets
from corefscope_dashboard.memo import Memo
from corefscope_dashboard.sources import CorpusSource, stored_sources

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation

T = TypeVar("T")

_CURRENT = "selection.current"
_selections = Memo(6)
_evaluations = Memo(6)


@dataclass(frozen=True, eq=False)
class Selection(pages.Selection):
    """A selection with its source, whose cache several threads can use."""

    source: CorpusSource
    problems: list[str]
    """Why a chosen run is not among `systems`."""
    _memo: Memo = field(default_factory=lambda: Memo(200), repr=False)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for this choice, for as long as its files stay the same."""
        return self._memo.get(key, compute)

    @property
    def label(self) -> str:
        return self.source.label

    @property
    def notices(self) -> list[Notice]:
        unopened = (Notice("unopened_run", why) for why in (*self.problems, *self.source.problems))
        of_runs = (side.notices for side in self.evaluations or self.systems)
        return [*unopened, *self.gold.notices, *chain(*of_runs)]

    def _evaluate(self) -> list["Evaluation"]:
        from corefscope.analysis.evaluation import evaluate_runs
        from corefscope.notes.columns import StoredNotes

        if not (self.systems and self.has_gold):
            return []
        names = [run.name for run in self.systems]
        home = store().home
        # The same runs in another order, as after a swap of A and B, are not scored again.
        found = _evaluations.get(
            (self.source.label, self.source.stamp, frozenset(names), self.scoring, home),
            lambda: evaluate_runs(
                gold=self.gold, systems=self.systems, scoring=self.scoring, notes=StoredNotes(home)
            ),
        )
        return sorted(found, key=lambda evaluation: names.index(evaluation.run.name))


def select(source: CorpusSource, names: Sequence[str], scoring: Scoring) -> Selection:
    def load() -> Selection:
        gold, systems, problems = source.open(names)
        slots = colour_slots([run.name for run in systems], list(source.runs))
        return Selection(gold, systems, scoring, slots, source.runs, source, problems)

    return _selections.get((source.label, source.stamp, tuple(names), scoring), load)


def make_current(chosen: Selection | None) -> None:
    st.session_state[_CURRENT] = chosen


def current() -> Selection | None:
    """This tab's choice. None if there is no corpus, or the chosen one cannot be opened."""
    chosen: Selection | None = st.session_state.get(_CURRENT)
    return chosen


def store() -> Store:
    return Store()


def require(runs: int = 1, gold: bool = True) -> Selection:
    """This tab's choice. If it lacks what the page needs, say what to do, and stop."""
    chosen = current()
    if chosen is None or (gold and not chosen.has_gold) or len(chosen.systems) < runs:
        _say_what_is_missing(chosen, runs, gold)
        st.stop()
    return chosen


def _say_what_is_missing(chosen: Selection | None, runs: int, gold: bool) -> None:
    data = {"Go to the Data page": address.url("data")}
    if chosen is None:
        advice = "Upload a gold file and a system's output, or fetch a public corpus."
        widgets.empty_state("No corpus is open", advice, data)
    elif gold and not chosen.has_gold:
        widgets.empty_state(
            f"{chosen.gold.label} has no gold entities",
            "Scores and errors need a gold file. Without one you can still read each run's "
            "entities, and see where two runs disagree.",
            {"Documents": address.url("documents"), "Compare": address.url("compare")},
        )
    elif chosen.problems or (chosen.source.problems and len(chosen.source.runs) < runs):
        advice = (
            "The message above says why. Choose another run, or import or predict this one "
            "again. The Data page can remove it."
        )
        widgets.empty_state("A run cannot be opened", advice, data)
    elif len(chosen.source.runs) < runs:
        number = len(chosen.source.runs)
        having = f"only {counted(number, 'run')}" if number else "no run yet"
        widgets.empty_state(
            f"{chosen.gold.label} has {having}",
            f"{glossary.RUN} Choose another corpus above, or upload an output.",
            {**_splits_with(runs, chosen.gold.name), **data},
        )
    else:
        widgets.empty_state(
            f"Choose {'a run' if runs == 1 else counted(runs, 'run')}",
            f"{glossary.RUN} Pick from the list above.",
        )


def _splits_with(runs: int, corpus: str) -> dict[str, str]:
    """Links to the corpus's splits that have enough runs."""
    return {
        f"{source.label} has {counted(len(source.runs), 'run')}": address.here(
            corpus=source.label, runs=None
        )
        for source in stored_sources()
        if source.label.startswith(f"{corpus}:") and len(source.runs) >= runs
    }
