"""Making a user's files into one corpus with splits."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

from corefscope.documents import Corpus, Document, Run
from corefscope.formats import ReadOptions, read_corpus
from corefscope.formats.archives import unpacked
from corefscope.formats.detection import UnknownFormatError
from corefscope.formats.folders import note_skipped
from corefscope.formats.loading import TWO_GOLDS
from corefscope.formats.reading import Tally, some
from corefscope.options import DEFAULT_READING
from corefscope.problems import CorefscopeError, InputError, Notice, counted
from corefscope.store.files.corpus_file import read_corpus_file
from corefscope.store.files.envelope import kind_of
from corefscope.store.names import folded, join_label
from corefscope.store.opening.folders import survey
from corefscope.store.storage import Store

_MOST_NOTICES = 10


def gather_corpus(
    path: Path | None,
    splits: Mapping[str, Path],
    options: ReadOptions,
) -> Corpus:
    """One corpus from a file or a folder, and from a file or folder for each named split."""
    parts = [] if path is None else [_read(path, options)]
    for split, source in splits.items():
        part = _read(source, options)
        parts.append(replace(part, splits={split: tuple(part.by_key)}))
    if not parts:
        raise CorefscopeError("Give a file or a folder, or --split NAME=PATH for each split.")
    return parts[0] if len(parts) == 1 else join_corpora(parts, options)


def _read(path: Path, options: ReadOptions) -> Corpus:
    with unpacked(path) as found:
        return _read_unpacked(found, options)


def _read_unpacked(path: Path, options: ReadOptions) -> Corpus:
    if kind_of(path):
        return read_corpus_file(path)
    surveyed = survey(path, options.language) if path.is_dir() else None
    if surveyed is None or not (surveyed.is_conll_2012 or any(surveyed.files.values())):
        return read_corpus(path, options)
    parts, skipped = [], []
    for file, split in surveyed.files.items():
        try:
            part = read_corpus(file, options, unannotated=True)
        except UnknownFormatError as error:
            if surveyed.is_conll_2012:
                raise
            skipped.append(error)
        else:
            parts.append(replace(part, splits={split: tuple(part.by_key)} if split else {}))
    if not any(d.entities or d.question for part in parts for d in part.documents):
        raise InputError(path, None, "has no gold mention, so there is nothing to score against.")
    corpus = join_corpora(parts, options)
    tally = Tally(path.resolve().name)
    note_skipped(tally, skipped, surveyed.files.keys() - {Path(error.file) for error in skipped})
    return replace(
        corpus,
        name=path.resolve().name,
        conventions="ontonotes" if surveyed.is_conll_2012 else "",
        notices=(*surveyed.notices, *tally.finish(lenient=options.lenient), *corpus.notices),
    )


def join_corpora(parts: Iterable[Corpus], options: ReadOptions = DEFAULT_READING) -> Corpus:
    """Join several corpora into one.

    A document that several hold is kept once, and a different document with a taken key is renamed.
    """
    parts = list(parts)
    documents: dict[str, Document] = {}
    splits: dict[str, dict[str, None]] = {}
    renamed = []
    tally = Tally(some(dict.fromkeys(part.name for part in parts), 3))
    for part in parts:
        keys = {}
        for document in part.documents:
            key = document.key
            first = documents.get(key, document)
            if first.words == document.words and first.entities != document.entities:
                tally.count(TWO_GOLDS, key)
            while documents.setdefault(key, named := replace(document, key=key)) != named:
                key = f"{next(iter(part.splits), part.name)}/{key}"
            keys[document.key] = key
            if key != document.key:
                renamed.append(key)
        for split, members in part.splits.items():
            splits.setdefault(split, {}).update(dict.fromkeys(keys[key] for key in members))
    notices = [notice for part in parts for notice in part.notices]
    if more := len(notices[_MOST_NOTICES:]):
        text = f"The other files gave {counted(more, 'more warning')}."
        notices[_MOST_NOTICES:] = [Notice("more_notices", text, more)]
    notices += tally.finish(lenient=options.lenient)
    if renamed:
        number = counted(len(renamed), "document")
        text = f"Renamed {number} whose key another file has too: {some(renamed, 3)}."
        notices.append(Notice("repeated_key", text, len(renamed), renamed[0]))
    for one, other in combinations(splits, 2):
        if "train" in (one, other) and (both := splits[one].keys() & splits[other].keys()):
            text = f"{one} and {other} share {counted(len(both), 'document')}."
            notices.append(Notice("splits_overlap", text, len(both), min(both)))
    return replace(
        parts[0],
        documents=tuple(documents.values()),
        splits={split: tuple(members) for split, members in splits.items()},
        notices=tuple(notices),
    )


def taken_names(store: Store, corpus: Corpus | None, runs: Sequence[Run]) -> list[str]:
    """What storing these would replace."""
    old = store.find_corpus(corpus.name) if corpus else None
    wanted = {(folded(run.name), folded(join_label(run.corpus, run.split))) for run in runs}
    return [f"the corpus {info.name}" for info in [old] if info and not info.shipped] + [
        f"the run {info.name} on {info.corpus_label}"
        for info in store.runs()
        if (folded(info.name), folded(info.corpus_label)) in wanted
    ]
