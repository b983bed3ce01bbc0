"""Record what a user says about a run, and find the documents that it was trained on."""

import os
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path

from corefscope.documents import Corpus, Provenance, Run
from corefscope.formats import ReadOptions
from corefscope.formats.align.characters import Text
from corefscope.problems import CorefscopeError, Notice, choose_from
from corefscope.store.files.corpus_file import read_corpus_file
from corefscope.store.files.listings import CorpusInfo
from corefscope.store.names import folded, join_label, split_label
from corefscope.store.opening.folders import SPLIT_WORDS
from corefscope.store.opening.importing import gather_corpus
from corefscope.store.public.corpora import PUBLIC
from corefscope.store.storage import Store
from corefscope.version import VERSION

_REMARK = re.compile(r"\s\(.*?\)|:\s[^,;+]*")
_FILE_NAME = re.compile(r"\S+\.(?:\w*conll\w*|json\w*|tsv|txt|zip|gz)")


def with_provenance(run: Run, stated: Provenance, gold: Corpus, store: Store) -> Run:
    """Add what the user says of a run, and the documents of the corpora that it was trained on."""
    known = {name: value for name, value in vars(stated).items() if value not in ("", None, ())}
    known["version"] = run.provenance.version or VERSION
    run = replace(run, provenance=replace(run.provenance, **known))
    for name, split in _corpora(stated.training_data, store):
        info = store.find_corpus(name)
        is_gold = info and {*info.fingerprints.values()} >= {d.fingerprint for d in gold.documents}
        keys = _keys(info, split) if info else ()
        if info and not run.provenance.training_conventions:
            about = replace(run.provenance, training_conventions=info.conventions)
            run = replace(run, provenance=about)
        if info and keys:
            texts = {} if is_gold else _texts(info.path, info.stamp)
            copies = _copies_in(gold, {texts[key] for key in keys if key in texts})
            run = _trained_on(run, [*(info.fingerprints[key] for key in keys), *copies])
        elif not is_gold:
            run = _unknown(run, f"{join_label(name, split)} has not been fetched")
    return run


def with_training_files(run: Run, training_data: str, gold: Corpus, store: Store) -> Run:
    """Add the documents of the files and folders that `training_data` names to the run's own.

    Of a folder with a training split, only that split counts. Training data may be in any form, so
    a path that cannot be read gives a warning and no error.
    """
    for path in _paths(training_data, store):
        try:
            corpus = gather_corpus(path, {}, ReadOptions(lenient=True))
        except CorefscopeError:
            run = _unknown(run, f"{path.name} cannot be read")
            continue
        documents = [corpus.by_key[key] for key in corpus.splits.get("train", corpus.by_key)]
        copies = _copies_in(gold, {Text(document.words).letters for document in documents})
        run = _trained_on(run, [*(document.fingerprint for document in documents), *copies])
    return run


def _trained_on(run: Run, fingerprints: Iterable[str]) -> Run:
    seen = tuple(dict.fromkeys((*run.provenance.training_fingerprints, *fingerprints)))
    return replace(run, provenance=replace(run.provenance, training_fingerprints=seen))


def _unknown(run: Run, cause: str) -> Run:
    text = f"The training data {cause}, so its documents are not known."
    return replace(run, notices=(*run.notices, Notice("unread_training_data", text)))


def _copies_in(gold: Corpus, texts: Collection[str]) -> list[str]:
    """The fingerprints of the gold's documents that are among `texts`, in any tokenisation."""
    return [d.fingerprint for d in gold.documents if texts and Text(d.words).letters in texts]


@lru_cache(maxsize=4)  # The upload page asks again for each run, at each click.
def _texts(path: Path, stamp: str) -> dict[str, str]:
    return {d.key: Text(d.words).letters for d in read_corpus_file(path).documents}


def _parts(training_data: str) -> list[str]:
    """What a description such as "ontogum:train+dev, extra.jsonl (5 epochs)" lists."""
    return [part.strip() for part in re.split(r"[,;+]| and ", _REMARK.sub("", training_data))]


def _paths(training_data: str, store: Store) -> list[Path]:
    exists = os.path.exists  # Unlike Path's, it takes any text.
    parts = [training_data] if exists(training_data) else _parts(training_data)
    named = (part for part in parts if exists(part) or _FILE_NAME.fullmatch(part))
    return [Path(part) for part in named if not store.find_corpus(part)]


def _corpora(training_data: str, store: Store) -> Iterator[tuple[str, str | None]]:
    """Each stored or public corpus that is listed, with its split if one is named."""
    corpus, splits = "", list[str]()
    for part in _parts(training_data):
        name, split = split_label(part)
        info, public = store.find_corpus(name), PUBLIC.get(folded(name))
        if folded(name) in splits:
            split = name
        elif info or public:
            corpus = info.name if info else folded(name)
            own = (*(info.splits if info else ()), *(public.splits if public else ()))
            splits = list(dict.fromkeys(map(folded, own)))
        elif splits and _looks_like_a_split(folded(part), splits):
            split = part
        else:
            splits = []
            continue
        if split and folded(split) not in splits:
            raise CorefscopeError(
                f"The training data names {corpus}:{split}, but that corpus has no such split."
                f" {choose_from(splits, split)}"
            )
        yield corpus, split


def _looks_like_a_split(word: str, splits: Iterable[str]) -> bool:
    return word in SPLIT_WORDS or bool(get_close_matches(word, splits, cutoff=0.66))


def _keys(info: CorpusInfo, split: str | None) -> Collection[str]:
    """The documents of a split. There are none if it is a public split that was not fetched."""
    public = PUBLIC.get(folded(info.name))
    splits: dict[str, Collection[str]] = dict.fromkeys(public.splits if public else (), ())
    splits |= {folded(name): keys for name, keys in info.splits.items()}
    # A model "trained on ontogum" has seen its training split only.
    return splits.get(folded(split or "train"), info.fingerprints)
