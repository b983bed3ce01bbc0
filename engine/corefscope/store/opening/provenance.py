"""Record what a user says about a run, and find the documents that it was trained on."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from corefscope.documents import Corpus, Document, Provenance, Run
from corefscope.formats import ReadOptions
from corefscope.formats.align.characters import Text
from corefscope.formats.align.keys import spellings
from corefscope.problems import CorefscopeError, Notice
from corefscope.store.files.corpus_file import read_corpus_file
from corefscope.store.files.listings import CorpusInfo
from corefscope.store.names import folded, join_label
from corefscope.store.opening.importing import gather_corpus
from corefscope.store.opening.texts import open_corpus
from corefscope.store.opening.training_data import read_description
from corefscope.store.public.corpora import PUBLIC
from corefscope.store.storage import Store
from corefscope.version import VERSION

_LENIENT = ReadOptions(lenient=True)


def with_provenance(run: Run, stated: Provenance, gold: Corpus, store: Store) -> Run:
    """Add what the user says of a run, and the documents of the corpora that it was trained on.

    `gold` may be one of those corpora, even if it is not stored yet.
    """
    known = {name: value for name, value in vars(stated).items() if value not in ("", None, ())}
    known["version"] = run.provenance.version or VERSION
    run = replace(run, provenance=replace(run.provenance, **known))

    def find(name: str) -> CorpusInfo | None:
        is_gold = gold.split is None and folded(name) == folded(gold.name)
        return _info_of(gold) if is_gold else store.find_corpus(name)

    for name, split in dict.fromkeys(read_description(stated.training_data, find).corpora):
        info = find(name)
        if info and not run.provenance.training_conventions:
            about = replace(run.provenance, training_conventions=info.conventions)
            run = replace(run, provenance=about)
        is_part = info and {*info.fingerprints.values()} >= {d.fingerprint for d in gold.documents}
        if info and (keys := _keys(info, split)):
            texts = {} if is_part else _texts(info.path, info.stamp)
            copies = _copies_in(gold, {texts[key] for key in keys if key in texts})
            run = _trained_on(run, [*(info.fingerprints[key] for key in keys), *copies])
        elif not is_part and folded(name) in PUBLIC:
            run = _with_unfetched(run, folded(name), split, gold)
    return run


def with_training_files(run: Run, training_data: str, gold: Corpus, store: Store) -> Run:
    """Add the documents of the files and folders that `training_data` names to the run's own.

    Training data may be in any form, so a path that cannot be read gives a warning and no error.
    """
    for path in read_description(training_data, store.find_corpus).paths:
        try:
            documents = _documents_in(path, store)
        except CorefscopeError:
            run = _unknown(run, f"{path.name} cannot be read, so its documents are not known.")
            continue
        copies = _copies_in(gold, {Text(document.words).letters for document in documents})
        run = _trained_on(run, [*(document.fingerprint for document in documents), *copies])
    return run


def _documents_in(path: Path, store: Store) -> list[Document]:
    """Of a folder with a training split, only that split counts."""
    try:
        corpus = gather_corpus(path, {}, _LENIENT)
    except CorefscopeError:  # It may be text without annotation.
        corpus = open_corpus(path, store, options=_LENIENT)
    return [corpus.by_key[key] for key in corpus.splits.get("train", corpus.by_key)]


def _with_unfetched(run: Run, name: str, split: str | None, gold: Corpus) -> Run:
    """Know the documents of a public corpus by the names of their files."""
    public = PUBLIC[name]
    wanted = folded(split) if split else "train" if "train" in public.splits else None
    splits = {spellings(Path(file.path).stem)[3]: file.split for file in public.manifest()}
    found = [(d, splits[key]) for d in gold.documents if (key := spellings(d.key)[3]) in splits]
    run = _trained_on(run, (d.fingerprint for d, own in found if wanted in (None, own)))
    if len(found) == len(gold.documents):
        return run
    return _unknown(
        run,
        f"{join_label(name, split)} had not been fetched when this run was imported, so its texts"
        " are not known. Fetch it, and import the run again.",
    )


def _trained_on(run: Run, fingerprints: Iterable[str]) -> Run:
    seen = tuple(dict.fromkeys((*run.provenance.training_fingerprints, *fingerprints)))
    return replace(run, provenance=replace(run.provenance, training_fingerprints=seen))


def _unknown(run: Run, cause: str) -> Run:
    notice = Notice("unread_training_data", f"The training data {cause}")
    return replace(run, notices=(*run.notices, notice))


def _copies_in(gold: Corpus, texts: Collection[str]) -> list[str]:
    """The fingerprints of the gold's documents that are among `texts`, in any tokenisation."""
    return [d.fingerprint for d in gold.documents if texts and Text(d.words).letters in texts]


@lru_cache(maxsize=4)  # The upload page asks again for each run, at each click.
def _texts(path: Path, stamp: str) -> Mapping[str, str]:
    return {d.key: Text(d.words).letters for d in read_corpus_file(path).documents}


def _info_of(corpus: Corpus) -> CorpusInfo:
    return CorpusInfo(
        corpus.name,
        Path(),
        shipped=False,
        stamp="",
        fingerprints={document.key: document.fingerprint for document in corpus.documents},
        splits=corpus.splits,
        conventions=corpus.conventions,
    )


def _keys(info: CorpusInfo, split: str | None) -> Collection[str]:
    """The documents of a split. There are none if it is a public split that was not fetched."""
    public = PUBLIC.get(folded(info.name))
    splits: dict[str, Collection[str]] = dict.fromkeys(public.splits if public else (), ())
    splits |= {folded(name): keys for name, keys in info.splits.items()}
    # A model "trained on ontogum" has seen its training split only.
    return splits.get(folded(split or "train"), info.fingerprints)
