"""The whole lab on a tiny model, with its figures worked out again from the runs that it stores."""

import json
import random
import shutil
from dataclasses import replace
from statistics import fmean

import pytest
import torch

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Span, clustering
from corefscope.lab.measures.probe import Probe
from corefscope.lab.running import laboratory
from corefscope.lab.running.jobs import plan_job
from corefscope.lab.running.meter import Meter
from corefscope.lab.running.runner import run_lab
from corefscope.lab.storage import load_studies
from corefscope.lab.study.arms import ARMS, run_name
from corefscope.lab.study.results import EXPERIMENTS, by_name
from corefscope.lab.study.steps import Scope
from corefscope.neural.coarse_to_fine.linker import Links
from corefscope.neural.model import load_model
from corefscope.neural.training.loop import train
from corefscope.options import Scoring
from corefscope.store import Store
from support.tiny_models import tiny_encoder, tiny_recipe, toy_corpus, toy_document

SCOPE = Scope(from_scratch=True, seeds=2, sweeps="largest")
EAGER = ["training.link_biases=[4]"]


@pytest.fixture(scope="module")
def prepared(tmp_path_factory):
    """A store with the corpus `toy`, whose first verb is a singleton, and the model `tiny`."""
    chance = random.Random(0)
    documents = tuple(
        replace(document, entities=clustering([*document.entities, [(1, 1)]]))
        for document in (toy_document(f"toy-{n}", chance) for n in range(6))
    )
    keys = tuple(document.key for document in documents)
    corpus = Corpus("toy", documents, {"train": keys[:3], "dev": keys[3:]})
    store = Store(tmp_path_factory.mktemp("store"))
    store.save_corpus(corpus)
    # So short a training links nothing unless it is pushed to.
    recipe = tiny_recipe(tiny_encoder(tmp_path_factory.mktemp("encoder")), *EAGER)
    parts = {"training": corpus.select("train"), "dev": corpus.select("dev")}
    train(recipe, **parts, folder=store.home / "models" / "tiny")
    return store


@pytest.fixture(scope="module")
def studied(prepared, tmp_path_factory):
    """The store, the study of `tiny` as it was trained, and the one from scratch."""
    store = Store(shutil.copytree(prepared.home, tmp_path_factory.mktemp("lab") / "store"))
    scopes = Scope(post_hoc=True), SCOPE
    jobs = (plan_job("tiny", "toy", scope=scope, epochs=1, store=store) for scope in scopes)
    return store, *(run_lab(job, store=store) for job in jobs)


@pytest.fixture
def own_store(prepared, home):
    return Store(shutil.copytree(prepared.home, home))


def scored(store, study, arm):
    run = store.load_run(run_name(study.model, ARMS[arm]), study.corpus)
    return evaluate_runs(
        gold=store.load_corpus(study.corpus), systems=[run], scoring=Scoring(singletons="drop")
    )[0]


def spans_of(evaluation):
    """Each document's candidates, anaphoric mentions and all mentions."""
    for document in evaluation.gold.documents:
        candidates = evaluation.run.predictions[document.key].detection.candidates
        every = {span for entity in document.entities for span in entity}
        yield {candidate.span for candidate in candidates}, every - {(1, 1)}, every


def test_every_experiment_is_run_and_stored(studied):
    store, as_trained, study = studied
    assert all(study.rows(key) for key in EXPERIMENTS)
    assert {row.name for row in study.oracles} == {*ARMS, "original-seed-1"}
    assert [row.seed for row in study.oracles if row.name.startswith("original")] == [0, 1]
    retrained = {
        (row.parameter, row.value) for row in study.sweeps if not row.original and row.retrained
    }
    assert retrained == {("max_width", 40), ("spans_per_word", 0.65)}
    assert as_trained.schedule is None
    assert as_trained in load_studies(store)[0]
    head = study.schedule.recipe["head"]
    assert (head["speaker"], head["genre"]) == (False, False)


def test_each_arm_is_an_ordinary_run_with_the_score_of_its_row(studied):
    store, *studies = studied
    for study in studies:
        for row in (row for row in study.oracles if row.name in ARMS):
            evaluation = scored(store, study, row.name)
            assert evaluation.conll_f1 == pytest.approx(row.conll_f1)
            real = row.name in ("original", "fixed-detector")
            assert bool(evaluation.run.provenance.oracle) != real


