"""What is kept in the repository: the shipped models and runs, and a version 1 checkpoint."""

from dataclasses import replace
from pathlib import Path

import pytest

from corefscope.documents import Corpus, Document
from corefscope.metrics import conll_f1
from corefscope.neural.catalog import find_model
from corefscope.neural.encoding.pretrained import load_config
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run
from corefscope.neural.settings import load_recipe
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.store.fetch import fetch

TARGETS = {"roberta-base": 0.64, "bert-base": 0.60}


@pytest.mark.parametrize("name", TARGETS)
def test_a_shipped_model_is_the_cpu_presets_and_says_so(name):
    card = find_model(name)
    assert card.recipe == load_recipe("cpu").over(card.provenance.encoder)
    assert "frozen" in card.description
    assert "trained on ontogum:train" in card.description
    about = Store().load_run(name, "sample").provenance
    assert replace(about, model="", command="", hardware="") == card.provenance


def test_the_stated_test_scores_are_those_of_the_shipped_runs(shared, home, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_MIRROR", str(shared("data")))
    fetch("ontogum:test")
    corpus = Store().load_corpus("ontogum:test")
    gold = {doc.key: doc.entities for doc in corpus.documents}
    for name, target in TARGETS.items():
        run = Store().load_run(name, "ontogum:test")
        f1 = conll_f1(gold=gold, system={key: run.entities(key) for key in gold})
        assert find_model(name).scores["ontogum:test"] == pytest.approx(f1)
        assert f1 >= target
        assert not {d.fingerprint for d in corpus.documents} & {
            *run.provenance.training_fingerprints
        }


def test_predict_reproduces_a_shipped_run():
    try:
        load_config(find_model("roberta-base").provenance.encoder)
    except CorefscopeError as error:
        pytest.skip(str(error))
    document = min(Store().load_corpus("sample").documents, key=lambda doc: len(doc.words))
    run = predict_run(load_model("roberta-base"), Corpus("one", (document,)))
    shipped = Store().load_run("roberta-base", "sample")
    assert run.entities(document.key) == shipped.entities(document.key) != ()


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
