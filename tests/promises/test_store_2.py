"""The store that the second release wrote opens whole: version 2 files, raw answers and notes."""

import json
import shutil
from pathlib import Path

import pytest

import corefscope
from promises.recording import HERE

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")


@pytest.fixture(autouse=True)
def _in_a_copy(home, tmp_path, monkeypatch):
    shutil.copytree(HERE / "released_2", tmp_path, dirs_exist_ok=True)
    shutil.copytree(HERE / "released" / "encoder", tmp_path / "encoder")
    monkeypatch.chdir(tmp_path)


def evaluate(run, gold="toy:dev"):
    options = {"singletons": "drop", "match": "exact", "syntax": "words"}
    return corefscope.evaluate(gold=gold, system=run, **options)


def test_every_corpus_and_run_opens(cli, promised):
    found = json.loads(cli("list", "--json").out)
    runs = [run for run in found["runs"] if not run["shipped"]]
    assert len(runs) == len(list(Path("store/runs").rglob("*.json")))
    assert not any(each["problem"] for each in (*found["corpora"], *runs))
    promised("provenance", {run["name"]: run["provenance"] for run in runs})
    promised("scores", {run["name"]: evaluate(run["name"], run["corpus"]).conll_f1 for run in runs})


def test_a_zero_and_a_raw_answer_are_still_there():
    [eva, _] = evaluate("copy", "kniha").run.entities("kniha")
    assert eva[1].zero.form == "ona"
    answered = evaluate("answered", "kniha").run.predictions["kniha"]
    assert "[Eva](#1) má [knihu](#2)" in answered.answer


def test_tags_notes_and_answers_still_belong_to_their_errors(promised):
    pair, notes = evaluate("pair"), corefscope.open_notes()
    errors = pair.errors()
    judged = errors[errors["tags"].map(bool)]
    assert len(judged) == 3
    promised("judged errors", judged[["id", "tags", "note"]])
    promised("table", notes.table()[["judge", "document", "mentions", "tags", "answer", "subject"]])
    assert "Zoë’s note,\non two lines" in set(notes.table()["note"])
    verdict = notes.verdict(pair.gold, pair.run, evaluate("made-up").run)
    assert (verdict["disputes"], verdict["answers"], verdict["only_b"]) == (20, 3, 3)


def test_its_export_of_notes_is_read_as_ones_own_and_its_last_change_can_be_undone():
    notes = corefscope.open_notes()
    assert notes.import_("mara.csv") == 0
    before = len(notes.table())
    notes.undo()
    assert len(notes.table()) == before - 1


def test_the_committee_predicts_what_it_did():
    pytest.importorskip("torch")
    stored = evaluate("pair")
    again = corefscope.predict(stored.gold, model="pair", device="cpu", precision="float32")
    for document in stored.gold.documents:
        assert again.entities(document.key) == stored.run.entities(document.key) != ()
