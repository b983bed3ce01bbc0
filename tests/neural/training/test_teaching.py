"""Learning from a teacher's labels: the loss, the schedule and the command."""

import json
import random
from dataclasses import replace

import pytest
import torch

from corefscope.analysis.coverage import trained_on
from corefscope.documents import Corpus, Document, Prediction, Run, clustering
from corefscope.folders import cache_folder
from corefscope.formats import read_run, write_corpus
from corefscope.neural.catalog import WEIGHTS, find_model
from corefscope.neural.model import load_model
from corefscope.neural.prediction import predict_run, run_f1
from corefscope.neural.settings import TrainingSettings, load_recipe
from corefscope.neural.training import labelling, schedule
from corefscope.neural.training.learner import new_card
from corefscope.neural.training.loop import Observer, train
from corefscope.neural.training.loss import batch_labels, batch_loss
from corefscope.neural.training.teaching import plan_teaching
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from support.tiny_models import tiny_recipe, toy_corpus, toy_document

GOLD_PAIR = clustering([[(0, 0), (2, 2)]])
GOLD, TEXTS = toy_corpus(1, n_pairs=1), toy_corpus(12, seed=5, name="texts")


@pytest.fixture(autouse=True)
def _empty_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("COREFSCOPE_CACHE", str(tmp_path / "cache"))


@pytest.fixture
def labelled(monkeypatch):
    """The keys of the documents that a teacher is run on."""
    keys = []

    def spy(model, corpus, **options):
        keys.extend(corpus.by_key)
        return predict_run(model, corpus, **options)

    monkeypatch.setattr(labelling, "predict_run", spy)
    monkeypatch.setattr(labelling, "_WORDS_BETWEEN_SAVES", 100)
    monkeypatch.setattr(schedule, "_WORDS_PER_STEP", 60)
    return keys


