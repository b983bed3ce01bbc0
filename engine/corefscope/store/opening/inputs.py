"""From what a user types (names, files, folders) to a gold corpus and its runs."""

import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from operator import itemgetter
from pathlib import Path

from corefscope.documents import Corpus, Run
from corefscope.formats import ReadOptions, Upload, read_corpus, read_run
from corefscope.formats.align.keys import spellings
from corefscope.formats.align.shifts import has_doubted_offsets, note_mismatch
from corefscope.formats.align.words import check_not_copies
from corefscope.formats.languages import language_asked
from corefscope.formats.reading import Tally, some
from corefscope.options import DEFAULT_READING
from corefscope.problems import CorefscopeError, InputError, Notice, counted
from corefscope.store.files.envelope import kind_of
from corefscope.store.files.run_file import read_run_file
from corefscope.store.names import folded, split_label
from corefscope.store.opening.importing import gather_corpus
from corefscope.store.opening.naming import names_apart
from corefscope.store.public.corpora import PUBLIC, PUBLISHED
from corefscope.store.storage import Store

Gold = str | Path | Upload | Corpus
System = str | Path | Upload | Run


def open_inputs(
    gold: Gold,
    systems: Sequence[System] = (),
    *,
    store: Store | None = None,
    options: ReadOptions = DEFAULT_READING,
    groups: Sequence[str] = (),
) -> tuple[Corpus, list[Run]]:
    """Open a gold and its systems. The commands, the API and the dashboard all use this.

    A string is a path if there is such a file, and a stored name otherwise. With no system, a gold
    file that holds predictions too gives them as its run. If the systems' documents all lie in one
    split of the corpus, that split is the gold. The runs come back with distinct names, and with
    only the gold's documents. `groups` has each system's group, whose runs are named alike.
    """
    store = (store or Store()).as_listed()
    corpus = open_gold(gold, store=store, options=options, alone=not systems)
    if corpus.holds_predictions and not systems and not isinstance(gold, Corpus):
        systems = [gold]
    runs = [_open_system(system, corpus, store, options) for system in systems]
    if split := _split_covered(corpus, runs, store):
        label = f"{corpus.name}:{split}"
        narrowed = corpus.select(split) if split in corpus.splits else store.load_corpus(label)
        if len(narrowed.documents) < len(corpus.documents):
            text = f"Only documents of the {split} split were predicted, so {label} is the gold."
            notice = Notice("one_split", text, len(narrowed.documents), split)
            narrowed = replace(narrowed, notices=(*narrowed.notices, notice))
        corpus = _in_language(narrowed, options)
        # Read again, so that the other splits' documents are not reported as missing.
        runs = [
            run if run.split == split else _open_system(system, corpus, store, options)
            for run, system in zip(runs, systems, strict=True)
        ]
    fitted = [_fitted(run, corpus, options) for run in runs]
    names = names_apart([run.name for run in fitted], systems, groups)
    return corpus, [replace(run, name=name) for run, name in zip(fitted, names, strict=True)]


def open_gold(
    gold: Gold,
    *,
    store: Store | None = None,
    options: ReadOptions = DEFAULT_READING,
    alone: bool = False,
) -> Corpus:
    """Open a gold corpus. A folder gets the splits that it would have if it were imported.

    A file that is given `alone` may be the system's too, so the system's options apply to it.
    """
    if isinstance(gold, Corpus):
        return _in_language(gold, options)
    reading = replace(
        options,
        format=options.gold_format or options.format,
        fields=options.gold_fields or options.fields,
    )
    reading = reading if alone else options.for_gold
    if isinstance(gold, Upload):
        return read_corpus(gold, reading)
    store = store or Store()
    if _is_path(gold):
        corpus = _in_language(gather_corpus(Path(gold), {}, reading), options)
        if isinstance(gold, str) and store.find_corpus(gold):
            text = f"{gold} is both a path and a stored corpus. The path was read."
            notice = Notice("path_and_name", text, example=gold)
            corpus = replace(corpus, notices=(*corpus.notices, notice))
        return corpus
    name = split_label(str(gold))[0]
    if not store.find_corpus(name) and folded(name) not in PUBLIC:
        known = ", ".join(info.name for info in store.corpora()) or "none"
        raise CorefscopeError(
            f"{gold} is not a file, a folder or a stored corpus. Stored corpora: {known}."
        )
    return _in_language(store.load_corpus(str(gold)), options)


def _in_language(corpus: Corpus, options: ReadOptions) -> Corpus:
    """A reader sets the language that was asked for, but a stored corpus passes through none."""
    language = language_asked(options.language)
    if not language or all(document.language == language for document in corpus.documents):
        return corpus
    documents = tuple(replace(document, language=language) for document in corpus.documents)
    return replace(corpus, documents=documents)


