"""Systems in order, and what follows from the verdicts on their pairs, whatever the measure."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Generic, Protocol, TypeVar

from corefscope.analysis.compare.verdicts import Limit, Verdict, caution, p_text, reason_withheld
from corefscope.analysis.ranking.pairs import Gap
from corefscope.analysis.ranking.steps import choice_notices, contenders, find_series
from corefscope.documents import Provenance
from corefscope.formats.reading import some
from corefscope.metrics.significance import FEWEST_TO_TELL, corrected
from corefscope.problems import CorefscopeError, Notice, counted


class Ranked(Protocol):
    """What a ranking needs to know of a system."""

    @property
    def name(self) -> str: ...

    @property
    def runs(self) -> list[str]: ...

    @property
    def mean(self) -> float:
        """The system's mean over its runs, in the measure that it is ranked by."""


S = TypeVar("S", bound=Ranked)


class Order(ABC, Generic[S]):
    """The part that all rankings share: the order, the gaps, the ties and the winner."""

    systems: list[S]
    """Best first."""
    measure: str
    unit = "document"

    def __init__(
        self, label: str, given: Mapping[str, Provenance], numbered: bool, samples: int, seed: int
    ) -> None:
        """Choose the runs that stand for each system, from those that were `given`."""
        if samples < 100 or seed < 0:
            raise CorefscopeError("A ranking takes at least 100 samples, and a seed of 0 or more.")
        self.label, self.samples, self.seed = label, samples, seed
        real = {name: provenance for name, provenance in given.items() if not provenance.oracle}
        if not real:
            raise CorefscopeError(
                f"There is no system to rank on {label}."
                + " An oracle is never ranked." * bool(given),
                "Name files or runs after the gold, or give --group NAME=GLOB.",
            )
        self._series = find_series(real, numbered=numbered)
        self._members = contenders(real, self._series.values())
        self._choices = list(choice_notices(real, self._series.values(), self._members))
        if oracles := [name for name in given if name not in real]:
            text = f"An oracle is never ranked, so {some(oracles, 3)} got no place in the ranking."
            self._choices.insert(0, Notice("oracle", text, len(oracles), oracles[0]))
        single = [name for name, runs in self._members.items() if len(runs) == 1]
        if single and len(self._members) > 1:
            text = (
                f"Systems with only one run: {some(single, 3)}. A difference could be due to the"
                " training seed, and it takes several runs of each system to test that."
            )
            self._choices.append(Notice("one_run", text, len(single), single[0]))

    @property
    @abstractmethod
    def size(self) -> int:
        """How many units all systems were scored on."""

    @property
    @abstractmethod
    def limits(self) -> list[Limit]: ...

    @abstractmethod
    def _verdicts(self) -> Sequence[Verdict]:
        """For each pair of `systems` in turn, with the higher one as B. Not yet corrected."""

    @cached_property
    def gaps(self) -> Mapping[tuple[str, str], Gap]:
        """The tested difference for each pair of systems, by their names, the one ahead first."""
        verdicts = self._verdicts()
        family = corrected(verdict.difference for verdict in verdicts)
        pairs = zip(verdicts, family, strict=True)
        gaps = (Gap(replace(verdict, difference=difference)) for verdict, difference in pairs)
        return {(gap.ahead, gap.behind): gap for gap in gaps}

    @property
    def pairs_have_more(self) -> bool:
        """Whether some pair shares more documents than all the systems do."""
        return any(gap.verdict.size > self.size for gap in self.gaps.values())

    def _verdict_on(self, higher: str, lower: str) -> Verdict:
        return (self.gaps.get((higher, lower)) or self.gaps[lower, higher]).verdict

    def places(self, system: S) -> tuple[int, int]:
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
            verdicts = {at: self._verdict_on(names[at], name) for at in range(start, position)}
            apart = [at for at, verdict in verdicts.items() if verdict.winner or verdict.withheld]
            if apart:
                found.append(range(start, position))
                start = apart[-1] + 1
        return [tie for tie in (*found, range(start, len(names))) if len(tie) > 1]

    @property
    def of_systems(self) -> bool:
        """Whether every system has several runs. If not, a result is about runs."""
        return all(len(system.runs) > 1 for system in self.systems)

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
        """The result of the ranking in words, followed by anything that limits it."""
        return f"{self.headline} {caution(self.limits)}".strip()

    @cached_property
    def headline(self) -> str:
        """The leader's verdicts against all the others, in one sentence."""
        first, *others = self.systems
        score = f"{100 * first.mean:.1f} {self.measure}"
        if len(first.runs) > 1:
            score += f" over {len(first.runs)} runs"
        if not others:
            return f"{first.name} scores {score}."
        if self.withheld:
            return f"No winner is named: {self.withheld}."
        verdicts = [self._verdict_on(first.name, other.name) for other in others]
        if self.winner:
            found = verdicts[0].difference
            best = "is the best system" if self.of_systems else "has the best runs"
            best = best if len(first.runs) > 1 else "is the best run"
            own = f" on {counted(verdicts[0].size, self.unit)}" * (verdicts[0].size > self.size)
            corrected = "corrected " * (len(self.gaps) > 1)
            return (
                f"{first.name} {best}, with {score}:"
                f" {100 * found.difference:.1f} points ahead of {verdicts[0].a}{own}, and the"
                f" difference is significant ({corrected}{p_text(found.deciding_p)})."
            )
        highest = f"{first.name} has the highest score, {score}, but"
        not_beaten = [verdict for verdict in verdicts if verdict.winner != first.name]
        if ahead := [verdict.a for verdict in not_beaten if verdict.winner]:
            return f"{highest} on all the documents that they share, it loses to {some(ahead, 3)}."
        if (size := max(verdict.size for verdict in not_beaten)) < FEWEST_TO_TELL:
            return f"{highest} on {counted(size, self.unit)} no test can tell."
        return f"{highest} it is tied with {some([verdict.a for verdict in not_beaten], 3)}."

    def order_record(self) -> dict[str, Any]:
        """The verdicts as plain values for JSON."""
        return {
            "verdict": self.verdict,
            "winner": self.winner,
            "limits": [limit.record() for limit in self.limits],
            "pairs": [gap.record() for gap in self.gaps.values()],
            "ties": [[self.systems[at].name for at in tie] for tie in self.ties],
            "samples": self.samples,
            "seed": self.seed,
        }
