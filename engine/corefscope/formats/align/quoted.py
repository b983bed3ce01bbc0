"""Placing mentions that are given only as strings."""

from bisect import bisect_left
from collections.abc import Sequence
from functools import cache

from corefscope.documents import Document, Mention
from corefscope.formats.align.characters import Text, letters
from corefscope.formats.reading import Listed, NoticeKind, Reading, cite

AMBIGUOUS = NoticeKind(
    "ambiguous_mention",
    "mention",
    "took the first free place, in the order listed, for {} whose words occur more than once",
)


def place_quoted(
    entities: Sequence[Sequence[str]], gold: Document, reading: Reading
) -> tuple[list[Listed], list[tuple[Mention, str]]]:
    """Place each string at its first free occurrence after the previous one.

    Also return the strings that have no place.
    """
    text = Text(gold.words)
    starts = {text.bounds[word]: word for word, piece in enumerate(text.pieces) if piece}
    ends = {text.bounds[word + 1]: word for word, piece in enumerate(text.pieces) if piece}

    @cache
    def places(wanted: str) -> list[tuple[int, int]]:
        found, at = [], -1
        while wanted and (at := text.letters.find(wanted, at + 1)) >= 0:
            if at in starts and at + len(wanted) in ends:
                found.append((starts[at], ends[at + len(wanted)]))
        return found

    @cache
    def as_written(string: str) -> list[tuple[int, int]]:
        """`He` is not `he`, where the text has both."""
        alike, written = places(letters(string)), "".join(string.split())
        return [(a, b) for a, b in alike if "".join(gold.words[a : b + 1]) == written]

    taken: dict[tuple[int, int], str] = {}
    unplaced: list[tuple[Mention, str]] = []
    for entity, strings in enumerate(entities):
        start, end = 0, -1
        for string in strings:
            free = [span for span in as_written(string) if span not in taken] or [
                span for span in places(letters(string)) if span not in taken
            ]
            if not free:
                unplaced.append((Mention(start, start, unplaced=len(unplaced) + 1), str(entity)))
                continue
            after, within = bisect_left(free, (end + 1, 0)), bisect_left(free, (start, 0))
            later = free[after:] or free[within:] or free
            if len(later) > 1:
                reading.count(AMBIGUOUS, cite(gold, *later[0]))
            taken[later[0]] = str(entity)
            start, end = later[0]
    return [(*span, entity) for span, entity in taken.items()], unplaced
