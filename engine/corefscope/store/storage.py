"""The store: load, save and remove the corpora and runs that its catalog lists."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from corefscope.documents import Corpus, Run
from corefscope.formats.atomic import write_together
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.store.catalog import Catalog
from corefscope.store.destinations import corpus_path, run_path
from corefscope.store.files.answers_file import answers_path, encode_answers, with_answers
from corefscope.store.files.corpus_file import encode_corpus, read_corpus_file
from corefscope.store.files.listings import RunInfo
from corefscope.store.files.locking import writing
from corefscope.store.files.run_file import encode_run, read_run_file
from corefscope.store.names import folded, split_label


class Store(Catalog):
    """A folder that keeps corpora by name, and runs by corpus, split and name.

    Names ignore case. `home` defaults to COREFSCOPE_HOME, or else to the platform's data folder.
    """

    def load_corpus(self, label: str) -> Corpus:
        """Load the corpus `NAME`, or `NAME:SPLIT` without parsing the other splits."""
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

    def save_corpus(self, corpus: Corpus, overwrite: bool = False) -> Path:
        return self.save(corpus, (), overwrite)[0]

    def save_run(self, run: Run, overwrite: bool = False) -> Path:
        """Store a run. Overwriting a shipped run only hides it, until the user's run is removed."""
        return self.save(None, [run], overwrite)[0]

    def save(
        self, corpus: Corpus | None, runs: Sequence[Run], overwrite: bool = False
    ) -> list[Path]:
        """Store all of them, or none."""
        if len({(folded(run.name), folded(run.corpus), run.split) for run in runs}) < len(runs):
            raise CorefscopeError("Two of the runs have the same name. Rename one.")
        with writing(self.home):
            data = {corpus_path(self, corpus, overwrite): encode_corpus(corpus)} if corpus else {}
            placed = {run_path(self, run, overwrite): run for run in runs}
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
        run_path(self, Run(name, {}, *split_label(corpus)), overwrite=False)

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
        """Remove a corpus, and return the runs that were removed with it."""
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
        predictions={key: own for part in parts for key, own in part.predictions.items()},
        split=None,
        notices=tuple(notices),
        declares_documents=True,
    )


def _unlink(run: RunInfo) -> None:
    run.path.unlink()
    answers_path(run.path).unlink(missing_ok=True)
    with suppress(OSError):  # The folder goes with its last run.
        run.path.parent.rmdir()
