"""Aligning a text that differs a little from the gold's, by its edits."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Indel, Levenshtein

from corefscope.formats.align.characters import Text
from corefscope.formats.align.passages import Link, shared_passages

_ALIKE = 0.6
"""The share of their letters that two spellings of a word have in common."""
_REPLACED = 3
"""So many words in the place of as many others stand for them, however they are spelt."""
_SLACK = 3
_STRAY = 20
"""Letters. After the last passage, words so far from the one before agree by chance."""
_MOST_WORDS = 20_000
"""A longer stretch without one shared passage is another text."""
_RESPELT_WORDS = 30


class _Word(NamedTuple):
    start: int
    stop: int
    letters: str


class Edits:
    """Which letters of a system's text stand for which of the gold's."""

    def __init__(
        self, ours: Text, gold: Text, sentence_starts: Iterable[int] = (), start: int = 0
    ) -> None:
        """Our letters before `start` are passed over."""
        self._ours, self._gold = ours, gold
        sentences = {gold.bounds[word] for word in sentence_starts}
        passages = shared_passages(ours, gold, sentences, start)
        end, gold_end = len(ours.letters), len(gold.letters)
        self._ends = Link(end, end, gold_end, gold_end)
        self.links: list[Link] = []
        for before, after in pairwise([Link(start, start, 0, 0), *passages, self._ends]):
            between = self._between(before, after)
            last = before.length and not after.length
            self.links.extend(_unbroken(before, between) if last else between)
            if after.length:
                self.links.append(after)
        self._starts = [link.start for link in self.links]
        self.longest_passage = max((passage.length for passage in passages), default=0)
        self.shared = sum(
            link.length if link.same else self._in_common(link) for link in self.links
        )
        """Letters."""

    def _in_common(self, link: Link) -> int:
        ours = self._ours.letters[link.start : link.stop]
        return Indel.similarity(ours, self._gold.letters[link.gold_start : link.gold_stop]) // 2

    def _between(self, before: Link, after: Link) -> Iterator[Link]:
        here, there = after.start - before.stop, after.gold_start - before.gold_stop
        if not here or not there or min(here, there) > 5 * _MOST_WORDS:
            return
        # What was skipped or added lies in one piece, so only words near a passage can match.
        near = 2 * min(here, there) + 10 * _SLACK
        ours = _words(self._ours, before.stop, after.start, near, after.length > 0)
        gold = _words(self._gold, before.gold_stop, after.gold_start, near, after.length > 0)
        blocks = Indel.opcodes([w.letters for w in ours], [w.letters for w in gold])
        i = j = 0
        for next_i, next_j, size in blocks.as_matching_blocks():
            yield from _replaced(ours[i:next_i], gold[j:next_j])
            i, j = next_i + size, next_j + size
            yield from map(_link, ours[next_i:i], gold[next_j:j])

    def place(self, start: int, stop: int) -> tuple[int, int] | None:
        """Find the gold's letters for a stretch of the system's.

        None if one of its ends, and most of the rest, has no counterpart.
        """
        low, high = bisect_right(self._starts, start) - 1, bisect_left(self._starts, stop) - 1
        low += low < 0 or self.links[low].stop <= start
        if low > high:
            return None
        first, last = self.links[low], self.links[high]
        lost = max(0, first.start - start) + max(0, stop - last.stop)
        if 2 * lost > stop - start:
            return None
        return (
            first.gold_start + (max(0, start - first.start) if first.same else 0),
            last.gold_stop - (max(0, last.stop - stop) if last.same else 0),
        )

    def word_before(self, letter: int) -> int:
        """Find the last gold word that the system's text reaches before a letter, or else the
        first.
        """
        index = bisect_left(self._starts, letter) - 1
        if index < 0:
            return self._gold.word_at(self.links[0].gold_start if self.links else 0)
        link = self.links[index]
        beyond = max(0, link.stop - letter) if link.same else 0
        return self._gold.word_at(link.gold_stop - beyond - 1)

    def stops_at(self) -> int | None:
        """Find the first gold word that a cut-off text does not reach.

        A single dropped last word does not count as being cut off.
        """
        last = self.links[-1] if self.links else Link(0, 0, 0, 0)
        word = self._gold.word_at(last.gold_stop - 1) + 1 if last.length else 0
        unreached = sum(any(map(str.isalnum, piece)) for piece in self._gold.pieces[word:])
        return word if unreached > 1 else None

    def changed(self, *, before: bool, after: bool) -> tuple[int, ...]:
        """List the gold words that the system changed, as far as its text goes.

        `before` and `after` say whether added text at either end counts.
        """
        gold, end, stop = self._gold, self._ends, self.stops_at()
        words: set[int] = set()
        for left, right in pairwise([Link(0, 0, 0, 0), *(k for k in self.links if k.same), end]):
            low, high = left.gold_stop, right.gold_start
            if high > low:
                words.update(range(gold.word_at(low), gold.word_at(high - 1) + 1))
            elif right.start > left.stop and (before or low > 0) and (after or low < end.gold_stop):
                words.add(gold.word_at(max(0, low - 1)))
        return tuple(sorted(word for word in words if stop is None or word < stop))

    @property
    def rest(self) -> int:
        """The first of the system's letters after all those aligned with the gold."""
        return self.links[-1].stop if self.links else 0


