"""Systems in order on a partial gold, by the set's headline measure."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, combinations
from math import isnan
from typing import Any

from corefscope.analysis.challenge.comparison import UNIT, headline_difference, tested_passages
from corefscope.analysis.challenge.evaluating import challenges_of, evaluate_challenge, on_their_own
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation, challenge_limits
from corefscope.analysis.challenge.records import nested, scoring_record
from corefscope.analysis.compare.verdicts import Limit, Verdict
from corefscope.analysis.ranking.order import Order
from corefscope.analysis.ranking.pairs import Tests
from corefscope.analysis.ranking.systems import Ranking, Spread
from corefscope.documents import Corpus, Run
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import Difference
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import Notice, counted, notices_record, worded


@dataclass(frozen=True, eq=False)
class ChallengeStanding:
    """One system's results in a ranking on a challenge set. Scores are fractions of 1."""

    name: str
    evaluations: Sequence[ChallengeEvaluation]

    @property
    def runs(self) -> list[str]:
        return [each.run.name for each in self.evaluations]

    @property
    def mean(self) -> float:
        return self.score(self.evaluations[0].headline.key).mean

    def score(self, measure: str) -> Spread:
        return Spread([each.scores[measure] for each in self.evaluations])

    def record(self) -> dict[str, Any]:
        """Every measure over its runs, for JSON."""
        spreads = {key: self.score(key) for key in self.evaluations[0].scores}
        return nested({key: None if isnan(s.mean) else s.record() for key, s in spreads.items()})


def standings_on_winobias(ranking: Ranking) -> list[ChallengeStanding]:
    """The same systems in the same order, under the set's own measures. Empty on other golds."""
    found = [
        ChallengeStanding(
            system.name,
            challenges_of([*chain(*(e.evaluations.values() for e in system.suite_runs))]),
        )
        for system in ranking.systems
    ]
    return found if found[0].evaluations and not ranking.is_suite else []


class _Tests(Tests[ChallengeEvaluation]):
    def _tables(self, run: ChallengeEvaluation) -> list[Floats]:
        return [run.counts]

    def _statistic(self, totals: Floats) -> Floats:
        return self._runs[0].headline.of(totals)

    def _paired(self, a: ChallengeEvaluation, b: ChallengeEvaluation) -> Difference:
        return headline_difference(a, b, seed=self._seed)

    def _size(self, runs: Sequence[ChallengeEvaluation]) -> int:
        return tested_passages(runs)

    def _limits(self, runs: Sequence[ChallengeEvaluation]) -> list[Limit]:
        return challenge_limits(runs)


class ChallengeRanking(Order[ChallengeStanding]):
    unit = UNIT

    def __init__(
        self,
        gold: Corpus,
        runs: Sequence[Run],
        scoring: Scoring = DEFAULT_SCORING,
        *,
        numbered: bool = False,
        samples: int = 2000,
        seed: int = 0,
    ) -> None:
        super().__init__(gold.label, {r.name: r.provenance for r in runs}, numbered, samples, seed)
        members = self._members
        ranked = [run for run in runs if run.name in chain(*members.values())]
        self.evaluations = evaluate_challenge(gold=gold, systems=ranked, scoring=scoring)
        by_name = {each.run.name: each for each in self.evaluations}
        systems = (
            ChallengeStanding(n, [by_name[run] for run in own]) for n, own in members.items()
        )
        self.systems = sorted(systems, key=lambda system: (-system.mean, system.name))
        self.measure = self.evaluations[0].headline.noun
        self._tests = _Tests({s.name: s.evaluations for s in self.systems}, samples, seed)

    def __repr__(self) -> str:
        return f"<ChallengeRanking of {counted(len(self.systems), 'system')} on {self.label}>"

    @property
    def size(self) -> int:
        return len(self.evaluations[0].counts)

    @cached_property
    def limits(self) -> list[Limit]:
        found = challenge_limits(self.evaluations)
        return [x for x in found if x.code != "not_like_for_like" or len(self.systems) == 2]

    def interval(self, system: ChallengeStanding) -> tuple[float, float] | None:
        """Give the 95% interval of a system's mean score, over both its runs and the passages."""
        return self._tests.interval(system.name)

    def _verdicts(self) -> list[Verdict]:
        found = []
        for b, a in combinations(self.systems, 2):
            tests, first = self._tests, self.evaluations[0]
            if first.gold is not first.whole:  # A third system never narrows a pair's passages.
                own, size = on_their_own([*a.evaluations, *b.evaluations]), len(a.evaluations)
                tests = _Tests({a.name: own[:size], b.name: own[size:]}, self.samples, self.seed)
            found.append(replace(tests.verdict(a.name, b.name), measure=self.measure, unit=UNIT))
        return found

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        of_runs = (notice for each in self.evaluations for notice in each.notices)
        return tuple(dict.fromkeys([*of_runs, *self._choices]))

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)

    def to_dict(self) -> dict[str, Any]:
        """What `corefscope rank --json` prints."""
        headline = self.evaluations[0].headline.key
        systems = [
            {"name": system.name, "runs": system.runs, "places": self.places(system)}
            | {headline: system.score(headline).record() | {"interval": self.interval(system)}}
            | {"challenge": system.record()}
            for system in self.systems
        ]
        return {
            "gold": self.label,
            "measure": headline,
            "systems": systems,
            **self.order_record(),
            **scoring_record(self.evaluations),
            **notices_record(self.notices),
        }
