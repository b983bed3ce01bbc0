"""What a model reads: a stored corpus, annotated files or plain text. Nothing here needs torch."""

import os
import shlex
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus
from corefscope.formats import ReadOptions, read_corpus, read_text
from corefscope.formats.detection import UnknownFormatError
from corefscope.formats.source import files_in, open_file, stem_of
from corefscope.formats.text_rows import SUFFIXES, Texts, holds_rows, read_rows
from corefscope.options import DEFAULT_READING
from corefscope.problems import BrokenInputError, CorefscopeError, InputError
from corefscope.store.names import suggest_name
from corefscope.store.opening.importing import gather_corpus
from corefscope.store.opening.inputs import open_gold
from corefscope.store.storage import Store

TEXT = "text"
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")


def open_corpus(
    source: str | Path,
    store: Store,
    format: str | None = None,
    *,
    annotated: bool = False,
    options: ReadOptions | None = None,
) -> Corpus:
    """As `open_gold`, but the text may be plain, and a file's name is made fit for the store.

    `options` is None for a command that has no flags for reading.
    """
    reading = replace(options or DEFAULT_READING, gold_format=format)
    if not os.path.exists(source):  # noqa: PTH110  # Path.exists raises on an impossible name.
        return open_gold(source, store=store, options=reading)
    path = Path(source)
    try:
        if annotated:
            corpus = open_gold(path, options=reading)
        elif format == TEXT:
            corpus = read_text(path, reading.encoding)
        elif not format and (rows := _rows(path, reading)):
            corpus = rows.corpus
        else:
            corpus = _annotated_or_not(path, reading.for_gold)
    except BrokenInputError as error:
        if options:
            raise
        command = shlex.join(["corefscope", "import", "corpus", str(path), "--lenient"])
        flags = f"To use it anyway, store it first: {command}"
        raise BrokenInputError(error.file, error.line, error.cause, flags) from None
    return open_gold(replace(corpus, name=suggest_name(corpus.name)), options=reading)


def open_texts(source: str | Path, store: Store, options: ReadOptions) -> Texts:
    """What `resolve` reads. Its text must stay as it is, so a text file is never read as marks."""
    path = Path(source)
    exists = os.path.exists(source)  # noqa: PTH110
    if exists and (rows := _rows(path, options, annotated_too=True)):
        named = replace(rows.corpus, name=suggest_name(rows.corpus.name))
        return rows._replace(corpus=open_gold(named, options=options))
    plain = exists and all(file.suffix.lower() in _TEXT_SUFFIXES for file in files_in(path))
    try:
        return Texts(open_corpus(source, store, TEXT if plain else None, options=options), {})
    except UnknownFormatError as error:
        cause = (
            "is not a text file, a corpus in a known format, or JSON lines with a string in each"
            " “text”."
        )
        raise InputError(
            error.file, None, cause, "If it is plain text, end its name in .txt."
        ) from None


def _rows(path: Path, options: ReadOptions, *, annotated_too: bool = False) -> Texts | None:
    """The texts of a file of JSON lines with `id` and `text`, if that is what it is."""
    if path.is_dir() or {suffix.lower() for suffix in path.suffixes[-2:]}.isdisjoint(SUFFIXES):
        return None
    source = open_file(path, options.encoding)
    holds = holds_rows(source, annotated_too=annotated_too)
    return read_rows(source, stem_of(path)) if holds else None


def open_words(source: str, store: Store, options: ReadOptions) -> Corpus:
    """Open a corpus without its entities.

    A file in no known format is plain text, whatever its name.
    """
    try:
        if os.path.exists(source):  # noqa: PTH110
            corpus = read_corpus(source, options.for_gold, unannotated=True)
        else:
            corpus = open_gold(source, store=store)
    except UnknownFormatError:
        corpus = read_text(source, options.encoding)
    return replace(
        corpus, documents=tuple(replace(d, entities=(), question=None) for d in corpus.documents)
    )


def _annotated_or_not(path: Path, options: ReadOptions) -> Corpus:
    try:
        try:
            return gather_corpus(path, {}, options)
        except BrokenInputError:
            raise
        except InputError:
            return read_corpus(path, options, unannotated=True)
    except InputError as error:
        files = files_in(path)
        if options.format or any(file.suffix.lower() not in _TEXT_SUFFIXES for file in files):
            raise
        if not any(map(_looks_annotated, files)):
            return read_text(path, options.encoding)
        flags = f"{error.flags} If it is plain text, add --format text.".lstrip()
        raise type(error)(error.file, error.line, error.cause, flags) from error


def _looks_annotated(file: Path) -> bool:
    """A damaged CoNLL file called .txt must not be read as prose."""
    try:
        read_corpus(file, unannotated=True)
    except InputError as error:
        return not isinstance(error, UnknownFormatError)
    return True


def unless_stored(corpus: Corpus, store: Store, replacing: str = "") -> Corpus | None:
    """The corpus, if it has to be stored before a run on it can be; None if it is there.

    An earlier version of a plain text gives way if its only run is the one called `replacing`.
    """
    info = store.find_corpus(corpus.name)
    if info is None:
        return corpus
    if all(info.fingerprints.get(doc.key) == doc.fingerprint for doc in corpus.documents):
        stored = store.load_corpus(corpus.name).by_key
        pairs = ((doc, stored[doc.key]) for doc in corpus.documents)
        if all((new.entities, new.question) == (old.entities, old.question) for new, old in pairs):
            return None
    advice = "Rename your file."
    if info.format == corpus.format == TEXT and info.fingerprints.keys() <= corpus.by_key.keys():
        if replacing and all(run.name == replacing for run in store.runs(info.name)):
            return corpus
        advice += " --overwrite replaces a text that has no run but this one."
    if not info.shipped:
        words = ["corefscope", "remove", "corpus", info.name, "--with-runs"]
        advice += f" To delete the stored one and its runs: {shlex.join(words)}"
    raise CorefscopeError(f"The store has another corpus called {info.name}. {advice}")
