"""Systems in order, with the spread of their runs, and which of them really differ."""

import statistics
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations
from typing import NamedTuple

import numpy as np

from corefscope.analysis.cautions import few_documents
from corefscope.analysis.compare.comparison import FEWEST_TO_TELL
from corefscope.analysis.compare.verdicts import p_text
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.entrants import Entrant, Suite, enter, suite_signature
from corefscope.analysis.ranking.steps import choice_notices, contenders, find_series
from corefscope.analysis.ranking.tallies import Codes
from corefscope.formats.reading import some
from corefscope.metrics import scores
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import (
    CONFIDENCE,
    MultiBootstrap,
    holm,
    multi_bootstrap,
    randomisation_p_value,
)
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


class Gap(NamedTuple):
    """How far one system's mean CoNLL F1 is above another's."""

    ahead: str
    behind: str
    difference: float
    margin: float | None
    """Of the 95% interval. This and the p-values are None where documents are too few."""
    p_value: float | None
    p_corrected: float | None
    """For the number of pairs, by Holm's method."""

    @property
    def differs(self) -> bool:
        return self.p_corrected is not None and self.p_corrected < 1 - CONFIDENCE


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
        self._suite, self._scoring = suite, scoring
        self._series = find_series(real, numbered=numbered)
        members = contenders(real, self._series.values())
        self._choices = list(choice_notices(real, self._series.values(), members))
        names = list(chain(*members.values()))
        entered = {each.name: each for each in enter(suite, names, dict.fromkeys(suite, scoring))}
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
        """A training's checkpoints are scored on the documents that they have in common."""
        scorings = {
            name: replace(self._scoring, singletons=first.singletons)
            for name, (first, *_) in self.datasets.items()
        }
        found = []
        for name, series in self._series.items():
            entrants = enter(self._suite, list(series.runs.values()), scorings)
            found.append(Curve(name, dict(zip(series.runs, entrants, strict=True))))
        return found

    @cached_property
    def hard_cases(self) -> Codes:
        """The errors that every run of every system makes."""
        made = np.concatenate([system.persistence["every_run"] for system in self.systems])
        errors, systems = np.unique(made, return_counts=True)
        return np.asarray(errors[systems == len(self.systems)])

    @cached_property
    def _bootstrap(self) -> MultiBootstrap | None:
        if self.documents < FEWEST_TO_TELL:
            return None
        return multi_bootstrap(
            [np.stack([e.tallies[name].counts for e in self.entrants], 1) for name in self._suite],
            [len(system.entrants) for system in self.systems],
            _conll,
            samples=self.samples,
            seed=self.seed,
        )

    def interval(self, system: Standing) -> tuple[float, float] | None:
        """Of its mean CoNLL F1: 95%, over both runs and documents."""
        if self._bootstrap is None:
            return None
        margin = float(self._bootstrap.margins[self.systems.index(system)])
        return max(0.0, system.conll_f1.mean - margin), min(1.0, system.conll_f1.mean + margin)

    @cached_property
    def gaps(self) -> dict[tuple[str, str], Gap]:
        """Every pair of systems, the higher one first."""
        pairs = list(combinations(self.systems, 2))
        tests: list[list[float | None]] = [[None] * 3] * len(pairs)
        if pairs and (found := self._bootstrap):
            upper = np.triu_indices(len(self.systems), 1)
            p_values = found.p_values[upper]
            if len(self.entrants) == 2 and not self.is_suite:
                # With no seeds and no other pair, this is a comparison, and must agree with one.
                of_a, of_b = (own.counts for e in self.entrants for own in e.tallies.values())
                p_values = np.atleast_1d(randomisation_p_value(of_a, of_b, _conll, seed=self.seed))
            tests = np.stack(
                [found.difference_margins[upper], p_values, holm(p_values)], 1
            ).tolist()
        means = {system: system.conll_f1.mean for system in self.systems}
        return {
            (a.name, b.name): Gap(a.name, b.name, means[a] - means[b], *test)
            for (a, b), test in zip(pairs, tests, strict=True)
        }

    def places(self, system: Standing) -> tuple[int, int]:
        """The best and the worst place that it could have, given which systems really differ."""
        at = self.systems.index(system)
        above = sum(self.gaps[other.name, system.name].differs for other in self.systems[:at])
        below = sum(self.gaps[system.name, other.name].differs for other in self.systems[at + 1 :])
        return 1 + above, len(self.systems) - below

    @cached_property
    def ties(self) -> list[range]:
        """The longest stretches of `systems` in which no two really differ. They may overlap."""
        names = [system.name for system in self.systems]
        found, start = [], 0
        for position, name in enumerate(names):
            apart = [at for at in range(start, position) if self.gaps[names[at], name].differs]
            if apart:
                found.append(range(start, position))
                start = apart[-1] + 1
        return [tie for tie in (*found, range(start, len(names))) if len(tie) > 1]

    @cached_property
    def verdict(self) -> str:
        """Who leads, and what that rests on where some run lacks something."""
        every = [each for entrant in self.entrants for each in entrant.evaluations.values()]
        sentences = [self._lead()]
        if any(len(each.gold.documents) < len(each.whole.documents) for each in every):
            sentences.append("Documents that some run lacks are left out.")
        if any(each.gold.by_key.keys() - each.run.predictions.keys() for each in every):
            sentences.append("What a run lacks counts against it.")
        return " ".join(sentences)

    def _lead(self) -> str:
        first, *others = self.systems
        score = f"{100 * first.conll_f1.mean:.1f} {'macro ' * self.is_suite}CoNLL F1"
        if len(first.entrants) > 1:
            score += f" over {len(first.entrants)} runs"
        if not others:
            return f"{first.name} scores {score}."
        gaps = [self.gaps[first.name, other.name] for other in others]
        if gaps[0].p_corrected is None:
            size = counted(self.documents, "document")
            return f"{first.name} has the highest score, {score}, but on {size} no test can tell."
        if tied := [gap.behind for gap in gaps if not gap.differs]:
            rivals = some(tied, 3)
            return f"{first.name} has the highest score, {score}, but it is tied with {rivals}."
        return (
            f"{first.name} is best, with {score}: {100 * gaps[0].difference:.1f} points ahead of "
            f"{gaps[0].behind}, more than chance would give ({p_text(gaps[0].p_corrected)})."
        )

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


def _conll(totals: Floats) -> Floats:
    return scores(totals)["conll"].f1
