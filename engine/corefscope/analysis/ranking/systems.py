"""Systems in order, with the spread of their runs, and which of them really differ."""

import statistics
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from corefscope.analysis.cautions import few_documents
from corefscope.analysis.compare.limits import limits_of
from corefscope.analysis.compare.verdicts import Limit, caution, p_text, reason_withheld
from corefscope.analysis.coverage import documents_to_score
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.entrants import Entrant, Suite, enter, suite_signature
from corefscope.analysis.ranking.pairs import Gap, Tests, ranking_limits
from corefscope.analysis.ranking.steps import choice_notices, contenders, find_series
from corefscope.analysis.ranking.tallies import Codes
from corefscope.formats.reading import some
from corefscope.metrics.significance import FEWEST_TO_TELL, corrected
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import CorefscopeError, Notice, counted, worded


class Spread(NamedTuple):
    """A figure over a system's runs."""

    values: list[float]

    @property
    def mean(self) -> float:
        return statistics.fmean(self.values)

    @property
    def sd(self) -> float | None:
        """The sample standard deviation, which one run does not have."""
        return float(np.std(self.values, ddof=1)) if len(self.values) > 1 else None


@dataclass(frozen=True, eq=False)
class Standing:
    """One system. Scores are fractions of 1, and on a suite they are means over its datasets."""

    name: str
    entrants: Sequence[Entrant]

    @property
    def runs(self) -> list[str]:
        return [each.name for each in self.entrants]

    @property
    def conll_f1(self) -> Spread:
        return self.score("conll")

    @property
    def typical(self) -> Entrant:
        """Its middle run by CoNLL F1."""
        return sorted(self.entrants, key=lambda each: each.conll_f1)[len(self.entrants) // 2]

    def score(self, metric: str, part: str = "f1", dataset: str | None = None) -> Spread:
        found = (e.scores if dataset is None else e.by_dataset[dataset] for e in self.entrants)
        return Spread([float(getattr(each[metric], part)) for each in found])

    def error_count(self, kind: ErrorType | None = None) -> Spread:
        return Spread([e.error_counts[kind] if kind else len(e.errors) for e in self.entrants])

    @cached_property
    def persistence(self) -> dict[str, Codes]:
        """The distinct errors that it makes in `every_run`, and in only `some_runs`."""
        made = np.concatenate([np.unique(each.errors) for each in self.entrants])
        errors, runs = np.unique(made, return_counts=True)
        always = runs == len(self.entrants)
        return {"every_run": errors[always], "some_runs": errors[~always]}


_Pair = tuple[Standing, Standing]


class Ranking:
    """`suite_name` names a folder of datasets. Without it, `suite` holds one corpus."""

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
        if samples < 100 or seed < 0:
            raise CorefscopeError("A ranking takes at least 100 samples, and a seed of 0 or more.")
        self.is_suite = bool(suite_name)
        self.label = suite_name or next(iter(suite.values()))[0].label
        self.samples, self.seed = samples, seed
        given = {run.name: run.provenance for _, runs in suite.values() for run in runs}
        self._oracles = [name for name, provenance in given.items() if provenance.oracle]
        real = {name: provenance for name, provenance in given.items() if not provenance.oracle}
        if not real:
            raise CorefscopeError(
                f"There is no system to rank on {self.label}."
                + " An oracle is never ranked." * bool(given),
                "Name files or runs after the gold, or give --group NAME=GLOB.",
            )
        self._series = find_series(real, numbered=numbered)
        members = contenders(real, self._series.values())
        self._choices = list(choice_notices(real, self._series.values(), members))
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
        entered = {each.name: each for each in enter(suite, names, scoring)}
        systems = [Standing(name, [entered[run] for run in own]) for name, own in members.items()]
        self.systems = sorted(systems, key=lambda system: (-system.conll_f1.mean, system.name))
        """Best first."""
        self.entrants = [each for system in self.systems for each in system.entrants]

    def __repr__(self) -> str:
        return f"<Ranking of {counted(len(self.systems), 'system')} on {self.label}>"

    @cached_property
    def datasets(self) -> Mapping[str, Sequence[Evaluation]]:
        """The evaluations of the runs that have each dataset, or if none has, of all."""
        return {
            name: [e.evaluations[name] for e in self.entrants if name not in e.lacks]
            or [e.evaluations[name] for e in self.entrants]
            for name in self._suite
        }

    @property
    def documents(self) -> int:
        return sum(len(first.gold.documents) for first, *_ in self.datasets.values())

    @cached_property
    def signature(self) -> str:
        firsts = [first for first, *_ in self.datasets.values()]
        return suite_signature(firsts, self._scoring) if self.is_suite else firsts[0].signature

    @cached_property
    def curves(self) -> list[Curve]:
        """A training's checkpoints are scored apart from the other systems."""
        found = []
        for name, series in self._series.items():
            entrants = enter(self._suite, list(series.runs.values()), self._scoring)
            found.append(Curve(name, dict(zip(series.runs, entrants, strict=True))))
        return found

    @cached_property
    def hard_cases(self) -> Codes:
        """The errors that every run of every system makes."""
        made = np.concatenate([system.persistence["every_run"] for system in self.systems])
        errors, systems = np.unique(made, return_counts=True)
        return np.asarray(errors[systems == len(self.systems)])

    @cached_property
    def _tests(self) -> Tests:
        return Tests({s.name: s.entrants for s in self.systems}, self.samples, self.seed)

    def interval(self, system: Standing) -> tuple[float, float] | None:
        """Of its mean CoNLL F1: 95%, over both runs and documents."""
        return self._tests.interval(system.name)

    @cached_property
    def gaps(self) -> dict[tuple[str, str], Gap]:
        """Every pair of systems, the higher one first. Each is tested on its own documents."""
        pairs = list(combinations(self.systems, 2))
        verdicts = {
            (a.name, b.name): tests.verdict(b.name, a.name)
            for tests, own in self._by_documents(pairs)
            for a, b in own
        }
        found = [verdicts[a.name, b.name] for a, b in pairs]
        family = corrected(verdict.difference for verdict in found)
        return {
            (verdict.b, verdict.a): Gap(replace(verdict, difference=difference))
            for verdict, difference in zip(found, family, strict=True)
        }

    def _by_documents(self, pairs: Sequence[_Pair]) -> Iterator[tuple[Tests, list[_Pair]]]:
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
            entered = {each.name: each for each in enter(self._suite, names, self._scoring)}
            runs = {system.name: [entered[run] for run in system.runs] for system in systems}
            yield Tests(runs, self.samples, self.seed), own

    def places(self, system: Standing) -> tuple[int, int]:
        """The best and the worst place that it could have, given which systems really differ."""
        winners = [gap.verdict.winner for pair, gap in self.gaps.items() if system.name in pair]
        beaten = winners.count(system.name)
        return 1 + len(winners) - beaten - winners.count(None), len(self.systems) - beaten

    @cached_property
    def ties(self) -> list[range]:
        """The longest stretches of `systems` in which every two are tied. They may overlap."""
        names = [system.name for system in self.systems]
        found, start = [], 0
        for position, name in enumerate(names):
            verdicts = {at: self.gaps[names[at], name].verdict for at in range(start, position)}
            apart = [at for at, verdict in verdicts.items() if verdict.winner or verdict.withheld]
            if apart:
                found.append(range(start, position))
                start = apart[-1] + 1
        return [tie for tie in (*found, range(start, len(names))) if len(tie) > 1]

    @property
    def of_systems(self) -> bool:
        """Whether every system has several runs. If not, a result is about runs."""
        return all(len(system.entrants) > 1 for system in self.systems)

    @cached_property
    def limits(self) -> list[Limit]:
        if not self.is_suite:
            found = limits_of(next(iter(self.datasets.values())))
            # Two systems of one run each are a comparison. Two seeds of one system are not.
            return [x for x in found if x.code != "not_like_for_like" or len(self.systems) == 2]
        found = ranking_limits(self.entrants)
        if self._left_out:
            text = f"Datasets that some run lacks are left out: {some(self._left_out, 50)}."
            found.append(Limit("datasets_left_out", text))
        return found

    @property
    def withheld(self) -> str:
        """Why no system may be called the best, or be put in bold. Empty where one may."""
        return reason_withheld(self.limits)

    @property
    def winner(self) -> str | None:
        """The system that is significantly ahead of every other, if there is one."""
        first = self.systems[0]
        clear = len(self.systems) > 1 and self.places(first) == (1, 1)
        return first.name if clear and not self.withheld else None

    @cached_property
    def verdict(self) -> str:
        """The headline, with every limit."""
        return f"{self.headline} {caution(self.limits)}".strip()

    @cached_property
    def headline(self) -> str:
        """The leader's verdicts against all the others, in one sentence."""
        first, *others = self.systems
        score = f"{100 * first.conll_f1.mean:.1f} {'macro ' * self.is_suite}CoNLL F1"
        if len(first.entrants) > 1:
            score += f" over {len(first.entrants)} runs"
        if not others:
            return f"{first.name} scores {score}."
        if self.withheld:
            return f"No winner is named: {self.withheld}."
        verdicts = [self.gaps[first.name, other.name].verdict for other in others]
        if self.winner:
            found = verdicts[0].difference
            best = "is the best system" if self.of_systems else "has the best runs"
            best = best if len(first.entrants) > 1 else "is the best run"
            own = f" on {verdicts[0].size:,} documents" * (verdicts[0].size > self.documents)
            return (
                f"{first.name} {best}, with {score}:"
                f" {100 * found.difference:.1f} points ahead of {verdicts[0].a}{own}, more than"
                f" chance would give ({p_text(found.deciding_p)})."
            )
        highest = f"{first.name} has the highest score, {score}, but"
        rivals = [verdict for verdict in verdicts if verdict.winner != first.name]
        if ahead := [verdict.a for verdict in rivals if verdict.winner]:
            return f"{highest} on all the documents that they share, it loses to {some(ahead, 3)}."
        if (size := max(verdict.size for verdict in rivals)) < FEWEST_TO_TELL:
            return f"{highest} on {counted(size, 'document')} no test can tell."
        return f"{highest} it is tied with {some([verdict.a for verdict in rivals], 3)}."

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        found = [notice for each in self.entrants for notice in each.notices]
        if self._oracles:
            text = f"An oracle is never ranked, so {some(self._oracles, 3)} had no place."
            found.append(Notice("oracle", text, len(self._oracles), self._oracles[0]))
        found += self._choices
        single = [system.name for system in self.systems if len(system.entrants) == 1]
        if single and len(self.systems) > 1:
            text = (
                f"There is only one run of {some(single, 3)}. A difference from such a system may "
                "be its seed's doing, which no test of one run can see."
            )
            found.append(Notice("one_run", text, len(single), single[0]))
        if not self.is_suite:
            found += few_documents(next(iter(self.datasets.values()))[0].gold)
        return tuple(dict.fromkeys(found))

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)