def test_the_detector_s_figures_are_those_of_the_stored_candidates(studied):
    store, study, _ = studied
    documents = list(spans_of(scored(store, study, "original")))
    kept, anaphoric, every = (sum(map(len, column)) for column in zip(*documents, strict=True))
    hits, all_hits = (sum(len(sets[0] & sets[i]) for sets in documents) for i in (1, 2))
    (row,) = study.detector
    assert (row.anaphoric.precision, row.anaphoric.recall) == (hits / kept, hits / anaphoric)
    assert (row.all.precision, row.all.recall) == (all_hits / kept, all_hits / every)
    assert 0 < hits < anaphoric
    operations, oracles = by_name(study.operations), by_name(study.oracles)
    for fix, count in (("precision", kept - hits), ("recall", anaphoric - hits)):
        name = f"post-hoc-anaphoric-{fix}"
        assert operations[name].per_document == pytest.approx(count / 3)
        gain = oracles[name].conll_f1 - oracles["original"].conll_f1
        assert operations[name].effect == pytest.approx(gain / (count / 3))


def test_faults_sum_what_the_error_list_shows(studied):
    store, study, _ = studied
    evaluation = scored(store, study, "original")
    faults = study.detector[0].faults
    listed = {fault: len(evaluation.errors(entity_types=False, fault=fault)) for fault in faults}
    assert {fault: misses.errors for fault, misses in faults.items()} == listed
    assert listed["pruned"] > 0


def test_post_hoc_perfect_anaphoric_precision_leaves_no_extra_mention(studied):
    store, study, _ = studied
    before, after = (scored(store, study, a) for a in ("original", "post-hoc-anaphoric-precision"))
    kinds = ["extra_mention", "extra_entity", "span_error"]
    assert len(before.errors(entity_types=False, type=kinds)) > 0
    assert after.errors(entity_types=False, type=kinds).empty
    entities = [entity for found in after.system_entities.values() for entity in found]
    row = by_name(study.oracles)["post-hoc-anaphoric-precision"]
    assert row.entity_size == pytest.approx(fmean(map(len, entities)))
    assert row.entity_extent == pytest.approx(fmean(e[-1].end - e[0].start + 1 for e in entities))


def test_the_fixed_detector_has_the_original_s_candidates(studied):
    store, _, study = studied
    original, fixed = (
        list(spans_of(scored(store, study, a))) for a in ("original", "fixed-detector")
    )
    assert original == fixed


def test_a_sweep_at_the_model_s_own_value_is_the_original(studied):
    _, study, _ = studied
    assert [row.conll_f1 for row in study.sweeps if row.original] == [
        study.detector[0].conll_f1
    ] * 2
    kept = [row.anaphoric.spans for row in study.sweeps if row.parameter == "spans_per_word"]
    assert kept == sorted(kept)
    assert kept[0] < kept[-1]


def test_mean_link_scores_leave_out_what_is_no_pair(prepared):
    model, gold = load_model("tiny", store=prepared), prepared.load_corpus("toy:dev")
    document = replace(gold.documents[0], entities=((Span(0, 0), Span(4, 4)),))
    passage = model.passage(document)
    encoded = model.head.read([passage], model.encoder.features(passage.segments).clone())
    candidates = model.head.detector(encoded, torch.tensor([[0, 0], [2, 2], [4, 4]]))
    scores = torch.tensor([[-torch.inf, -torch.inf], [-4.0, -torch.inf], [3.0, -2.0]])
    probe = Probe(Corpus("c", (document,)))
    probe(model.head.linker, (encoded, candidates), Links(torch.tensor([[0, 1]] * 3), scores))
    assert (probe.scores.value, probe.correct_scores.value) == (-1.0, 3.0)


def test_a_stopped_lab_keeps_its_rows_and_repeats_none(own_store, monkeypatch):
    job = plan_job("tiny", "toy", experiments=["classifiers", "detector"], store=own_store)

    def stop_at_the_second_row(progress):
        if progress.task == "Stored classifiers: anaphoric":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_lab(job, store=own_store, report=stop_at_the_second_row)
    seen = []
    study = run_lab(job, store=own_store, report=seen.append)
    assert seen[0].task == "1 result to measure, 1 model to train, 2 stored already"
    assert [row.name for row in study.classifiers] == ["anaphoric", "all"]
    monkeypatch.setattr(laboratory, "load_model", None)
    assert run_lab(job, store=own_store).classifiers == study.classifiers


