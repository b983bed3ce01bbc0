"""`corefscope fetch`."""

from typing import Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say


def command(
    corpora: Annotated[
        list[str],
        Argument(
            metavar="CORPUS",
            help="ontogum, gum or litbank. NAME:SPLIT fetches one split: train, dev or test.",
        ),
    ],
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a stored corpus of the same name.")
    ] = False,
    runs: options.Runs = None,
) -> None:
    """Download a public corpus into the store. The shipped runs on it then appear.

    Each file is checked against its SHA-256, and a broken download goes on where it stopped.
    COREFSCOPE_MIRROR, a URL or a folder, replaces GitHub.

    Example: corefscope fetch ontogum:dev
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    from corefscope.store import Store
    from corefscope.store.fetch import fetch, public_corpus, summary
    from corefscope.store.names import join_label

    store = Store(runs)
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("Starting", total=None)

    def show(done: int, total: int, activity: str) -> None:
        bar.update(task, completed=done, total=total, description=activity)

    for public, split in [public_corpus(label) for label in corpora]:
        label = join_label(public.name, split)
        say(f"{public.authors}\nLicence: {public.licence}\nSource: {public.address}")
        with bar:
            added = fetch(label, store=store, overwrite=overwrite, progress=show)
        say(summary(label, added, store))
