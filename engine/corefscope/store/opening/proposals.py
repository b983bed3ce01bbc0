"""Which runs a folder of outputs holds, and what their paths say that they are called."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from corefscope.documents import Corpus
from corefscope.formats import Description, ReadOptions, describe
from corefscope.formats.detection import UnknownFormatError
from corefscope.formats.loading import files_to_read
from corefscope.formats.source import files_in
from corefscope.problems import CorefscopeError
from corefscope.store.files.envelope import kind_of
from corefscope.store.files.run_file import read_run_file
from corefscope.store.names import suggest_name
from corefscope.store.opening.inputs import open_inputs

_SEED = re.compile(r"(?<![a-z])(?:seed|run|trial|s)[-_= ]?(\d{1,9})(?![a-z\d])", re.IGNORECASE)


@dataclass(frozen=True)
class Output:
    """A file or a folder that is one run, with what it was read as or why it could not be."""

    path: Path
    read: Description | None = None
    error: CorefscopeError | None = None

    @property
    def documents(self) -> set[str]:
        return set(self.read.run.predictions) if self.read and self.read.run else set()


class Proposal(NamedTuple):
    """The name, system and seed that an output's path suggests."""

    name: str
    system: str = ""
    seed: int | None = None


def innermost(path: Path) -> Path:
    """The one file that a folder holds, or the deepest folder that holds all of its files."""
    while path.is_dir() and len(inside := _children(path, files_in(path))) == 1:
        path = inside[0]
    return path


def outputs_in(path: Path, gold: Corpus, options: ReadOptions) -> list[Output]:
    """The runs in a file or folder. A folder is one run, unless it answers a document twice."""
    whole = _read(innermost(path), gold, options)
    repeats = not whole.read or any(n.code == "repeated_document" for n in whole.read.notices)
    if not whole.path.is_dir():
        return [whole]
    files = files_to_read(whole.path)
    has_stored_run = any(map(kind_of, files))
    if not (repeats or has_stored_run):
        return [whole]
    parts = [
        output
        for child in _children(whole.path, files)
        for output in outputs_in(child, gold, options)
    ]
    answered = [part.documents for part in parts]
    if not has_stored_run and sum(map(len, answered)) == len(set().union(*answered)):
        return [whole]
    # A README or a log beside the outputs is no run, but a damaged output is one that failed.
    endings = {part.path.suffix for part in parts if part.read}
    return [
        part
        for part in parts
        if not isinstance(part.error, UnknownFormatError) or part.path.suffix in endings
    ]


def propose(paths: Sequence[PurePath]) -> list[Proposal]:
    """A name, a system and a seed for each relative path, which comes without its ending.

    `out/bert/seed_2/predictions` beside its like becomes `bert-seed2`, the seed 2 of `bert`. A
    number is a seed only after a word such as `seed` or `run`, or if it is a whole name.
    """
    seeds, rests = zip(*map(_without_seed, paths), strict=True) if paths else ((), ())
    everywhere = set.intersection(*map(set, rests)) if rests else set()
    proposals = []
    for path, seed, rest in zip(paths, seeds, rests, strict=True):
        own = "-".join(part for part in rest if part not in everywhere)
        if seed is None:
            proposals.append(Proposal(suggest_name(own or path.name)))
        else:
            system = suggest_name(own or _named_with_seed(path) or "system")
            proposals.append(Proposal(f"{system}-seed{seed}", system, seed))
    return proposals


def _without_seed(path: PurePath) -> tuple[int | None, list[str]]:
    """The last seed that the path names, and its parts without that."""
    parts = list(path.parts)
    for at, part in reversed(list(enumerate(parts))):
        if seed_match := _SEED.search(part) or re.fullmatch(r"(\d{1,9})", part):
            halves = (part[: seed_match.start()], part[seed_match.end() :])
            parts[at] = "-".join(filter(None, (half.strip("-_. ") for half in halves)))
            return int(seed_match[1]), [part for part in parts if part]
    return None, parts


def _named_with_seed(path: PurePath) -> str:
    """The name nearest before the seed: `bert` in both `bert_seed2` and `out/bert/seed2/dev`."""
    for folder in (path, *path.parents):
        seed, rest = _without_seed(PurePath(folder.name))
        if seed is not None:
            return "".join(rest) or folder.parent.name or "-".join(_without_seed(path)[1])
    return ""


def _children(folder: Path, files: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(folder / file.relative_to(folder).parts[0] for file in files))


def _read(path: Path, gold: Corpus, options: ReadOptions) -> Output:
    try:
        if kind_of(path):
            (run,) = open_inputs(gold, [read_run_file(path)])[1]
            return Output(path, describe(run, gold=gold))
        return Output(path, describe(path, gold=gold, options=options))
    except CorefscopeError as error:
        return Output(path, error=error)
