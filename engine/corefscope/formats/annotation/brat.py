"""brat: mentions and relations in `NAME.ann`, at characters of the `NAME.txt` beside it."""

import re
from collections.abc import Iterator

from corefscope.formats.annotation.links import is_coreference
from corefscope.formats.annotation.standoff import Link, Quoted, draft_of
from corefscope.formats.reading import Draft, Place, Reading, shorten
from corefscope.formats.source import Source

_NUMBER = r"[A-Za-z]*+\d\S*+"
"""What follows the letter of an annotation's name."""
_SPACE = r"[^\S\t]"
_PIECE = rf"\d{{1,9}}{_SPACE}\d{{1,9}}"
_MENTION = re.compile(rf"(T{_NUMBER})\s+(\S+){_SPACE}({_PIECE}(?:;{_PIECE})*)(?:\s+(.*))?")
_ARGUMENTS = rf"(?: +(?:[^\s:]+:)?[A-Z]{_NUMBER}){{2,}}"
_RELATION = re.compile(rf"(?:R{_NUMBER}|\*)\s+(\S+)({_ARGUMENTS})\s*+(?:\[.*\]\s*)?")
"""The BioNLP shared task lists the proteins of an antecedent after it, in brackets."""
_EVENT = re.compile(rf"(E{_NUMBER})\s+\S+:(T{_NUMBER})(?:\s.*)?")
_OTHER = re.compile(rf"[AMN#]{_NUMBER}\t.*")
"""Attributes, links to a knowledge base, and notes."""


def recognises(source: Source) -> bool:
    lines = source.opening.split("\n", 50)[:50]
    unannotated = source.name.endswith(".ann") and not source.opening.strip()
    return unannotated or any(_MENTION.fullmatch(line.strip()) for line in lines if "\t" in line)


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    mentions, links = _annotations(source, reading)
    beside = source.beside(".txt")
    text = beside.data.decode(beside.encoding, "replace")  # With its own line ends.
    yield draft_of(Place(source.name, None), text, mentions, links, reading)


def _annotations(source: Source, reading: Reading) -> tuple[dict[str, Quoted], list[Link]]:
    mentions: dict[str, Quoted] = {}
    triggers: dict[str, str] = {}
    groups: dict[int, list[str]] = {}
    latest = ""  # The mention on the line before, whose quote may go on.
    for number, line in source.lines():
        place, before, latest = Place(source.name, number), latest, ""
        if mention := _MENTION.fullmatch(line):
            latest, label, offsets, quote = mention.groups("")
            bounds = (map(int, piece.split()) for piece in offsets.split(";"))
            mentions[latest] = Quoted(number, label, tuple((a, b) for a, b in bounds), quote)
        elif relation := _RELATION.fullmatch(line):
            if is_coreference([relation[1]], place, reading):
                groups[number] = [word.rpartition(":")[2] for word in relation[2].split()]
        elif event := _EVENT.fullmatch(line):
            triggers[event[1]] = event[2]
        elif before and not _OTHER.fullmatch(line) and _has_room(mentions[before], line):
            latest = before
            mentions[latest] = mentions[latest]._replace(quote=f"{mentions[latest].quote} {line}")
        elif re.match(r"[TRE]\d|\*", line):
            cause = f"“{shorten(line)}” is not a whole line: it is damaged, or the file is cut off"
            reading.broken(place, "", cause)
    links = []
    for number, names in groups.items():
        names = [triggers.get(name, name) for name in names]  # An event is its trigger's words.
        for name in sorted(set(names) - mentions.keys()):
            reading.broken(Place(source.name, number), "", f"there is no mention {shorten(name)}")
        known = [name for name in names if name in mentions]
        links += [(known[0], name) for name in known]
    return mentions, links


def _has_room(mention: Quoted, line: str) -> bool:
    """Whether the line can be more of the quote of a mention that runs over a line break."""
    length = sum(stop - start + 1 for start, stop in mention.pieces)
    return len(mention.quote) + len(line) < length
