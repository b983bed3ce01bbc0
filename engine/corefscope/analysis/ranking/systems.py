"""Systems in order, with the spread of their runs, and which of them really differ."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, combinations
from typing import Any, NamedTuple

import numpy as np

from corefscope.analysis.cautions import few_documents
from corefscope.analysis.compare.limits import limits_of
from corefscope.analysis.compare.verdicts import Limit, Verdict
from corefscope.analysis.coverage import documents_to_score
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.order import Order
from corefscope.analysis.ranking.pairs import ConllTests, ranking_limits
from corefscope.analysis.ranking.suite_runs import (
    Suite,
    SuiteRun,
    evaluate_on_suite,
    suite_signature,
)
from corefscope.analysis.ranking.tallies import Codes
from corefscope.formats.reading import some
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import CorefscopeError, Notice, counted, worded


class Spread(NamedTuple):
    """The mean and the spread of a figure over a system's runs."""

    values: list[float]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def sd(self) -> float | None:
        """The sample standard deviation, which one run does not have."""
        return float(np.std(self.values, ddof=1)) if len(self.values) > 1 else None

    def record(self) -> dict[str, Any]:
        """Give the spread as plain values for JSON."""
        bounds = {"min": min(self.values), "max": max(self.values)}
        return {"mean": self.mean, "sd": self.sd, **bounds, "values": self.values}


