"""Convert offsets that count a text's characters into offsets that count words."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from corefscope.documents import Document, Links, Span
from corefscope.formats import limits
from corefscope.formats.align.links import links_within, moved_links
from corefscope.formats.plain_text import sentence_starts
from corefscope.formats.reading import (
    Draft,
    Listed,
    NoticeKind,
    Place,
    Reading,
    check_length,
    shorten,
)

CUTTING = NoticeKind(
    "cut_word",
    "mention",
    "a word is cut by {}; check that the offsets count characters, with the end excluded",
)


def cut_into_words(
    place: Place,
    text: str,
    mentions: list[Listed],
    reading: Reading,
    strings: Mapping[str, set[str]] | None = None,
    lines_end_sentences: bool = False,
    links: Links | None = None,
) -> Draft:
    """Cut a text into words, so that every mention starts and ends with a word.

    `strings` has the text that each entity's mentions should have.
    """
    check_length(place, len(text.split(None, limits.DOCUMENT_WORDS)))
    mentions = [m for m in mentions if reading.within(place, m, len(text), "character")]
    edges = sorted({edge for start, end, _ in mentions for edge in (start, end + 1)})
    bounds: list[tuple[int, int]] = []
    for chunk in re.finditer(r"\S+", text):
        inner = edges[bisect_right(edges, chunk.start()) : bisect_left(edges, chunk.end())]
        for start, stop in pairwise((chunk.start(), *inner, chunk.end())):
            bounds.extend(_peel(text, start, stop))
        check_length(place, len(bounds))

    starts = [start for start, _ in bounds]
    in_words, where = [], f"line {place.line}" if place.line else Path(place.file).name
    for start, end, entity in mentions:
        first, last = bisect_left(starts, start), bisect_right(starts, end) - 1
        own = text[start : end + 1]
        if first > last:
            reading.broken(place, entity, f"has a mention (characters {start} to {end}) of no word")
        elif strings and strings.get(entity) and own not in strings[entity]:
            cause = f"has offsets that give “{shorten(own)}”, which “clusters_strings” lacks"
            reading.broken(place, entity, cause)
        else:
            in_words.append((first, last, entity))
            if not strings and (_cuts_word(text, start) or _cuts_word(text, end + 1)):
                reading.count(CUTTING, f"“{shorten(own)}”, {where}")
    words = tuple(text[start:stop] for start, stop in bounds)
    sentences = set(sentence_starts(text, bounds))
    if lines_end_sentences:
        sentences.update(bisect_left(starts, end.start()) for end in re.finditer(r"\n\s*\S", text))

    def words_of(span: Span) -> Span | None:
        first, last = bisect_left(starts, span.start), bisect_right(starts, span.end) - 1
        return Span(first, last) if first <= last else None

    links = moved_links(links_within(links or {}, len(text), place, reading), words_of)
    document = Document(place.key, words, tuple(sorted(sentences)))
    return Draft(place, document, in_words, links=links)


def _cuts_word(text: str, edge: int) -> bool:
    """Only letters with case tell: other scripts have no spaces, or join pronouns to words."""
    pair = text[edge - 1 : edge + 1] if edge else ""
    return len(pair) == 2 and all(letter.islower() or letter.isupper() for letter in pair)


def _peel(text: str, start: int, stop: int) -> Iterator[tuple[int, int]]:
    """A run of characters, with the punctuation at its edges as words of their own."""
    first, last = start, stop
    while first < last and unicodedata.category(text[first])[0] == "P":
        first += 1
    while first < last and unicodedata.category(text[last - 1])[0] == "P":
        last -= 1
    if text[start:stop] in ("'s", "’s"):
        first = start
    return pairwise(sorted({*range(start, first + 1), *range(last, stop + 1)}))