def test_the_time_left_follows_the_pace_so_far(prepared):
    job = plan_job("tiny", "toy", experiments=["classifiers"], store=prepared)
    seen, times = [], iter([0, 60, 120])
    with Meter(job, [], 2, seen.append, lambda: next(times)).training("first") as progress:
        progress("Training", 1, 2)
    assert [(each.done, each.seconds_left) for each in seen[-2:]] == [(0.25, 180), (0.5, 120)]


def test_the_commands_run_and_show_a_study(cli, own_store):
    outcome = cli("lab", "run", "tiny", "toy", "--only", "detector,classifiers", "--epochs", 1)
    assert outcome.status == 0
    assert "left)" in outcome.err
    assert "corefscope lab show tiny-as-trained toy:dev" in outcome.out
    record = json.loads(cli("lab", "show", "tiny", "toy", "--json").out)
    assert {key: len(record[key]) for key in EXPERIMENTS if record[key]} == {
        "detector": 1,
        "classifiers": 2,
    }
    assert "Not run yet" in cli("lab", "show", "tiny").out

    other_schedule = ("lab", "run", "tiny", "toy", "--only", "classifiers", "--epochs", 2)
    assert "other settings" in cli(*other_schedule).err
    assert cli(*other_schedule, "--overwrite").status == 0
    assert json.loads(cli("lab", "show", "tiny", "--json").out)["detector"] == []


def test_a_model_that_has_seen_the_documents_gets_a_warning(cli, own_store):
    assert "was trained on 3 of" in cli("lab", "run", "tiny", "toy:train", "--only", "detector").err
    outcome = cli("lab", "show", "tiny", "--json")
    (study,) = json.loads(outcome.out)["studies"]
    assert "was trained on 3 of" in study["warnings"][0] in outcome.err
    assert study["notices"][0]["count"] == 3


def test_a_corpus_without_splits_is_divided_only_if_something_is_trained(prepared):
    whole = replace(prepared.load_corpus("toy"), splits={})
    post_hoc = plan_job("tiny", whole, scope=Scope(post_hoc=True), store=prepared)
    assert (len(post_hoc.dev.documents), post_hoc.training) == (6, None)
    full = plan_job("tiny", whole, store=prepared)
    assert (len(full.dev.documents), len(full.training.documents)) == (1, 5)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["nobody", "toy"], "There is no model"),
        (["tiny", "nowhere"], "not a file, a folder or a stored corpus"),
        (["tiny", "toy", "--only", "oracle"], "Choose from: detector, oracles"),
        (["tiny", "toy", "--only", "classifiers", "--post-hoc"], "Leave out --post-hoc"),
        (["tiny", "toy:train"], "Keep each text on one side only"),
        (["tiny", "toy", "--train", "nowhere"], "--post-hoc"),
        (["tiny", "toy", "--name", "../up"], "cannot name a study"),
        (["tiny", "toy", "--set", "head.width=3"], "has no 'width'"),
    ],
)
def test_a_bad_request_is_refused_before_any_work(cli, own_store, arguments, message):
    outcome = cli("lab", "run", *arguments)
    assert (outcome.status, message in outcome.err) == (2, True), outcome.err
    assert not (own_store.home / "lab").exists()


def test_a_fine_tuned_model_on_a_file_of_the_user_s(cli, home, tmp_path):
    corpus = toy_corpus(3)
    recipe = tiny_recipe(tiny_encoder(tmp_path / "encoder"), "training.epochs=1", frozen=False)
    train(recipe, training=toy_corpus(2, seed=1), dev=None, folder=tmp_path / "tuned")
    records = (
        {"doc_key": each.key, "sentences": [each.words], "clusters": [*each.entities, [(1, 1)]]}
        for each in corpus.documents
    )
    gold = tmp_path / "mine.jsonlines"
    gold.write_text("\n".join(map(json.dumps, records)), encoding="utf-8")
    only = "detector,conflations,confusion_index"
    outcome = cli("lab", "run", tmp_path / "tuned", gold, "--only", only, "--epochs", 1)
    assert outcome.status == 0, outcome.err
    assert "corefscope import corpus" in outcome.err
    assert cli("import", "corpus", gold).status == 0
    perfect = "tuned-as-trained.lab.re-trained-anaphoric-both"
    outcome = cli("errors", "mine:held-out-0", perfect, "--json")
    assert "is an oracle" in outcome.err
    study = load_studies()[0][0]
    assert (study.setup.frozen, len(study.conflations), len(study.confusion_index)) == (False, 2, 3)
    assert str(tmp_path) not in Store().load_run(perfect, study.corpus).provenance.command
