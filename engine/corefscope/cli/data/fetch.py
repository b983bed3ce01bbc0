"""The `corefscope fetch` command."""

from typing import Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say, warn


def command(
    corpora: Annotated[
        list[str],
        Argument(
            metavar="NAME",
            help="A corpus: ontogum, gum or litbank. A challenge set: gap, counter-gap or "
            "winobias. spanbert, SpanBERT's published run with its gold. Or xquad, questions for "
            "the downstream command. NAME:SPLIT fetches one split alone.",
        ),
    ],
    overwrite: Annotated[
        bool, Option("--overwrite", help="Replace a stored corpus or run of that name.")
    ] = False,
    runs: options.Runs = None,
) -> None:
    """Download a public corpus or a published run. The shipped runs on its text then appear.

    Each file is checked against its SHA-256, and after a broken download only the missing files
    are asked for. If GitHub refuses so many requests, the whole repository is downloaded once,
    which for GUM is over 100 MB. COREFSCOPE_MIRROR, a URL or a folder, replaces GitHub.

    Example: corefscope fetch ontogum:dev
    """
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    from corefscope.store import Store
    from corefscope.store.fetch import fetch, files_to_fetch, public_named, summary
    from corefscope.store.names import join_label

    store = Store(runs)
    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    task = bar.add_task("Starting", total=None)

    def show(done: int, total: int, activity: str) -> None:
        bar.update(task, completed=done, total=total, description=activity)

    for public, split in [public_named(label) for label in corpora]:
        label = join_label(public.name, split)
        say(f"{public.authors}\nLicence: {public.licence}\nSource: {public.address}")
        if size := sum(file.size for file in files_to_fetch(label, store)):
            say(f"Size: {size / 1e6:.1f} MB")
        with bar:
            added = fetch(label, store=store, overwrite=overwrite, progress=show)
        warn(run.problem for run in store.runs(public.name) if run.problem)
        say(summary(label, added, store))
