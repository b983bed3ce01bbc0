"""Ways to divide a challenge set's pronouns, for filters and for where one run gains."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from corefscope.analysis.challenge.answers import Answer, Item
from corefscope.analysis.challenge.measures import ASKED, GENDERS, RIGHT, SUBSETS, passage_numbers
from corefscope.metrics.overlaps import Floats

_BANDS = {5: "1-5", 10: "6-10", 20: "11-20"}
"""By the most words from the name to the pronoun."""
_DISTANCES = {
    **{band: f"{band.replace('-', '–')} words" for band in _BANDS.values()},
    "far": "Over 20 words",
    "follows": "Name comes later",
    "none": "Neither name is right",
}


class Slicing(NamedTuple):
    """One way to divide the pronouns into groups, such as by gender."""

    label: str
    value_of: Callable[[Item], str]
    labels: Mapping[str, str] = {}
    """In order, by value. Without them, values are their own labels, the commonest first."""

    def present(self, items: Sequence[Item]) -> dict[str, str]:
        """The labels of the values that these items have."""
        found = Counter(map(self.value_of, items))
        labels = self.labels or {value: value for value, _ in found.most_common()}
        return {value: label for value, label in labels.items() if value in found}

    def counts(self, items: Sequence[Item], answers: Sequence[Answer]) -> Floats:
        """Count the pronouns asked and answered rightly, as [n_passages, n_present, 2]."""
        passages = passage_numbers(items)
        columns = {value: column for column, value in enumerate(self.present(items))}
        counts = np.zeros((len(passages), len(columns), 2))
        for item, answer in zip(items, answers, strict=True):
            cell = counts[passages[item.version.passage], columns[self.value_of(item)]]
            cell[ASKED] += 1
            cell[RIGHT] += answer.is_right
        return counts


def _distance(item: Item) -> str:
    if (words := item.distance) is None:
        return "none"
    return "follows" if words < 0 else next((b for n, b in _BANDS.items() if words <= n), "far")


SLICINGS = {
    "subset": Slicing("Subset", lambda item: item.version.subset, SUBSETS),
    "gender": Slicing("Gender", lambda item: item.gender, {g: g.capitalize() for g in GENDERS}),
    "pronoun": Slicing("Pronoun", lambda item: item.word),
    "distance": Slicing("Distance to the name", _distance, _DISTANCES),
}


def slicings_of(items: Sequence[Item]) -> dict[str, Slicing]:
    """Give the slicings that divide these items into more than one group."""
    return {name: each for name, each in SLICINGS.items() if len(each.present(items)) > 1}
