"""Find the corpora and the files that a description of a run's training data names."""

import glob
import os
import re
from collections.abc import Callable, Iterable, Iterator
from difflib import get_close_matches
from pathlib import Path

from corefscope.problems import CorefscopeError, choose_from
from corefscope.store.files.listings import CorpusInfo
from corefscope.store.names import folded, split_label
from corefscope.store.opening.folders import SPLIT_WORDS
from corefscope.store.public.corpora import PUBLIC
from corefscope.store.storage import Store

Finder = Callable[[str], CorpusInfo | None]
"""Looks up a corpus by its name."""

_REMARK = re.compile(r"\s\(.*?\)|:\s[^,;+]*")
_FILE_NAME = re.compile(r"\S+\.(?:\w*conll\w*|json\w*|tsv|txt|zip|gz)")
_exists = os.path.exists  # Unlike Path's, it takes any text.


def _parts(training_data: str) -> list[str]:
    """What a description such as "ontogum:train+dev, extra.jsonl (5 epochs)" lists."""
    return [part.strip() for part in re.split(r"[,;+]| and ", _REMARK.sub("", training_data))]


def paths_in(training_data: str, store: Store) -> Iterator[Path]:
    """Each file or folder that is listed, with globs expanded. It need not exist."""
    for part in [training_data] if _exists(training_data) else _parts(training_data):
        if store.find_corpus(part):
            continue
        for name in [part] if _exists(part) else filter(_looks_like_a_path, part.split()):
            pattern = os.path.expanduser(name)  # noqa: PTH111
            found = [] if _exists(name) else sorted(glob.glob(pattern, recursive=True))  # noqa: PTH207
            yield from map(Path, found or [name])


def _looks_like_a_path(word: str) -> bool:
    first, slash, _ = word.partition("/")
    in_a_folder = slash and word != "/" and (first in ("", "~") or _exists(first))
    return bool(in_a_folder or _FILE_NAME.fullmatch(word))


def corpora_in(training_data: str, find: Finder) -> Iterator[tuple[str, str | None]]:
    """Each stored or public corpus that is listed, with its split if one is named."""
    corpus, splits = "", list[str]()
    for part in _parts(training_data):
        name, split = split_label(part)
        first, second, *_ = *part.split(), "", ""
        if folded(name) in splits:
            split = name
        elif (own := _splits_of(name, find)) is not None:
            corpus, splits = name, own
        elif (own := _splits_of(first, find)) and _looks_like_a_split(second, own):
            corpus, splits, split = first, own, second
        elif splits and _looks_like_a_split(part, splits):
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


def _splits_of(name: str, find: Finder) -> list[str] | None:
    """A corpus's splits, fetched or not. None if there is no such corpus."""
    known = [each for each in (find(name), PUBLIC.get(folded(name))) if each]
    return [*{folded(split): None for each in known for split in each.splits}] if known else None


def _looks_like_a_split(word: str, splits: Iterable[str]) -> bool:
    word = folded(word)
    return word in SPLIT_WORDS or bool(get_close_matches(word, splits, cutoff=0.66))
