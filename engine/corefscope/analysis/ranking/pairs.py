"""The verdict on each pair of a ranking's systems."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from math import isnan
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from corefscope.analysis.compare.comparison import conll_difference, tested_documents
from corefscope.analysis.compare.limits import document_limits
from corefscope.analysis.compare.verdicts import Limit, Remedy, Verdict
from corefscope.analysis.ranking.suite_runs import SuiteRun
from corefscope.formats.reading import some
from corefscope.metrics.counts import conll_statistic
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import (
    FEWEST_TO_TELL,
    Difference,
    MultiBootstrap,
    multi_bootstrap,
    score_interval,
)
from corefscope.problems import counted

R = TypeVar("R")

_MOST_FOR_RANDOMISATION = 10
"""Systems. With more, the test's smallest p-value would not outlast the correction for pairs."""


class Gap(NamedTuple):
    """How far one system's mean score is above another's, on all the documents that they share.

    What was not tested is None.
    """

    verdict: Verdict

    @property
    def ahead(self) -> str:
        return self.verdict.a if self._is_reversed else self.verdict.b

    @property
    def behind(self) -> str:
        return self.verdict.b if self._is_reversed else self.verdict.a

    @property
    def difference(self) -> float:
        return abs(self.verdict.difference.difference)

    @property
    def _is_reversed(self) -> bool:
        """Whether A leads on the pair's own documents, though B leads on those that all have."""
        return self.verdict.difference.difference < 0

    @property
    def interval(self) -> tuple[float, float] | None:
        low, high = self.verdict.difference.low, self.verdict.difference.high
        if isnan(low):
            return None
        return (-high, -low) if self._is_reversed else (low, high)

    @property
    def margin(self) -> float | None:
        """The distance from the difference to the end of its 95% interval on the side of 0."""
        bounds = self.interval
        return bounds and abs(self.difference - bounds[0])

    @property
    def p_value(self) -> float | None:
        return None if isnan(p := self.verdict.difference.p_value) else p

    @property
    def p_corrected(self) -> float | None:
        """The p-value, corrected for the number of pairs by Holm's method."""
        return None if isnan(p := self.verdict.difference.p_holm) else p

    @property
    def differs(self) -> bool:
        return self.verdict.winner is not None

    def record(self) -> dict[str, Any]:
        names = "ahead behind difference interval margin p_value p_corrected differs".split()
        found = {name: getattr(self, name) for name in names}
        return found | {"documents": self.verdict.size, "verdict": self.verdict.record()}


