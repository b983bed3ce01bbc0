"""The store: a user's corpora and runs, with the shipped ones beside them."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import cache
from importlib.resources import files
from pathlib import Path

from corefscope.documents import Corpus, Run, fingerprint
from corefscope.folders import store_folder
from corefscope.formats.atomic import write_together
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.store.files.answers_file import answers_path, encode_answers, with_answers
from corefscope.store.files.corpus_file import encode_corpus, read_corpus_file
from corefscope.store.files.listings import SPLIT_MARK, CorpusInfo, RunInfo, list_corpora, list_runs
from corefscope.store.files.locking import writing
from corefscope.store.files.run_file import encode_run, read_run_file
from corefscope.store.names import check_name, folded, join_label, split_label
from corefscope.store.public.corpora import PUBLIC


def shipped_folder() -> Path:
    """What comes with corefscope, laid out as a store."""
    return Path(str(files("corefscope_runs")))


class Store:
    """Corpora by name, and runs by corpus, split and name. Names ignore case.

    `home` defaults to COREFSCOPE_HOME, or else to the platform's data folder.
    """

    def __init__(self, home: str | Path | None = None) -> None:
        self.home = store_folder(home)
        self.shipped = shipped_folder()

    def as_listed(self) -> "Store":
        """This store with its files listed once, for opening many runs. Do not write to it."""
        view = copy(self)
        for listing in ("_all_corpora", "_all_runs", "corpora", "runs"):
            setattr(view, listing, cache(getattr(view, listing)))
        return view

    def stamp(self) -> str:
        """Changes whenever a corpus or a run is added, changed or removed."""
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
            for run in _on(runs, info.name):
                if run.split and run.split not in info.splits and _fits(run, info.fingerprints):
                    more.setdefault(run.split, {}).update(run.fingerprints)
            splits = {**info.splits, **{split: tuple(keys) for split, keys in more.items()}}
            listed.append(replace(info, splits=splits))
        return listed

    def runs(self, corpus: str | None = None) -> list[RunInfo]:
        """All runs; those on any part of `NAME`; or those that `NAME:SPLIT` can be scored with.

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
            return _on(listed, name)
        keys = set(corpora[folded(name)].splits.get(split, ())) if folded(name) in corpora else ()
        own = [run for run in _on(listed, name) if run.split == split]
        return own + [
            run
            for run in _on(listed, name)
            if run.split is None
            and not run.fingerprints.keys().isdisjoint(keys)
            and not _named(own, run.name)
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
        """The one file of that name: see `run_parts`."""
        first, *others = found = self.run_parts(name, corpus)
        if others:
            places = " and on ".join(run.corpus_label for run in found)
            raise CorefscopeError(f"{name} has a run on {places}. Name one of them.")
        return first

    def run_parts(self, name: str, corpus: str | Corpus) -> list[RunInfo]:
        """The run of that name on a stored corpus, or the one made on a `Corpus`'s very words.

        It has several parts if it was stored split by split.
        """
        if isinstance(corpus, str):
            label, usable = corpus, self.runs(corpus)
            found = _named(usable, name)
            found = [run for run in found if run.split is None] or found
        else:
            label = corpus.label
            words = {document.fingerprint for document in corpus.documents}
            usable = [r for r in self._all_runs() if not words.isdisjoint(r.fingerprints.values())]
            own = _named(self.runs(label), name)
            found = [run for run in own if run.split == corpus.split] or own or _named(usable, name)
        if len({folded(run.corpus) for run in found}) > 1:
            places = " and on ".join(run.corpus_label for run in found)
            raise CorefscopeError(f"{name} has a run on {places}. Name one of them as the gold.")
        if not found:
            known = ", ".join(dict.fromkeys(run.name for run in usable)) or "none"
            raise CorefscopeError(f"There is no run {name!r} on {label}. Its runs: {known}.")
        return found

    def load_corpus(self, label: str) -> Corpus:
        """`NAME`, or `NAME:SPLIT` without parsing the other splits."""
        info = self.corpus_info(label)
        split = split_label(label)[1]
        if info.problem:
            raise CorefscopeError(info.problem)
        if split is None:
            return replace(read_corpus_file(info.path), name=info.name)
        corpus = read_corpus_file(info.path, set(info.splits[split]))
        return replace(corpus, name=info.name, split=split, splits={split: info.splits[split]})

    def load_run(self, name: str, corpus: str | Corpus) -> Run:
        """The run as it was stored, its splits joined. `open_inputs` also fits it to its gold."""
        parts = []
        for info in self.run_parts(name, corpus):
            if info.problem and isinstance(corpus, str):
                raise CorefscopeError(info.problem)
            run = with_answers(read_run_file(info.path), info.path)
            parts.append(replace(run, name=info.name, corpus=info.corpus, split=info.split))
        return parts[0] if len(parts) == 1 else _joined(parts)

    def broken_by(self, corpus: Corpus) -> list[RunInfo]:
        """The user's runs that open now, and would not if this took the place of its namesake."""
        words = {document.key: document.fingerprint for document in corpus.documents}
        own = (run for run in self.runs(corpus.name) if not (run.shipped or run.problem))
        return [run for run in own if not _fits(run, words)]

    def save_corpus(self, corpus: Corpus, overwrite: bool = False) -> Path:
        return self.save(corpus, (), overwrite)[0]

    def save_run(self, run: Run, overwrite: bool = False) -> Path:
        """Overwriting a shipped run only hides it, until the user's run is removed."""
        return self.save(None, [run], overwrite)[0]

    def save(
        self, corpus: Corpus | None, runs: Sequence[Run], overwrite: bool = False
    ) -> list[Path]:
        """Store all of them, or none."""
        if len({(folded(run.name), folded(run.corpus), run.split) for run in runs}) < len(runs):
            raise CorefscopeError("Two of the runs have the same name. Rename one.")
        with writing(self.home):
            data = {self._corpus_path(corpus, overwrite): encode_corpus(corpus)} if corpus else {}
            placed = {self._run_path(run, overwrite): run for run in runs}
            data |= {path: encode_run(run) for path, run in placed.items()}
            answers = {
                answers_path(path): encoded
                for path, run in placed.items()
                if (encoded := encode_answers(run, data[path]))
            }
            write_together(answers | data)
            for stale in set(map(answers_path, placed)) - answers.keys():
                stale.unlink(missing_ok=True)
        return list(data)

    def check_free(self, name: str, corpus: str) -> None:
        """Raise what `save_run` would for this name, before any long work is done."""
        self._run_path(Run(name, {}, *split_label(corpus)), overwrite=False)

    def remove_run(self, name: str, corpus: str) -> RunInfo:
        with writing(self.home):
            info = self.run_info(name, corpus)
            if info.shipped:
                raise CorefscopeError(f"{info.name} comes with corefscope and cannot be removed.")
            if split_label(corpus)[1] not in (None, info.split):
                raise CorefscopeError(
                    f"{info.name} is a run on all of {info.corpus}, not {corpus}."
                )
            _unlink(info)
        return info

    def remove_corpus(self, name: str, with_runs: bool = False) -> list[RunInfo]:
        """Returns the runs that went with it."""
        if split_label(name)[1]:
            raise CorefscopeError(f"{name} is a split. A corpus is removed as a whole.")
        with writing(self.home):
            info = self.find_corpus(name)
            if info is None:
                raise CorefscopeError(f"There is no stored corpus {name!r}.")
            if info.shipped:
                raise CorefscopeError(f"{info.name} comes with corefscope and cannot be removed.")
            runs = [run for run in self.runs(info.name) if not run.shipped]
            if runs and not with_runs:
                raise CorefscopeError(
                    f"{info.name} has {counted(len(runs), 'run')} of yours "
                    f"({', '.join(run.name for run in runs)}).",
                    "--with-runs removes both.",
                )
            for run in runs:
                _unlink(run)
            info.path.unlink()
        return runs

    def _corpus_path(self, corpus: Corpus, overwrite: bool) -> Path:
        check_name(corpus.name, "corpus")
        for split in corpus.splits:
            check_name(split, "split")
        old = self.find_corpus(corpus.name)
        if old and old.shipped:
            raise CorefscopeError(f"{old.name} comes with corefscope. Choose another name.")
        if old and not overwrite:
            raise _taken(f"The corpus {old.name}")
        return old.path if old else self.home / "corpora" / f"{corpus.name}.json"

    def _run_path(self, run: Run, overwrite: bool) -> Path:
        check_name(run.name, "run")
        check_name(run.corpus, "corpus")
        if run.split is not None:
            check_name(run.split, "split")
        label = join_label(run.corpus, run.split)
        if not overwrite and (old := _exactly(self.runs(), run.name, label)):
            raise _taken(f"The run {old.name} on {old.corpus_label}")
        own = list_runs(self.home, shipped=False)
        if old := _exactly(own, run.name, label):
            return old.path
        folder = next((other.corpus for other in _on(own, run.corpus)), run.corpus)
        stem = f"{run.name}{SPLIT_MARK}{run.split}" if run.split else run.name
        return self.home / "runs" / folder / f"{stem}.json"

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


def _joined(parts: Sequence[Run]) -> Run:
    """Runs of one name on several splits as one run, which is meant for those splits."""
    first, places = parts[0], " and ".join(str(part.split) for part in parts)
    notices = dict.fromkeys(notice for part in parts for notice in part.notices)
    made = {
        replace(part.provenance, source="", command="", hardware="", version="") for part in parts
    }
    if len(made) > 1:
        text = f"The runs named {first.name} on {places} act as one, but their provenance differs."
        notices[Notice("mixed_provenance", text, len(parts))] = None
    return replace(
        first,
        predictions={key: found for part in parts for key, found in part.predictions.items()},
        split=None,
        notices=tuple(notices),
        declares_documents=True,
    )


def _on(runs: Iterable[RunInfo], corpus: str) -> list[RunInfo]:
    return [run for run in runs if folded(run.corpus) == folded(corpus)]


def _named(runs: Iterable[RunInfo], name: str) -> list[RunInfo]:
    return [run for run in runs if folded(run.name) == folded(name)]


def _identity(run: RunInfo) -> tuple[str, str]:
    return folded(run.name), folded(run.corpus_label)


def _exactly(runs: Iterable[RunInfo], name: str, label: str) -> RunInfo | None:
    same = (run for run in _named(runs, name) if folded(run.corpus_label) == folded(label))
    return next(same, None)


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


def _taken(what: str) -> CorefscopeError:
    return CorefscopeError(f"{what} exists already. Choose another name.", "Or pass --overwrite.")


def _unlink(run: RunInfo) -> None:
    run.path.unlink()
    answers_path(run.path).unlink(missing_ok=True)
    with suppress(OSError):  # The folder goes with its last run.
        run.path.parent.rmdir()