def test_texts_in_one_step_lose_what_they_lose_alone_and_teachers_count_equally(compact):
    model, documents = load_model(compact), toy_corpus(3, seed=2).documents
    passages = [model.passage(document) for document in documents]
    gold = [document.entities for document in documents]

    def loss(passages, *opinions):
        features = torch.cat([model.encoder.features(each.segments) for each in passages])
        placed = [batch_labels(passages, entities) for entities in opinions]
        settings = replace(model.card.recipe.training, mention_spans=5)  # Every span.
        with torch.no_grad():
            return float(batch_loss(model.head, passages, features, placed, settings))

    alone = [loss([passage], [entities]) for passage, entities in zip(passages, gold, strict=True)]
    assert loss(passages, gold) == pytest.approx(sum(alone), rel=1e-4)
    nothing = loss(passages, [()] * 3)
    assert nothing > 2 * sum(alone)
    assert loss(passages, gold, [()] * 3) == pytest.approx((sum(alone) + nothing) / 2, rel=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_every_taught_segment_is_in_exactly_one_step(compact, monkeypatch, seed):
    monkeypatch.setattr(schedule, "_WORDS_PER_STEP", 90)
    chance, model = random.Random(seed), load_model(compact)
    passages = [
        model.passage(toy_document(str(n), chance, chance.choice((1, 2, 30)))) for n in range(12)
    ]
    steps = list(schedule.taught_steps((schedule.Excerpt(p, []) for p in passages), 3))
    excerpts = [excerpt for step in steps for excerpt in step]
    assert [(e.whole.key, n) for e in excerpts for n in e.segments] == [
        (passage.key, n) for passage in passages for n in range(len(passage.segments))
    ]
    assert max(len(excerpt.segments) for excerpt in excerpts) == 3
    assert max(map(len, steps)) > 1


@pytest.mark.parametrize("n_processes", [1, 2])
def test_the_last_epochs_are_the_golds_alone(n_processes):
    settings = TrainingSettings(epochs=3, gold_epochs=1)
    plan = schedule.Schedule("abc", "wxyz", settings, n_processes)
    seen = [
        sorted(
            step
            for done in range(start, end)
            for step, weight in (plan.step(done, rank) for rank in range(n_processes))
            if weight
        )
        for start, end in zip([0, *plan.ends], plan.ends, strict=False)
    ]
    assert ["".join(epoch) for epoch in seen] == ["abcwxyz", "abcwxyz", "abc"]


def test_a_student_learns_from_its_teacher_and_never_from_the_texts_gold(
    encoder, compact, tmp_path, labelled
):
    recipe, test = tiny_recipe(encoder, "training.epochs=10"), toy_corpus(6, seed=9)

    def score(name, texts=None):
        teaching = texts and plan_teaching([find_model(compact)], [texts], GOLD, [])
        train(recipe, training=GOLD, dev=None, folder=tmp_path / name, teaching=teaching)
        return run_f1(predict_run(load_model(tmp_path / name), test), test)

    assert score("taught", TEXTS) > score("alone") + 0.2
    bare = tuple(replace(document, entities=()) for document in reversed(TEXTS.documents))
    score("bare", replace(TEXTS, documents=bare))
    assert len({(tmp_path / name / WEIGHTS).read_bytes() for name in ("taught", "bare")}) == 1
    assert len(labelled) == len(TEXTS.documents)


@pytest.mark.parametrize("frozen", [True, False])
def test_a_stopped_teaching_resumes_to_the_same_weights(
    encoder, compact, committee, tmp_path, labelled, frozen
):
    teaching = plan_teaching([find_model(compact), find_model(committee)], [TEXTS], GOLD, [])
    recipe = tiny_recipe(encoder, "training.epochs=3", "training.gold_epochs=1", frozen=frozen)
    job = {"training": GOLD, "dev": None, "teaching": teaching}

    def stop_at(stage, count):
        def progress(now, done, _):
            if now.startswith(stage) and done >= count:
                raise KeyboardInterrupt

        with pytest.raises(KeyboardInterrupt):
            train(recipe, **job, folder=tmp_path / "stopped", observer=Observer(progress))

    stop_at("Labelling", 3)
    assert len(labelled) == 3
    stop_at("Training", 9)
    assert len(labelled) == 24
    min(cache_folder("labels").glob("*/*.json")).write_text("{")
    train(recipe, **job, folder=tmp_path / "stopped")
    train(recipe, **job, folder=tmp_path / "whole")
    assert len(labelled) == 25
    assert len({(tmp_path / name / WEIGHTS).read_bytes() for name in ("stopped", "whole")}) == 1
    assert not any("Then" in file.read_text() for file in cache_folder("labels").glob("*/*"))


def test_the_command_says_what_a_model_was_taught_on(
    cli, compact, committee, toy_file, tiny_options, tmp_path
):
    write_corpus(TEXTS, annotated := tmp_path / "texts.jsonlines")
    (tmp_path / "story.txt").write_text("Anna found the lamp. Then she sold it.")
    texts = ("--unlabelled", annotated, "--unlabelled", tmp_path / "story.txt")
    command = ("train", toy_file, "--name", "mine", *tiny_options(), *texts, "--language", "en")
    outcome = cli(*command, "--teacher", compact)
    assert outcome.status == 0, outcome.err
    taught_on = "texts, story (model-labelled by compact)"
    assert f"13 unlabelled texts: {taught_on}" in outcome.out
    assert Store().load_run("mine", "toy:held-out-0").provenance.taught_on == taught_on
    assert taught_on in find_model("mine").description
    assert "other settings, data" in cli(*command, "--teacher", committee).err
    assert "its own teacher" in cli(*command, "--teacher", "mine", "--overwrite").err

    assert cli("predict", annotated, "--model", "mine").status == 0
    scored = cli("score", "texts", "mine", "--json")
    assert "trained on 12 of" in json.dumps(json.loads(scored.out))


def test_an_excerpt_or_an_edited_copy_of_a_scored_document_is_refused():
    words = [f"word{n:03}" for n in range(400)]
    scored = [Corpus("dev", (Document("story", tuple(words), tuple(range(0, 400, 10))),))]

    def plan(text):
        return plan_teaching([], [Corpus("mine", (Document("copy", tuple(text)),))], GOLD, scored)

    edited = [word if n % 40 else "changed" for n, word in enumerate(words)]
    reordered = [word for start in range(390, -1, -10) for word in words[start : start + 10]]
    for text in (words[100:220], edited, reordered):
        with pytest.raises(CorefscopeError, match=r"copy of mine holds .* story of dev"):
            plan(text)
    assert len(plan(["She", "quoted", *words[100:140]]).texts.documents) == 1


def test_a_taught_text_is_known_in_another_tokenisation_and_in_a_written_run(tmp_path):
    raw = Document("raw", ("A", "well", "-", "known", "ferry", "sank"))
    annotated = Document("own", ("A", "well-known", "ferry", "sank"), entities=GOLD_PAIR)
    gold = Corpus("own", (annotated, Document("new", ("It", "did", "so"), entities=GOLD_PAIR)))
    teaching = plan_teaching([], [Corpus("texts", (raw,))], GOLD, [])
    about = new_card(tmp_path, load_recipe("cpu"), GOLD, teaching).provenance
    answers = {d.key: Prediction(d.entities, d.fingerprint) for d in gold.documents}
    run = Run("taught", answers, provenance=about)
    assert write_corpus(gold, tmp_path / "out.jsonl", run=run) == ()
    for each in (run, read_run(tmp_path / "out.jsonl", gold=gold)):
        assert trained_on(gold, each) == {"own"}
    [notice] = write_corpus(gold, tmp_path / "out.conll", run=run)
    assert (notice.code, notice.count) == ("trained_on_gold", 1)


def test_teaching_that_cannot_be_done_is_refused_before_any_work(
    cli, compact, toy_file, tiny_options, tmp_path
):
    dev = toy_corpus(2, seed=4, name="dev", n_pairs=8)
    write_corpus(dev, tmp_path / "dev.jsonlines")
    copy = " ".join(dev.documents[1].words).replace(" .", ".").lower()
    (tmp_path / "again.txt").write_text(f"My notes. {copy}")
    (tmp_path / "empty.jsonl").write_text('{"id": 1, "text": ""}')

    def refusal(*options):
        given = ("--dev", tmp_path / "dev.jsonlines", *tiny_options(), *options)
        outcome = cli("train", toy_file, *given)
        assert (outcome.status, outcome.out) == (2, "")
        return " ".join(outcome.err.split())

    teacher = ("--teacher", compact, "--unlabelled")
    assert "Give both" in refusal("--teacher", compact)
    assert "Give both" in refusal("--unlabelled", toy_file)
    assert "part of the document dev-1_0 of dev" in refusal(*teacher, tmp_path / "again.txt")
    assert "is in toy already" in refusal(*teacher, toy_file)
    assert "is empty" in refusal(*teacher, tmp_path / "empty.jsonl")
    assert "cannot teach" in refusal("--teacher", "openai:x", "--unlabelled", toy_file)
    assert "no model or folder" in refusal("--teacher", "nobody", "--unlabelled", toy_file)
    assert not cache_folder("labels").exists()
