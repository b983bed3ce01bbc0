"""The corpora and runs that the user can choose from: the command line's files, and the store's.

Every cache key holds the state of the files behind it, so nothing stale is ever served.
"""

import os
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from corefscope.documents import Corpus, Provenance, Run
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError
from corefscope.store import CorpusInfo, Store, open_inputs
from corefscope.store.names import join_label, split_label
from corefscope.store.opening.groups import files_of
from corefscope.store.opening.suites import open_datasets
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
    groups: Mapping[str, Sequence[str]] = field(default_factory=dict)
    by: str | None = None


launch = Launch()


@dataclass(frozen=True)
class CorpusSource:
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
    suite: str = ""
    """The folder of which it is one dataset."""
    is_partial: bool = False

    def open(self, names: Sequence[str]) -> tuple[Corpus, list[Run], list[str]]:
        """Open the gold and the named runs, and say what is wrong with any that does not open."""
        if self.label.startswith(_FILES):
            gold, runs = _open_files(self.stamp)[self.label.removeprefix(_FILES)]
            by_name = {run.name: run for run in runs}
            return gold, [by_name[name] for name in names], []
        store = Store().as_listed()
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


def stored_sources(store: Store | None = None) -> list[CorpusSource]:
    """List the stored corpora and splits, those with runs first.

    A `store` that is already listed saves listing it again.
    """
    store = store or Store().as_listed()
    stamp = (store.home, store.stamp())

    def listed() -> list[CorpusSource]:
        found = [
            replace(_stored(store, label, stamp), is_partial=info.is_partial)
            for info in store.corpora()
            for label in _labels(info)
        ]
        return sorted(found, key=lambda source: not source.runs)

    return _opened.get(stamp, listed)


def launched_sources(store: Store | None = None) -> list[CorpusSource]:
    """What the command line names: one corpus, or each dataset of a suite.

    It raises if one of the files cannot be read.
    """
    if not launch.gold:
        return []
    store = store or Store().as_listed()
    globbed = [files_of(pattern) for patterns in launch.groups.values() for pattern in patterns]
    inputs = (launch.gold, *launch.systems, *(str(file) for found in globbed for file in found))
    stored = not all(map(os.path.exists, inputs)) or not all(globbed)
    name, split = split_label(launch.gold)
    alone = not (launch.systems or launch.groups or launch.by or launch.reading.language)
    if stored and alone and (info := store.find_corpus(name)) and not info.problem:
        label = join_label(store.corpus_info(launch.gold).name, split)
        return [source for source in stored_sources(store) if source.label == label]
    stamp = (repr(launch), tuple(map(_state, inputs)), stored and store.stamp())
    suite = Path(launch.gold).resolve().name if launch.by else ""
    offers = []
    for dataset, (gold, runs) in _open_files(stamp).items():
        provenances = {run.name: run.provenance for run in runs}
        named = len(runs) <= max(1, len(launch.systems)) and not launch.groups
        default = tuple(provenances) if named else _one_of_each(provenances)
        title = f"{dataset} ({suite or 'command line'})"
        offer = CorpusSource(_FILES + dataset, title, provenances, default, stamp)
        offers.append(replace(offer, suite=suite, is_partial=gold.is_partial))
    return offers


def launched_source(store: Store | None = None) -> CorpusSource | None:
    """Give the command line's corpus to open first.

    For a suite, it is the first dataset with a run.
    """
    return min(launched_sources(store), key=lambda source: not source.runs, default=None)


def suite_of(source: CorpusSource) -> dict[str, CorpusSource]:
    """The datasets that are ranked together with this one, by name."""
    offers = launched_sources() if source.suite else [source]
    return {offer.label.removeprefix(_FILES): offer for offer in offers}


def default_source(sources: Sequence[CorpusSource]) -> CorpusSource | None:
    """Choose the stored corpus to open by default, which is the sample."""
    return next((s for s in sources if s.label == "sample"), next(iter(sources), None))


def _open_files(stamp: Hashable) -> dict[str, tuple[Corpus, list[Run]]]:
    inputs = launch.gold, launch.systems, launch.groups
    return _opened.get(stamp, lambda: open_datasets(*inputs, by=launch.by, options=launch.reading))


def _one_of_each(runs: Mapping[str, Provenance]) -> tuple[str, ...]:
    """A run of each system. The Leaderboard is the page for all of them."""
    from corefscope.analysis.ranking.steps import contenders, find_series

    chosen = {names[0] for names in contenders(runs, find_series(runs).values()).values()}
    return tuple(name for name in runs if name in chosen)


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


def _stored(store: Store, label: str, stamp: Hashable) -> CorpusSource:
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
    first_runs = {run.provenance.system or run.name: run for run in usable[::-1] if run.is_system}
    honest = {run.name: run.shipped for run in usable if run in first_runs.values()}
    shipped = [name for name, is_shipped in honest.items() if is_shipped][:2]
    default = [*shipped, *(name for name in honest if not honest[name])][:_DEFAULT_RUNS]
    provenances = {run.name: run.provenance for run in usable}
    problems = tuple(run.problem for run in listed if run.problem)
    return CorpusSource(label, label, provenances, tuple(default), stamp, problems)
