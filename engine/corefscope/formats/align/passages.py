"""Find the passages that two texts share letter for letter, which anchor their alignment.

An edit distance over a whole book is slow, and is as content to scatter a sentence's letters over
a skipped one as to keep them together. So it is left for what lies between these passages.
"""

from collections.abc import Container
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from corefscope.formats.align.characters import Text

_SEED = 10
"""The fewest letters in which two texts agree again."""
_STEP = 512
"""Letters compared at a time."""


class Link(NamedTuple):
    """A shared passage: letters `start` to `stop` of a system's text, and the gold's."""

    start: int
    stop: int
    gold_start: int
    gold_stop: int
    same: bool = True

    @property
    def length(self) -> int:
        return self.stop - self.start

    def part(self, start: int, stop: int) -> "Link":
        shift = self.gold_start - self.start
        return Link(start, stop, start + shift, stop + shift)


def shared_passages(
    ours: Text, gold: Text, sentence_starts: Container[int], start: int
) -> list[Link]:
    """Find the shared passages in order, from the system's letter `start`.

    `sentence_starts` counts the gold's letters.
    """
    passages: list[Link] = []
    here, there = start, 0
    while seed := _next_seed(ours.letters, gold.letters, here, there):
        if seed[0] > here:
            seed = _in_step(ours.letters, gold.letters, *seed, shift=there - here)
        grown = _grown(ours.letters, gold.letters, *seed, back=seed[0] - here + _STEP)
        passage = _whole_words(grown, ours, gold)
        if passage.stop > seed[0] and passage.length:
            _append(passages, passage, sentence_starts)
            here, there = passage.stop, passage.gold_stop
        else:
            here, there = grown.stop, grown.gold_stop
    return passages


def _next_seed(ours: str, gold: str, here: int, there: int) -> tuple[int, int] | None:
    """The nearest place where the texts agree again. The farther, the longer they must agree."""
    reach, length = 48, _SEED
    while True:
        last = min(there + reach, len(gold) - length)
        starts = range(there, last + 1, min(16, 1 + reach // 4096))
        places = {gold[at : at + length]: at for at in reversed(starts)}
        nearest = None
        for at in range(here, min(here + reach, len(ours) - length) + 1):
            if nearest and at + there >= sum(nearest):
                break
            found = places.get(ours[at : at + length])
            if found is not None and (not nearest or at + found < sum(nearest)):
                nearest = at, found
        if nearest or reach >= max(len(ours) - here, len(gold) - there):
            return nearest
        reach, length = 4 * reach, min(length + 4, 30)


def _in_step(ours: str, gold: str, here: int, there: int, shift: int) -> tuple[int, int]:
    """In “ha ha ha” a seed fits often. The best goes on longest, or keeps the texts level."""
    seed, near = ours[here : here + _SEED], gold[there : there + 4 * _SEED]
    if near.find(seed, 1) < 0:
        return here, there

    def merit(at: int) -> tuple[int, int]:
        return _grown(ours, gold, here, at, back=0).stop, -abs(at - here - shift)

    places = (there + at for at in range(len(near)) if near.startswith(seed, at))
    return here, max(places, key=merit)


def _grown(ours: str, gold: str, here: int, there: int, back: int) -> Link:
    before = Postfix.similarity(
        ours[max(0, here - back) : here], gold[max(0, there - back) : there]
    )
    start, gold_start, agreed = here - before, there - before, _STEP
    while agreed == _STEP:
        agreed = Prefix.similarity(ours[here : here + _STEP], gold[there : there + _STEP])
        here, there = here + agreed, there + agreed
    return Link(start, here, gold_start, there)


def _whole_words(link: Link, ours: Text, gold: Text) -> Link:
    """Else the “the” of “them” could stand for a “the” that was dropped before it."""
    start, stop, shift = link.start, link.stop, link.gold_start - link.start
    while start < stop and not (ours.breaks_at(start) and gold.breaks_at(start + shift)):
        start += 1
    while start < stop and not (ours.breaks_at(stop) and gold.breaks_at(stop + shift)):
        stop -= 1
    return link.part(start, stop)


def _append(passages: list[Link], new: Link, sentence_starts: Container[int]) -> None:
    """Words that both passages claim stay with the earlier, unless they open a sentence."""
    while passages:
        last = passages[-1]
        overlap = max(last.stop - new.start, last.gold_stop - new.gold_start)
        if overlap <= 0:
            break
        if overlap >= last.length and new.length > last.length:
            passages.pop()
            continue
        choices = range(min(overlap, last.length - 1) + 1)
        given = next((n for n in choices if last.gold_stop - n in sentence_starts), 0)
        passages[-1] = last.part(last.start, last.stop - given)
        new = new.part(new.start + overlap - given, new.stop)
        break
    if new.length > 0:
        passages.append(new)
