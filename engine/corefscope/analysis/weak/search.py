"""Search all slices of one or two conditions for more errors than chance explains.

A slice must pass two tests, each corrected for the number of slices tried. The first takes
documents as the unit: the excess must be spread over them, judged against the largest that
flipping the documents' signs gives any slice (Westfall and Young 1993). That test assumes that a
deficit is as likely as an excess, which fails where nearly all mentions are wrong. So the second
asks the binomial distribution whether the count itself is unusual.
"""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from corefscope.analysis.weak.kinds import MentionKind, slice_id
from corefscope.metrics.overlaps import Floats

LEVEL = 0.05
FEWEST_MENTIONS, FEWEST_DOCUMENTS = 20, 6
_FLIPS = 1000
_MOST_UNITS = 200
"""More documents than this are pooled into so many groups, which bounds the time and memory."""

Flags = NDArray[np.bool_]


class Slice(NamedTuple):
    """The mentions that meet one or two conditions."""

    id: str
    members: NDArray[np.intp]
    """The indices of its mentions."""


class SliceSearch:
    """All slices of some mentions that are large enough to test."""

    def __init__(self, kinds: Sequence[MentionKind], documents: Sequence[int]) -> None:
        self._units = np.array(documents, dtype=np.intp) % _MOST_UNITS
        self._n_units = int(self._units.max(initial=0)) + 1
        self.slices = [
            each
            for each in _slices(kinds)
            if len(np.unique(self._units[each.members])) >= FEWEST_DOCUMENTS
        ]
        self._members = np.concatenate([np.zeros(0, np.intp), *(s.members for s in self.slices)])
        owners = np.repeat(np.arange(len(self.slices)), [len(s.members) for s in self.slices])
        self._cells = owners * self._n_units + self._units[self._members]
        self._sizes = self._by_document(np.ones(len(kinds)))
        self._signs = np.random.default_rng(0).choice([-1.0, 1.0], (_FLIPS, self._n_units))

    def worst(self, wrong: Flags) -> list[Slice]:
        """The slices with more wrong mentions than the overall rate gives, largest excess first."""
        if not self.slices:
            return []
        from scipy.special import bdtrc

        rate = wrong.mean()
        counts, sizes = self._by_document(wrong).sum(1), self._sizes.sum(1)
        unusual = bdtrc(counts - 1, sizes.astype(int), rate) * len(self.slices) <= LEVEL
        return self._distinct(wrong.astype(float), rate, unusual, self._bar(wrong - rate, LEVEL))

    def differing(self, wrong_a: Flags, wrong_b: Flags) -> list[Slice]:
        """The slices in which one run has more wrong mentions than the other, largest gap first.

        Swapping two runs' documents flips their signs exactly, so the first test is enough.
        """
        if not self.slices:
            return []
        gap = wrong_a.astype(float) - wrong_b
        bar, any_size = self._bar(gap, LEVEL / 2), np.ones(len(self.slices), dtype=bool)
        found = [s for side in (gap, -gap) for s in self._distinct(side, 0.0, any_size, bar)]
        return sorted(found, key=lambda each: -abs(gap[each.members].sum()))

    def _distinct(self, values: Floats, overall: float, allowed: Flags, bar: float) -> list[Slice]:
        """Take the largest excess again and again, each time expecting what those taken showed.

        So a slice that only repeats another drops out, and one that is worse still stays.
        """
        expected = np.full(len(values), overall)
        found: list[Slice] = []
        while True:
            excess = self._by_document(values - expected)
            allowed = allowed & (self._spread(excess).sum(1) > bar)
            if not allowed.any():
                return sorted(found, key=lambda s: -(values[s.members] - overall).sum())
            best = int(np.where(allowed, excess.sum(1), -np.inf).argmax())
            members = self.slices[best].members
            found.append(self.slices[best])
            allowed[best] = False
            expected[members] = np.maximum(expected[members], values[members].mean())

    def _bar(self, excess: Floats, level: float) -> float:
        """The statistic that any slice passes by chance in only `level` of the flips."""
        largest = (self._signs @ self._spread(self._by_document(excess)).T).max(1)
        return float(np.quantile(largest, 1 - level, method="higher")) + 1e-9

    def _spread(self, excess: Floats) -> Floats:
        """Each document's part of a slice's statistic. No one document can give more than 1."""
        scaled = excess / np.sqrt(np.maximum(self._sizes, 1))
        length: Floats = np.linalg.norm(scaled, axis=1, keepdims=True)
        return scaled / np.maximum(length, 1e-9)

    def _by_document(self, values: Floats | Flags) -> Floats:
        """Sums of a value per mention: [n_slices, n_documents]."""
        shape = len(self.slices), self._n_units
        sums = np.bincount(self._cells, values[self._members], minlength=shape[0] * shape[1])
        return sums.astype(float).reshape(shape)


def _slices(kinds: Sequence[MentionKind]) -> list[Slice]:
    """Of slices with the same mentions, only the one with the fewest conditions."""
    codes = {}
    for name, values in zip(MentionKind._fields, zip(*kinds, strict=True), strict=False):
        numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
        codes[name] = np.array([numbers[value] for value in values])
    found: dict[bytes, Slice] = {}
    for names in (*combinations(codes, 1), *combinations(codes, 2)):
        key = codes[names[0]] * len(kinds) + codes[names[-1]]
        order = np.argsort(key, kind="stable")
        _, starts, sizes = np.unique(key[order], return_index=True, return_counts=True)
        large = sizes >= FEWEST_MENTIONS
        for start, size in zip(starts[large], sizes[large], strict=True):
            members = order[start : start + size]
            conditions = {name: getattr(kinds[members[0]], name) for name in names}
            if all(conditions.values()):
                found.setdefault(members.tobytes(), Slice(slice_id(conditions), members))
    return list(found.values())
