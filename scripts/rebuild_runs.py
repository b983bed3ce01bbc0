"""Rebuilds the sample corpus, the shipped models and their runs in cached_runs/.

    python scripts/rebuild_runs.py
    python scripts/rebuild_runs.py --model bert-base --corpus sample
    python scripts/rebuild_runs.py --model minilm-fine-tuned --set training.epochs=1 --into trial

Features and trainings are kept in the cache folder, so a stopped rebuild goes on where it was.
A model whose encoder cannot be downloaded is reported and passed over. A frozen encoder's head is
shipped; a fine-tuned model is too large, and each epoch's dev run is shipped in its place.
"""

import argparse
import runpy
import shlex
import sys
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from corefscope.documents import Prediction, Run, fingerprint
from corefscope.folders import cache_folder
from corefscope.formats.atomic import write_atomic
from corefscope.neural.catalog import WEIGHTS, ModelCard, find_model, model_folder, write_card
from corefscope.neural.encoding.pretrained import load_config
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.neural.settings import Recipe, load_recipe
from corefscope.neural.training.loop import Observer, train
from corefscope.neural.training.teaching import plan_teaching
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.fetch import fetch

SCRIPTS = Path(__file__).resolve().parent
SHIPPED = SCRIPTS.parent / "cached_runs"
ONTOGUM = ("ontogum:dev", "ontogum:test")
CORPORA = ("sample", *ONTOGUM, "litbank")
UNLABELLED = "litbank"
CHALLENGES = ("gap:test", "counter-gap", "winobias:test")


class Build(NamedTuple):
    """How to train one shipped model."""

    preset: str
    corpora: tuple[str, ...]
    encoder: str = ""
    """In place of the preset's own."""
    teacher: str = ""
    """The shipped model that labels `UNLABELLED` for it."""


BUILDS = {
    "roberta-base": Build("cpu", (*CORPORA, *CHALLENGES)),
    "bert-base": Build("cpu", CORPORA, "google-bert/bert-base-cased"),
    "roberta-large": Build("cpu-large", ONTOGUM),
    "distilroberta": Build("cpu-fast", ONTOGUM, teacher="roberta-large"),
    "spanbert-base": Build("cpu", CORPORA, "SpanBERT/spanbert-base-cased"),
    "minilm-fine-tuned": Build("minilm", ONTOGUM),
}


def save(run: Run, command: str, target: Store) -> None:
    about = replace(run.provenance, command=command, system=run.provenance.model)
    target.save_run(replace(run, provenance=about), overwrite=True)


def entities_only(run: Run) -> Run:
    """Drop a run's candidates and link scores, which thousands of passages would make large."""
    kept = {key: Prediction(p.entities, p.fingerprint) for key, p in run.predictions.items()}
    return replace(run, predictions=kept)


def trained(name: str, recipe: Recipe, command: str, target: Store) -> ModelCard:
    def keep_epoch(run: Run) -> None:
        if not recipe.encoder.frozen:
            save(run, command, target)

    training, dev = Store().load_corpus("ontogum:train"), Store().load_corpus("ontogum:dev")
    facts = [repr(recipe), training.fingerprint, dev.fingerprint, str(target.home)]
    teaching = None
    if teacher := BUILDS[name].teacher:
        texts, test = Store().load_corpus(UNLABELLED), Store().load_corpus("ontogum:test")
        teaching = plan_teaching([find_model(teacher)], [texts], training, [dev, test])
        facts.append(teaching.signature)
    folder = cache_folder("rebuild") / fingerprint(facts) / name
    observer = Observer(epoch=lambda epoch: print(name, epoch, flush=True), dev_run=keep_epoch)
    return train(
        recipe,
        training=training,
        dev=dev,
        folder=folder,
        teaching=teaching,
        device="cpu",
        observer=observer,
    )


def ship(card: ModelCard, corpora: list[str], training_command: str, target: Store) -> None:
    model = load_model(card.folder, device="cpu")
    for label in corpora:
        corpus = Store().load_corpus(label)
        run = predict_run(model, corpus, cache=label not in CHALLENGES)
        command = f"corefscope predict {label} --model {card.name}"
        if label in CHALLENGES:
            save(entities_only(run), command, target)
            continue
        save(run, command if model.frozen else training_command, target)
        card = replace(card, scores={**card.scores, label: run_f1(run, corpus)})
        write_card(card)
        print(f"{card.name} on {label}: CoNLL F1 {100 * card.scores[label]:.2f}", flush=True)
    if model.frozen:
        folder = model_folder(card.name, target)
        write_atomic(folder / WEIGHTS, (card.folder / WEIGHTS).read_bytes())
        write_card(replace(card, folder=folder))


def rebuild(name: str, corpora: list[str], changes: list[str], target: Store) -> None:
    build = BUILDS[name]
    recipe = load_recipe(build.preset).changed(changes).over(build.encoder)
    try:
        load_config(recipe.encoder.name)
    except CorefscopeError as error:
        print(f"Passed over {name}. {error}", file=sys.stderr)
        return
    corpora = corpora or list(build.corpora)
    taught_on = [UNLABELLED] if build.teacher else []
    for public in ["ontogum", *taught_on, *(label for label in corpora if label != "sample")]:
        fetch(public)
    words = ["corefscope", "train", "ontogum", "--preset", build.preset, "--name", name]
    words += ["--teacher", build.teacher, "--unlabelled", UNLABELLED] if build.teacher else []
    command = shlex.join([*words, *(f"--set={change}" for change in changes)])
    ship(trained(name, recipe, command, target), corpora, command, target)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("--model", action="append", choices=BUILDS, help="default: all")
    corpora = (*CORPORA, *CHALLENGES)
    add("--corpus", action="append", choices=corpora, help="default: those that each model ships")
    add("--into", type=Path, metavar="FOLDER", help="a store to write to, in place of cached_runs/")
    add("--set", action="append", metavar="SECTION.KEY=VALUE", help="a setting, for a trial")
    arguments = parser.parse_args()
    if arguments.set and not arguments.into:
        parser.error("--set needs --into: the shipped models follow their presets.")

    if not (arguments.model or arguments.corpus or arguments.into):
        runpy.run_path(str(SCRIPTS / "build_sample.py"), run_name="__main__")
    target = Store((arguments.into or SHIPPED).resolve())
    for name in arguments.model or BUILDS:
        rebuild(name, arguments.corpus or [], arguments.set or [], target)


if __name__ == "__main__":
    try:
        main()
    except CorefscopeError as error:
        sys.exit(f"Error: {error}")
