"""Record what a user says about a run, and find the documents that it was trained on."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus, Provenance, Run
from corefscope.formats import ReadOptions
from corefscope.formats.align.characters import Text
from corefscope.problems import CorefscopeError, Notice, choose_from
from corefscope.store.files.listings import CorpusInfo
from corefscope.store.names import folded, split_label
from corefscope.store.opening.importing import gather_corpus
from corefscope.store.public.corpora import PUBLIC
from corefscope.store.storage import Store
from corefscope.version import VERSION

_REMARK = re.compile(r"\s\(.*?\)|:\s[^,;+]*")
_FILE_NAME = re.compile(r"\S+\.(?:\w*conll\w*|json\w*|tsv|txt|zip|gz)")


def with_provenance(run: Run, stated: Provenance, store: Store) -> Run:
    """Add what the user says of a run. Training data that names a stored corpus is looked up."""
    known = {name: value for name, value in vars(stated).items() if value not in ("", None, ())}
    for info, keys in _stored_documents(stated.training_data, store):
        earlier = known.get("training_fingerprints", run.provenance.training_fingerprints)
        seen = dict.fromkeys((*earlier, *(info.fingerprints[key] for key in keys)))
        known["training_fingerprints"] = tuple(seen)
        known.setdefault("training_conventions", info.conventions)
    known["version"] = run.provenance.version or VERSION
    return replace(run, provenance=replace(run.provenance, **known))


def with_training_files(run: Run, training_data: str, gold: Corpus, store: Store) -> Run:
    """Add the documents of the files and folders that `training_data` names to the run's own.

    Of a folder with a training split, only that split counts. A document of `gold` counts too if
    the files have its text in another case or tokenisation. Training data may be in any form, so a
    path that cannot be read gives a warning and no error.
    """
    seen, notices = dict.fromkeys(run.provenance.training_fingerprints), list(run.notices)
    for path in _paths(training_data, store):
        try:
            corpus = gather_corpus(path, {}, ReadOptions(lenient=True))
        except CorefscopeError:
            text = f"The training data {path.name} cannot be read, so its documents are not known."
            notices.append(Notice("unread_training_data", text))
            continue
        documents = [corpus.by_key[key] for key in corpus.splits.get("train", corpus.by_key)]
        texts = {Text(document.words).letters for document in documents}
        documents += (each for each in gold.documents if Text(each.words).letters in texts)
        seen |= dict.fromkeys(document.fingerprint for document in documents)
    provenance = replace(run.provenance, training_fingerprints=tuple(seen))
    return replace(run, provenance=provenance, notices=tuple(notices))


def _parts(training_data: str) -> list[str]:
    """What a description such as "ontogum:train+dev, extra.jsonl (5 epochs)" lists."""
    return [part.strip() for part in re.split(r"[,;+]| and ", _REMARK.sub("", training_data))]


def _paths(training_data: str, store: Store) -> list[Path]:
    exists = os.path.exists  # Unlike Path's, it takes any text.
    parts = [training_data] if exists(training_data) else _parts(training_data)
    named = (part for part in parts if exists(part) or _FILE_NAME.fullmatch(part))
    return [Path(part) for part in named if not store.find_corpus(part)]


def _stored_documents(
    training_data: str, store: Store
) -> Iterator[tuple[CorpusInfo, Iterable[str]]]:
    """Each stored corpus that is listed, with the keys of the documents that are meant."""
    info = None
    for part in _parts(training_data):
        name, split = split_label(part)
        if info and folded(name) in _splits(info):
            split = name
        elif not (info := store.find_corpus(name)):
            continue
        splits = _splits(info)
        if split and folded(split) not in splits:
            raise CorefscopeError(
                f"The training data names {info.name}:{split}, but that corpus has no such split."
                f" {choose_from(splits, split)}"
            )
        # A model "trained on ontogum" has seen its training split only.
        yield info, splits.get(folded(split or "train"), info.fingerprints)


def _splits(info: CorpusInfo) -> dict[str, Iterable[str]]:
    """A public corpus also has the splits that were not fetched, whose documents are not known."""
    public = PUBLIC.get(folded(info.name))
    unfetched: dict[str, Iterable[str]] = dict.fromkeys(public.splits if public else (), ())
    return unfetched | {folded(split): keys for split, keys in info.splits.items()}
