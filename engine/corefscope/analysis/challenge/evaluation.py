"""A run on a challenge set: its answers, the set's own measures and the bias gaps."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from corefscope.analysis.cautions import cautions
from corefscope.analysis.challenge import measures
from corefscope.analysis.challenge.answers import (
    Answer,
    AnswerRow,
    Item,
    answer_of,
    answer_row,
    items_of,
)
from corefscope.analysis.challenge.bias import bias_gap
from corefscope.analysis.challenge.measures import Contrast, Measure
from corefscope.analysis.compare.limits import document_limits, limits_of, unlike_limits
from corefscope.analysis.compare.verdicts import Limit
from corefscope.analysis.coverage import Shortfall, lacking, run_notices
from corefscope.analysis.scored import ScoredRun
from corefscope.documents import Corpus, Run
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import Difference, score_interval
from corefscope.options import Scoring
from corefscope.problems import Notice, worded

if TYPE_CHECKING:
    import pandas as pd

_NEED_WHOLE_ENTITIES = frozenset(
    "conll_f1 count_table error_summary operations causes weak_slices links reliability".split()
)


class BiasGap(NamedTuple):
    contrast: Contrast
    difference: Difference
    """`a` is the first side's figure, and `b` the second's."""


@dataclass(frozen=True, eq=False, repr=False)
class ChallengeEvaluation:
    """The answers and scores of one run on a challenge set.

    Scores are fractions of 1. There is no overall CoNLL F1, because a partial gold has no whole
    entities.
    """

    gold: Corpus
    run: Run
    scoring: Scoring
    """With what `auto` came to."""
    whole: Corpus
    """The gold before any document was left out."""
    asked: Scoring
    full: ScoredRun | None = None
    """For WinoBias, whose gold is whole entities, the same run under the usual metrics."""

    def __repr__(self) -> str:
        score = f"{100 * self.score:.2f} {self.headline.noun}"
        return f"<ChallengeEvaluation of {self.run.name} on {self.gold.label}: {score}>"

    if not TYPE_CHECKING:  # Or a type checker would accept any name.

        def __getattr__(self, name: str) -> object:
            """Say why a part of an ordinary evaluation is missing."""
            if name in _NEED_WHOLE_ENTITIES and self.gold.is_partial:
                raise AttributeError(f"There is no `{name}` here. {self.gold.partial_note}")
            return object.__getattribute__(self, name)

    @property
    def challenge(self) -> "ChallengeEvaluation":
        """Itself, so that `evaluate(…).challenge` serves every challenge set."""
        return self

    @cached_property
    def items(self) -> list[Item]:
        return list(items_of(self.gold))

    @cached_property
    def answers(self) -> list[Answer]:
        """The run's answer for each of `items`."""
        return [answer_of(item, self.run.predictions.get(item.document.key)) for item in self.items]

    @cached_property
    def counts(self) -> Floats:
        """The counts behind every measure, as [n_passages, group, column].

        The versions of a passage are one row.
        """
        if self.full:
            return measures.winobias_counts(self.items, self.answers, self.full.counts)
        return measures.gap_counts(self.items, self.answers)

    @cached_property
    def has_versions(self) -> bool:
        return len({item.version.passage for item in items_of(self.whole)}) < len(self.whole.by_key)

    @cached_property
    def measures(self) -> list[Measure]:
        """The measures that this gold has data for. The first is the set's headline."""
        if self.full:
            every = measures.winobias_measures()
        else:
            every = measures.gap_measures(has_versions=self.has_versions)
        asked = self.counts[..., measures.ASKED].sum(axis=0)
        return [
            measure
            for measure in every
            if all(asked[list(groups)].any() for groups in (measure.groups, measure.over) if groups)
        ]

    @property
    def headline(self) -> Measure:
        """The set's main measure: F1 on GAP, and accuracy on Counter-GAP and WinoBias."""
        return self.measures[0]

    def statistic(self, totals: Floats) -> Floats:
        """Compute every measure from summed counts, as [..., n_measures]."""
        return np.stack([measure.of(totals) for measure in self.measures], axis=-1)

    @cached_property
    def scores(self) -> Mapping[str, float]:
        """The score in each measure, by the measure's key. An undefined score is NaN."""
        values = self.statistic(self.counts.sum(axis=0)).tolist()
        return {measure.key: value for measure, value in zip(self.measures, values, strict=True)}

    @property
    def score(self) -> float:
        """The headline measure."""
        return self.scores[self.headline.key]

    @cached_property
    def intervals(self) -> Mapping[str, tuple[float, float] | None]:
        """Each measure's 95% interval over passages, or None where there are too few passages."""
        low, high = (bound.tolist() for bound in score_interval(self.counts, self.statistic))
        return {
            key: None if math.isnan(bounds[0]) else bounds
            for key, bounds in zip(self.scores, zip(low, high, strict=True), strict=True)
        }

    @cached_property
    def gaps(self) -> list[BiasGap]:
        """The bias gaps that the gold has both sides of."""
        if self.full:
            contrasts = measures.winobias_contrasts()
        else:
            contrasts = measures.gap_contrasts(has_versions=self.has_versions)
        found = ((contrast, bias_gap(contrast, self.counts)) for contrast in contrasts)
        return [BiasGap(contrast, gap) for contrast, gap in found if gap]

    def score_on(self, keys: Collection[str]) -> float:
        """The headline measure on some of the documents."""
        wanted = set(keys)
        documents = tuple(document for document in self.whole.documents if document.key in wanted)
        return replace(self, gold=replace(self.whole, documents=documents)).score

    @cached_property
    def shortfall(self) -> Shortfall | None:
        """The documents that the run lacks, and what that costs. None if it lacks none."""
        if self.full:
            return self.full.shortfall
        if not (lacked := lacking(self.whole, self.run)):
            return None
        as_empty, own = self.score_on(self.whole.by_key), self.score_on(self.run.predictions)
        rule = " As in GAP's scorer, both names of such a passage count as missed."
        return Shortfall(tuple(lacked), as_empty, own, self.headline.noun, rule)

    @cached_property
    def signature(self) -> str:
        """How the run was scored. Compare two scores only if their signatures are equal."""
        if self.full:
            return self.full.signature
        return Scoring(documents=self.scoring.documents).signature(gold=self.gold.fingerprint)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        if self.full:
            return self.full.notices
        of_run = run_notices(self.run, self.shortfall, self.whole, self.gold)
        notices = (*self.gold.notices, *of_run, *cautions(self.gold, self.run))
        if self.asked.match == "auto":
            return notices
        text = (
            f"The {self.asked.match} match does not apply to a partial gold. A name counts as"
            " chosen if a mention in the pronoun's entity contains it or lies inside it."
        )
        return (*notices, Notice("match_unused", text))

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)

    def wrong_answers(self) -> list[AnswerRow]:
        pairs = zip(self.items, self.answers, strict=True)
        return [answer_row(self.run.name, item, own) for item, own in pairs if not own.is_right]

    def errors(self) -> "pd.DataFrame":
        """One row for each wrong answer."""
        import pandas as pd

        return pd.DataFrame(self.wrong_answers(), columns=list(AnswerRow._fields))


def challenge_limits(evaluations: Sequence[ChallengeEvaluation]) -> list[Limit]:
    """List the limits on a verdict about runs that were evaluated together.

    Those that forbid naming a winner come first.
    """
    first, runs = evaluations[0], [each.run for each in evaluations]
    limits = document_limits(
        first.whole,
        first.gold,
        runs,
        first.asked.documents,
        lambda at, keys: evaluations[at].score_on(keys),
    )
    limits += unlike_limits(runs, first.gold)
    if full := [each.full for each in evaluations if each.full]:
        limits += (limit for limit in limits_of(full) if limit.code == "changed_text")
    return limits
