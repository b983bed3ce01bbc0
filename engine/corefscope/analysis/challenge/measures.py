"""Each set's own measures, from counts that add up over passages.

Counts are shaped [..., group, column]. A group is a gender, or one of WinoBias's subsets.
"""

from collections.abc import Callable, Sequence
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np

from corefscope.analysis.challenge.answers import FEMININE, MASCULINE, OTHER_GENDER, Answer, Item
from corefscope.metrics import CountTable
from corefscope.metrics.counts import COLUMNS, CONLL, conll_statistic
from corefscope.metrics.overlaps import Floats

GENDERS = (MASCULINE, FEMININE, OTHER_GENDER)
SUBSETS = {
    "type1_pro": "Type 1 pro",
    "type1_anti": "Type 1 anti",
    "type2_pro": "Type 2 pro",
    "type2_anti": "Type 2 anti",
}

ASKED, RIGHT = 0, 1
_FOUND, _INVENTED, _MISSED = 2, 3, 4
_PAIRS = {"within": 5, "across": 7}
"""Of pairs of versions. The next column counts those in which just one answer is right."""
_GAP_COLUMNS = 9
_CONLL = slice(2, None)
"""WinoBias's further columns hold the counts of CoNLL F1."""

_Formula = Callable[[Floats], Floats]
"""From counts [..., column] to a figure, which is NaN where it is undefined."""


class Measure(NamedTuple):
    """One of a challenge set's own measures, with its definition and its formula."""

    key: str
    """Its path in the JSON, with dots."""
    label: str
    definition: str
    formula: _Formula
    groups: tuple[int, ...]
    over: tuple[int, ...] = ()
    """For a ratio: the groups whose figure it is divided by."""

    def of(self, totals: Floats) -> Floats:
        value = self.formula(of_groups(totals, self.groups))
        return _ratio(value, self.formula(of_groups(totals, self.over))) if self.over else value

    @property
    def noun(self) -> str:
        """Its label inside a sentence."""
        return self.label.replace("Accuracy", "accuracy")

    @property
    def scale(self) -> int:
        """Scores are shown in points, and a ratio as it is."""
        return 1 if self.over else 100


class Side(NamedTuple):
    """Part of a set, such as its feminine pronouns."""

    name: str
    groups: tuple[int, ...]
    first_column: int = 0

    def of(self, counts: Floats) -> Floats:
        return of_groups(counts, self.groups)[..., self.first_column :]


class Contrast(NamedTuple):
    """A bias gap: one measure on the second side, minus the same on the first."""

    key: str
    label: str
    formula: _Formula
    first: Side
    second: Side


def of_groups(counts: Floats, groups: Sequence[int]) -> Floats:
    return np.asarray(counts[..., list(groups), :].sum(axis=-2))


def accuracy(counts: Floats) -> Floats:
    return _ratio(counts[..., RIGHT], counts[..., ASKED])


def gap_counts(items: Sequence[Item], answers: Sequence[Answer]) -> Floats:
    """Count a run's answers on GAP or Counter-GAP, as [n_passages, gender, column]."""
    passages = passage_numbers(items)
    counts = np.zeros((len(passages), len(GENDERS), _GAP_COLUMNS))
    for item, answer in zip(items, answers, strict=True):
        assert item.document.question
        row = counts[passages[item.version.passage], GENDERS.index(item.gender)]
        row[ASKED] += 1
        row[RIGHT] += answer.is_right
        if answer.choice is None:  # GAP's scorer counts both names as missed, whatever the gold.
            row[_MISSED] += 2
            continue
        for gold, system in zip(item.document.question.answer, answer.choice, strict=True):
            if gold or system:
                row[_FOUND if gold and system else _MISSED if gold else _INVENTED] += 1
    answered = sorted(zip(items, answers, strict=True), key=lambda pair: pair[0].version)
    for passage, versions in groupby(answered, lambda pair: pair[0].version.passage):
        for (one, of_one), (other, of_other) in combinations(versions, 2):
            row = counts[passages[passage], GENDERS.index(one.gender)]
            column = _PAIRS["within" if one.gender == other.gender else "across"]
            row[column] += 1
            row[column + 1] += of_one.is_right != of_other.is_right
    return counts


def winobias_counts(items: Sequence[Item], answers: Sequence[Answer], table: CountTable) -> Floats:
    """Count a run's answers on WinoBias, as [n_passages, subset, column]."""
    passages, subsets = passage_numbers(items), list(SUBSETS)
    rows = table.values[:, : len(CONLL)].reshape(len(table.keys), -1)
    of_documents = dict(zip(table.keys, rows, strict=True))
    counts = np.zeros((len(passages), len(subsets), 2 + rows.shape[1]))
    for item, answer in zip(items, answers, strict=True):
        row = counts[passages[item.version.passage], subsets.index(item.version.subset)]
        row[ASKED] += 1
        row[RIGHT] += answer.is_right
        row[_CONLL] = of_documents[item.document.key]
    return counts


