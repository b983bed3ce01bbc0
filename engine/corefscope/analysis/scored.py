"""A run scored against its gold: the counts and the errors from which every table is built.

The modules that build tables take a `ScoredRun`, and `Evaluation` calls those modules. Keeping the
two classes apart is what keeps the imports from forming a circle.
"""

from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from corefscope.analysis.cautions import cautions, few_documents
from corefscope.analysis.coverage import Shortfall, run_notices
from corefscope.analysis.defaults import has_singletons
from corefscope.analysis.errors.taxonomy import ErrorType, OperationType
from corefscope.analysis.matched import MatchedRun, is_corefud
from corefscope.documents import Corpus, Run
from corefscope.metrics import CountTable, scores
from corefscope.metrics.corefud import matched_counts
from corefscope.metrics.counts import conll_statistic
from corefscope.metrics.matching import Matching
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError, Notice, choose_from, worded
from corefscope.syntax import CorpusSyntax

# Methods import the error analysis themselves, so that `score` starts without it.
if TYPE_CHECKING:
    from corefscope.analysis.errors.diagnosis import Diagnosis
    from corefscope.analysis.errors.rows import ErrorRow
    from corefscope.analysis.links.causes import Decisions

T = TypeVar("T")


class NoteSource(Protocol):
    """Where the error table gets a reader's tags and notes, which may change between calls."""

    def columns(self, scored: "ScoredRun") -> Mapping[str, Sequence[Any]]:
        """Give the columns to add to the error table, each with one value for every error."""


