"""A run against its gold: everything that corefscope can say, computed when it is first asked."""

import warnings
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from corefscope.analysis.challenge.versions import is_winobias
from corefscope.analysis.coverage import documents_to_score
from corefscope.analysis.defaults import resolved
from corefscope.analysis.grouping import Grouping
from corefscope.analysis.scored import NoteSource, ScoredRun
from corefscope.documents import Corpus, Run
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import CorefscopeError, CorefscopeWarning
from corefscope.syntax import CorpusSyntax

# Methods import the tables and the errors themselves, so that `score` starts without either.
if TYPE_CHECKING:
    import pandas as pd

    from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
    from corefscope.analysis.links.reliability import Reliability
    from corefscope.analysis.links.table import Confidence


class Evaluation(ScoredRun):
    """The scores and errors of one run against the gold.

    `gold` is the `Corpus`, `run` is the `Run`, and `scoring` has the options that were used. Scores
    are fractions of 1. Each part is computed on first use, and each table is a new DataFrame that
    you may change.
    """

    def __repr__(self) -> str:
        return f"<Evaluation of {self.run.name} on {self.gold.label}: {100 * self.conll_f1:.2f} F1>"

    @property
    def alignment(self) -> dict[str, Any]:
        """How the run's text differed from the gold's, as `alignment` in `--json` has it."""
        from corefscope.analysis.alignment import alignment_record

        return alignment_record(self)

    @cached_property
    def challenge(self) -> "ChallengeEvaluation | None":
        """On WinoBias, the set's own measures. None on any other gold."""
        if not is_winobias(self.gold):
            return None
        from corefscope.analysis.challenge.evaluation import ChallengeEvaluation

        return ChallengeEvaluation(self.gold, self.run, self.scoring, self.whole, self.asked, self)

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

        notes = self.notes.columns(self) if self.notes else {}
        return error_table(self, conditions, notes, entity_types=entity_types)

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
        from corefscope.analysis.links.table import link_table

        if self.links_note:
            warnings.warn(self.links_note, CorefscopeWarning, stacklevel=2)
        return link_table(self).copy()

    @property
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


def evaluate_runs(
    *,
    gold: Corpus,
    systems: Sequence[Run],
    scoring: Scoring = DEFAULT_SCORING,
    syntax: CorpusSyntax | None = None,
    notes: NoteSource | None = None,
) -> list[Evaluation]:
    """Evaluate runs on the same documents, with one singleton policy and one source of syntax.

    Passing the gold's `syntax` saves working it out again. With `notes`, each error table has the
    reader's tags and notes.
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
            notes=notes,
        )
        for run in systems
    ]


def on_their_own(evaluations: Sequence[Evaluation]) -> list[Evaluation]:
    """Evaluate some runs as if the others that were evaluated with them had not been there.

    They are scored again only if one of the others had documents left out.
    """
    first, runs = evaluations[0], [each.run for each in evaluations]
    if first.gold is first.whole:
        return list(evaluations)
    own, _ = documents_to_score(first.whole, runs, first.asked)
    if len(own.documents) == len(first.gold.documents):
        return list(evaluations)
    return first.remember(
        ("on their own", *evaluations),
        lambda: evaluate_runs(
            gold=first.whole, systems=runs, scoring=first.asked, notes=first.notes
        ),
    )
