"""A run against its gold: everything that corefscope can say, computed when it is first asked."""

import warnings
from collections import Counter
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar, cast

from corefscope.analysis.cautions import cautions, few_documents
from corefscope.analysis.challenge.versions import is_winobias
from corefscope.analysis.coverage import Shortfall, documents_to_score, run_notices
from corefscope.analysis.defaults import has_singletons, resolved
from corefscope.analysis.errors.taxonomy import ErrorType, OperationType
from corefscope.analysis.grouping import Grouping
from corefscope.analysis.matched import MatchedRun, is_corefud
from corefscope.documents import Corpus, Run
from corefscope.metrics import CountTable, scores
from corefscope.metrics.corefud import matched_counts
from corefscope.metrics.counts import conll_statistic
from corefscope.metrics.matching import Matching
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import CorefscopeError, CorefscopeWarning, Notice, choose_from, worded
from corefscope.syntax import CorpusSyntax

# Methods import the tables and the errors themselves, so that `score` starts without either.
if TYPE_CHECKING:
    import pandas as pd

    from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
    from corefscope.analysis.errors.diagnosis import Diagnosis
    from corefscope.analysis.errors.properties import ErrorRow
    from corefscope.analysis.links.reliability import Reliability
    from corefscope.analysis.links.table import Confidence

T = TypeVar("T")


class Evaluation:
    """The scores and errors of one run against the gold.

    `gold` is the `Corpus`, `run` is the `Run`, and `scoring` has the options that were used. Scores
    are fractions of 1. Each part is computed on first use, and each table is a new DataFrame that
    you may change.
    """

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
    ) -> None:
        self.gold = gold
        self.whole = whole or gold
        """The gold before any document was left out."""
        self.run = run
        self.scoring = scoring
        """With what each `auto` came to."""
        self.asked = asked or scoring
        self.singletons = scoring.singletons
        self.singletons_note = singletons_note
        self.syntax = syntax
        self._matched = MatchedRun(gold, run, scoring, syntax)
        self._matched.require_heads()
        self.gold_entities = self._matched.gold_entities
        self.system_entities = self._matched.system_entities
        """As the system wrote them. `matchings` has them in the gold's terms."""
        self.more_columns: Callable[[Evaluation], Mapping[str, Sequence[Any]]] | None = None
        """Columns that may change between calls, such as a reader's tags: a value per error."""
        self._diagnoses: dict[str, Diagnosis] = {}
        self._rows: dict[str, list[ErrorRow]] = {}
        self._remembered: dict[Hashable, object] = {}

    def __repr__(self) -> str:
        return f"<Evaluation of {self.run.name} on {self.gold.label}: {100 * self.conll_f1:.2f} F1>"

    @cached_property
    def signature(self) -> str:
        """How the run was scored. Compare two scores only if their signatures are equal."""
        return self.scoring.signature(syntax=self.syntax.source, gold=self.gold.fingerprint)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """The warnings as values, each with a `code`, a `count` and an `example`."""
        of_run = run_notices(self.run, self.shortfall, self.whole, self.gold)
        found = *self._matched.notices(), *cautions(self.gold, self.run, self.scoring)
        return (*self.gold.notices, *of_run, *found, *self.syntax.notices)

    @cached_property
    def shortfall(self) -> Shortfall | None:
        """None if the run has every document of the whole gold."""
        has = [key in self.run.predictions for key in self.whole.by_key]
        if all(has):
            return None
        everything = self
        if self.whole is not self.gold:
            scoring = replace(self.scoring, documents="all")
            (everything,) = evaluate_runs(gold=self.whole, systems=[self.run], scoring=scoring)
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

    @property
    def alignment(self) -> dict[str, Any]:
        """How the run's text differed from the gold's, as `alignment` in `--json` has it."""
        from corefscope.analysis.alignment import alignment_record

        return alignment_record(self)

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
        """On some of the scored documents."""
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

    @cached_property
    def challenge(self) -> "ChallengeEvaluation | None":
        """On WinoBias, the set's own measures. None on any other gold."""
        if not is_winobias(self.gold):
            return None
        from corefscope.analysis.challenge.evaluation import ChallengeEvaluation

        return ChallengeEvaluation(self.gold, self.run, self.scoring, self.whole, self.asked, self)

    def remember(self, key: Hashable, compute: Callable[[], T]) -> T:
        """What a page derives from this evaluation, computed once and kept as long as it lives."""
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
        """One document's rows of the error table, less the entity types, which can take spaCy."""
        if key not in self._rows:
            from corefscope.analysis.errors.properties import error_rows

            diagnosis = self.diagnosis(key)
            self._rows[key] = error_rows(
                self.gold.by_key[key], self.syntax[key], diagnosis, self.run
            )
        return self._rows[key]

    @cached_property
    def error_counts(self) -> Mapping[ErrorType, int]:
        found = Counter(error.type for d in self.diagnoses.values() for error in d.errors)
        return {kind: found[kind] for kind in ErrorType}

    @cached_property
    def operation_counts(self) -> Mapping[OperationType, int]:
        found = Counter(step.type for d in self.diagnoses.values() for step in d.operations)
        return {kind: found[kind] for kind in OperationType}

    @cached_property
    def impacts(self) -> Mapping[ErrorType, float]:
        """The CoNLL F1 gained by fixing each type alone."""
        from corefscope.analysis.errors.impact import impacts

        return impacts(self.diagnoses)

    def scores(self, by: Grouping | None = None, *, intervals: bool = False) -> "pd.DataFrame":
        """Give each metric's precision, recall and F1.

        `by` splits them by `"document"`, `"genre"` or `"length"`. `intervals` adds the bounds of
        the 95% intervals, as `f1_low`, `f1_high` and so on.
        """
        from corefscope.analysis.score_tables import score_table

        return score_table(self.gold, self.counts, by, intervals=intervals)

    def count_table(self) -> "pd.DataFrame":
        """Give each metric's numerators and denominators for each document."""
        from corefscope.analysis.score_tables import count_frame

        return count_frame(self.counts)

    def errors(self, *, entity_types: bool = True, **conditions: object) -> "pd.DataFrame":
        """List the errors that meet the conditions, one to a row, in the order of the text.

        A corpus without entity types gets them from spaCy, which takes seconds the first time.
        `entity_types=False` leaves those columns out, unless a condition needs them.
        """
        from corefscope.analysis.errors.tables import error_table

        return error_table(self, conditions, entity_types=entity_types)

    def error_summary(self) -> "pd.DataFrame":
        """Give each error type's `count`, and as `impact` the CoNLL F1 gained by fixing it."""
        from corefscope.analysis.errors.tables import summary_table

        return summary_table(self)

    def operations(self) -> "pd.DataFrame":
        """Count the edits of each kind that would turn the run's entities into the gold's."""
        from corefscope.analysis.errors.tables import operation_table

        return operation_table(self)

    def documents(self) -> "pd.DataFrame":
        """Give each document's size, CoNLL F1 (NaN where undefined) and errors by type."""
        from corefscope.analysis.errors.tables import document_table

        return document_table(self)

    def causes(self) -> "pd.DataFrame":
        """Give each cause's `count` and `impact`, costliest first, if the run has causes."""
        from corefscope.analysis.links.costs import cause_table

        return self.remember("causes", lambda: cause_table(self)).copy()

    def weak_slices(self) -> "pd.DataFrame":
        """List the kinds of mention that the run links worst.

        `errors(slice=...)` gives the errors in one of them.
        """
        from corefscope.analysis.weak.tables import weak_slice_table

        return self.remember("weak slices", lambda: weak_slice_table(self)).copy()

    def links(self) -> "pd.DataFrame":
        """List the run's links, each with its `probability` and whether it is `correct`.

        For a run without probabilities, that column is NaN and a warning says so.
        """
        if self.links_note:
            warnings.warn(self.links_note, CorefscopeWarning, stacklevel=2)
        return self.link_table.copy()

    @cached_property
    def link_table(self) -> "pd.DataFrame":
        from corefscope.analysis.links.table import link_table

        return link_table(self)

    @cached_property
    def link_confidence(self) -> "Confidence | None":
        from corefscope.analysis.links.table import confidence_of

        return confidence_of(self)

    @property
    def links_note(self) -> str:
        """Says that the run has no link probabilities. Empty if it has them."""
        from corefscope.analysis.links.table import confidence_note

        return confidence_note(self)

    @cached_property
    def reliability(self) -> "Reliability | None":
        """How well the run's probabilities or scores tell right links from wrong ones."""
        from corefscope.analysis.links.reliability import reliability

        return reliability(self)


