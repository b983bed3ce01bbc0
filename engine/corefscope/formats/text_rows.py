"""Texts to run a system on, each with an id: JSON lines with `id` and `text`, or Python values."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from corefscope.documents import Corpus, Document
from corefscope.formats.marked.grammar import notation_of
from corefscope.formats.plain_text import text_or_empty
from corefscope.formats.reading import Tally
from corefscope.formats.records.fields import encodable, show
from corefscope.formats.records.objects import Record, records
from corefscope.formats.source import Source
from corefscope.problems import InputError

SUFFIXES = (".jsonl", ".jsonlines", ".ndjson", ".json")
_OF_ANNOTATED_ROWS = ("clusters", "predicted_clusters", "sentences", "tokens", "coref_chains")


class Texts(NamedTuple):
    corpus: Corpus
    ids: Mapping[str, int]
    """The ids that were numbers, by their documents' keys, so that output can have them back."""


def holds_rows(source: Source, *, annotated_too: bool = False) -> bool:
    """Whether a file holds rows of plain text, going by its first object.

    That must have a `text`, and unless `annotated_too`, no marks, words or entities.
    """
    with suppress(InputError):
        for _, fields in records(source):
            if not isinstance(text := fields.get("text"), str):
                return False
            listed = any(isinstance(fields.get(name), list) for name in _OF_ANNOTATED_ROWS)
            return annotated_too or not (listed or notation_of(text))
    return False


def read_rows(source: Source, name: str) -> Texts:
    tally = Tally(source.name)
    if source.doubt:
        tally.remark(source.doubt)
    found = texts_of(records(source), name)
    return found._replace(corpus=replace(found.corpus, notices=tally.notices))


def texts_of(rows: Iterable[Record], name: str) -> Texts:
    """Make a document of each row.

    A row without an id has its position, from 0. An empty text is a document without words.
    """
    documents: dict[str, Document] = {}
    numbers = {}
    for position, (place, fields) in enumerate(rows):
        id: Any = fields.get("id", position)
        if not isinstance(text := fields.get("text"), str):
            found = "it is missing" if text is None else f"found {type(text).__name__}"
            raise place.error(f"“text” must be a string, but {found}.")
        if type(id) not in (str, int):
            raise place.error(f"“id” must be a string or a whole number, not {type(id).__name__}.")
        if (key := encodable(str(id))) in documents:
            raise place.error(f"the id {show(id)} is there twice. Give each text its own.")
        if isinstance(id, int):
            numbers[key] = id
        documents[key] = text_or_empty(key, text, place._replace(key=key))
    return Texts(Corpus(name, tuple(documents.values()), format="text"), numbers)
