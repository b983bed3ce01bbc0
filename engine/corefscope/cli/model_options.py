"""What the commands that run a model share: options and a progress bar."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Literal

from typer import Exit, Option

from corefscope.cli.console import say

Device = Annotated[
    str, Option(metavar="NAME", help="cpu, cuda or cuda:N. auto takes CUDA when there is one.")
]
TrainingPrecision = Annotated[
    Literal["auto", "float32", "mixed"],
    Option(help="auto is mixed for fine-tuning on a GPU, and otherwise float32."),
]


@contextmanager
def progress_bar(shown: bool = True, *, counts: bool = True) -> Iterator[Callable[..., None]]:
    """On a terminal. Gives a function of the stage, how much of it is done, and its total."""
    from rich.console import Console
    from rich.progress import (
        BarColumn,
        MofNCompleteColumn,
        Progress,
        TextColumn,
        TimeRemainingColumn,
    )

    console, text = Console(stderr=True), TextColumn("{task.description}", markup=False)
    counting = (text, BarColumn(), MofNCompleteColumn(), TimeRemainingColumn())
    columns, hidden = (
        counting if counts else (BarColumn(), text),
        not (shown and console.is_terminal),
    )
    with Progress(*columns, console=console, transient=True, disable=hidden) as bar:
        task = bar.add_task("Loading", total=None)

        def show(stage: str, done: int, total: int) -> None:
            if stage != bar.tasks[0].description:
                bar.reset(task, total=total, completed=done, description=stage)
            bar.update(task, total=total, completed=done)

        yield show


@contextmanager
def resumable(how: str, overwrite: bool) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        say(
            f"\nStopped. {how}, run the same command{', without --overwrite' if overwrite else ''}."
        )
        raise Exit(130) from None
