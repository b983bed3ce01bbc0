"""What the commands that run a model share: options, opening and running it, a progress bar."""

import gc
import json
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

from corefscope.cli.console import say, warn
from corefscope.documents import Corpus, Run
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    from corefscope.store import Store
    from corefscope.systems import System

Device = Annotated[
    str, Option(metavar="NAME", help="cpu, cuda or cuda:N. auto takes CUDA when there is one.")
]
TrainingPrecision = Annotated[
    Literal["auto", "float32", "mixed"],
    Option(
        help="The numeric precision. auto means mixed for fine-tuning on a GPU, and otherwise"
        " float32."
    ),
]
Precision = Annotated[
    Literal["auto", "float32", "mixed", "int8"],
    Option(
        help="The numeric precision. int8 is quicker on a CPU. auto means int8 on a CPU for"
        " distilroberta and other cpu-fast models, mixed on a GPU for a fine-tuned model, and"
        " otherwise float32."
    ),
]
Encoder = Annotated[
    str, Option(metavar="DIR", help="A copy of a frozen model's encoder, to work offline.")
]
KINDS = "A shipped or stored model, or its folder; openai:NAME; or python:MODULE:FUNCTION."
BaseUrl = Annotated[
    str,
    Option(
        metavar="URL",
        help="The endpoint of an openai: model, which is sent the text. There is no default. The"
        " key is read from OPENAI_API_KEY.",
    ),
]
Prompt = Annotated[
    Path | None,
    Option(metavar="FILE", help="An openai: model's prompt, with {text} where the text goes."),
]
Request = Annotated[
    str,
    Option(metavar="JSON", help='More fields for each request, such as {"max_tokens": 8000}.'),
]
Parallel = Annotated[
    int, Option(metavar="N", min=1, help="How many requests to send at the same time.")
]


@dataclass(frozen=True)
class SystemFlags:
    """The flags that say how to run a system. `options.with_flags` gives them to a command."""

    device: Device = "auto"
    precision: Precision = "auto"
    encoder: Encoder = ""
    base_url: BaseUrl = ""
    prompt: Prompt = None
    request: Request = ""
    parallel: Parallel = 4


DEFAULT_FLAGS = SystemFlags()


def open_systems(
    models: Sequence[str], store: "Store", flags: SystemFlags, reading: ReadOptions
) -> list["System"]:
    """Open the systems that `--model` names."""
    from corefscope.neural.catalog import CARD
    from corefscope.systems import SystemOptions, open_system
    from corefscope.systems.models import ModelSystem

    try:
        fields = json.loads(flags.request or "{}")
    except ValueError:
        fields = None
    if not isinstance(fields, dict):
        raise CorefscopeError("""--request takes a JSON object, such as '{"max_tokens": 8000}'.""")
    chosen = replace(SystemOptions(reading, **asdict(flags)), request=fields)
    if (flags.base_url or flags.prompt or flags.request) and not any(
        model.startswith("openai:") for model in models
    ):
        raise CorefscopeError("--base-url, --prompt and --request need --model openai:NAME.")
    if (flags.precision != "auto" or flags.encoder) and all(
        model.startswith(("openai:", "python:")) for model in models
    ):
        raise CorefscopeError("--precision and --encoder apply only to corefscope's own models.")
    with redirect_stdout(sys.stderr):  # What a user's module prints is no part of the result.
        systems = [open_system(model, store, chosen) for model in models]
    for model, system in zip(models, systems, strict=True):
        if not (isinstance(system, ModelSystem) and (Path(model) / CARD).is_file()):
            continue
        if not system.card.folder.samefile(model):
            warn([f"{model} is a stored model's name. For the folder here, write ./{model}."])
    return systems


def run_system(system: "System", corpus: Corpus) -> Run:
    """Run a system on a corpus, with a progress bar.

    In a launch of several processes, all but the first end here.
    """
    from corefscope.systems.models import ModelSystem

    first = True
    if isinstance(system, ModelSystem):
        system.check(corpus)
        first = system.model.runtime.rank == 0
        gc.freeze()  # Looking through torch's objects again and again would keep a GPU waiting.
    with progress_bar(first) as progress, redirect_stdout(sys.stderr):
        run = system.run(corpus, progress)
    if not first:
        raise Exit
    return run


def check_writable(out: Path, source: Path, overwrite: bool) -> None:
    if out.is_dir():
        raise CorefscopeError(f"{out} is a folder.", "--out needs a file.")
    if out.resolve() == source.resolve():
        raise CorefscopeError(f"{out} is the input.", "Choose another name for --out.")
    if out.exists() and not overwrite:
        raise CorefscopeError(f"{out} exists already.", "Choose another name, or pass --overwrite.")


@contextmanager
def progress_bar(shown: bool = True, *, counts: bool = True) -> Iterator[Callable[..., None]]:
    """Show a progress bar on a terminal.

    Yield a function that takes the stage, the work done and the total.
    """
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
    # Rich would move what is printed from a file or a pipe to the bar's terminal.
    with Progress(
        *columns,
        console=console,
        transient=True,
        disable=hidden,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        task = bar.add_task("Loading", total=None)

        def show(stage: str, done: int, total: int) -> None:
            if stage != bar.tasks[0].description:
                bar.reset(task, total=total, completed=done, description=stage)
            bar.update(task, total=total, completed=done)

        yield show


@contextmanager
def resumable(how: str, overwrite: bool) -> Iterator[None]:
    """On Ctrl-C, say how to resume the work."""
    try:
        yield
    except KeyboardInterrupt:
        say(
            f"\nStopped. {how}, run the same command{', without --overwrite' if overwrite else ''}."
        )
        raise Exit(130) from None
