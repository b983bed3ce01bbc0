"""The store that 1.0 wrote opens whole, and its model and study can be worked on."""

import json
from pathlib import Path

import pytest

import corefscope

pytestmark = [
    pytest.mark.usefixtures("released"),
    pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning"),
]

EXPERIMENTS = (
    "detector oracles impact operations sweeps classifiers confusion_index conflations".split()
)


def test_every_corpus_and_run_opens(cli, promised):
    found = json.loads(cli("list", "toy", "--json").out)
    runs = {run["name"]: run for run in found["runs"]}
    assert len(runs) == len(list(Path("store/runs/toy").iterdir()))
    assert not any(each["problem"] for each in (*found["corpora"], *found["runs"]))
    promised("corpus", found["corpora"])
    promised("runs", {name: runs[name] for name in ("made-up", "tiny")})
    scored = corefscope.evaluate_all(gold="toy:dev", systems=sorted(runs), singletons="drop")
    promised("scores", {each.run.name: each.conll_f1 for each in scored})


def test_a_run_keeps_its_warning_word_for_word(cli):
    [warning] = json.loads(Path("store/runs/toy/made-up@dev.json").read_bytes())["warnings"]
    assert warning in cli("score", "toy:dev", "made-up").err
    assert warning in "".join(corefscope.evaluate(gold="toy:dev", system="made-up").warnings)


def test_a_run_keeps_its_candidates(promised):
    run = corefscope.evaluate(gold="toy:dev", system="tiny", singletons="keep", syntax="words")
    promised("faults", run.errors()[["id", "fault"]])


def test_the_study_opens(cli, promised):
    promised("lab show --json", json.loads(cli("lab", "show", "tiny-as-trained", "--json").out))
    for name in EXPERIMENTS:
        rows = corefscope.lab_results(name, corpus="toy", model="tiny-as-trained")
        promised(f"lab_results {name}", rows)


def test_the_model_predicts_what_it_did(cli):
    pytest.importorskip("torch")
    stored = corefscope.evaluate(gold="toy:dev", system="tiny")
    corpus = corefscope.load_corpus("toy:dev")
    again = corefscope.predict(corpus, model="tiny", device="cpu", precision="float32")
    for document in corpus.documents:
        assert again.entities(document.key) == stored.run.entities(document.key) != ()
    line = "predict dev.jsonlines --model store/models/tiny --encoder encoder --out out.jsonlines"
    assert cli(*line.split(), "--device", "cpu").status == 0
    written = corefscope.evaluate(gold="dev.jsonlines", system="out.jsonlines")
    assert written.conll_f1 == stored.conll_f1


def test_the_lab_measures_the_model_as_it_did(cli):
    pytest.importorskip("torch")
    line = "lab run tiny toy --post-hoc --only oracles --name again --device cpu"
    status, _, err = cli(*line.split())
    assert status == 0, err
    then, now = (
        corefscope.lab_results("oracles", corpus="toy", model=name).set_index("name")["conll_f1"]
        for name in ("tiny-as-trained", "again")
    )
    assert len(now) > 1
    assert now.to_dict() == pytest.approx(then[now.index].to_dict())
