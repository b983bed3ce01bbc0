"""Fetching a public corpus, one split of it, a published run or questions into the store."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus, Document, Provenance, Run, without_singletons
from corefscope.folders import cache_folder
from corefscope.formats import read_corpus, read_run
from corefscope.formats.atomic import write_atomic
from corefscope.formats.columns.ptb import read_trees
from corefscope.problems import CorefscopeError, InputError, counted
from corefscope.store.files.listings import RunInfo
from corefscope.store.files.locking import writing
from corefscope.store.names import folded, join_label, split_label
from corefscope.store.public.corpora import (
    PUBLIC,
    PUBLISHED,
    Public,
    PublicCorpus,
    PublishedRun,
    RemoteFile,
)
from corefscope.store.public.download import Progress, download
from corefscope.store.public.questions import XQUAD, xquad_path
from corefscope.store.storage import Store
from corefscope.version import VERSION

_TREES = ".ptb"


def public_named(label: str) -> tuple[Public, str | None]:
    """What `NAME` or `NAME:SPLIT` asks for, and the split."""
    name, split = split_label(label)
    fetchable: dict[str, Public] = {**PUBLIC, **PUBLISHED, XQUAD.name: XQUAD}
    if (public := fetchable.get(folded(name))) is None:
        names = ", ".join(fetchable)
        raise CorefscopeError(f"{name!r} cannot be fetched. Choose from: {names}.")
    splits = public.splits if isinstance(public, PublicCorpus) else ()
    if split is not None and split not in splits:
        known = f"It has: {', '.join(splits)}." if splits else "It has no splits."
        raise CorefscopeError(f"{public.title} has no split {split!r}. {known}")
    return public, split


def files_to_fetch(label: str, store: Store) -> list[RemoteFile]:
    """The files that the store does not have yet. A published run's include its gold's."""
    public, split = public_named(label)
    if isinstance(public, PublishedRun):
        gold = [file for part in _gold_of(public) for file in files_to_fetch(part, store)]
        there = _has_run(store, public.corpus, public.name, public.credit)
        return gold if there else [*gold, *public.manifest()]
    if not isinstance(public, PublicCorpus):
        return [] if xquad_path(store.home).exists() else public.manifest()
    info = store.find_corpus(public.name)
    have = {"", *info.splits} if info and public.is_source_of(info) else set()

    def is_there(file: RemoteFile) -> bool:
        if run := public.runs.get(file.path):
            return _has_run(store, public.name, run.name, run.provenance.credit)
        return file.split in have

    return [file for file in public.manifest(split) if not is_there(file)]


def fetch(
    label: str,
    *,
    store: Store | None = None,
    overwrite: bool = False,
    progress: Progress = lambda done, total, activity: None,
) -> int:
    """Add what is missing of `NAME` or `NAME:SPLIT`, and return the number of documents added.

    A corpus is stored only at the end, in one step, and its published runs after it. `overwrite`
    reads the files again, and replaces a damaged corpus or run, or another of the same name.
    """
    store = store or Store()
    public, split = public_named(label)
    if isinstance(public, PublishedRun):
        return _fetch_run(public, store, overwrite, progress)
    if not isinstance(public, PublicCorpus):
        wanted = public.manifest() if overwrite else files_to_fetch(label, store)
        folder = _downloaded(public, wanted, progress)
        for file in wanted:
            write_atomic(xquad_path(store.home), (folder / file.path).read_bytes())
        return len(wanted)
    _check_replaceable(public, store, overwrite)
    wanted = public.manifest(split) if overwrite else files_to_fetch(label, store)
    included = [file for file in wanted if file.path in public.runs]
    for name, provenance in (public.runs[file.path] for file in included):
        _check_run_replaceable(store, public.name, name, provenance.credit, overwrite)
    folder = _downloaded(public, included, progress)
    of_gold = [file for file in wanted if file not in included]
    added = _fetch_corpus(public, of_gold, store, overwrite, progress)
    if included:
        gold = store.load_corpus(public.name)
        runs = [_published(folder / f.path, gold, *public.runs[f.path]) for f in included]
        store.save(None, runs, overwrite=True)
        return len(gold.documents)
    return added


def summary(label: str, added: int, store: Store) -> str:
    """What a fetch did, and which systems can now be scored."""
    public = public_named(label)[0]
    if public is XQUAD:
        outcome = "Stored the questions" if added else "The questions are stored already,"
        return f"{outcome} as {xquad_path(store.home)}. Next: corefscope downstream {public.name}"
    corpus = public.corpus if isinstance(public, PublishedRun) else label
    what = label if corpus == label else f"the run {label} on {corpus}"
    stored = f"Stored {counted(added, 'document')} as {what}."
    systems = (run for run in store.runs(corpus) if run.is_system)
    names = ", ".join(sorted({run.name for run in systems}))
    outcome = stored if added else f"{label} is in the store already."
    return (
        f"{outcome} Runs on {'it' if corpus == label else corpus}: {names}." if names else outcome
    )


def _downloaded(public: Public, wanted: list[RemoteFile], progress: Progress) -> Path:
    folder = cache_folder("downloads") / public.commit[:7] / public.name
    if wanted:
        download(public, wanted, folder, progress)
    return folder


def _fetch_corpus(
    public: PublicCorpus,
    wanted: list[RemoteFile],
    store: Store,
    overwrite: bool,
    progress: Progress,
) -> int:
    if not wanted:
        return 0
    added = _read(public, wanted, _downloaded(public, wanted, progress), progress)
    with writing(store.home):  # Another process may be adding another split.
        _check_replaceable(public, store, overwrite)
        old = _fetched_before(public, store, overwrite)
        store.save_corpus(_joined(public, [*old, added]), overwrite=True)
    return len(added.documents)


def _fetch_run(public: PublishedRun, store: Store, overwrite: bool, progress: Progress) -> int:
    """The gold is stored first, and stays if the run then fails. It is never overwritten."""
    _check_run_replaceable(store, public.corpus, public.name, public.credit, overwrite)
    if not (overwrite or files_to_fetch(public.name, store)):
        return 0
    corpus = PUBLIC[public.corpus]
    _check_replaceable(corpus, store, overwrite=False)
    wanted = public.manifest()
    folder = _downloaded(public, wanted, progress)
    of_gold = [file for part in _gold_of(public) for file in files_to_fetch(part, store)]
    _fetch_corpus(corpus, of_gold, store, False, progress)
    progress(0, 1, "Aligning")
    provenance = replace(public.provenance, credit=public.credit)
    run = _published(folder, store.load_corpus(public.corpus), public.name, provenance)
    # It was run on some documents of each split, in subtokens, and its gold may lack a split.
    expected = ("missing_documents", "extra_documents", "aligned_by_characters")
    notices = tuple(notice for notice in run.notices if notice.code not in expected)
    store.save_run(replace(run, notices=notices, declares_documents=True), overwrite=True)
    return len(run.predictions)


def _published(path: Path, gold: Corpus, name: str, provenance: Provenance) -> Run:
    run = read_run(path, gold=gold)
    return replace(run, name=name, split=None, provenance=replace(provenance, version=VERSION))


def _gold_of(public: PublishedRun) -> list[str]:
    return [join_label(public.corpus, split) for split in public.splits]


def _stored_run(store: Store, corpus: str, name: str) -> RunInfo | None:
    runs = (run for run in store.runs(corpus) if run.split is None)
    return next((run for run in runs if folded(run.name) == name), None)


def _has_run(store: Store, corpus: str, name: str, credit: str) -> bool:
    """Whether the store has that published run, and not just one of its name."""
    stored = _stored_run(store, corpus, name)
    return bool(stored and not stored.problem and stored.provenance.credit == credit)


def _check_run_replaceable(
    store: Store, corpus: str, name: str, credit: str, overwrite: bool
) -> None:
    stored = _stored_run(store, corpus, name)
    if stored and stored.provenance.credit != credit and not overwrite:
        cause = stored.problem or f"The store has another run named {stored.name}."
        raise CorefscopeError(cause, "--overwrite replaces it.")


def _check_replaceable(public: PublicCorpus, store: Store, overwrite: bool) -> None:
    info = store.find_corpus(public.name)
    if info and not public.is_source_of(info) and not overwrite:
        cause = info.problem or f"The store has another corpus named {info.name}."
        raise CorefscopeError(
            cause, f"--overwrite replaces it: corefscope fetch {public.name} --overwrite"
        )


def _fetched_before(public: PublicCorpus, store: Store, overwrite: bool) -> list[Corpus]:
    info = store.find_corpus(public.name)
    try:
        return [store.load_corpus(info.name)] if info and public.is_source_of(info) else []
    except InputError:
        if overwrite:
            return []
        raise


def _read(
    public: PublicCorpus, wanted: list[RemoteFile], folder: Path, progress: Progress
) -> Corpus:
    trees = {Path(f.path).stem: folder / f.path for f in wanted if f.path.endswith(_TREES)}
    texts = [file for file in wanted if not file.path.endswith(_TREES)]
    documents: list[Document] = []
    splits: dict[str, tuple[str, ...]] = {}
    for number, file in enumerate(texts, 1):
        corpus = read_corpus(folder / file.path, unannotated=True)
        for document in corpus.documents:
            document = replace(document, genre=document.genre or public.genre)
            if public.conventions == "ontonotes":  # Dropping a repeated span can strand a mention.
                document = replace(document, entities=without_singletons(document.entities))
            if tree_file := trees.get(Path(file.path).stem):
                document = _with_trees(document, tree_file)
            documents.append(document)
        if file.split:
            splits[file.split] = (*splits.get(file.split, ()), *corpus.by_key)
        progress(number, len(texts), "Reading")
    return Corpus(public.name, tuple(documents), splits, format=corpus.format)


def _with_trees(document: Document, path: Path) -> Document:
    bits = read_trees(path).tree_bits
    if len(bits) != len(document.words):
        cause = f"has {len(bits):,} words, but {document.key} has {len(document.words):,}."
        raise InputError(path, None, cause)
    return replace(document, tree_bits=bits)


def _joined(public: PublicCorpus, parts: Iterable[Corpus]) -> Corpus:
    """The same corpus, whatever the order in which its splits were fetched."""
    documents: dict[str, Document] = {}
    splits: dict[str, tuple[str, ...]] = {}
    for part in parts:
        documents |= part.by_key
        splits |= part.splits
    splits = {split: splits[split] for split in public.splits if split in splits}
    in_file_order = [key for keys in splits.values() for key in keys] or list(documents)
    keys = in_file_order if public.is_challenge else sorted(documents)
    return Corpus(
        name=public.name,
        documents=tuple(documents[key] for key in keys),
        splits=splits,
        format=part.format,
        conventions=public.conventions,
        credit=public.credit,
        origin=public.origin,
    )