def _unbroken(last: Link, links: Iterable[Link]) -> Iterator[Link]:
    """Else the chat after a text that is cut off would pass for more of it."""
    for link in links:
        if min(link.start - last.stop, link.gold_start - last.gold_stop) > _STRAY:
            return
        yield link
        last = link if link.same and link.length > _SLACK else last


def _words(text: Text, start: int, stop: int, near: int, closed: bool) -> list[_Word]:
    """Those within `near` letters of a stretch's start and, if a passage closes it, of its end."""
    ranges = [(start, stop)]
    if closed and stop - start > 2 * near:
        ranges = [(start, start + near), (stop - near, stop)]
    elif not closed:
        ranges = [(start, min(stop, start + near))]
    return [
        _Word(a, b, text.letters[a:b])
        for low, high in ranges
        for a, b in pairwise(filter(text.breaks_at, range(low, high + 1)))
    ]


def _link(ours: _Word, gold: _Word) -> Link:
    return Link(ours.start, ours.stop, gold.start, gold.stop, ours.letters == gold.letters)


def _joined(words: Sequence[_Word]) -> _Word | None:
    """None if they are not side by side."""
    letters = "".join(word.letters for word in words)
    start, stop = words[0].start, words[-1].stop
    return _Word(start, stop, letters) if stop - start == len(letters) else None


def _replaced(ours: Sequence[_Word], gold: Sequence[_Word]) -> Iterator[Link]:
    """Words that stand in the place of others, none of them the same."""
    if not ours or not gold:
        return
    a, b = _joined(ours), _joined(gold)
    # U+FFFD is what a subword vocabulary left of an unknown word.
    if a and b and (a.letters == b.letters or (a.letters == "\ufffd" and len(gold) <= 20)):
        yield _link(a, b)
    elif len(ours) == len(gold) <= _REPLACED:
        yield from map(_link, ours, gold)
    elif a and b and Levenshtein.normalized_similarity(a.letters, b.letters) >= 0.75:
        for edit in Levenshtein.opcodes(a.letters, b.letters):
            if edit.tag in ("equal", "replace"):
                start, stop = a.start + edit.src_start, a.start + edit.src_end
                low, high = b.start + edit.dest_start, b.start + edit.dest_end
                yield Link(start, stop, low, high, same=edit.tag == "equal")
    else:
        yield from _respelt(ours, gold)


def _respelt(ours: Sequence[_Word], gold: Sequence[_Word]) -> Iterator[Link]:
    if min(len(ours), len(gold)) > _RESPELT_WORDS:
        return
    for word in ours:
        alike = [Indel.normalized_similarity(word.letters, other.letters) for other in gold]
        if alike and max(alike) > _ALIKE:
            best = alike.index(max(alike))
            yield _link(word, gold[best])
            gold = gold[best + 1 :]
