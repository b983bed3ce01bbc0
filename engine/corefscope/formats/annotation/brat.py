"""brat: mentions and relations in `NAME.ann`, at characters of the `NAME.txt` beside it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from corefscope.formats.annotation.links import OTHER_RELATION, entity_names
from corefscope.formats.character_offsets import cut_into_words
from corefscope.formats.reading import Draft, Listed, Place, Reading, shorten
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source

_MENTION = re.compile(r"(T\w+)\s+(\S+) (\d{1,9} \d{1,9}(?:;\d{1,9} \d{1,9})*)(?:\s+(.*))?")
_RELATION = re.compile(r"(?:R\w+|\*)\s+(\S+)((?: +\S+){2,})\s*")
_IDENTITY = re.compile(r"co-?ref|ident|^ana|cata|anteced|equiv|same|alias", re.I)


def recognises(source: Source) -> bool:
    lines = source.opening.split("\n", 50)[:50]
    unannotated = source.name.endswith(".ann") and not source.opening.strip()
    return unannotated or any(_MENTION.fullmatch(line.strip()) for line in lines if "\t" in line)


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    place = Place(source.name, None)
    pieces: dict[str, list[Listed]] = {}
    quoted: dict[str, str] = {}
    groups: list[tuple[int, list[str]]] = []
    for number, line in source.lines():
        if mention := _MENTION.fullmatch(line):
            name, _, offsets, quoted[name] = mention.groups("")
            bounds = (map(int, piece.split()) for piece in offsets.split(";"))
            pieces[name] = [(start, stop - 1, name) for start, stop in bounds]
        elif (relation := _RELATION.fullmatch(line)) and _IDENTITY.search(relation[1]):
            groups.append((number, [word.rpartition(":")[2] for word in relation[2].split()]))
        elif relation:
            reading.count(OTHER_RELATION, f"“{shorten(relation[1])}”, line {number}")
        elif re.match(r"[TR]\d|\*", line):
            cause = f"“{shorten(line)}” is no whole mention or relation"
            reading.broken(place._replace(line=number), "", cause)
    links = []
    for number, names in groups:
        for name in sorted(set(names) - pieces.keys()):
            reading.broken(place._replace(line=number), "", f"there is no mention {shorten(name)}")
        known = [name for name in names if name in pieces]
        links += [(known[0], name) for name in known]

    def misquoted(text: str) -> list[str]:
        def letters(name: str) -> list[str]:
            return " ".join(text[start : end + 1] for start, end, _ in pieces[name]).split()

        return [name for name in pieces if quoted[name] and letters(name) != quoted[name].split()]

    # The text's line ends may have been changed since the offsets were counted.
    lines = source.beside(".txt").text().read()
    text = min(lines, lines.replace("\n", "\r\n"), key=lambda text: len(misquoted(text)))
    for name in misquoted(text):
        cause = f"mention {name} quotes “{shorten(quoted[name])}”, which is not at its offsets"
        reading.broken(place, "", cause)
        pieces[name] = []
    listed = [piece for name in pieces for piece in pieces[name]]
    draft = cut_into_words(place, text, listed, reading, lines_end_sentences=True)
    words = defaultdict[str, list[int]](list)
    for start, end, name in draft.mentions:
        words[name] += range(start, end + 1)
    draft, entities = replace(draft, mentions=[]), entity_names(pieces, links)
    for name, covered in words.items():
        add_shaped(draft, shaped(covered), entities[name])
    yield draft
