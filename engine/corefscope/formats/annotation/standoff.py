"""Mentions that are listed apart from their text, by characters: brat's and Label Studio's."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefscope.formats.annotation.links import ENTITY_LABEL, UNLINKED, entity_names
from corefscope.formats.character_offsets import cut_into_words
from corefscope.formats.reading import Draft, Listed, Place, Reading, shorten
from corefscope.formats.shapes import add_shaped, shaped

_TWO_UNITS = re.compile("[\U00010000-\U0010ffff]")

Link = tuple[str, str]


class Quoted(NamedTuple):
    """A mention, with the text that its file says it has."""

    line: int | None
    label: str
    pieces: tuple[tuple[int, int], ...]
    """Each with its end excluded."""
    quote: str


class _Counting(NamedTuple):
    """One way in which a tool may have counted a text's characters."""

    text: str
    doubled: Sequence[int] = ()
    """The offsets, as the tool counts them, of the characters that it counts twice."""

    def pieces(self, mention: Quoted) -> list[tuple[int, int]]:
        doubled = self.doubled
        return [
            (a - bisect_left(doubled, a), b - bisect_left(doubled, b)) for a, b in mention.pieces
        ]

    def has(self, mention: Quoted) -> bool:
        """Some tools quote only the first line of a mention."""
        own = " ".join(self.text[start:stop] for start, stop in self.pieces(mention))
        return mention.quote.split() in ([], own.split(), own.partition("\n")[0].split())


def _countings(text: str) -> Iterator[_Counting]:
    """The line ends or the byte order mark may have changed since the offsets were counted.

    A tool that runs in a browser counts UTF-16 units, of which an emoji has two.
    """
    as_saved = re.sub(r"\r(?!\n)", "\n", text).replace("\ufeff", " ")
    unix = as_saved.replace("\r\n", "\n")
    for mark in ("", " "):
        for lines in dict.fromkeys([as_saved, unix, unix.replace("\n", "\r\n")]):
            yield _Counting(mark + lines)
            wide = enumerate(_TWO_UNITS.finditer(mark + lines))
            if doubled := [match.start() + before for before, match in wide]:
                yield _Counting(mark + lines, doubled)


def _best_counting(text: str, mentions: Sequence[Quoted]) -> _Counting:
    """The first that puts the most quotes at their offsets."""
    best, most = _Counting(text), -1
    for counting in _countings(text):
        if (right := sum(map(counting.has, mentions))) > most:
            best, most = counting, right
        if most == len(mentions):
            break
    return best


def draft_of(
    place: Place, text: str, mentions: Mapping[str, Quoted], links: Sequence[Link], reading: Reading
) -> Draft:
    """Make a document from a text, its mentions and their links.

    `text` has its line ends as they were saved. `mentions` are by their names in the file.
    """
    mentions, links = _with_labels_as_links(mentions, links)
    if links:
        reading.has_links = True
    elif mentions:
        reading.count(UNLINKED, place.key or Path(place.file).name)
    entities = entity_names(mentions, links)
    counting = _best_counting(text, list(mentions.values()))
    pieces: list[Listed] = []
    linked = {name for link in links for name in link}
    for name in sorted(mentions, key=lambda name: name not in linked):  # Of twins, the first stays.
        if counting.has(mention := mentions[name]):
            pieces += ((start, stop - 1, name) for start, stop in counting.pieces(mention))
        else:
            cause = f"{name} quotes “{shorten(mention.quote)}”, which is not at its offsets"
            reading.broken(place._replace(line=mention.line), "", cause)
    draft = cut_into_words(place, counting.text, pieces, reading, lines_end_sentences=True)
    words = defaultdict[str, list[int]](list)
    for start, end, name in draft.mentions:
        words[name] += range(start, end + 1)
    draft = replace(draft, mentions=[])
    for name, covered in words.items():
        add_shaped(draft, shaped(covered), entities[name])
    return draft


def _with_labels_as_links(
    mentions: Mapping[str, Quoted], links: Sequence[Link]
) -> tuple[Mapping[str, Quoted], Sequence[Link]]:
    """A label such as `Emma-0` names an entity, unless the file links its mentions otherwise.

    LitBank marks each mention twice, with its type and with its entity. The two become one.
    """
    labelled = {name: m for name, m in mentions.items() if ENTITY_LABEL.fullmatch(m.label)}
    at = {mention.pieces: name for name, mention in reversed(labelled.items())}
    twins = {n: at[m.pieces] for n, m in mentions.items() if n not in labelled and m.pieces in at}
    if links and 2 * len(twins) <= len(labelled):
        return mentions, links
    firsts: dict[str, str] = {}
    return {name: mention for name, mention in mentions.items() if name not in twins}, [
        *((twins.get(one, one), twins.get(other, other)) for one, other in links),
        *((firsts.setdefault(mention.label, name), name) for name, mention in labelled.items()),
    ]
