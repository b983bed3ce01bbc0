"""Rebuilds the sample corpus, the shipped heads and their runs in cached_runs/.

    python scripts/rebuild_runs.py
    python scripts/rebuild_runs.py --model bert-base --corpus sample

Features and trainings are kept in the cache folder, so a stopped rebuild goes on where it was.
A model whose encoder cannot be downloaded is reported and passed over.
"""

import argparse
import runpy
import sys
from dataclasses import replace
from pathlib import Path

from corefscope.documents import fingerprint
from corefscope.folders import cache_folder
from corefscope.formats.atomic import write_atomic
from corefscope.neural.catalog import ModelCard, model_folder, write_card
from corefscope.neural.encoding.pretrained import load_config
from corefscope.neural.model import WEIGHTS, load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.neural.settings import load_recipe
from corefscope.neural.training.loop import Observer, train
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.fetch import fetch

SCRIPTS = Path(__file__).resolve().parent
SHIPPED = Store(SCRIPTS.parent / "cached_runs")
ENCODERS = {
    "roberta-base": "FacebookAI/roberta-base",
    "bert-base": "google-bert/bert-base-cased",
    "spanbert-base": "SpanBERT/spanbert-base-cased",
}
CORPORA = ("sample", "ontogum:dev", "ontogum:test", "litbank")


def trained(name: str, store: Store) -> ModelCard:
    recipe = load_recipe("cpu").over(ENCODERS[name])
    training, dev = store.load_corpus("ontogum:train"), store.load_corpus("ontogum:dev")
    job = fingerprint([repr(recipe), training.fingerprint, dev.fingerprint])
    folder = cache_folder("rebuild") / job / name
    observer = Observer(epoch=lambda epoch: print(name, epoch, flush=True))
    return train(recipe, training=training, dev=dev, folder=folder, device="cpu", observer=observer)


def ship(card: ModelCard, corpora: list[str], store: Store) -> None:
    model = load_model(card.folder, device="cpu")
    for label in corpora:
        corpus = store.load_corpus(label)
        run = predict_run(model, corpus, cache=True)
        command = f"corefscope predict {label} --model {card.name}"
        run = replace(run, provenance=replace(run.provenance, command=command))
        SHIPPED.save_run(run, overwrite=True)
        card = replace(card, scores={**card.scores, label: run_f1(run, corpus)})
        write_card(card)
        print(f"{card.name} on {label}: CoNLL F1 {100 * card.scores[label]:.2f}", flush=True)
    folder = model_folder(card.name, SHIPPED)
    write_atomic(folder / WEIGHTS, (card.folder / WEIGHTS).read_bytes())
    write_card(replace(card, folder=folder))


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--model", action="append", choices=ENCODERS, help="default: all")
    parser.add_argument("--corpus", action="append", choices=CORPORA, help="default: all")
    arguments = parser.parse_args()

    if not (arguments.model or arguments.corpus):
        runpy.run_path(str(SCRIPTS / "build_sample.py"), run_name="__main__")
    store = Store()
    for public in ("ontogum", "litbank"):
        fetch(public, store=store)
    for name in arguments.model or ENCODERS:
        try:
            load_config(ENCODERS[name])
        except CorefscopeError as error:
            print(f"Passed over {name}. {error}", file=sys.stderr)
        else:
            ship(trained(name, store), arguments.corpus or list(CORPORA), store)


if __name__ == "__main__":
    try:
        main()
    except CorefscopeError as error:
        sys.exit(f"Error: {error}")
