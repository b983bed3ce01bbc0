"""Fetching a public corpus, or one split of it, into the store."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus, Document, without_singletons
from corefscope.folders import cache_folder
from corefscope.formats import read_corpus
from corefscope.formats.columns.ptb import read_trees
from corefscope.problems import CorefscopeError, InputError, counted
from corefscope.store.catalog import Store
from corefscope.store.files.locking import writing
from corefscope.store.names import folded, split_label
from corefscope.store.public.corpora import PUBLIC, PublicCorpus, RemoteFile
from corefscope.store.public.download import Progress, download

_TREES = ".ptb"


def public_corpus(label: str) -> tuple[PublicCorpus, str | None]:
    """The corpus and the split that `NAME` or `NAME:SPLIT` asks for."""
    name, split = split_label(label)
    if (public := PUBLIC.get(folded(name))) is None:
        raise CorefscopeError(f"{name!r} cannot be fetched. Choose from: {', '.join(PUBLIC)}.")
    if split is not None and split not in public.splits:
        known = f"It has: {', '.join(public.splits)}." if public.splits else "It has no splits."
        raise CorefscopeError(f"{public.title} has no split {split!r}. {known}")
    return public, split


def files_to_fetch(label: str, store: Store) -> list[RemoteFile]:
    """The files of the splits that the store does not have yet."""
    public, split = public_corpus(label)
    info = store.find_corpus(public.name)
    have = {"", *info.splits} if info and public.is_source_of(info) else set()
    return [file for file in public.manifest(split) if file.split not in have]


def fetch(
    label: str,
    *,
    store: Store | None = None,
    overwrite: bool = False,
    progress: Progress = lambda done, total, activity: None,
) -> int:
    """Add what is missing of `NAME` or `NAME:SPLIT`, and return the number of documents added.

    The store changes only at the end, in one step. `overwrite` reads the files again, and
    replaces a damaged corpus or another corpus of the same name.
    """
    store = store or Store()
    public, split = public_corpus(label)
    _check_replaceable(public, store, overwrite)
    wanted = public.manifest(split) if overwrite else files_to_fetch(label, store)
    if not wanted:
        return 0
    folder = cache_folder("downloads") / f"{public.name}-{public.commit[:7]}"
    download(public, wanted, folder, progress)
    added = _read(public, wanted, folder, progress)
    with writing(store.home):  # Another process may be adding another split.
        _check_replaceable(public, store, overwrite)
        old = _fetched_before(public, store, overwrite)
        store.save_corpus(_joined(public, [*old, added]), overwrite=True)
    return len(added.documents)


def summary(label: str, added: int, store: Store) -> str:
    """What a fetch did, and which systems can now be scored."""
    stored = f"Stored {counted(added, 'document')} as {label}."
    systems = (run for run in store.runs(label) if not (run.problem or run.provenance.oracle))
    names = ", ".join(sorted({run.name for run in systems}))
    outcome = stored if added else f"{label} is in the store already."
    return f"{outcome} Runs on it: {names}." if names else outcome


def _check_replaceable(public: PublicCorpus, store: Store, overwrite: bool) -> None:
    info = store.find_corpus(public.name)
    if info and not public.is_source_of(info) and not overwrite:
        cause = info.problem or f"The store has another corpus named {info.name}."
        raise CorefscopeError(cause, "--overwrite replaces it.")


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
        (document,) = corpus.documents
        document = replace(document, genre=document.genre or public.genre)
        if public.conventions == "ontonotes":  # Dropping a repeated span can strand a mention.
            document = replace(document, entities=without_singletons(document.entities))
        if tree_file := trees.get(Path(file.path).stem):
            document = _with_trees(document, tree_file)
        documents.append(document)
        if file.split:
            splits[file.split] = (*splits.get(file.split, ()), document.key)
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
    return Corpus(
        name=public.name,
        documents=tuple(documents[key] for key in sorted(documents)),
        splits={split: splits[split] for split in public.splits if split in splits},
        format=part.format,
        conventions=public.conventions,
        credit=public.credit,
        origin=public.origin,
    )
