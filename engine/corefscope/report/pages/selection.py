"""What a page is about: a corpus, the chosen runs and their scoring."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import TYPE_CHECKING, TypeVar, cast

from corefscope.documents import Corpus, Provenance, Run
from corefscope.options import Scoring
from corefscope.problems import Notice
from corefscope.report.elements.links import Link, Value, to
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.signing import Stamp

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Selection:
    """A corpus, the chosen runs and their scoring.

    The dashboard shares one between tabs, so nothing in it may be changed.
    """

    gold: Corpus
    systems: list[Run]
    """In the order of their letters: A, B, C."""
    scoring: Scoring
    slots: list[int]
    """Each run's place in the palette."""
    available: Mapping[str, Provenance]
    """Every run of the corpus, chosen or not, by name."""
    _kept: dict[Hashable, object] = field(default_factory=dict, repr=False, kw_only=True)

    @staticmethod
    def of(evaluations: Sequence["Evaluation"], slots: Sequence[int] | None = None) -> "Selection":
        """The selection of runs that were evaluated together, for a command or an export."""
        runs, first = [each.run for each in evaluations], evaluations[0]
        available = {run.name: run.provenance for run in runs}
        places = list(slots or range(len(runs)))
        chosen = Selection(first.whole, runs, first.scoring, places, available)
        chosen.remember("selection.evaluations", lambda: list(evaluations))
        return chosen

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something once for this selection."""
        if key not in self._kept:
            self._kept[key] = compute()
        return cast(T, self._kept[key])

    @property
    def label(self) -> str:
        """How an address names the corpus."""
        return self.gold.label

    @property
    def has_gold(self) -> bool:
        return any(document.entities for document in self.gold.documents)

    @property
    def evaluations(self) -> list["Evaluation"]:
        """An evaluation of each run, or none if the corpus has no gold entities."""
        return self.remember("selection.evaluations", self._evaluate)

    @property
    def signature(self) -> str:
        return self.evaluations[0].signature if self.evaluations else ""

    @property
    def notices(self) -> list[Notice]:
        of_runs = (side.notices for side in self.evaluations or self.systems)
        return [*self.gold.notices, *chain(*of_runs)]

    @property
    def stamp(self) -> Stamp:
        """The signature and cautions for the tables and charts of these runs."""
        runs = self.evaluations
        return self.remember("selection.stamp", lambda: Stamp.of_runs(runs) if runs else Stamp())

    @property
    def names(self) -> dict[str, str]:
        """The runs' names, by the labels that tables give them."""
        return {run_label(run): run.name for run in self.systems}

    def in_text(self, key: str, error: str | None = None, run: str | None = None) -> Link:
        """Link to a document on the Documents page: at an error of `run`, or else at a passage."""
        from corefscope.report.viewer.excerpts import Entry

        beyond_two = run in [system.name for system in self.systems[2:]]
        name = Entry(key, error, run or "").name if error else None
        beside, passage = run if beyond_two else None, None if run else error
        return to("documents", document=key, error=name, beside=beside, passage=passage)

    def runs_to_open(self, key: str, compared: Iterable[Run]) -> dict[str, Value]:
        """The parameters that let the Documents page show a document in the `compared` runs.

        That page has only the documents that all the chosen runs have. So if another run lacks this
        one, only the compared runs are opened.
        """
        if key in self.evaluations[0].gold.by_key:
            return {}
        return {"runs": [run.name for run in compared], "beside": None}

    def _evaluate(self) -> list["Evaluation"]:
        from corefscope.analysis.evaluation import evaluate_runs

        if not (self.systems and self.has_gold):
            return []
        return evaluate_runs(gold=self.gold, systems=self.systems, scoring=self.scoring)
