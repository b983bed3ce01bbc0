"""fastcoref and LingMess: a text, and offsets that count its characters."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from corefscope.documents import Document
from corefscope.formats import limits
from corefscope.formats.plain_text import sentence_starts
from corefscope.formats.reading import Draft, Listed, Oddity, Place, Reading, check_length, shorten
from corefscope.formats.records.fields import encodable, listed, words_of
from corefscope.formats.records.objects import Record
from corefscope.formats.records.sides import GOLD, PREDICTED, side_field

CUTTING = Oddity(
    "cut_word",
    "mention",
    "a word is cut by {}; check that the offsets count characters, with the end excluded",
)


def fits(fields: dict[str, Any]) -> bool:
    """fastcoref writes `clusters`; a file of one's own may well repeat the text."""
    telling = fields.keys() & {"text", GOLD, PREDICTED, "sentences", "tokens"}
    return "clusters_strings" in fields or telling == {"text", GOLD}


def read(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for record in records:
        place, fields = record
        name = side_field(record, reading)
        mentions = listed(record, name, reading, end_excluded=True)
        if isinstance(text := fields.get("text"), str):
            strings = _strings(fields.get("clusters_strings")) if name == GOLD else {}
            yield _in_words(place, encodable(text), mentions, strings, reading)
        else:
            yield Draft(place, Document(place.key, *words_of(place, text, "text")), mentions)


def _in_words(
    place: Place, text: str, mentions: list[Listed], strings: dict[str, set[str]], reading: Reading
) -> Draft:
    """Cuts the text into words so that every mention starts and ends with one."""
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
    in_words = []
    for start, end, entity in mentions:
        first, last = bisect_left(starts, start), bisect_right(starts, end) - 1
        own = text[start : end + 1]
        if first > last:
            reading.broken(place, entity, f"has a mention (characters {start} to {end}) of no word")
        elif strings.get(entity) and own not in strings[entity]:
            cause = f"has offsets that give “{shorten(own)}”, which “clusters_strings” lacks"
            reading.broken(place, entity, cause)
        else:
            in_words.append((first, last, entity))
            if not strings and (_cuts_word(text, start) or _cuts_word(text, end + 1)):
                reading.count(CUTTING, f"“{shorten(own)}”, line {place.line}")
    words = tuple(text[start:stop] for start, stop in bounds)
    return Draft(place, Document(place.key, words, sentence_starts(text, bounds)), in_words)


def _cuts_word(text: str, edge: int) -> bool:
    """Only letters with case tell: other scripts have no spaces, or join pronouns to words."""
    pair = text[edge - 1 : edge + 1] if edge else ""
    return len(pair) == 2 and all(letter.islower() or letter.isupper() for letter in pair)


def _strings(value: Any) -> dict[str, set[str]]:
    """What the system itself says that its mentions are, by entity."""
    entities = value if isinstance(value, list) else []
    return {
        str(entity): {encodable(text) for text in texts if isinstance(text, str)}
        for entity, texts in enumerate(entities)
        if isinstance(texts, list)
    }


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
