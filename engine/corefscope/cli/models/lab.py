"""The `corefscope lab` command."""

import shlex
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from corefscope.cli import options
from corefscope.cli.console import print_blocks, print_json, printable, say, warn
from corefscope.cli.model_options import Device, TrainingPrecision, progress_bar, resumable
from corefscope.options import DEFAULT_READING, ReadOptions, Scoring

if TYPE_CHECKING:
    from corefscope.lab.running.meter import Status
    from corefscope.lab.study.results import Study

command = Typer(
    no_args_is_help=True,
    help="Measure how much of a model's error is its detector's, and how much its linker's.\n\n"
    "Example: corefscope lab show",
)
Only = Annotated[
    list[str] | None,
    Option(
        metavar="KEY",
        help="Only this experiment; may be repeated. detector, oracles, impact, operations, "
        "sweeps, classifiers, confusion_index or conflations.",
    ),
]


@command.command()
def run(
    model: Annotated[str, Argument(metavar="MODEL", help="A model's name or folder.")],
    corpus: Annotated[
        str,
        Argument(
            metavar="CORPUS",
            help="The gold to score on: a stored corpus (its dev split), NAME:SPLIT or a path.",
        ),
    ],
    only: Only = None,
    post_hoc: Annotated[
        bool,
        Option("--post-hoc", help="Skip every experiment that needs another model to be trained."),
    ] = False,
    from_scratch: Annotated[
        bool,
        Option(
            "--from-scratch",
            help="Train the original system again from MODEL's recipe, like every variant that it"
            " is compared with. By default MODEL is used as it is, including any speaker or genre"
            " features, which the lab's own models lack.",
        ),
    ] = False,
    train: Annotated[
        str | None,
        Option(
            metavar="CORPUS",
            help="What to train on. Default: the train split, or else nine tenths of CORPUS.",
        ),
    ] = None,
    epochs: Annotated[int, Option(min=1, help="Of every training.")] = 2,
    seeds: Annotated[int, Option(min=1, max=100, help="Trainings of the baseline.")] = 3,
    retrain_sweeps: Annotated[
        Literal["none", "largest", "all"],
        Option(help="The values to train with of L (the widest span) and λ (candidates per word)."),
    ] = "none",
    changes: Annotated[
        list[str] | None,
        Option("--set", metavar="SECTION.KEY=VALUE", help="Change the recipe of every training."),
    ] = None,
    name: Annotated[
        str | None,
        Option(help="The study's name. Default: MODEL-as-trained, or MODEL if from scratch."),
    ] = None,
    overwrite: Annotated[
        bool, Option("--overwrite", help="Drop all of the study's stored results first.")
    ] = False,
    device: Device = "auto",
    precision: TrainingPrecision = "auto",
    runs: options.Runs = None,
) -> None:
    """Run the experiments of Wu and Gardner (2021) on a model and a corpus.

    Each result is stored at once. The same command goes on where it stopped.

    Example: corefscope lab run roberta-base ontogum --post-hoc
    """
    from corefscope.lab.running.jobs import plan_job
    from corefscope.lab.storage import study_path
    from corefscope.lab.study.results import EXPERIMENTS
    from corefscope.lab.study.steps import Scope
    from corefscope.neural.catalog import require_models
    from corefscope.store import Store

    require_models()
    store = Store(runs)
    job = plan_job(
        model,
        corpus,
        training=train,
        experiments=only or EXPERIMENTS,
        scope=Scope(from_scratch, post_hoc, seeds, retrain_sweeps),
        epochs=epochs,
        changes=changes or (),
        name=name,
        device=device,
        precision=precision,
        store=store,
    )
    warn(job.dev.warnings)
    if not store.find_corpus(job.dev.name):
        warn([f"To browse the oracles' runs, store the gold: corefscope import corpus {corpus}"])
    taught = f", training on {job.training.label}" if job.training else ""
    say(f"{job.name} on {job.dev.label}{taught}")

    from corefscope.lab.running.runner import run_lab

    stored = "Finished results are stored. To go on"
    with resumable(stored, overwrite), progress_bar(counts=False) as show:
        study = run_lab(job, store=store, overwrite=overwrite, report=partial(_report, show))
    warn(study.notices)
    place = ["--runs", str(runs)] if runs else []
    say(f"The results are in {study_path(store.home, study.model, study.corpus)}.")
    say(f"See them with: corefscope lab show {shlex.join([study.model, study.corpus, *place])}")


@command.command()
def show(
    model: Annotated[
        str | None,
        Argument(
            metavar="MODEL", help="A study's name, or a corpus alone. Default: the shipped results."
        ),
    ] = None,
    corpus: Annotated[str | None, Argument(metavar="CORPUS", help="NAME or NAME:SPLIT.")] = None,
    only: Only = None,
    json: options.Json = False,
    runs: options.Runs = None,
) -> None:
    """Print stored results beside the paper's. It needs neither torch nor the corpus.

    Example: corefscope lab show roberta-base ontogum --only oracles
    """
    from corefscope.lab.storage import choose_studies, load_studies, studies_record
    from corefscope.lab.study.results import EXPERIMENTS, known_experiments
    from corefscope.store import Store

    keys = known_experiments(only or EXPERIMENTS)
    stored, problems = load_studies(Store(runs))
    warn(problems)
    offered = stored if model else load_studies(Store(runs), shipped_only=True)[0]
    if model and not corpus and _names_a_corpus(model, stored):
        model, corpus = None, model
    studies = choose_studies(offered, model=model, corpus=corpus)
    warn(notice for study in studies for notice in study.notices)
    if json:
        print_json(studies_record(studies, keys))
        return
    from corefscope.report.lab.tables import every_result

    print_blocks(every_result(studies, keys, whole=not only), terms=True)
    if offered is not stored and (
        own := [f"{s.model} on {s.corpus}" for s in stored if s not in studies]
    ):
        say(f"\nName a study to see it. Yours: {'; '.join(own)}.")


@command.command()
@options.with_flags()
def confusion(
    gold: options.Gold,
    system: options.SystemOrNone = None,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Print any system's confusion index, from the mentions that it links.

    The gold must annotate singletons.

    Example: corefscope lab confusion gum:dev system.jsonlines
    """
    from corefscope.cli.inputs import open_evaluations
    from corefscope.lab.measures.confusion import run_confusion
    from corefscope.lab.storage import confusion_record

    systems = [] if system is None else [system]
    (evaluation,) = open_evaluations(
        gold, systems, Scoring(singletons="keep", match="exact"), reading, runs
    )
    row = run_confusion(gold=evaluation.gold, run=evaluation.run)
    if json:
        print_json(confusion_record(row, evaluation.gold.label, evaluation.run.provenance.oracle))
        return
    from corefscope.report.lab.confusion import runs_table

    print_blocks([runs_table(evaluation.gold, [(evaluation.run, row)])], terms=True)


def _names_a_corpus(name: str, studies: Sequence["Study"]) -> bool:
    from corefscope.store.names import split_label

    corpora = {label for s in studies for label in (s.corpus, split_label(s.corpus)[0])}
    return name in corpora - {study.model for study in studies}


def _report(show: Callable[..., None], status: "Status") -> None:
    """The bar is for a terminal. Each milestone also gets a line."""
    line = printable(f"{status.done:4.0%}  {status.task}")
    if seconds := status.seconds_left:
        size, unit = (3600, "h") if seconds > 7200 else (60, "min") if seconds > 90 else (1, "s")
        line += f" (about {max(1, round(seconds / size))} {unit} left)"
    show(line, status.done, 1)
    if status.milestone:
        print(line, file=sys.stderr)
