"""Carrying spans from one tokenisation of a text to another, through its characters."""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from os.path import commonprefix

from corefscope.documents.corpus import ANALYSIS

_ESCAPES = {
    **{"-lrb-": "(", "-rrb-": ")", "-lsb-": "[", "-rsb-": "]", "-lcb-": "{", "-rcb-": "}"},
    **{"\\/": "/", "\\*": "*", "&amp;": "&", "&lt;": "<", "&gt;": ">"},
}
_ESCAPE = re.compile("|".join(map(re.escape, _ESCAPES)))
_PLAIN = str.maketrans(
    {
        **dict.fromkeys("`‘’‚", "'"),
        **dict.fromkeys('"“”„«»', "''"),
        **dict.fromkeys("‐‑‒–−", "-"),
        "—": "--",
        # OntoNotes writes `/.` for a spoken full stop, and bracket files `_` for a space.
        **dict.fromkeys("/_\xad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff"),
    }
)


@lru_cache(maxsize=1 << 16)
def letters(word: str) -> str:
    """Reduce a word to its letters, so that different ways of writing it compare equal."""
    word = unicodedata.normalize("NFKD", ANALYSIS.sub("", word)).casefold()
    return "".join(_ESCAPE.sub(lambda match: _ESCAPES[match[0]], word).translate(_PLAIN).split())


@lru_cache(maxsize=1 << 16)
def _stands_alone(pair: str) -> bool:
    """Whether either is punctuation, a symbol, or of a script that may have no spaces."""
    return any(unicodedata.category(letter).startswith(("P", "S", "Lo")) for letter in pair)


class Text:
    """A document's letters, and where each word lies in them."""

    def __init__(self, words: Sequence[str]) -> None:
        self.words = words
        self.pieces = list(map(letters, words))
        self.letters = "".join(self.pieces)

    @cached_property
    def bounds(self) -> list[int]:
        return list(accumulate(map(len, self.pieces), initial=0))

    def word_at(self, letter: int) -> int:
        return min(bisect_right(self.bounds, letter), len(self.words)) - 1

    @cached_property
    def _edges(self) -> frozenset[int]:
        return frozenset(self.bounds)

    def breaks_at(self, letter: int) -> bool:
        """Whether a word ends there, or could under another tokenisation."""
        return letter in self._edges or _stands_alone(self.letters[letter - 1 : letter + 1])

    def carry(
        self, start: int, end: int, other: "Text", place: tuple[int, int] | None = None
    ) -> tuple[int, int, bool]:
        """The words of `other` that cover a span, and whether they cover nothing more.

        `place` is the span's letters in `other`, if the two texts differ.
        """
        first, stop = place or (self.bounds[start], self.bounds[end + 1])
        low, high = other.word_at(first), other.word_at(max(first, stop - 1))
        exact = (other.bounds[low], other.bounds[high + 1]) == (first, stop)
        # A word such as `/` has no letters, so its place at the edge is carried over by hand.
        if not self.pieces[start] and low > 0 and not other.pieces[low - 1]:
            low -= 1
        if not self.pieces[end] and high + 1 < len(other.words) and not other.pieces[high + 1]:
            high += 1
        return low, high, exact

    def first_difference(self, other: "Text") -> tuple[int, int]:
        """Find the word at which the two texts first differ, in each of them."""
        letter = len(commonprefix([self.letters, other.letters]))  # noqa: RUF071
        return self.word_at(letter), other.word_at(letter)