class Tests(ABC, Generic[R]):
    """Intervals and tests for systems whose runs were all evaluated on the same documents."""

    def __init__(self, systems: Mapping[str, Sequence[R]], samples: int, seed: int) -> None:
        self._systems, self._samples, self._seed = systems, samples, seed
        self._places = {name: at for at, name in enumerate(systems)}
        self._runs = list(chain(*systems.values()))

    @abstractmethod
    def _tables(self, run: R) -> list[Floats]:
        """Its counts on each dataset, with a row for each unit to resample."""

    @abstractmethod
    def _statistic(self, totals: Floats) -> Floats: ...

    @abstractmethod
    def _paired(self, a: R, b: R) -> Difference:
        """The test of a comparison."""

    @abstractmethod
    def _size(self, runs: Sequence[R]) -> int:
        """How many units some of these runs have."""

    @abstractmethod
    def _limits(self, runs: Sequence[R]) -> list[Limit]: ...

    def interval(self, system: str) -> tuple[float, float] | None:
        """Give the 95% interval of a system's mean score.

        A single run has the interval that it has on any other page.
        """
        if self._size(self._runs) < FEWEST_TO_TELL:
            return None
        if self._is_one_table(system):
            low, high = score_interval(self._tables(self._systems[system][0])[0], self._statistic)
            return float(low), float(high)
        mean, margin = self._mean(system), float(self._bootstrap.margins[self._places[system]])
        return max(0.0, mean - margin), min(1.0, mean + margin)

    def verdict(self, a: str, b: str) -> Verdict:
        """Give the verdict on two systems, not yet corrected for the number of pairs."""
        runs_of_a, runs_of_b = self._systems[a], self._systems[b]
        of_a, of_b = self._mean(a), self._mean(b)
        untested = Verdict(
            a,
            b,
            Difference(of_a, of_b, of_b - of_a),
            self._size([*runs_of_a, *runs_of_b]),
            self._limits([*runs_of_a, *runs_of_b]),
            of_systems=min(len(runs_of_a), len(runs_of_b)) > 1,
        )
        if untested.withheld or untested.size < FEWEST_TO_TELL:
            return untested
        few = len(self._systems) <= _MOST_FOR_RANDOMISATION
        if few and self._is_one_table(a) and self._is_one_table(b):
            return replace(untested, difference=self._paired(runs_of_a[0], runs_of_b[0]))
        at, gap = (self._places[a], self._places[b]), of_b - of_a
        margin, p_value = self._bootstrap.difference_margins[at], self._bootstrap.p_values[at]
        test = map(float, (gap - margin, gap + margin, p_value))
        return replace(untested, difference=Difference(of_a, of_b, gap, *test))

    @cached_property
    def _bootstrap(self) -> MultiBootstrap:
        return multi_bootstrap(
            [np.stack(tables, 1) for tables in zip(*map(self._tables, self._runs), strict=True)],
            list(map(len, self._systems.values())),
            self._statistic,
            samples=self._samples,
            seed=self._seed,
        )

    def _is_one_table(self, system: str) -> bool:
        first, *others = self._systems[system]
        return not others and len(self._tables(first)) == 1

    def _mean(self, system: str) -> float:
        tables = chain(*map(self._tables, self._systems[system]))
        return float(np.mean([self._statistic(table.sum(axis=0)) for table in tables]))


class ConllTests(Tests[SuiteRun]):
    def _tables(self, run: SuiteRun) -> list[Floats]:
        return run.units

    def _statistic(self, totals: Floats) -> Floats:
        return conll_statistic(totals)

    def _paired(self, a: SuiteRun, b: SuiteRun) -> Difference:
        return conll_difference(a.units[0], b.units[0], seed=self._seed)

    def _size(self, runs: Sequence[SuiteRun]) -> int:
        sides = ([each.evaluations[name] for each in runs] for name in runs[0].evaluations)
        return sum(tested_documents(side[0].gold, (e.run for e in side)) for side in sides)

    def _limits(self, runs: Sequence[SuiteRun]) -> list[Limit]:
        return ranking_limits(runs)


def ranking_limits(suite_runs: Sequence[SuiteRun]) -> list[Limit]:
    """The limits that come from datasets and documents. On a suite, each names its dataset."""
    datasets = list(suite_runs[0].evaluations)
    alike = all(each.lacks == suite_runs[0].lacks for each in suite_runs)
    limits = []
    for each in (each for each in suite_runs if each.lacks):
        fact = f"{each.name} lacks {len(each.lacks):,} of {counted(len(datasets), 'dataset')}"
        text = f"{fact}, counted as 0: {some(each.lacks, 50)}."
        remedy = Remedy("Use the datasets that every run has", {"documents": "common"})
        limits.append(Limit("missing_datasets", text, (each.name,), "" if alike else fact, remedy))
    for name in datasets:
        present = [each.evaluations[name] for each in suite_runs if name not in each.lacks]
        if not present:
            continue
        first, runs = present[0], [each.run for each in present]
        for limit in document_limits(first.whole, first.gold, runs, first.asked.documents):
            reason = limit.reason and f"{limit.reason} of {name}"
            named = limit._replace(text=f"{name}: {limit.text}", reason=reason)
            limits.append(named if len(datasets) > 1 else limit)
    return limits
