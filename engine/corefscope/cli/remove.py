"""`corefscope remove corpus` and `corefscope remove run`."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from corefscope.cli import options
from corefscope.cli.console import say
from corefscope.problems import CorefscopeError

command = Typer(
    no_args_is_help=True,
    help="Remove a corpus or a run from the store. Your own files are not touched.\n\n"
    "Example: corefscope remove run mine --corpus ontogum:dev",
)

Name = Annotated[str, Argument(metavar="NAME", help="As corefscope list shows it.")]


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
    corpus: Annotated[
        str | None,
        Option(metavar="NAME[:SPLIT]", help="Needed only if several runs have this name."),
    ] = None,
    runs: options.Runs = None,
) -> None:
    """Remove a stored run.

    Example: corefscope remove run mine --corpus ontogum:dev
    """
    from corefscope.store import Store
    from corefscope.store.names import folded

    store = Store(runs)
    if corpus is None:
        named = [info for info in store.runs() if folded(info.name) == folded(name)]
        places = [info.corpus_label for info in named if not info.shipped]
        if not named:
            raise CorefscopeError(f"There is no run {name!r}. corefscope list shows them all.")
        if len(places) > 1:
            raise CorefscopeError(f"{name} has a run on {' and on '.join(places)}. Add --corpus.")
        corpus = places[0] if places else named[0].corpus_label
    gone = store.remove_run(name, corpus)
    say(f"Removed the run {gone.name} on {gone.corpus_label}.")
    say_notes_are_kept(store.home, gone.fingerprints.values())


def say_notes_are_kept(home: Path, fingerprints: Iterable[str]) -> None:
    """Of the documents of what was removed or replaced."""
    from corefscope.notes.notebook import Notebook

    if sentence := Notebook(home).kept(fingerprints):
        say(sentence)
