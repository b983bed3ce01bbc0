"""What a store holds, read from the first line of each file."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from pathlib import Path

from corefscope.documents import Provenance
from corefscope.problems import InputError, Notice
from corefscope.store.files.envelope import decode_notices, read_header, reading
from corefscope.store.files.run_file import decode_provenance
from corefscope.store.names import join_label

SPLIT_MARK = "@"


@dataclass(frozen=True)
class _Stored:
    name: str
    path: Path = field(repr=False)
    shipped: bool
    stamp: str = field(repr=False)
    """Changes whenever the file does: a key for caches."""
    problem: str = ""
    """Why it cannot be opened. Empty when nothing is known to be wrong."""
    mentions: int = 0
    notices: tuple[Notice, ...] = field(default=(), repr=False)
    fingerprints: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Of each document's words, by key."""

    @property
    def documents(self) -> int:
        return len(self.fingerprints)


@dataclass(frozen=True)
class CorpusInfo(_Stored):
    words: int = 0
    splits: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    format: str = ""
    conventions: str = ""
    credit: str = field(default="", repr=False)
    origin: str = field(default="", repr=False)

    @property
    def is_partial(self) -> bool:
        """Whether its gold is a question about each passage, which only GAP's columns hold."""
        return self.format == "gap"


@dataclass(frozen=True)
class RunInfo(_Stored):
    corpus: str = ""
    split: str | None = None
    provenance: Provenance = field(default_factory=Provenance, repr=False)

    @property
    def corpus_label(self) -> str:
        """The label of the run's corpus: `corpus`, or `corpus:split`."""
        return join_label(self.corpus, self.split)

    @property
    def is_system(self) -> bool:
        """Whether to offer it unasked: it opens, and is neither an oracle nor a checkpoint."""
        return not (self.problem or self.provenance.oracle) and self.provenance.step is None

    @property
    def order(self) -> tuple[bool, bool, str, str]:
        """A key for lists: the user's runs first, and the shipped oracles last."""
        return self.shipped, bool(self.provenance.oracle), self.corpus_label, self.name


def list_corpora(root: Path, *, shipped: bool) -> list[CorpusInfo]:
    return [_corpus(path, stamp, shipped) for path, stamp in _files(root / "corpora", "*.json")]


def list_runs(root: Path, *, shipped: bool) -> list[RunInfo]:
    return [_run(path, stamp, shipped) for path, stamp in _files(root / "runs", "*/*.json")]


def _files(folder: Path, pattern: str) -> list[tuple[Path, str]]:
    found = []
    for path in sorted(folder.glob(pattern)):
        try:
            status = path.stat()
        except OSError:  # Another process has just removed it.
            continue
        if not path.name.startswith("."):  # macOS writes ._NAME beside files on some disks.
            times = f"{status.st_mtime_ns}-{status.st_ctime_ns}"
            found.append((path, f"{status.st_ino}-{status.st_size}-{times}"))
    return found


@lru_cache(maxsize=256)
def _corpus(path: Path, stamp: str, shipped: bool) -> CorpusInfo:
    info = CorpusInfo(path.stem, path, shipped, stamp)
    try:
        with reading(path, "corpus"):
            header = read_header(path, "corpus")
            return replace(
                info,
                words=int(header["words"]),
                mentions=int(header["mentions"]),
                notices=decode_notices(header),
                fingerprints=dict(header["fingerprints"]),
                splits={split: tuple(keys) for split, keys in header["splits"].items()},
                format=header["format"],
                conventions=header["conventions"],
                credit=header["credit"],
                origin=header.get("origin", ""),
            )
    except InputError as error:
        return replace(info, problem=str(error))


@lru_cache(maxsize=1024)
def _run(path: Path, stamp: str, shipped: bool) -> RunInfo:
    name, _, split = path.stem.partition(SPLIT_MARK)
    info = RunInfo(name, path, shipped, stamp, corpus=path.parent.name, split=split or None)
    try:
        with reading(path, "run"):
            header = read_header(path, "run")
            return replace(
                info,
                mentions=int(header["mentions"]),
                notices=decode_notices(header),
                fingerprints=dict(header["fingerprints"]),
                provenance=decode_provenance(header),
            )
    except InputError as error:
        return replace(info, problem=str(error))