def _is_path(source: str | Path) -> bool:
    # Unlike Path.exists, this is false for "" and raises nothing for an impossible name.
    return isinstance(source, Path) or os.path.exists(source)  # noqa: PTH110


def _open_system(system: System, gold: Corpus, store: Store, options: ReadOptions) -> Run:
    if isinstance(system, Run):
        return _rekeyed(system, gold)
    if isinstance(system, Upload):
        return read_run(system, gold=gold, options=options)
    listed = any(folded(info.name) == folded(str(system)) for info in store.runs(gold.label))
    # A trained model's folder often has the name of its run.
    if _is_path(system) and not (listed and isinstance(system, str) and Path(system).is_dir()):
        path = Path(system)
        if kind_of(path):
            return _rekeyed(read_run_file(path), gold)
        return read_run(path, gold=gold, options=options)
    try:
        run = store.load_run(str(system), gold)
    except CorefscopeError as error:
        if listed or isinstance(error, InputError):
            raise
        advice = f"Run: corefscope fetch {system}" if folded(str(system)) in PUBLISHED else ""
        raise CorefscopeError(
            f"{system} is not a file or a folder. {error.message}", advice
        ) from error
    return _rekeyed(run, gold)


def _rekeyed(run: Run, gold: Corpus) -> Run:
    """Formats spell keys differently, so a document is also known by its words."""
    free = {doc.fingerprint: doc.key for doc in gold.documents if doc.key not in run.predictions}
    predictions = {
        key if key in gold.by_key else free.pop(found.fingerprint, key): found
        for key, found in run.predictions.items()
    }
    # The same key over other words is a changed document, which `_fitted` refuses.
    spelt = {spellings(key)[2]: key for key in gold.by_key if key not in predictions}
    predictions = {
        key if key in gold.by_key else spelt.pop(spellings(key)[2], key): found
        for key, found in predictions.items()
    }
    return replace(run, predictions=predictions)


def _split_covered(corpus: Corpus, runs: Sequence[Run], store: Store) -> str | None:
    keys = {key for run in runs for key in run.predictions if key in corpus.by_key}
    if corpus.split or not keys:
        return None
    splits = dict(corpus.splits)
    if (info := store.find_corpus(corpus.name)) and info.fingerprints.keys() == set(corpus.by_key):
        named = {run.split for run in runs}
        splits |= {split: members for split, members in info.splits.items() if split in named}
    holding = [split for split, members in splits.items() if keys <= set(members)]
    if not info:  # Files that are all of one split keep their own name.
        holding = [split for split in holding if len(splits[split]) < len(corpus.documents)]
    return min(holding, key=lambda split: len(splits[split]), default=None)


def _fitted(run: Run, gold: Corpus, options: ReadOptions) -> Run:
    """The run's predictions for the gold's documents, each checked against its words."""
    shared = {key: found for key, found in run.predictions.items() if key in gold.by_key}
    if not shared:
        raise CorefscopeError(f"The run {run.name} has no document in common with {gold.label}.")
    for key, prediction in shared.items():
        document = gold.by_key[key]
        if prediction.fingerprint != document.fingerprint:
            raise CorefscopeError(
                f"The run {run.name} was made on other words than those of {key} in {gold.label}, "
                "so its offsets do not apply. Import or predict it again on this corpus."
            )
        if max(map(itemgetter(1), chain(*prediction.entities)), default=-1) >= len(document.words):
            raise CorefscopeError(f"The run {run.name} is damaged: a mention lies outside {key}.")
    missing = [key for key in gold.by_key if key not in shared]
    # What a stored run lacked of another gold says nothing of this one.
    notices = [n for n in run.notices if n.code != "missing_documents" or n.count == len(missing)]
    tally = Tally(run.name)
    if has_doubted_offsets(run):
        note_mismatch(shared, gold, tally)
    if not (run.declares_documents or any(n.code == "missing_documents" for n in notices)):
        check_not_copies(missing, shared, gold, tally)
    notices += tally.finish(lenient=options.lenient)
    extra = [] if gold.split else [key for key in run.predictions if key not in shared]
    for code, keys, outcome in (
        ("missing_documents", missing, "of the gold without a prediction, scored as empty"),
        ("extra_documents", extra, "that the gold lacks, left out"),
    ):
        said = {(notice.code, notice.count, notice.example) for notice in notices}
        if keys and (code, len(keys), keys[0]) not in said:
            text = f"{run.name}: {counted(len(keys), 'document')} {outcome}: {some(keys)}."
            notices.append(Notice(code, text, len(keys), keys[0]))
    return replace(
        run, predictions=shared, corpus=gold.name, split=gold.split, notices=tuple(notices)
    )
