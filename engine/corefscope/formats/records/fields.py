"""Checked access to the fields of a JSON record."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain
from typing import Any

from corefscope.formats.align.keys import key_of_header
from corefscope.formats.reading import Listed, NoticeKind, Place, Reading, check_length, shorten
from corefscope.formats.records.objects import Record

NULL = NoticeKind(
    "null_mention", "null mention", "left out {}, which the system could not place in the text"
)
_KEY_FIELDS = ("doc_key", "document_id", "doc_id", "docId", "docid", "id", "doc_name", "key")
_SURROGATE = re.compile("[\ud800-\udfff]")


def keyed(record: Record) -> Record:
    """The record, with its document's key in its place."""
    for name in _KEY_FIELDS:
        value = record.fields.get(name)
        if isinstance(value, str | int):
            key, part = encodable(str(value)), record.fields.get("part_id")
            part = part[0] if isinstance(part, list) and part else part
            if "; part" in key:
                key = key_of_header(key)
            elif name == "document_id" and re.fullmatch(r"\d{1,9}", str(part)):
                key = f"{key}_{int(str(part))}"
            return Record(record.place._replace(key=key), record.fields)
    return record


def encodable(text: str) -> str:
    """Make a string safe to print and save, since JSON can spell half of a surrogate pair."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def show(value: object) -> str:
    """Quote a JSON value briefly, for a message."""
    return shorten(encodable(json.dumps(value, ensure_ascii=False)))


def list_of(place: Place, value: Any, kind: type, name: str) -> list[Any]:
    if not isinstance(value, list) or not set(map(type, value)) <= {kind}:
        plural = {str: "strings", int: "whole numbers", list: "lists", dict: "objects"}[kind]
        found = "it is missing" if value is None else f"found {show(value)}"
        raise place.error(f"“{name}” must be a list of {plural}; {found}.")
    return value


def words_of(place: Place, value: Any, name: str) -> tuple[tuple[str, ...], tuple[int, ...]]:
    """Words and sentence starts, from a list of sentences or a flat list of words."""
    nested = isinstance(value, list) and value and isinstance(value[0], list)
    sentences = list_of(place, value, list, name) if nested else [value]
    words = list_of(place, list(chain.from_iterable(sentences)) if nested else value, str, name)
    check_length(place, len(words))
    if name == "sentences" and not nested and 2 * sum(" " in word for word in words) > len(words):
        raise place.error("each of the “sentences” must be a list of words, not one string.")
    if _SURROGATE.search("".join(words)):
        words = list(map(encodable, words))
    return tuple(words), starts_of([len(sentence) for sentence in sentences])


def starts_of(lengths: Sequence[int]) -> tuple[int, ...]:
    return tuple(accumulate([length for length in lengths if length][:-1], initial=0))


def starts_of_ids(ids: Sequence[object]) -> tuple[int, ...]:
    """Sentence starts, from each word's sentence number."""
    return (0, *(i for i in range(1, len(ids)) if ids[i] != ids[i - 1]))


def layer_of(value: Any, length: int) -> tuple[str, ...] | None:
    """An optional string for each word, nested or flat. Anything else counts as absent."""
    if not isinstance(value, list):
        return None
    if all(isinstance(item, list) for item in value):
        value = list(chain.from_iterable(value))
    if len(value) != length or not set(map(type, value)) <= {str, type(None)}:
        return None
    cells = {cell: encodable(cell or "-") for cell in set(value)}
    return None if set(cells.values()) <= {"-", "_"} else tuple(map(cells.__getitem__, value))


def whole_numbers(value: Any, size: int) -> list[int] | None:
    """Read a mention's offsets as whole numbers. Tables may have turned 3 into 3.0 or "3"."""
    if not isinstance(value, list) or len(value) != size:
        return None
    if set(map(type, value)) <= {int}:
        return value
    matches = [re.fullmatch(r"(-?\d{1,12})(?:\.0+)?", str(item)) for item in value]
    return [int(match[1]) for match in matches if match] if all(matches) else None


def listed(record: Record, name: str, reading: Reading, end_excluded: bool = False) -> list[Listed]:
    """Read a field's mentions as (start, end, entity), with the end included."""
    return [(a, b - end_excluded, entity) for (a, b), entity in offsets(record, name, reading)]


def offsets(
    record: Record, name: str, reading: Reading, size: int = 2
) -> Iterator[tuple[list[int], str]]:
    """Each mention of a list of entities, with its entity's position in that list."""
    place = record.place
    if name not in record.fields:
        raise place.error(f"“{name}” is missing.", reading.advice)
    if isinstance(record.fields[name], dict) and reading.advice:
        raise place.error(f"“{name}” is an object, not a list of entities.", reading.advice)
    for entity, mentions in enumerate(list_of(place, record.fields[name] or [], list, name)):
        for mention in mentions:
            if numbers := whole_numbers(mention, size):
                yield numbers, str(entity)
            elif mention is None or (isinstance(mention, list) and None in mention):
                reading.count(NULL, f"line {place.line}, entity {entity}")
            else:
                cause = f"has {show(mention)} for a mention, not {size} whole numbers"
                reading.broken(place, str(entity), cause)
