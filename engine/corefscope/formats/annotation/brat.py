"""brat: mentions and relations in `NAME.ann`, at characters of the `NAME.txt` beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefscope.formats.annotation.links import OTHER_RELATION, entity_names
from corefscope.formats.character_offsets import cut_into_words
from corefscope.formats.reading import Draft, Listed, Oddity, Place, Reading, shorten
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source

_MENTION = re.compile(r"(T\w+)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s+(.*))?")
_RELATION = re.compile(r"(?:R\w+|\*)\s+(\S+)((?: +\S+){2,})\s*")
_IDENTITY = re.compile(r"co-?ref|ident|^ana|cata|anteced|equiv|same|alias", re.I)
_ENTITY_LABEL = re.compile(r".+-\d+")

UNLINKED = Oddity("unlinked_document", "document", "no coreference links the mentions of {}")


class _Mention(NamedTuple):
    line: int
    label: str
    pieces: list[Listed]
    """In characters, each under the mention's own name."""
    quoted: str

    def is_in(self, text: str) -> bool:
        own = " ".join(text[start : end + 1] for start, end, _ in self.pieces)
        return own.split() == self.quoted.split() or not self.quoted


def recognises(source: Source) -> bool:
    lines = source.opening.split("\n", 50)[:50]
    unannotated = source.name.endswith(".ann") and not source.opening.strip()
    return unannotated or any(_MENTION.fullmatch(line.strip()) for line in lines if "\t" in line)


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    place = Place(source.name, None)
    mentions, links = _annotations(source, reading)
    labelled = {name: m.label for name, m in mentions.items() if _ENTITY_LABEL.fullmatch(m.label)}
    entities = entity_names(mentions, links)
    if not links:  # LitBank marks a mention again, with its entity for a label.
        again = {mentions[name].pieces[0][:2] for name in labelled}
        entities = {n: n for n, m in mentions.items() if m.pieces[0][:2] not in again} | labelled
    if mentions and not links and not labelled:
        reading.count(UNLINKED, Path(source.name).name)

    # The text's line ends may have been changed since the offsets were counted.
    text = source.beside(".txt").text().read()
    texts = (text, text.replace("\n", "\r\n"))
    text = max(texts, key=lambda text: sum(mention.is_in(text) for mention in mentions.values()))
    pieces: list[Listed] = []
    linked = {name for link in links for name in link}
    for name in sorted(entities, key=lambda name: name not in linked):  # Of twins, the first stays.
        if (mention := mentions[name]).is_in(text):
            pieces += mention.pieces
        else:
            cause = f"{name} quotes “{shorten(mention.quoted)}”, which is not at its offsets"
            reading.broken(place._replace(line=mention.line), "", cause)
    draft = cut_into_words(place, text, pieces, reading, lines_end_sentences=True)
    words = defaultdict[str, list[int]](list)
    for start, end, name in draft.mentions:
        words[name] += range(start, end + 1)
    draft = replace(draft, mentions=[])
    for name, covered in words.items():
        add_shaped(draft, shaped(covered), entities[name])
    yield draft


def _annotations(
    source: Source, reading: Reading
) -> tuple[dict[str, _Mention], list[tuple[str, str]]]:
    mentions: dict[str, _Mention] = {}
    groups: dict[int, list[str]] = {}
    for number, line in source.lines():
        if mention := _MENTION.fullmatch(line):
            name, label, offsets, quoted = mention.groups("")
            bounds = (map(int, piece.split()) for piece in offsets.split(";"))
            mentions[name] = _Mention(number, label, [(a, b - 1, name) for a, b in bounds], quoted)
        elif (relation := _RELATION.fullmatch(line)) and _IDENTITY.search(relation[1]):
            groups[number] = [word.rpartition(":")[2] for word in relation[2].split()]
        elif relation:
            reading.count(OTHER_RELATION, f"“{shorten(relation[1])}”, line {number}")
        elif re.match(r"[TR]\d|\*", line):
            cause = f"“{shorten(line)}” is not a whole line: it is damaged, or the file is cut off"
            reading.broken(Place(source.name, number), "", cause)
    links = []
    for number, names in groups.items():
        for name in sorted(set(names) - mentions.keys()):
            reading.broken(Place(source.name, number), "", f"there is no mention {shorten(name)}")
        known = [name for name in names if name in mentions]
        links += [(known[0], name) for name in known]
    return mentions, links