@dataclass(frozen=True, eq=False)
class Standing:
    """One system's results in a ranking.

    Scores are fractions of 1, and on a suite they are means over its datasets.
    """

    name: str
    suite_runs: Sequence[SuiteRun]

    @property
    def runs(self) -> list[str]:
        return [each.name for each in self.suite_runs]

    @property
    def conll_f1(self) -> Spread:
        return self.score("conll")

    @property
    def mean(self) -> float:
        return self.conll_f1.mean

    @property
    def typical(self) -> SuiteRun:
        """Its middle run by CoNLL F1."""
        return sorted(self.suite_runs, key=lambda each: each.conll_f1)[len(self.suite_runs) // 2]

    def score(self, metric: str, part: str = "f1", dataset: str | None = None) -> Spread:
        found = (e.scores if dataset is None else e.by_dataset[dataset] for e in self.suite_runs)
        return Spread([float(getattr(each[metric], part)) for each in found])

    def error_count(self, kind: ErrorType | None = None) -> Spread:
        return Spread([e.error_counts[kind] if kind else len(e.errors) for e in self.suite_runs])

    @cached_property
    def persistence(self) -> dict[str, Codes]:
        """The distinct errors that it makes in `every_run`, and in only `some_runs`."""
        made = np.concatenate([np.unique(each.errors) for each in self.suite_runs])
        errors, runs = np.unique(made, return_counts=True)
        always = runs == len(self.suite_runs)
        return {"every_run": errors[always], "some_runs": errors[~always]}


_Pair = tuple[Standing, Standing]


class Ranking(Order[Standing]):
    """Systems in order of CoNLL F1, with the tests between them.

    `suite_name` names a folder of datasets. Without it, `suite` holds one corpus.
    """

    def __init__(
        self,
        suite: Suite,
        scoring: Scoring = DEFAULT_SCORING,
        *,
        suite_name: str = "",
        numbered: bool = False,
        samples: int = 2000,
        seed: int = 0,
    ) -> None:
        label = suite_name or next(iter(suite.values()))[0].label
        given = {run.name: run.provenance for _, runs in suite.values() for run in runs}
        super().__init__(label, given, numbered, samples, seed)
        self.is_suite = bool(suite_name)
        self.measure = f"{'macro ' * self.is_suite}CoNLL F1"
        members = self._members
        names = list(chain(*members.values()))
        self._left_out = [
            dataset
            for dataset, (_, runs) in suite.items()
            if "common" in scoring.documents and not {run.name for run in runs}.issuperset(names)
        ]
        suite = {name: dataset for name, dataset in suite.items() if name not in self._left_out}
        if not suite:
            raise CorefscopeError(f"The runs have no dataset of {self.label} in common.")
        self._suite, self._scoring = suite, scoring
        evaluated = {each.name: each for each in evaluate_on_suite(suite, names, scoring)}
        systems = [Standing(name, [evaluated[run] for run in own]) for name, own in members.items()]
        self.systems = sorted(systems, key=lambda system: (-system.conll_f1.mean, system.name))
        self.suite_runs = [each for system in self.systems for each in system.suite_runs]

    def __repr__(self) -> str:
        return f"<Ranking of {counted(len(self.systems), 'system')} on {self.label}>"

    @cached_property
    def datasets(self) -> Mapping[str, Sequence[Evaluation]]:
        """The evaluations of the runs that have each dataset, or if none has, of all."""
        return {
            name: [e.evaluations[name] for e in self.suite_runs if name not in e.lacks]
            or [e.evaluations[name] for e in self.suite_runs]
            for name in self._suite
        }

    @property
    def documents(self) -> int:
        return sum(len(first.gold.documents) for first, *_ in self.datasets.values())

    @property
    def size(self) -> int:
        return self.documents

    @cached_property
    def signature(self) -> str:
        firsts = [first for first, *_ in self.datasets.values()]
        return suite_signature(firsts, self._scoring) if self.is_suite else firsts[0].signature

    @cached_property
    def curves(self) -> list[Curve]:
        """The scores of each training's checkpoints, which are not part of the ranking."""
        found = []
        for name, series in self._series.items():
            suite_runs = evaluate_on_suite(self._suite, list(series.runs.values()), self._scoring)
            found.append(Curve(name, dict(zip(series.runs, suite_runs, strict=True))))
        return found

    @cached_property
    def hard_cases(self) -> Codes:
        """The errors that every run of every system makes."""
        made = np.concatenate([system.persistence["every_run"] for system in self.systems])
        errors, systems = np.unique(made, return_counts=True)
        return np.asarray(errors[systems == len(self.systems)])

    @cached_property
    def _tests(self) -> ConllTests:
        return ConllTests({s.name: s.suite_runs for s in self.systems}, self.samples, self.seed)

    def interval(self, system: Standing) -> tuple[float, float] | None:
        """Give the 95% interval of a system's mean CoNLL F1, over both runs and documents."""
        return self._tests.interval(system.name)

    def _verdicts(self) -> list[Verdict]:
        pairs = list(combinations(self.systems, 2))
        verdicts = {
            (a.name, b.name): tests.verdict(b.name, a.name)
            for tests, own in self._by_documents(pairs)
            for a, b in own
        }
        return [verdicts[a.name, b.name] for a, b in pairs]

    def _by_documents(self, pairs: Sequence[_Pair]) -> Iterator[tuple[ConllTests, list[_Pair]]]:
        """Pairs that have more documents in common than all systems have are scored again."""

        def scored(system: Standing) -> frozenset[tuple[str, str]]:
            keys: set[tuple[str, str]] = set()
            for name, (gold, runs) in self._suite.items():
                own = [run for run in runs if run.name in system.runs]
                keys.update(
                    (name, k) for k in documents_to_score(gold, own, self._scoring)[0].by_key
                )
            return frozenset(keys)

        documents = {system: scored(system) for system in self.systems}
        groups: dict[frozenset[tuple[str, str]], list[_Pair]] = {}
        for a, b in pairs:
            groups.setdefault(documents[a] & documents[b], []).append((a, b))
        for keys, own in groups.items():
            if len(keys) == self.documents:
                yield self._tests, own
                continue
            systems = dict.fromkeys(chain(*own))
            names = [run for system in systems for run in system.runs]
            evaluated = {
                each.name: each for each in evaluate_on_suite(self._suite, names, self._scoring)
            }
            runs = {system.name: [evaluated[run] for run in system.runs] for system in systems}
            yield ConllTests(runs, self.samples, self.seed), own

    @cached_property
    def limits(self) -> list[Limit]:
        if not self.is_suite:
            limits = limits_of(next(iter(self.datasets.values())))
            # Two systems of one run each are a comparison. Two seeds of one system are not.
            return [x for x in limits if x.code != "not_like_for_like" or len(self.systems) == 2]
        limits = ranking_limits(self.suite_runs)
        if self._left_out:
            text = f"Datasets that some run lacks are left out: {some(self._left_out, 50)}."
            limits.append(Limit("datasets_left_out", text))
        return limits

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        notices = [notice for each in self.suite_runs for notice in each.notices]
        notices += self._choices
        if not self.is_suite:
            notices += few_documents(next(iter(self.datasets.values()))[0].gold)
        return tuple(dict.fromkeys(notices))

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)
