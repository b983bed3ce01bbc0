"""The `corefscope train` command."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from corefscope.cli import model_options, options
from corefscope.cli.analyse import dashboard as dashboard_
from corefscope.cli.apply.predict import dashboard_command, with_command
from corefscope.cli.console import say, warn
from corefscope.documents import Corpus, Run
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, counted, worded

if TYPE_CHECKING:
    from corefscope.neural.catalog import Epoch, ModelCard
    from corefscope.neural.training.plans import Plan
    from corefscope.store import Store

_RECIPE, _TEACHING = "Changes to the preset", "Learning from unlabelled text"
_DOING = {
    "new": "Training",
    "resumed": "Resuming",
    "finished": "Reopening the finished training of",
}


def command(
    corpus: Annotated[
        str,
        Argument(
            metavar="CORPUS", help="A file, a folder or a stored corpus (NAME or NAME:SPLIT)."
        ),
    ],
    preset: Annotated[
        list[str] | None,
        Option(
            metavar="NAME|FILE",
            help="cpu (the default), cpu-fast, bert-base, spanbert-base, another preset or a TOML "
            "file. Repeat it to train several models.",
        ),
    ] = None,
    name: Annotated[
        str, Option("--name", metavar="NAME", help="The model's name. Default: PRESET-CORPUS.")
    ] = "",
    out: Annotated[
        Path | None, Option(metavar="DIR", help="The model's folder. Default: in the store.")
    ] = None,
    system: Annotated[
        str,
        Option(
            metavar="NAME",
            help="The system that this run belongs to. Give the same name for every seed.",
        ),
    ] = "",
    dev: Annotated[
        str,
        Option(
            metavar="CORPUS",
            help="The documents on which the best epoch is chosen. Default: the dev split, or a"
            " tenth of the corpus, picked by the seed.",
        ),
    ] = "",
    teacher: Annotated[
        list[str] | None,
        Option(
            metavar="MODEL",
            help="A shipped or stored model, or its folder, that labels the unlabelled texts."
            " Repeat it to learn from several teachers equally.",
            rich_help_panel=_TEACHING,
        ),
    ] = None,
    unlabelled: Annotated[
        list[str] | None,
        Option(
            metavar="TEXTS",
            help="Texts to learn from too: a file, a folder or a stored corpus. Any gold in them is"
            " ignored. May be repeated.",
            rich_help_panel=_TEACHING,
        ),
    ] = None,
    language: Annotated[
        str | None,
        Option(
            metavar="CODE",
            help="The language of the unlabelled texts, such as en. Default: detected.",
            rich_help_panel=_TEACHING,
        ),
    ] = None,
    encoder: Annotated[
        str, Option(metavar="NAME|DIR", help="A Hugging Face encoder.", rich_help_panel=_RECIPE)
    ] = "",
    epochs: Annotated[
        int | None,
        Option(metavar="N", min=1, help="Passes over the data.", rich_help_panel=_RECIPE),
    ] = None,
    seed: Annotated[
        int | None, Option(metavar="N", min=0, help="Default: 0.", rich_help_panel=_RECIPE)
    ] = None,
    gradient_checkpointing: Annotated[
        bool,
        Option(
            "--gradient-checkpointing",
            help="Fine-tune in less memory, more slowly.",
            rich_help_panel=_RECIPE,
        ),
    ] = False,
    changes: Annotated[
        list[str] | None,
        Option(
            "--set",
            metavar="SECTION.KEY=VALUE",
            help="Any other setting, such as head.refinements=1. May be repeated.",
            rich_help_panel=_RECIPE,
        ),
    ] = None,
    device: model_options.Device = "auto",
    precision: model_options.TrainingPrecision = "auto",
    overwrite: Annotated[
        bool, Option("--overwrite", help="Start again, replacing the model and its runs.")
    ] = False,
    dashboard: Annotated[
        bool, Option("--dashboard", help="Open the dashboard on the new runs at the end.")
    ] = False,
    runs: options.Runs = None,
) -> None:
    """Train a model, and store its runs on the dev and test documents.

    Stop it whenever you like: the same command resumes. Each epoch's dev run is kept too.

    Example: corefscope train litbank --preset cpu --name my-head
    """
    from corefscope.neural.catalog import require_models
    from corefscope.neural.settings import load_recipe
    from corefscope.neural.training.plans import plan_training
    from corefscope.store import Store
    from corefscope.store.opening.texts import open_corpus

    require_models()
    presets = list(dict.fromkeys(preset or ["cpu"]))
    if presets[1:] and (name or out or system):
        flags = "Give one --preset, or none of --name, --out and --system."
        raise CorefscopeError("Several models cannot share a name, a folder or a system.", flags)
    numbers = {"training.epochs": epochs, "training.seed": seed}
    changes = [*(changes or []), *(f"{k}={n}" for k, n in numbers.items() if n is not None)]
    changes += ["training.gradient_checkpointing=true"] if gradient_checkpointing else []
    recipes = [load_recipe(each).changed(changes).over(encoder) for each in presets]

    store = Store(runs)
    whole = open_corpus(corpus, store, annotated=True)
    other = open_corpus(dev, store, annotated=True) if dev else None
    warn([*whole.warnings, *(other.warnings if other else ())])
    teachers, texts = _open_teaching(teacher or [], unlabelled or [], language, store)
    plans = [
        plan_training(
            recipe,
            whole,
            other,
            store,
            name=name,
            folder=out,
            teachers=teachers,
            unlabelled=texts,
            overwrite=overwrite,
        )
        for recipe in recipes
    ]
    with model_options.resumable("To resume", overwrite):
        _check_encoders(plans[1:], device)
        reports = [_carry_out(plan, store, system, device, precision, overwrite) for plan in plans]
    gold, names = plans[0].scored[-1].label, [plan.name for plan in plans]
    if all(reports) and dashboard:
        dashboard_.command(gold=gold, system=names, runs=runs)
    elif all(reports):
        say(f"To see the errors: {dashboard_command(gold, names, runs)}")


def _open_teaching(
    teachers: list[str], unlabelled: list[str], language: str | None, store: "Store"
) -> "tuple[list[ModelCard], list[Corpus]]":
    """Open the teachers and their texts, and refuse a text in a language that one does not know."""
    from corefscope.neural.catalog import find_model
    from corefscope.neural.languages import check_language
    from corefscope.store.opening.texts import open_corpus

    if bool(teachers) != bool(unlabelled) or (language and not teachers):
        raise CorefscopeError(
            "Teaching needs a model and texts for it to label.",
            "Give both --teacher and --unlabelled.",
        )
    if others := [each for each in teachers if each.startswith(("openai:", "python:"))]:
        raise CorefscopeError(f"{others[0]} cannot teach. Only corefscope's own models can.")
    cards = [find_model(each, store) for each in dict.fromkeys(teachers)]
    reading = ReadOptions(language=language) if language else None
    texts = [open_corpus(each, store, options=reading) for each in unlabelled]
    for corpus in texts:
        cautions = [n for card in cards for n in check_language(card, corpus, language, store)]
        warn([*corpus.warnings, *worded(cautions)])
    return cards, texts


def _check_encoders(plans: "list[Plan]", device: str) -> None:
    """So that a later model's encoder is not found wanting hours from now."""
    from corefscope.neural.catalog import CARD
    from corefscope.neural.devices import choose_runtime
    from corefscope.neural.encoding.encoder import Encoder

    for plan in plans:
        if not (plan.folder / CARD).exists():
            Encoder(plan.recipe.encoder, choose_runtime(device, frozen=False))


