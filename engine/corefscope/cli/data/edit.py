"""`corefscope edit`: rename or regroup a stored run."""

from typing import Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say
from corefscope.cli.data.remove import OfCorpus, find_run
from corefscope.problems import CorefscopeError


def command(
    run: Annotated[str, Argument(metavar="RUN", help="The name, as corefscope list shows it.")],
    name: Annotated[str | None, Option("--name", metavar="NAME", help="Its new name.")] = None,
    system: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="The system that this run belongs to. Give '' to take it out of its system.",
        ),
    ] = None,
    seed: Annotated[int | None, Option(metavar="N", help="Its training's seed.")] = None,
    corpus: OfCorpus = None,
    runs: options.Runs = None,
) -> None:
    """Rename a stored run, or say which system it is a run of.

    Example: corefscope edit out --name big-seed1 --system big --seed 1
    """
    from corefscope.store import Store
    from corefscope.store.editing import edit_run

    if name is None and system is None and seed is None:
        raise CorefscopeError("Say what to change: --name, --system or --seed.")
    store = Store(runs)
    info = find_run(store, run, corpus)
    name = info.name if name is None else name.strip()
    system = info.provenance.system if system is None else system.strip()
    seed = info.provenance.seed if seed is None else seed
    edit_run(store, info, name=name, system=system, seed=seed)
    say(f"The run on {info.corpus_label} is now {name}{system and f', a run of {system}'}.")
