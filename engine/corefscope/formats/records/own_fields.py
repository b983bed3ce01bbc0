"""JSON with names of its own: reading it as the user describes it, and suggesting how."""

import re
import shlex
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

from corefscope.documents import Document
from corefscope.formats.character_offsets import cut_into_words
from corefscope.formats.reading import Draft, Reading, shorten, some
from corefscope.formats.records.entity_shapes import as_lists, meaning_of_triples, pairs_in
from corefscope.formats.records.fields import encodable, keyed, offsets, words_of
from corefscope.formats.records.links import links_of
from corefscope.formats.records.objects import Record
from corefscope.formats.records.sentence_offsets import Sentences
from corefscope.formats.records.sides import side_field
from corefscope.problems import CorefscopeError, choose_from

_CHOICES = {
    "words": (),
    "clusters": (),
    "key": (),
    "unit": ("words", "characters"),
    "end": ("included", "excluded"),
    "triples": ("start-end-head", "sentence-start-end"),
}
_WORDS = ("sentences", "tokens", "words", "document", "text")


def parse(option: str) -> dict[str, str]:
    """From `words=toks,clusters=output.chains,unit=words`."""
    described = {}
    for pair in filter(str.strip, option.split(",")):
        role, _, value = map(str.strip, pair.partition("="))
        if role not in _CHOICES or not value:
            advice = choose_from([f"{name}=" for name in _CHOICES], role)
            raise CorefscopeError(f"The fields cannot be given as {pair!r}. {advice}")
        if _CHOICES[role] and value not in _CHOICES[role]:
            raise CorefscopeError(f"Unknown {role} {value!r}. {choose_from(_CHOICES[role], value)}")
        described[role] = value
    return described


def read(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    described = parse(reading.options.fields or "")
    for record in records:
        place, fields = keyed(record)
        if "key" in described:
            place = place._replace(key=encodable(str(_field(record, described["key"]))))
        record = Record(place, fields)
        source = described.get("words") or next((name for name in _WORDS if name in fields), "")
        text = _field(record, source) if source else []
        unit = described.get("unit", "characters" if isinstance(text, str) else "words")
        excluded = described.get("end", "included" if unit == "words" else "excluded") == "excluded"
        name = described.get("clusters") or side_field(record, reading)
        entities = as_lists(_field(record, name))
        triples = described.get("triples") or meaning_of_triples(entities, text)
        if triples == "unclear":
            cause = "the mentions have three numbers, and it is not clear which are the offsets."
            advice = " or ".join(f"triples={choice}" for choice in _CHOICES["triples"])
            raise place.error(cause, f"Add {advice} to the fields.")
        if triples == "sentence-start-end":
            if unit == "characters":
                raise place.error("offsets within a sentence must count its words.")
            sentences = Sentences(place, text, source, reading)
            for (at, start, end), entity in offsets(
                Record(place, {name: entities}), name, reading, 3
            ):
                sentences.add(at, start, end - excluded, entity)
            yield sentences.draft()
            continue
        found = list(offsets(Record(place, {name: entities}), name, reading, 3 if triples else 2))
        at = int(triples == "labelled")
        if at and not _is_through_document(found):
            raise place.error("offsets count within sentences, so the words must be lists of them.")
        mentions = [(numbers[at], numbers[at + 1] - excluded, entity) for numbers, entity in found]
        if unit == "characters":
            if not isinstance(text, str):
                raise place.error("offsets that count characters need the text as one string.")
            links = links_of(record, reading, excluded)
            yield cut_into_words(place, encodable(text), mentions, reading, links=links)
        else:
            words = words_of(place, text.split() if isinstance(text, str) else text, source)
            links = links_of(record, reading, excluded)
            yield Draft(place, Document(place.key, *words), mentions, links=links)


def _field(record: Record, name: str) -> Any:
    """A dot leads into an object."""
    value: Any = record.fields
    for step in [name] if name in value else name.split("."):
        if not isinstance(value, dict) or step not in value:
            known = encodable(some(record.fields, 12))
            raise record.place.error(f"there is no field “{shorten(name)}”. There are: {known}.")
        value = value[step]
    return value


def _is_through_document(mentions: list[tuple[list[int], str]]) -> bool:
    """Whether the mentions of each sentence start after those of the sentences before it."""
    ordered = sorted(numbers for numbers, _ in mentions)
    return all(one[0] == other[0] or one[1] < other[1] for one, other in pairwise(ordered))


def suggestion(fields: dict[str, Any], reading: Reading) -> str:
    """The option that would read a record like this one; empty if it seems to hold no entities."""
    flat = dict(fields)
    for outer, value in fields.items():
        if isinstance(value, dict):
            flat |= {f"{outer}.{inner}": item for inner, item in value.items()}
    candidates = {name: pairs for name, value in flat.items() if (pairs := pairs_in(value))}
    if not candidates:
        return ""
    wanted = "gold|true|ref" if reading.side == "gold" else "pred|sys|out|resp"
    clusters = min(candidates, key=lambda name: not re.search(wanted, name, re.I))
    texts = {name: size for name, value in flat.items() if (size := _length(value))}
    last = max(end for _, end in candidates[clusters])
    fitting = [name for name, size in texts.items() if size >= last]
    # Offsets count the words if there are enough of them.
    words = min(fitting, key=lambda n: (isinstance(flat[n], str), -texts[n]), default="")
    text = flat.get(words)
    in_characters = isinstance(text, str) and last > len(text.split())
    included = any(start == end for start, end in candidates[clusters])
    keys = (n for n, v in flat.items() if type(v) in (str, int) and n != words)
    roles = {
        "words": words,
        "clusters": clusters,
        "key": next((n for n in keys if re.search(r"id|key|name|title|file|doc", n, re.I)), ""),
        "unit": "characters" if in_characters else "words",
        "end": "included" if included else "excluded",
    }
    option = ",".join(f"{role}={value}" for role, value in roles.items() if value)
    flag = "--gold-fields" if reading.side == "gold" else "--fields"
    return f"From what it holds, try {flag} {shlex.quote(encodable(shorten(option, 300)))}"


def _length(value: Any) -> int:
    """In words or characters; 0 for what is no text."""
    if not isinstance(value, list):
        return len(value) if isinstance(value, str) and " " in value else 0
    words = [word for item in value for word in (item if isinstance(item, list) else [item])]
    return len(words) if all(isinstance(word, str) for word in words) else 0