def _carry_out(
    plan: "Plan",
    store: "Store",
    system: str,
    device: str,
    precision: model_options.TrainingPrecision,
    overwrite: bool,
) -> bool:
    """Whether this process is the one that reports: under a launch of several, the first."""
    from corefscope.neural.catalog import write_card
    from corefscope.neural.devices import choose_runtime
    from corefscope.neural.model import load_model
    from corefscope.neural.prediction import predict_run, run_f1
    from corefscope.neural.training.loop import Observer, train
    from corefscope.neural.training.plans import epoch_name
    from corefscope.neural.weighing import FEWEST_LINKS

    runtime = choose_runtime(device, precision, frozen=plan.recipe.encoder.frozen)
    first = runtime.rank == 0
    tell = say if first else lambda text="": None

    def announce(start: str) -> None:
        tell(f"{_DOING[start]} {plan.name} on {_sized(plan.training)}; dev is {_sized(plan.dev)}.")
        if plan.teaching:
            n_texts = counted(len(plan.teaching.texts.documents), "unlabelled text")
            tell(f"It also learns from {n_texts}: {plan.teaching.description}.")
        tell(f"{plan.recipe.encoder.name} on {runtime.hardware()}")

    def keep(run: Run) -> None:
        about = replace(run.provenance, system=system or plan.name)
        run = replace(run, name=epoch_name(plan.name, about.step or 0), provenance=about)
        store.save(plan.to_store(plan.dev, store), [run], overwrite=True)

    with model_options.progress_bar(first) as progress:
        card = train(
            plan.recipe,
            training=plan.training,
            dev=plan.dev,
            folder=plan.folder,
            teaching=plan.teaching,
            device=device,
            precision=precision,
            overwrite=overwrite,
            observer=Observer(progress, lambda epoch: tell(_line(epoch)), keep, announce),
        )
        tell(f"Kept epoch {card.best_epoch}, in {plan.folder}.")
        if not card.calibration:
            tell(f"It has no link probabilities, as it made under {FEWEST_LINKS} links on dev.")
        if system:
            card = replace(card, provenance=replace(card.provenance, system=system))
        model = replace(load_model(plan.folder, device=device, precision=precision), card=card)
        found = [
            predict_run(model, part, name=plan.name, cache=True, progress=progress)
            for part in plan.scored
        ]
    if not first:
        return False

    scores = {part.label: run_f1(run, part) for part, run in zip(plan.scored, found, strict=True)}
    write_card(replace(card, scores={**card.scores, **scores}))
    for part, run in zip(plan.scored, found, strict=True):
        store.save(plan.to_store(part, store), [with_command(run, part, plan.name)], overwrite=True)
        stored = f"{run.name} on {part.label}{', in int8' * (model.runtime.precision == 'int8')}"
        say(f"Stored the run {stored}: CoNLL F1 {100 * scores[part.label]:.2f}")
    earlier, epoch = plan.own_runs(plan.dev, store), len(card.history)
    while (stale := epoch_name(plan.name, epoch := epoch + 1)) in earlier:  # Of a longer training.
        store.remove_run(stale, plan.dev.label)
    return True


def _sized(corpus: Corpus) -> str:
    return f"{corpus.label} ({counted(len(corpus.documents), 'document')})"


def _line(epoch: "Epoch") -> str:
    scores = f"loss {epoch.loss:8.2f}  dev CoNLL F1 {100 * (epoch.dev_f1 or 0):5.2f}"
    return f"Epoch {epoch.epoch:>2}  {scores}  {epoch.seconds:,.0f} s"