class ScoredRun:
    """One run matched with the gold, with its scores and errors. Each is computed on first use."""

    def __init__(
        self,
        *,
        gold: Corpus,
        run: Run,
        scoring: Scoring,
        singletons_note: str,
        syntax: CorpusSyntax,
        whole: Corpus | None = None,
        asked: Scoring | None = None,
        notes: NoteSource | None = None,
    ) -> None:
        self.gold = gold
        self.whole = whole or gold
        """The gold before any document was left out."""
        self.run = run
        self.scoring = scoring
        """The options that were used, with each `auto` decided. `asked` has them as given."""
        self.asked = asked or scoring
        self.singletons = scoring.singletons
        self.singletons_note = singletons_note
        self.syntax = syntax
        self.notes = notes
        self._matched = MatchedRun(gold, run, scoring, syntax)
        self._matched.require_heads()
        self.gold_entities = self._matched.gold_entities
        self.system_entities = self._matched.system_entities
        """The entities as the system wrote them. `matchings` has them matched to the gold."""
        self._diagnoses: dict[str, Diagnosis] = {}
        self._rows: dict[str, list[ErrorRow]] = {}
        self._remembered: dict[Hashable, object] = {}

    @cached_property
    def signature(self) -> str:
        """How the run was scored. Compare two scores only if their signatures are equal."""
        return self.scoring.signature(syntax=self.syntax.source, gold=self.gold.fingerprint)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The warnings as values, each with a `code`, a `count` and an `example`."""
        of_run = run_notices(self.run, self.shortfall, self.whole, self.gold)
        of_scoring = *self._matched.notices(), *cautions(self.gold, self.run, self.scoring)
        return (*self.gold.notices, *of_run, *of_scoring, *self.syntax.notices)

    @cached_property
    def shortfall(self) -> Shortfall | None:
        """The documents that the run lacks, and what that costs. None if it lacks none."""
        has = [key in self.run.predictions for key in self.whole.by_key]
        if all(has):
            return None
        everything = self
        if self.whole is not self.gold:
            everything = ScoredRun(
                gold=self.whole,
                run=self.run,
                scoring=replace(self.scoring, documents="all"),
                singletons_note=self.singletons_note,
                syntax=CorpusSyntax(self.whole, self.scoring.syntax),
            )
        own = scores(everything.counts.values[has].sum(axis=0))["conll"].f1
        lacked = tuple(key for key in self.whole.by_key if key not in self.run.predictions)
        return Shortfall(lacked, everything.conll_f1, float(own))

    @property
    def warnings(self) -> tuple[str, ...]:
        """A sentence for each thing that could make the result misleading."""
        return worded(self.notices)

    @property
    def few_documents_note(self) -> str:
        return " ".join(worded(few_documents(self.gold)))

    @property
    def matchings(self) -> Mapping[str, Matching]:
        return self._matched.matchings

    @property
    def match_note(self) -> str:
        return self._matched.note

    @property
    def head_sources(self) -> Mapping[str, str]:
        return self._matched.head_sources

    @cached_property
    def counts(self) -> CountTable:
        return self._matched.counts

    @cached_property
    def official_conll_f1(self) -> float | None:
        """The CorefUD shared task's score, or None unless the gold is CorefUD data with heads."""
        official = replace(self.scoring, match="head", singletons="drop", zeros="dependent")
        if not is_corefud(self.gold):
            return None
        matched = self._matched
        if official != self.scoring:
            matched = MatchedRun(self.gold, self.run, official, self.syntax)
        if matched.lacks_heads or "file" not in matched.head_sources["gold"]:
            return None
        return _conll_f1(matched_counts(matched.matchings))

    @cached_property
    def conll_f1(self) -> float:
        """The mean F1 of MUC, B³ and CEAF-e."""
        return _conll_f1(self.counts)

    def conll_f1_on(self, keys: Collection[str]) -> float:
        """Compute the CoNLL F1 on some of the scored documents."""
        wanted = set(keys)
        chosen = [key in wanted for key in self.counts.keys]
        return float(conll_statistic(self.counts.values[chosen].sum(axis=0)))

    @cached_property
    def lacks_singletons(self) -> bool:
        """Whether the default policy kept the gold's singletons, and the run marks few or none."""
        kept_unasked = self.singletons == "keep" and self.asked.singletons == "auto"
        return kept_unasked and not has_singletons(self.system_entities.values())

    @cached_property
    def conll_f1_without_singletons(self) -> float:
        scoring = replace(self.scoring, singletons="drop")
        return _conll_f1(MatchedRun(self.gold, self.run, scoring, self.syntax).counts)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """Compute something from this evaluation once, and keep it for later calls."""
        if key not in self._remembered:
            self._remembered[key] = compute()
        return cast(T, self._remembered[key])

    def diagnosis(self, key: str) -> "Diagnosis":
        if key not in self._diagnoses:
            from corefscope.analysis.errors.diagnosis import diagnose

            if key not in self.gold.by_key:
                advice = choose_from(self.gold.by_key, key)
                raise CorefscopeError(f"{self.gold.label} has no document {key!r}. {advice}")
            document, matching = self.gold.by_key[key], self.matchings[key]
            self._diagnoses[key] = diagnose(document, self.syntax[key], matching)
        return self._diagnoses[key]

    @cached_property
    def diagnoses(self) -> Mapping[str, "Diagnosis"]:
        return {key: self.diagnosis(key) for key in self.gold_entities}

    def document_errors(self, key: str) -> list["ErrorRow"]:
        """Give one document's rows of the error table, without the slow entity types."""
        if key not in self._rows:
            from corefscope.analysis.errors.properties import error_rows

            diagnosis = self.diagnosis(key)
            self._rows[key] = error_rows(
                self.gold.by_key[key], self.syntax[key], diagnosis, self.run
            )
        return self._rows[key]

    @cached_property
    def error_counts(self) -> Mapping[ErrorType, int]:
        counts = Counter(error.type for d in self.diagnoses.values() for error in d.errors)
        return {kind: counts[kind] for kind in ErrorType}

    @cached_property
    def operation_counts(self) -> Mapping[OperationType, int]:
        counts = Counter(step.type for d in self.diagnoses.values() for step in d.operations)
        return {kind: counts[kind] for kind in OperationType}

    @cached_property
    def impacts(self) -> Mapping[ErrorType, float]:
        """The CoNLL F1 gained by fixing each type alone."""
        from corefscope.analysis.errors.impact import impacts

        return impacts(self.diagnoses)

    def decisions(self, key: str) -> "Decisions | None":
        """Give the run's linking decisions in one document, or None if it has no links there."""
        from corefscope.analysis.links.causes import Decisions

        prediction = self.run.predictions.get(key)
        if not (prediction and prediction.links):
            return None
        document, diagnosis = self.gold.by_key[key], self.diagnosis(key)
        return self.remember(("decisions", key), lambda: Decisions(document, diagnosis, prediction))


def _conll_f1(counts: CountTable) -> float:
    return float(scores(counts.totals)["conll"].f1)
