"""The corpora and runs on offer: the command line's files, and the store's.

Every cache key holds the state of the files behind it, so nothing stale is ever served.
"""

import os
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from corefscope.documents import Corpus, Provenance, Run
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError
from corefscope.store import CorpusInfo, Store, open_inputs
from corefscope.store.names import join_label, split_label
from corefscope_dashboard.memo import Memo

_FILES = "files/"  # No stored name holds a slash.
_DEFAULT_RUNS = 4
_USUAL = ("bert-base", "roberta-base")  # What an address without runs shows.
_opened = Memo(8)


@dataclass
class Launch:
    """What the command line asked for."""

    gold: str = ""
    systems: Sequence[str] = ()
    scoring: Scoring = DEFAULT_SCORING
    """Where the address does not say."""
    reading: ReadOptions = DEFAULT_READING


launch = Launch()


@dataclass(frozen=True)
class Offer:
    """A corpus, or one split of it, with the runs that can be scored on it."""

    label: str
    """Its name in the address."""
    title: str
    runs: Mapping[str, Provenance]
    default_runs: tuple[str, ...]
    stamp: Hashable
    """Changes whenever a file behind it does."""
    problems: tuple[str, ...] = ()
    """Why some of its runs are not on offer."""

    def open(self, names: Sequence[str]) -> tuple[Corpus, list[Run], list[str]]:
        """The gold, the named runs that open, and what is wrong with the others."""
        if self.label.startswith(_FILES):
            gold, runs = _open_files(self.stamp)
            by_name = {run.name: run for run in runs}
            return gold, [by_name[name] for name in names], []
        store = Store()
        gold = _opened.get((self.label, self.stamp), lambda: store.load_corpus(self.label))
        sound, problems = [], []
        for name in names:
            try:
                run = store.load_run(name, self.label)
                open_inputs(gold, [run], store=store)
                sound.append(run)
            except CorefscopeError as error:
                problems.append(f"The run {name} is left out. {error.message}")
        return *open_inputs(gold, sound, store=store), problems


def stored_sources() -> list[Offer]:
    """Those with runs come first."""
    store = Store()
    stamp = (store.home, store.stamp())

    def listed() -> list[Offer]:
        found = [
            _stored(store, label, stamp) for info in store.corpora() for label in _labels(info)
        ]
        return sorted(found, key=lambda source: not source.runs)

    return _opened.get(stamp, listed)


def launched_source() -> Offer | None:
    """What `--gold` and `--system` name. It raises if one of the files cannot be read."""
    if not launch.gold:
        return None
    store = Store()
    inputs = (launch.gold, *launch.systems)
    stored = not all(map(os.path.exists, inputs))
    name, split = split_label(launch.gold)
    if stored and not launch.systems and (info := store.find_corpus(name)) and not info.problem:
        label = join_label(store.corpus_info(launch.gold).name, split)
        return next(source for source in stored_sources() if source.label == label)
    stamp = (inputs, tuple(map(_state, inputs)), stored and store.stamp())
    gold, runs = _open_files(stamp)
    provenances = {run.name: run.provenance for run in runs}
    title = f"{gold.label} (command line)"
    return Offer(_FILES + gold.label, title, provenances, tuple(provenances), stamp)


def default_source(sources: Sequence[Offer]) -> Offer | None:
    """Of the stored ones: the sample."""
    return next((s for s in sources if s.label == "sample"), next(iter(sources), None))


def _open_files(stamp: Hashable) -> tuple[Corpus, list[Run]]:
    return _opened.get(
        stamp, lambda: open_inputs(launch.gold, launch.systems, options=launch.reading)
    )


def _state(path: str) -> Hashable:
    """Of a file, or of all the files in a folder."""
    inside = (Path(folder, name) for folder, _, names in os.walk(path) for name in names)
    states = []
    for file in (Path(path), *sorted(inside)):
        try:
            status = file.stat()
        except (OSError, ValueError):  # A stored name, or a file that the reader will report.
            continue
        states.append((file, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns))
    return tuple(states)


def _labels(info: CorpusInfo) -> list[str]:
    return [info.name, *(f"{info.name}:{split}" for split in info.splits)]


def _stored(store: Store, label: str, stamp: Hashable) -> Offer:
    split = label.partition(":")[2] or None
    on_it = store.runs(label)
    # Runs of one name on several splits act as one run on the corpus.
    parts = Counter(run.name for run in on_it)
    listed = [run for run in on_it if run.split in (None, split) or parts[run.name] > 1]
    # Shipped runs come first, so that they keep their colours when the user adds one.
    usable = sorted(
        (run for run in listed if not run.problem),
        key=lambda run: (
            not run.is_system,
            not run.shipped,
            run.name not in _USUAL,
            len(run.name),
            run.name,
        ),
    )
    honest = {run.name: run.shipped for run in usable if run.is_system}
    shipped = [name for name, is_shipped in honest.items() if is_shipped][:2]
    default = [*shipped, *(name for name in honest if not honest[name])][:_DEFAULT_RUNS]
    provenances = {run.name: run.provenance for run in usable}
    problems = tuple(run.problem for run in listed if run.problem)
    return Offer(label, label, provenances, tuple(default), stamp, problems)
