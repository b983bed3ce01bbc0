"""What is kept in the repository: the shipped models and runs, and a version 1 checkpoint."""

import re
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from corefscope import compare, evaluate, load_corpus
from corefscope.documents import Corpus, Document, Run
from corefscope.metrics import conll_f1
from corefscope.neural.catalog import find_model
from corefscope.neural.encoding.pretrained import load_config
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.neural.settings import load_recipe
from corefscope.neural.training.loop import train
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.fetch import fetch

TARGETS = {"roberta-base": 0.64, "bert-base": 0.60}
FINE_TUNED = "minilm-fine-tuned"
PAGE = (Path(__file__).parents[2] / "docs/reference/shipped-models.md").read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def ontogum(shared, tmp_path_factory):
    """A store with OntoGUM's dev and test documents."""
    store = Store(tmp_path_factory.mktemp("ontogum"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
        for split in ("dev", "test"):
            fetch(f"ontogum:{split}", store=store)
    return store


def figures(scores):
    return " | ".join(f"{100 * score:.1f}" for score in scores)


@pytest.mark.parametrize("name", TARGETS)
def test_a_shipped_model_is_the_cpu_presets_and_says_so(name):
    card = find_model(name)
    assert card.recipe == load_recipe("cpu").over(card.provenance.encoder)
    assert "frozen" in card.description
    assert "trained on ontogum:train" in card.description
    about = Store().load_run(name, "sample").provenance
    assert replace(about, model="", command="", hardware="") == card.provenance


def test_the_stated_test_scores_are_those_of_the_shipped_runs(ontogum):
    corpus = ontogum.load_corpus("ontogum:test")
    gold = {doc.key: doc.entities for doc in corpus.documents}
    for name, target in TARGETS.items():
        run = ontogum.load_run(name, "ontogum:test")
        f1 = conll_f1(gold=gold, system={key: run.entities(key) for key in gold})
        assert find_model(name).scores["ontogum:test"] == pytest.approx(f1)
        assert f1 >= target
        assert not {d.fingerprint for d in corpus.documents} & {
            *run.provenance.training_fingerprints
        }


def test_the_large_model_is_its_presets_and_significantly_better(ontogum):
    card = find_model("roberta-large")
    assert card.recipe == load_recipe("cpu-large")
    dev, test = (ontogum.load_corpus(f"ontogum:{split}") for split in ("dev", "test"))
    scores = [run_f1(ontogum.load_run(card.name, corpus), corpus) for corpus in (dev, test)]
    assert scores == pytest.approx([card.scores[dev.label], card.scores[test.label]])
    assert re.search(rf"`{card.name}` .* {re.escape(figures(scores))} ", PAGE)

    base, large = (ontogum.load_run(name, test) for name in ("roberta-base", card.name))
    gain = compare(gold=test, a=base, b=large).conll_f1
    assert gain.difference > 0
    assert gain.significant
    assert f"p = {gain.p_value:.2f}" in PAGE


@pytest.mark.parametrize("name", ["bert-base", "roberta-base", "roberta-large", "distilroberta"])
def test_a_shipped_model_knows_a_training_document_in_another_tokenisation(name, shared):
    folder = next(shared("data").glob("amir-zeldes/gum/*/coref/ontogum/conllu"))
    run = Run(name, {}, provenance=find_model(name).provenance)
    for key, is_training in (("GUM_academic_art", True), ("GUM_academic_exposure", False)):
        (document,) = load_corpus(folder / f"{key}.conllu").documents
        assert run.was_trained_on(Document("d", tuple(document.letters))) == is_training


def test_the_fast_model_is_its_presets_and_is_never_scored_on_what_it_was_taught(ontogum):
    card = find_model("distilroberta")
    assert card.recipe == load_recipe("cpu-fast")
    assert card.provenance.taught_on == "litbank (model-labelled by roberta-large)"
    assert len(card.provenance.training_fingerprints) == 2 * (177 + 100)
    dev, test = (ontogum.load_corpus(f"ontogum:{split}") for split in ("dev", "test"))
    runs = [ontogum.load_run(card.name, corpus) for corpus in (dev, test)]
    assert all(run.provenance.hardware.endswith("int8") for run in runs)
    assert {run.provenance.taught_on for run in runs} == {card.provenance.taught_on}
    scores = list(map(run_f1, runs, (dev, test)))
    assert card.scores == pytest.approx({dev.label: scores[0], test.label: scores[1]})
    assert re.search(rf"`{card.name}` .* {re.escape(figures(scores))} ", PAGE)
    assert scores[0] > max(epoch.dev_f1 for epoch in card.history) - 0.003


@pytest.mark.parametrize("name", [*TARGETS, "roberta-large", "distilroberta"])
def test_a_shipped_models_probabilities_hold_on_test(ontogum, name):
    assert find_model(name).calibration
    links = evaluate(gold="ontogum:test", system=name, store=ontogum.home).links()
    ordered = links.sort_values("probability", kind="stable")
    gaps = np.array_split((ordered["probability"] - ordered["correct"]).to_numpy(), 10)
    assert sum(abs(part.sum()) for part in gaps) / len(links) <= 0.04


def test_a_released_training_is_still_known_as_the_same_job(ontogum, shared, tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
    fetch("ontogum:train", store=ontogum)
    training, dev = (ontogum.load_corpus(f"ontogum:{split}") for split in ("train", "dev"))
    shipped = find_model("roberta-base")
    folder = shutil.copytree(shipped.folder, tmp_path / "copy")
    assert train(shipped.recipe, training=training, dev=dev, folder=folder).best_epoch == 7


def test_the_fine_tuned_models_runs_are_those_of_its_page(ontogum):
    dev, test = (ontogum.load_corpus(f"ontogum:{split}") for split in ("dev", "test"))
    epochs = load_recipe("minilm").training.epochs
    runs = [ontogum.load_run(f"{FINE_TUNED}.epoch-{n + 1}", dev) for n in range(epochs)]
    for step, run in enumerate(runs, start=1):
        assert (run.provenance.system, run.provenance.step) == (FINE_TUNED, step)
        assert not any(found.detection for found in run.predictions.values())
    curve = [run_f1(run, dev) for run in runs]
    assert (len(curve), curve.index(max(curve)) + 1) == (8, 6)
    assert "The best of its eight epochs is the sixth." in PAGE

    kept = [run_f1(ontogum.load_run(FINE_TUNED, corpus), corpus) for corpus in (dev, test)]
    assert kept[0] == pytest.approx(max(curve), abs=1e-3)
    assert kept[0] >= 0.5
    assert re.search(rf"`{FINE_TUNED}` .* {re.escape(figures(kept))} ", PAGE)


def test_list_tells_the_labs_short_training_from_the_shipped_head(ontogum, cli, monkeypatch):
    monkeypatch.setenv("COLUMNS", "400")
    monkeypatch.setenv("COREFSCOPE_HOME", str(ontogum.home))
    lines = {line.split()[0]: line for line in cli("list").out.splitlines() if ":dev" in line}
    assert "2 epochs" in lines["roberta-base.lab"]
    assert "2 epochs" not in lines["roberta-base"]


def test_predict_reproduces_a_shipped_run():
    try:
        load_config(find_model("roberta-base").provenance.encoder)
    except CorefscopeError as error:
        pytest.skip(str(error))
    document = min(Store().load_corpus("sample").documents, key=lambda doc: len(doc.words))
    run = predict_run(load_model("roberta-base"), Corpus("one", (document,)))
    shipped = Store().load_run("roberta-base", "sample")
    assert run.entities(document.key) == shipped.entities(document.key) != ()
    new, stored = (each.predictions[document.key].links for each in (run, shipped))
    expected = {span: link.probability for span, link in stored.items()}
    assert {span: link.probability for span, link in new.items()} == pytest.approx(
        expected, abs=0.01
    )


def test_a_checkpoint_of_version_1_still_knows_what_it_learned():
    text = "Tom found the letter . Then he painted it . "
    text += "Omar wanted the letter . Then he painted it ."
    document = Document("toy", tuple(text.split()), (0, 5, 10, 15))
    model = load_model(Path(__file__).parent / "version_1", device="cpu")
    entities = predict_run(model, Corpus("toy", (document,))).entities("toy")
    assert [[document.text(span) for span in entity] for entity in entities] == [
        ["Tom", "he"],
        ["the letter", "it", "the letter", "it"],
        ["Omar", "he"],
    ]