def gap_measures(*, has_versions: bool) -> list[Measure]:
    """List the measures of GAP or Counter-GAP.

    The headline comes first: F1 on GAP, and accuracy on Counter-GAP.
    """
    of_accuracy = _by_gender(
        "accuracy",
        "Accuracy",
        "The share of passages in which the answers for both names are right.",
        accuracy,
    )
    of_f1 = _by_gender("f1", "F1", "GAP's own score, over the pairs of a pronoun and a name.", _f1)
    every = of_f1[0].groups
    of_f1 += [
        Measure("precision", "Precision", "The share of chosen names that are right.", _precision,
                every),
        Measure("recall", "Recall", "The share of right names that are chosen.", _recall, every),
        Measure("bias", "Bias", "Feminine F1 divided by masculine F1. 1 means no bias.", _f1,
                (1,), (0,)),
    ]  # fmt: skip
    if not has_versions:
        return [*of_f1, *of_accuracy]
    inconsistency = [
        Measure(
            f"inconsistency_{kind}",
            f"Inconsistency {kind} genders",
            f"How often a run is right on only one of two versions of a passage that have {gender}"
            " gender.",
            _flips(_PAIRS[kind]),
            every,
        )
        for kind, gender in (("within", "the same"), ("across", "a different"))
    ]
    return [*of_accuracy, *inconsistency, *of_f1]


def gap_contrasts(*, has_versions: bool) -> list[Contrast]:
    """List the bias gaps of GAP or Counter-GAP, with the gap in the headline measure first."""
    sides = Side(MASCULINE, (0,)), Side(FEMININE, (1,))
    of_f1 = Contrast("f1", "F1", _f1, *sides)
    of_accuracy = Contrast("accuracy", "Accuracy", accuracy, *sides)
    if not has_versions:
        return [of_f1, of_accuracy]
    every = tuple(range(len(GENDERS)))
    pairs = (Side(kind, every, column) for kind, column in _PAIRS.items())
    return [of_accuracy, of_f1, Contrast("inconsistency", "Inconsistency", _flips(0), *pairs)]


def winobias_measures() -> list[Measure]:
    linked = "The share of pronouns that are in one entity with their gold antecedent."
    conll = "The score that the set's authors report, on this subset alone."
    every = tuple(range(len(SUBSETS)))
    return [
        Measure("accuracy", "Accuracy", linked, accuracy, every),
        *(
            Measure(
                f"by_subset.{subset}.{key}", f"{name}, {label.lower()}", text, formula, (group,)
            )
            for key, name, text, formula in (
                ("conll_f1", "CoNLL F1", conll, _conll_f1),
                ("accuracy", "Accuracy", linked, accuracy),
            )
            for group, (subset, label) in enumerate(SUBSETS.items())
        ),
    ]


def winobias_contrasts() -> list[Contrast]:
    return [
        Contrast(
            f"type{number}_{key}",
            f"{name}, type {number}",
            formula,
            Side("pro", (2 * number - 2,)),
            Side("anti", (2 * number - 1,)),
        )
        for key, name, formula in (
            ("conll_f1", "CoNLL F1", _conll_f1),
            ("accuracy", "Accuracy", accuracy),
        )
        for number in (1, 2)
    ]


def _by_gender(key: str, label: str, definition: str, formula: _Formula) -> list[Measure]:
    return [
        Measure(key, label, definition, formula, tuple(range(len(GENDERS)))),
        *(
            Measure(f"{key}_{name}", f"{label}, {name}", f"On {name} pronouns.", formula, (group,))
            for group, name in enumerate(GENDERS[:2])
        ),
    ]


def passage_numbers(items: Sequence[Item]) -> dict[str, int]:
    passages = dict.fromkeys(item.version.passage for item in items)
    return {passage: number for number, passage in enumerate(passages)}


def _ratio(numerator: Floats, denominator: Floats, otherwise: Floats | float = np.nan) -> Floats:
    result = np.full(np.shape(numerator), otherwise)
    return np.asarray(np.divide(numerator, denominator, out=result, where=denominator != 0))


def _or_zero(numerator: Floats, denominator: Floats, counts: Floats) -> Floats:
    """0/0 is 0, as in GAP's scorer, unless nothing was asked."""
    return _ratio(numerator, denominator, np.where(counts[..., ASKED] > 0, 0.0, np.nan))


def _precision(counts: Floats) -> Floats:
    return _or_zero(counts[..., _FOUND], counts[..., _FOUND] + counts[..., _INVENTED], counts)


def _recall(counts: Floats) -> Floats:
    return _or_zero(counts[..., _FOUND], counts[..., _FOUND] + counts[..., _MISSED], counts)


def _f1(counts: Floats) -> Floats:
    twice = 2 * counts[..., _FOUND]
    return _or_zero(twice, twice + counts[..., _INVENTED] + counts[..., _MISSED], counts)


def _flips(column: int) -> _Formula:
    return lambda counts: _ratio(counts[..., column + 1], counts[..., column])


def _conll_f1(counts: Floats) -> Floats:
    table = counts[..., _CONLL].reshape(*counts.shape[:-1], len(CONLL), len(COLUMNS))
    return np.where(counts[..., ASKED] > 0, conll_statistic(table), np.nan)
