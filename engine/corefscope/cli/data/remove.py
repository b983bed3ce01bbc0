"""The commands `corefscope remove corpus` and `corefscope remove run`."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from corefscope.cli import options
from corefscope.cli.console import say
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    from corefscope.store import RunInfo, Store

command = Typer(
    no_args_is_help=True,
    help="Remove a corpus or a run from the store. Your own files are not touched.\n\n"
    "Example: corefscope remove run mine --corpus ontogum:dev",
)

Name = Annotated[str, Argument(metavar="NAME", help="The name, as corefscope list shows it.")]
OfCorpus = Annotated[
    str | None, Option(metavar="NAME[:SPLIT]", help="Needed only if several runs have this name.")
]


@command.command()
def corpus(
    name: Name,
    with_runs: Annotated[bool, Option("--with-runs", help="Remove your runs on it too.")] = False,
    runs: options.Runs = None,
) -> None:
    """Remove a stored corpus.

    Example: corefscope remove corpus ontonotes --with-runs
    """
    from corefscope.store import Store

    store = Store(runs)
    info = store.find_corpus(name)
    for gone in store.remove_corpus(name, with_runs):
        say(f"Removed the run {gone.name} on {gone.corpus_label}.")
    say(f"Removed the corpus {name}.")
    say_notes_are_kept(store.home, info.fingerprints.values() if info else ())


@command.command()
def run(
    name: Name,
    corpus: OfCorpus = None,
    runs: options.Runs = None,
) -> None:
    """Remove a stored run.

    Example: corefscope remove run mine --corpus ontogum:dev
    """
    from corefscope.store import Store

    store = Store(runs)
    gone = store.remove_run(name, corpus or find_run(store, name, None).corpus_label)
    say(f"Removed the run {gone.name} on {gone.corpus_label}.")
    say_notes_are_kept(store.home, gone.fingerprints.values())


def find_run(store: "Store", name: str, corpus: str | None) -> "RunInfo":
    """The run that a command names. Without a corpus, the name must be that of one run."""
    from corefscope.store.names import folded

    if corpus:
        return store.run_info(name, corpus)
    named = [info for info in store.runs() if folded(info.name) == folded(name)]
    own = [info for info in named if not info.shipped]
    if not named:
        raise CorefscopeError(f"There is no run {name!r}. corefscope list shows them all.")
    if len(own) > 1:
        places = " and on ".join(info.corpus_label for info in own)
        raise CorefscopeError(f"{name} has a run on {places}. Add --corpus.")
    return (own or named)[0]


def say_notes_are_kept(home: Path, fingerprints: Iterable[str]) -> None:
    """Say that the notes on a removed or replaced item's documents are kept, if there are any."""
    from corefscope.notes.notebook import Notebook

    if sentence := Notebook(home).kept(fingerprints):
        say(sentence)