def _conll_f1(counts: CountTable) -> float:
    return float(scores(counts.totals)["conll"].f1)


def evaluate_runs(
    *,
    gold: Corpus,
    systems: Sequence[Run],
    scoring: Scoring = DEFAULT_SCORING,
    syntax: CorpusSyntax | None = None,
) -> list[Evaluation]:
    """Runs that are compared share their documents, singleton policy and source of syntax.

    Passing the gold's `syntax` saves working it out again.
    """
    if gold.is_partial:
        raise CorefscopeError(gold.partial_note)
    whole, asked = gold, scoring
    gold, scoring = documents_to_score(whole, systems, asked)
    scoring, note = resolved(whole, scoring)
    sizes = {len(entity) for document in gold.documents for entity in document.entities}
    if not sizes:
        raise CorefscopeError(f"{gold.label} has no gold mention, so there is nothing to score.")
    if sizes == {1} and scoring.singletons == "drop":
        raise CorefscopeError(
            f"{gold.label} has only singletons, so dropping them leaves nothing to score.",
            "Use --singletons keep.",
        )
    shared = syntax or CorpusSyntax(gold, scoring.syntax)
    return [
        Evaluation(
            gold=gold,
            run=run,
            scoring=scoring,
            singletons_note=note,
            syntax=shared,
            whole=whole,
            asked=asked,
        )
        for run in systems
    ]


def on_their_own(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    """Some of the runs that were evaluated together, as if the others had not been there.

    They are scored again only if one of the others had documents left out.
    """
    first, runs = evaluations[0], [each.run for each in evaluations]
    if first.gold is first.whole:
        return list(evaluations)
    own, _ = documents_to_score(first.whole, runs, first.asked)
    if len(own.documents) == len(first.gold.documents):
        return list(evaluations)
    found = first.remember(
        ("on their own", *evaluations),
        lambda: evaluate_runs(gold=first.whole, systems=runs, scoring=first.asked),
    )
    for new, old in zip(found, evaluations, strict=True):
        new.more_columns = old.more_columns
    return found
