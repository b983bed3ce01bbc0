"""Notice offsets that count other tokens than the gold's, and so stray further as they go on."""

import re
from collections.abc import Sequence
from itertools import chain
from operator import itemgetter
from statistics import fmean

from corefscope.documents import Corpus, Span

Sample = Sequence[tuple[str, Span]]
"""Some of a system's mentions, each with its document's key."""

_PUNCTUATION, _CLITIC = r"[\W_]+", r"['’](?:s|d|m|ll|re|ve)|n['’]t"
_UNCOUNTED = {
    "skip punctuation": re.compile(_PUNCTUATION),
    "skip endings such as ’s": re.compile(_CLITIC, re.I),
    "count what lies between spaces": re.compile(f"{_PUNCTUATION}|{_CLITIC}", re.I),
}
_FEWEST, _FEWEST_EARLY = 50, 10
_EARLY = 10
"""Words at a document's start, where offsets have had little room to drift."""
_BY_CHANCE = (-13, -7, -5, 5, 7, 13)
"""Shifts that put a mention on one of the gold's only by chance."""


class Drift:
    """Two tests for drift. Each describes what it finds, or returns ""."""

    def __init__(self, sample: Sample, gold: Corpus) -> None:
        self._sample = sample
        self._documents = {key: gold.by_key[key] for key, _ in sample}
        self._marked = {
            (key, span[0], span[1])
            for key, document in self._documents.items()
            for span in chain(*document.entities)
        }
        self.share_matched = self._share(sample) if sample else 0.0
        self._is_suspect = len(sample) >= _FEWEST and self.share_matched < 0.5

    def by_uncounted_words(self) -> str:
        """Whether the offsets fit once some kind of word is passed over."""
        if not self._is_suspect:
            return ""
        as_given = self.share_matched
        repaired, how = max((self._share_without(kind), how) for how, kind in _UNCOUNTED.items())
        if repaired < max(0.5, 1.5 * as_given):
            return ""
        return (
            f"they seem to {how}. Read that way, {repaired:.0%} of the mentions are the gold's,"
            f" against {as_given:.0%} as they stand"
        )

    def by_position(self) -> str:
        """Whether the offsets fit at the start of their documents, and later only by chance."""
        if not self._is_suspect:
            return ""
        early = [(key, span) for key, span in self._sample if span.end < _EARLY]
        # A gold's annotation may stop before its text does.
        ends = {key: end for key, _, end in sorted(self._marked, key=itemgetter(2))}
        late = [(k, s) for k, s in self._sample if ends.get(k, 0) / 2 < s.start <= ends.get(k, 0)]
        if len(early) < _FEWEST_EARLY or len(late) < _FEWEST:
            return ""
        at_first, later = self._share(early), self._share(late)
        chance = fmean(self._share(late, shift) for shift in _BY_CHANCE)
        if later > 1.5 * chance or at_first < max(0.5, 3 * later):
            return ""
        return (
            f"{at_first:.0%} of the mentions at a document's start are the gold's, but only"
            f" {later:.0%} in its second half. They likely count other tokens than the gold's"
        )

    def _share(self, sample: Sample, shift: int = 0) -> float:
        return fmean((key, s[0] + shift, s[1] + shift) in self._marked for key, s in sample)

    def _share_without(self, uncounted: re.Pattern[str]) -> float:
        places = {
            key: [at for at, word in enumerate(document.words) if not uncounted.fullmatch(word)]
            for key, document in self._documents.items()
        }
        return fmean(
            s.end < len(at := places[key]) and (key, at[s.start], at[s.end]) in self._marked
            for key, s in self._sample
        )
