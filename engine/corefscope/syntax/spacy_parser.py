"""Tags, dependencies and named entities from spaCy's English model, cached on disk by text."""

import json
import os
import tempfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from threading import Lock
from typing import TYPE_CHECKING, Any

from corefscope.documents import Document, Span, fingerprint
from corefscope.folders import cache_folder

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
INSTALL = f"python -m spacy download {MODEL}"
_CHUNK_WORDS = 1000  # spaCy's memory grows with the text that it is given at once.
_LOCK = Lock()  # The dashboard's tabs are threads, and they share one pipeline.


@cache
def model_version() -> str | None:
    """None where the model is not installed. Asking does not import spaCy."""
    try:
        return version(MODEL)
    except PackageNotFoundError:
        return None


def parse(document: Document) -> Document:
    """The document with spaCy's tags and dependencies."""

    def compute() -> list[Any]:
        return [
            [token.tag_, -1 if token.head.i == token.i else offset + token.head.i]
            for offset, chunk in _annotate(document, ["tok2vec", "tagger", "parser"])
            for token in chunk
        ]

    tokens = _cached(document, "parse", compute)
    tags, governors = tuple(tag for tag, _ in tokens), tuple(head for _, head in tokens)
    return replace(document, tags=tags, governors=governors)


def named_entities(document: Document) -> dict[Span, str]:
    def compute() -> list[Any]:
        return [
            [offset + entity.start, offset + entity.end - 1, entity.label_]
            for offset, chunk in _annotate(document, ["ner"])
            for entity in chunk.ents
        ]

    return {Span(start, end): label for start, end, label in _cached(document, "names", compute)}


@cache
def _pipeline() -> "Language":
    import spacy

    return spacy.load(MODEL, exclude=["attribute_ruler", "lemmatizer", "senter"])


def _annotate(document: Document, components: list[str]) -> Iterator[tuple[int, "Doc"]]:
    from spacy.tokens import Doc

    starts = set(document.sentence_starts)
    for words in _chunks(document):
        # A text that comes as one long sentence is left for the parser to divide.
        known: list[bool | int | None] = [index in starts or index == words[0] for index in words]
        with _LOCK:
            pipeline = _pipeline()
            texts = [document.words[index] or " " for index in words]
            chunk = Doc(pipeline.vocab, words=texts, sent_starts=known if len(starts) > 1 else None)
            for name in components:
                chunk = pipeline.get_pipe(name)(chunk)
        yield words[0], chunk


def _chunks(document: Document) -> Iterator[range]:
    start = 0
    while start < len(document.words):
        stop = min(start + _CHUNK_WORDS, len(document.words))
        if stop < len(document.words):
            boundary = document.sentence_starts[document.sentence_of(stop)]
            stop = boundary if boundary > start else stop
        yield range(start, stop)
        start = stop


def _cached(document: Document, layer: str, compute: Callable[[], list[Any]]) -> list[Any]:
    """The cache is a convenience: one that cannot be read or written changes no result."""
    text = fingerprint([document.fingerprint, str(document.sentence_starts)])
    path = cache_folder("spacy") / f"{MODEL}-{model_version()}" / f"{text}.{layer}.json"
    with suppress(OSError, ValueError):
        return list(json.loads(path.read_bytes()))
    value = compute()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        handle, temporary = tempfile.mkstemp(dir=path.parent)
        with os.fdopen(handle, "w", encoding="utf-8") as file:
            json.dump(value, file, separators=(",", ":"))
        Path(temporary).replace(path)
    return value
