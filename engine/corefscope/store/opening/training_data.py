"""Find the corpora and the files that a description of a run's training data names."""

import glob
import os
import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from corefscope.problems import CorefscopeError, choose_from
from corefscope.store.files.listings import CorpusInfo
from corefscope.store.names import folded, split_label
from corefscope.store.opening.folders import SPLIT_WORDS
from corefscope.store.public.corpora import PUBLIC

Finder = Callable[[str], CorpusInfo | None]
"""Looks up a corpus by its name."""

_BETWEEN_PARTS = re.compile(r"[,;+&()]|:\s| and ")
_FILE_NAME = re.compile(r"\S+\.(?:\w*conll\w*|json\w*|tsv|txt|zip|gz)")
_FILLER = re.compile(r"(?:set|split|portion|part|text|document)s?|data|corpus|only|the|")
_exists = os.path.exists  # Unlike Path's, it takes any text.


class TrainingData(NamedTuple):
    """What a description such as "ontogum:train+dev, extra.jsonl (5 epochs)" lists."""

    corpora: list[tuple[str, str | None]]
    """Each stored or public corpus, with its split if one is named."""
    paths: list[Path]
    """Files and folders, with globs expanded. They need not exist."""
    others: list[str]
    """The parts that are neither. A sentence is never searched for names, as it may deny them."""


def read_description(text: str, find: Finder) -> TrainingData:
    """Sort the parts of a description. A split by itself belongs to the corpus just before it."""
    found = TrainingData([], [], [])
    parts = [text] if _exists(text) else _BETWEEN_PARTS.split(text)
    corpus = ""
    for part in filter(None, map(str.strip, parts)):
        if corpus and (splits := _splits_named(part, _splits_of(corpus, find))):
            found.corpora.extend((corpus, split) for split in splits)
            continue
        corpus, splits = _corpus_named(part, find)
        if corpus:
            found.corpora.extend([(corpus, split) for split in splits] or [(corpus, None)])
            if _exists(part) and not find(split_label(part)[0]):  # It has a public corpus's name.
                found.paths.append(Path(part))
        elif paths := _paths(part):
            found.paths.extend(paths)
        else:
            found.others.append(part)
    return found


def _corpus_named(part: str, find: Finder) -> tuple[str, list[str]]:
    """The corpus and splits in "gum:dev" or "GUM dev set". The name is "" for any other part."""
    name, split = split_label(part)
    if _is_corpus(name, find):
        words = split or ""
    else:
        (name, _, words), split = part.partition(" "), None
        if not _is_corpus(name, find):
            return "", []
    splits = _splits_of(name, find)
    if (named := _splits_named(words, splits)) is not None:
        return name, named
    if split and " " not in split:
        raise CorefscopeError(
            f"The training data names {part}, but that corpus has no such split."
            f" {choose_from(splits, split)}"
        )
    return "", []


def _is_corpus(name: str, find: Finder) -> bool:
    return folded(name) in PUBLIC or find(name) is not None


def _splits_of(name: str, find: Finder) -> list[str]:
    """A corpus's splits, fetched or not."""
    known = [each for each in (find(name), PUBLIC.get(folded(name))) if each]
    return [*{folded(split): None for each in known for split in each.splits}]


def _splits_named(text: str, splits: Sequence[str]) -> list[str] | None:
    """The splits in words such as "training/dev sets". None if a word means anything else."""
    if folded(text) in splits:
        return [folded(text)]
    usual = {SPLIT_WORDS.get(split): split for split in reversed(splits) if split in SPLIT_WORDS}
    named: list[str] = []
    for word in re.split(r"[\s/]+", folded(text)):
        if word in splits or SPLIT_WORDS.get(word) in usual:
            named.append(word if word in splits else usual[SPLIT_WORDS[word]])
        elif word == "all":
            named += splits
        elif not _FILLER.fullmatch(word):
            return None
    return named


def _paths(part: str) -> list[Path]:
    """The paths that a part begins with."""
    paths: list[Path] = []
    for name in [part] if _exists(part) else takewhile(_looks_like_a_path, part.split()):
        pattern = os.path.expanduser(name)  # noqa: PTH111
        matches = [] if _exists(name) else glob.glob(pattern, recursive=True)  # noqa: PTH207
        paths += map(Path, sorted(matches) or [name])
    return paths


def _looks_like_a_path(word: str) -> bool:
    first, slash, _ = word.partition("/")
    in_a_folder = slash and word != "/" and (first in ("", "~") or _exists(first))
    return bool(in_a_folder or _FILE_NAME.fullmatch(word))
