"""Choose the file that a new corpus or run is saved in."""

from collections.abc import Iterable
from pathlib import Path

from corefscope.documents import Corpus, Run
from corefscope.problems import CorefscopeError
from corefscope.store.catalog import Catalog, runs_named, runs_on
from corefscope.store.files.listings import SPLIT_MARK, RunInfo, list_runs
from corefscope.store.names import check_name, folded, join_label


def corpus_path(catalog: Catalog, corpus: Corpus, overwrite: bool) -> Path:
    """Choose the file for a corpus, or refuse a name that is invalid or taken."""
    check_name(corpus.name, "corpus")
    for split in corpus.splits:
        check_name(split, "split")
    old = catalog.find_corpus(corpus.name)
    if old and old.shipped:
        raise CorefscopeError(f"{old.name} comes with corefscope. Choose another name.")
    if old and not overwrite:
        raise _taken(f"The corpus {old.name}")
    return old.path if old else catalog.home / "corpora" / f"{corpus.name}.json"


def run_path(catalog: Catalog, run: Run, overwrite: bool) -> Path:
    """Choose the file for a run, or refuse a name that is invalid or taken."""
    check_name(run.name, "run")
    check_name(run.corpus, "corpus")
    if run.split is not None:
        check_name(run.split, "split")
    label = join_label(run.corpus, run.split)
    if not overwrite and (old := _exactly(catalog.runs(), run.name, label)):
        raise _taken(f"The run {old.name} on {old.corpus_label}")
    own = list_runs(catalog.home, shipped=False)
    if old := _exactly(own, run.name, label):
        return old.path
    folder = next((other.corpus for other in runs_on(own, run.corpus)), run.corpus)
    stem = f"{run.name}{SPLIT_MARK}{run.split}" if run.split else run.name
    return catalog.home / "runs" / folder / f"{stem}.json"


def _exactly(runs: Iterable[RunInfo], name: str, label: str) -> RunInfo | None:
    same = (run for run in runs_named(runs, name) if folded(run.corpus_label) == folded(label))
    return next(same, None)


def _taken(what: str) -> CorefscopeError:
    return CorefscopeError(f"{what} exists already. Choose another name.", "Or pass --overwrite.")
