"""Links, their calibration in training, and the threshold on them."""

import json
import random
from pathlib import Path

import numpy as np
import pytest

from corefscope import evaluate, predict
from corefscope.documents import Corpus, Document
from corefscope.documents.links import sure_links
from corefscope.formats import write_corpus
from corefscope.neural.calibration import fitted, probabilities
from corefscope.neural.catalog import read_card
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run
from corefscope.neural.training.loop import Observer, train
from support.tiny_models import tiny_recipe, toy_corpus, toy_document

DEV, TEST = toy_corpus(16, seed=1), toy_corpus(16, seed=2)


@pytest.fixture(scope="module")
def calibrated(encoder, tmp_path_factory):
    """Trained for so short a time that it errs, and stopped once on the way."""

    def stop(epoch):
        if epoch.epoch == 2:
            raise KeyboardInterrupt

    job = {"training": toy_corpus(8), "dev": DEV, "folder": tmp_path_factory.mktemp("calibrated")}
    recipe = tiny_recipe(encoder, "training.epochs=3")
    with pytest.raises(KeyboardInterrupt):
        train(recipe, **job, observer=Observer(epoch=stop))
    assert train(recipe, **job).calibration == read_card(job["folder"]).calibration is not None
    return job["folder"]


def test_the_regression_recovers_known_weights():
    chance = np.random.default_rng(0)
    features = np.column_stack([np.ones(20_000), chance.normal(size=20_000)])
    right = chance.random(20_000) < 1 / (1 + np.exp(1 - 2 * features[:, 1]))
    weights = fitted(("bias", "x"), features, right)
    assert weights == pytest.approx({"bias": -1, "x": 2}, abs=0.06)
    assert probabilities(weights, np.array([[1, -99], [1, 99]])).tolist() == [0.001, 0.999]


def test_training_calibrates_on_dev_and_the_links_make_the_entities(calibrated):
    run = predict(TEST, model=calibrated)
    links = evaluate(gold=TEST, system=run, syntax="words").links()
    assert links["correct"].mean() < 0.95
    assert links["probability"].mean() == pytest.approx(links["correct"].mean(), abs=0.08)
    for found in run.predictions.values():
        ends = {s for span, (to, *_) in found.links.items() if to for s in (span, to)}
        assert ends == {span for entity in found.entities for span in entity}
        for link in found.links.values():
            scores = [answer.score for answer in (link, *link.alternatives)]
            assert scores == sorted(scores, reverse=True) and len(scores) <= 6
            assert [answer.antecedent for answer in (link, *link.alternatives)].count(None) == 1


def test_windows_and_documents_of_no_word_or_one_have_their_links(calibrated):
    book = toy_document("book", random.Random(0), n_pairs=40)
    corpus = Corpus("odd", (Document("empty", ()), Document("one", ("Anna",)), book))
    run = predict_run(load_model(calibrated, device="cpu").adjusted(window=100), corpus)
    empty, one, long = run.predictions.values()
    assert (empty.links, [link.antecedent for link in one.links.values()]) == ({}, [None])
    spans = [candidate.span for candidate in long.detection.candidates]
    for span, _, antecedent, _ in long.detection.candidates:
        link = long.links[span]
        assert link.antecedent == (spans[antecedent] if antecedent >= 0 else None)
        assert all(other.antecedent < span for other in link.alternatives if other.antecedent)


def test_predict_keeps_only_the_links_that_sure(calibrated, cli, tmp_path):
    write_corpus(TEST, tmp_path / "in.jsonlines")
    whole = predict(TEST, model=calibrated)
    every = evaluate(gold=TEST, system=whole, syntax="words").links()["probability"]
    least, out = float(every.median()), tmp_path / "out.jsonlines"
    flags = "--model", calibrated, "--min-probability", least, "--out", out
    assert cli("predict", tmp_path / "in.jsonlines", *flags).status == 0
    kept = evaluate(gold=TEST, system=out, syntax="words")
    assert sorted(kept.links()["probability"]) == sorted(every[every >= least]) != sorted(every)
    from_api = predict(TEST, model=calibrated, min_probability=least)
    for key, found in whole.predictions.items():
        expected, _ = sure_links(found.entities, found.links, least)
        assert kept.run.entities(key) == from_api.entities(key) == expected


def test_an_earlier_releases_model_says_that_it_has_no_probabilities(cli, toy_file, tmp_path):
    command = "predict", toy_file, "--model", Path(__file__).parent / "version_1"
    refused = cli(*command, "--min-probability", 0.5)
    assert refused.status == 2 and "version_1 has no link probabilities" in refused.err
    assert "from 0 to 1, not 90" in cli(*command, "--min-probability", 90).err
    assert "no link probabilities" in cli(*command, "--out", tmp_path / "out.jsonlines").out
    first = json.loads((tmp_path / "out.jsonlines").read_text().splitlines()[0])["links"][0]
    assert "score" in first and "probability" not in first
