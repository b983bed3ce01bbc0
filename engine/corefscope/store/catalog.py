"""List a store's corpora and runs, and find them by name, without loading or changing any."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Self

from corefscope.documents import Corpus, fingerprint
from corefscope.folders import store_folder
from corefscope.problems import CorefscopeError
from corefscope.store.files.listings import CorpusInfo, RunInfo, list_corpora, list_runs
from corefscope.store.names import folded, split_label
from corefscope.store.public.corpora import PUBLIC


def shipped_folder() -> Path:
    """What comes with corefscope, laid out as a store."""
    return Path(str(files("corefscope_runs")))


class Catalog:
    """The listing of a user's corpora and runs, with the shipped ones beside them."""

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = store_folder(home)
        self.shipped = shipped_folder()

    def as_listed(self) -> Self:
        """This store with its files listed once, for opening many runs. Do not write to it."""
        view = copy(self)
        for listing in ("_all_corpora", "_all_runs", "corpora", "runs"):
            setattr(view, listing, cache(getattr(view, listing)))
        return view

    def stamp(self) -> str:
        """Return a value that changes whenever a corpus or a run is added, changed or removed."""
        listed: list[CorpusInfo | RunInfo] = [*self._all_corpora(), *self._all_runs()]
        return fingerprint(f"{info.path}{info.stamp}" for info in listed)

    def corpora(self) -> list[CorpusInfo]:
        """Every corpus, the user's first. One that cannot be opened has a `problem`.

        A run may name a split that its corpus lacks, such as the documents that a training held
        out. Its documents are then listed, and can be loaded, as that split.
        """
        runs = self._all_runs()
        listed = []
        for info in self._all_corpora():
            more: dict[str, dict[str, str]] = {}
            for run in runs_on(runs, info.name):
                if run.split and run.split not in info.splits and _fits(run, info.fingerprints):
                    more.setdefault(run.split, {}).update(run.fingerprints)
            splits = {**info.splits, **{split: tuple(keys) for split, keys in more.items()}}
            listed.append(replace(info, splits=splits))
        return listed

    def runs(self, corpus: str | None = None) -> list[RunInfo]:
        """List all runs, or those on a corpus `NAME`, or those that can score `NAME:SPLIT`.

        A run that cannot be opened has a `problem`. A shipped run is listed once its text is here.
        """
        corpora = {folded(info.name): info for info in self.corpora()}
        listed = []
        for run in self._all_runs():
            text = corpora.get(folded(run.corpus))
            if run.problem or (text and _fits(run, text.fingerprints)):
                listed.append(run)
            elif not run.shipped:
                listed.append(replace(run, problem=_why_not(run, text)))
        if corpus is None:
            return listed
        name, split = split_label(corpus)
        if split is None:
            return runs_on(listed, name)
        keys = set(corpora[folded(name)].splits.get(split, ())) if folded(name) in corpora else ()
        own = [run for run in runs_on(listed, name) if run.split == split]
        return own + [
            run
            for run in runs_on(listed, name)
            if run.split is None
            and not run.fingerprints.keys().isdisjoint(keys)
            and not runs_named(own, run.name)
        ]

    def find_corpus(self, name: str) -> CorpusInfo | None:
        return next((info for info in self.corpora() if folded(info.name) == folded(name)), None)

    def corpus_info(self, label: str) -> CorpusInfo:
        """The listing of `NAME` or `NAME:SPLIT`, or an error that says what there is."""
        name, split = split_label(label)
        info = self.find_corpus(name)
        public = PUBLIC.get(folded(name))
        if info and (info.problem or split is None or split in info.splits):
            return info
        if public and (info is None or split in public.splits):
            raise CorefscopeError(
                f"{label} has not been fetched.", f"Run: corefscope fetch {label}"
            )
        if info:
            known = f"It has: {', '.join(info.splits)}." if info.splits else "It has no splits."
            raise CorefscopeError(f"The corpus {info.name} has no split {split!r}. {known}")
        known = ", ".join(info.name for info in self.corpora()) or "none"
        raise CorefscopeError(f"There is no stored corpus {name!r}. Stored corpora: {known}.")

    def run_info(self, name: str, corpus: str | Corpus) -> RunInfo:
        """Find a run as `run_parts` does, and refuse one that is stored in several parts."""
        first, *others = matches = self.run_parts(name, corpus)
        if others:
            places = " and on ".join(run.corpus_label for run in matches)
            raise CorefscopeError(f"{name} has a run on {places}. Name one of them.")
        return first

    def run_parts(self, name: str, corpus: str | Corpus) -> list[RunInfo]:
        """The run of that name on a stored corpus, or the one made on a `Corpus`'s very words.

        It has several parts if it was stored split by split.
        """
        if isinstance(corpus, str):
            label, usable = corpus, self.runs(corpus)
            matches = runs_named(usable, name)
            matches = [run for run in matches if run.split is None] or matches
        else:
            label = corpus.label
            words = {document.fingerprint for document in corpus.documents}
            usable = [r for r in self._all_runs() if not words.isdisjoint(r.fingerprints.values())]
            own = runs_named(self.runs(label), name)
            matches = (
                [run for run in own if run.split == corpus.split] or own or runs_named(usable, name)
            )
        if len({folded(run.corpus) for run in matches}) > 1:
            places = " and on ".join(run.corpus_label for run in matches)
            raise CorefscopeError(f"{name} has a run on {places}. Name one of them as the gold.")
        if not matches:
            known = ", ".join(dict.fromkeys(run.name for run in usable)) or "none"
            raise CorefscopeError(f"There is no run {name!r} on {label}. Its runs: {known}.")
        return matches

    def broken_by(self, corpus: Corpus) -> list[RunInfo]:
        """The user's runs that open now, and would not if this replaced the corpus of its name."""
        words = {document.key: document.fingerprint for document in corpus.documents}
        own = (run for run in self.runs(corpus.name) if not (run.shipped or run.problem))
        return [run for run in own if not _fits(run, words)]

    def _all_corpora(self) -> list[CorpusInfo]:
        own = list_corpora(self.home, shipped=False)
        names = {folded(info.name) for info in own}
        shipped = list_corpora(self.shipped, shipped=True)
        return own + [info for info in shipped if folded(info.name) not in names]

    def _all_runs(self) -> list[RunInfo]:
        own = list_runs(self.home, shipped=False)
        shipped = list_runs(self.shipped, shipped=True)
        hiding = set(map(_identity, own))
        return own + [run for run in shipped if _identity(run) not in hiding]


def runs_on(runs: Iterable[RunInfo], corpus: str) -> list[RunInfo]:
    return [run for run in runs if folded(run.corpus) == folded(corpus)]


def runs_named(runs: Iterable[RunInfo], name: str) -> list[RunInfo]:
    return [run for run in runs if folded(run.name) == folded(name)]


def _identity(run: RunInfo) -> tuple[str, str]:
    return folded(run.name), folded(run.corpus_label)


def _fits(run: RunInfo, fingerprints: Mapping[str, str]) -> bool:
    return not run.problem and run.fingerprints.items() <= fingerprints.items()


def _why_not(run: RunInfo, corpus: CorpusInfo | None) -> str:
    start = f"The run {run.name} on {run.corpus_label} cannot be opened"
    if corpus is None:
        return f"{start}: its corpus is not in the store. Import or fetch {run.corpus}."
    if corpus.problem:
        return f"{start}: {corpus.problem}"
    key = next(k for k, words in run.fingerprints.items() if corpus.fingerprints.get(k) != words)
    change = "has other words now" if key in corpus.fingerprints else "is not in the corpus"
    return f"{start}: its document {key} {change}. Import or predict the run again."
