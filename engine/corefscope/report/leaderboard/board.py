"""What the Leaderboard page is about: every run of a corpus or a suite, and their ranking."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from corefscope.analysis.compare.limits import document_limits
from corefscope.analysis.ranking.systems import Ranking, Standing
from corefscope.documents import Provenance
from corefscope.problems import Notice
from corefscope.report.elements.links import Link, Value, here, to

EVIDENCE = ("of", "made", "step", "type", "dataset", "error")
"""The parameters that say which errors are listed."""


class Dataset(NamedTuple):
    corpus: str
    """Its label in an address."""
    runs: Collection[str]


@dataclass(frozen=True, eq=False)
class Candidates:
    """The runs that could be ranked."""

    runs: Mapping[str, Provenance]
    datasets: Mapping[str, Dataset]
    is_suite: bool
    rank: Callable[[tuple[str, ...], bool], tuple[Ranking, list[Notice]]]
    """Ranks the named runs, told whether any number in a name is a step. It also says which runs
    could not be opened."""


@dataclass(frozen=True, eq=False)
class Board:
    """A ranking, with the datasets that its links lead to."""

    ranking: Ranking
    datasets: Mapping[str, Dataset]

    @cached_property
    def systems(self) -> dict[str, Standing]:
        return {system.name: system for system in self.ranking.systems}

    def link(
        self, page: str, runs: Sequence[str], dataset: str = "", **query: Value
    ) -> Link | None:
        """Link to a page on these runs.

        No page shows a whole suite, so its figures open the datasets.
        """
        if self.ranking.is_suite and not dataset:
            return here(section="datasets")
        corpus, known = self.datasets[dataset or next(iter(self.datasets))]
        present = [run for run in runs if run in known]
        return to(page, corpus=corpus, runs=present, a=None, b=None, **query) if present else None

    def link_to_figure(
        self, page: str, runs: Sequence[str], dataset: str = "", **query: Value
    ) -> Link | None:
        """Link to a page that scores these runs on the ranking's documents.

        If other runs narrowed those, they are opened too, so that the page has the same figure.
        """
        narrowing = self._narrowing.get(dataset or next(iter(self.ranking.datasets)), ())
        others = [run for run in narrowing if run not in runs]
        if others and page == "errors":
            query["run"] = runs
        return self.link(page, [*runs, *others], dataset, **query)

    @cached_property
    def _narrowing(self) -> dict[str, tuple[str, ...]]:
        """For each dataset, the runs because of which some of its documents are left out."""
        return {
            name: limit.runs
            for name, evaluations in self.ranking.datasets.items()
            if (first := evaluations[0]).gold is not first.whole
            for limit in document_limits(
                first.whole, first.gold, [each.run for each in evaluations], first.asked.documents
            )
            if limit.code == "documents_left_out"
        }
