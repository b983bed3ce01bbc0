"""Tags, dependencies and named entities from spaCy's models, cached on disk by text."""

import json
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache
from threading import Lock
from typing import TYPE_CHECKING, Any

from corefscope.documents import Document, Span, fingerprint
from corefscope.folders import cache_folder, make_private_file

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

MODEL = "en_core_web_sm"
INSTALL = f"python -m spacy download {MODEL}"
_CHUNK_WORDS = 1000  # spaCy's memory grows with the text that it is given at once.
_LOCK = Lock()  # The dashboard's tabs are threads, and they share one pipeline.

Progress = Callable[[int], object] | None
"""Is told the number of words each time that some more are done."""


@cache
def model_version(model: str = MODEL) -> str | None:
    """Give a spaCy model's version, or None if it is not installed.

    Asking does not import spaCy.
    """
    from importlib.metadata import PackageNotFoundError, version  # Slow, and seldom needed.

    try:
        return version(model)
    except PackageNotFoundError:
        return None


def installed_model(language: str) -> str:
    """The smallest of spaCy's models for a language that is installed, or ""."""
    if language == "en":
        return MODEL if model_version() else ""
    code, genre = "nb" if language == "no" else language, "web" if language == "zh" else "news"
    models = (f"{code}_core_{genre}_{size}" for size in ("sm", "md", "lg") if code)
    return next(filter(model_version, models), "")


def parse(document: Document, model: str = MODEL, progress: Progress = None) -> Document:
    """The document with spaCy's dependencies, and its Penn tags in English or else its UD tags."""
    in_english = model == MODEL

    def compute() -> list[Any]:
        return [
            [
                token.tag_ if in_english else token.pos_,
                -1 if token.head.i == token.i else offset + token.head.i,
            ]
            for offset, chunk in _annotate(document, model, progress, names=False)
            for token in chunk
        ]

    tokens = _cached(document, model, "parse", compute, progress)
    tags, governors = tuple(tag for tag, _ in tokens), tuple(head for _, head in tokens)
    if in_english:
        return replace(document, tags=tags, governors=governors)
    return replace(document, universal_tags=tags, governors=governors)


def named_entities(
    document: Document, model: str = MODEL, progress: Progress = None
) -> dict[Span, str]:
    def compute() -> list[Any]:
        return [
            [offset + entity.start, offset + entity.end - 1, entity.label_]
            for offset, chunk in _annotate(document, model, progress, names=True)
            for entity in chunk.ents
        ]

    found = _cached(document, model, "names", compute, progress)
    return {Span(start, end): label for start, end, label in found}


@cache
def _pipeline(model: str) -> "Language":
    import spacy

    # In other languages, the attribute ruler may be what gives the UD tags.
    unused = ["lemmatizer", "senter", *(["attribute_ruler"] if model == MODEL else [])]
    return spacy.load(model, exclude=unused)


def _annotate(
    document: Document, model: str, progress: Progress, *, names: bool
) -> Iterator[tuple[int, "Doc"]]:
    from spacy.tokens import Doc

    starts = set(document.sentence_starts)
    for words in _chunks(document):
        # A text that comes as one long sentence is left for the parser to divide.
        known: list[bool | int | None] = [index in starts or index == words[0] for index in words]
        with _LOCK:
            pipeline = _pipeline(model)
            texts = [document.words[index] or " " for index in words]
            chunk = Doc(pipeline.vocab, words=texts, sent_starts=known if len(starts) > 1 else None)
            for name, component in pipeline.pipeline:
                if (name == "ner") == names:
                    chunk = component(chunk)
        if progress:
            progress(len(words))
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


def _cached(
    document: Document, model: str, layer: str, compute: Callable[[], list[Any]], progress: Progress
) -> list[Any]:
    """The cache is a convenience: one that cannot be read or written changes no result.

    A file that was cut short is not valid JSON, so it is computed again.
    """
    text = fingerprint([document.fingerprint, str(document.sentence_starts)])
    path = cache_folder("spacy") / f"{model}-{model_version(model)}" / f"{text}.{layer}.json"
    with suppress(OSError, ValueError):
        value = list(json.loads(path.read_bytes()))
        if progress:
            progress(len(document.words))
        return value
    value = compute()
    with suppress(OSError):
        make_private_file(path)
        path.write_text(json.dumps(value, separators=(",", ":")), "utf-8")
    return value
