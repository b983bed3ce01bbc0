"""Weak slices as data frames."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from corefscope.analysis.challenge.versions import is_challenge, versions_of
from corefscope.analysis.scored import ScoredRun
from corefscope.analysis.weak.kinds import MentionKind, slice_label
from corefscope.analysis.weak.outcomes import Outcome, outcomes
from corefscope.analysis.weak.search import SliceSearch
from corefscope.documents import Corpus, Span

Outcomes = dict[tuple[int, Span], Outcome]
"""By the document's number and the mention."""


def all_outcomes(evaluation: ScoredRun) -> Outcomes:
    def compute() -> Outcomes:
        return {
            (number, outcome.span): outcome
            for number, (key, diagnosis) in enumerate(evaluation.diagnoses.items())
            for outcome in outcomes(evaluation.gold.by_key[key], evaluation.syntax[key], diagnosis)
        }

    return evaluation.remember("outcomes", compute)


def wrong_mentions(evaluation: ScoredRun) -> list[tuple[MentionKind, ...]]:
    """For each row of the error table, the kinds of the wrongly linked mentions that it makes."""
    column: list[tuple[MentionKind, ...]] = []
    for key, diagnosis in evaluation.diagnoses.items():
        kinds: list[list[MentionKind]] = [[] for _ in diagnosis.errors]
        document, syntax = evaluation.gold.by_key[key], evaluation.syntax[key]
        for outcome in outcomes(document, syntax, diagnosis, only_wrong=True) if kinds else ():
            for index in outcome.errors:
                kinds[index].append(outcome.kind)
        column += map(tuple, kinds)
    return column


def search_over(mentions: Outcomes, gold: Corpus) -> SliceSearch:
    """Set up a slice search over these mentions.

    The versions of a challenge set's passage count as one document.
    """
    names = (
        [each.passage for each in versions_of(gold)] if is_challenge(gold) else list(gold.by_key)
    )
    units = {name: number for number, name in enumerate(dict.fromkeys(names))}
    kinds = [each.kind for each in mentions.values()]
    return SliceSearch(kinds, [units[names[document]] for document, _ in mentions])


def weak_slice_table(evaluation: ScoredRun) -> pd.DataFrame:
    mentions = all_outcomes(evaluation)
    places, wrong = list(mentions), np.array([bool(each.errors) for each in mentions.values()])
    rows = []
    for id, members in search_over(mentions, evaluation.gold).worst(wrong):
        own = [places[index] for index in members]
        n_wrong, expected = int(wrong[members].sum()), len(own) * wrong.mean()
        counts = len(own), n_wrong, expected, n_wrong - expected
        shares = 1 - n_wrong / len(own), 1 - wrong.mean()
        rows.append((id, slice_label(id), *counts, *shares, _count_errors(mentions, own)))
    columns = ["mentions", "wrong", "expected", "excess", "accuracy", "overall_accuracy", "errors"]
    return pd.DataFrame(rows, columns=["slice", "label", *columns])


def differing_slice_table(a: ScoredRun, b: ScoredRun) -> pd.DataFrame:
    """List the slices in which two runs differ most.

    It covers the mentions that the gold or either run links, and a run that rightly leaves one
    unlinked counts as right.
    """
    of_a, of_b = all_outcomes(a), all_outcomes(b)
    # Each run describes a mention that only the two runs link in its own way: take the lesser.
    mentions = {
        place: min((side[place] for side in (of_a, of_b) if place in side), key=lambda o: o.kind)
        for place in sorted(of_a | of_b)
    }
    wrong_a, wrong_b = (
        np.array([place in side and bool(side[place].errors) for place in mentions], dtype=bool)
        for side in (of_a, of_b)
    )
    rows = []
    for id, members in search_over(mentions, a.gold).differing(wrong_a, wrong_b):
        right_a, right_b = 1 - wrong_a[members].mean(), 1 - wrong_b[members].mean()
        rows.append((id, slice_label(id), len(members), right_a, right_b, right_b - right_a))
    return pd.DataFrame(rows, columns=["slice", "label", "mentions", "a", "b", "difference"])


def _count_errors(mentions: Outcomes, places: Sequence[tuple[int, Span]]) -> int:
    return len({(place[0], index) for place in places for index in mentions[place].errors})
