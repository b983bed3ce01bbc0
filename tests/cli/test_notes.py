"""`corefscope notes`, `agree` and `errors --tag`, and the same from Python."""

import csv
import json
import subprocess
import sys

import pytest

import corefscope
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.notes.disputes import answer_that, disputes
from corefscope.notes.notebook import Notebook
from corefscope.store import Store
from support.scenes import harbour

pytestmark = pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")

WORDS = ("--syntax", "words")
LICENCE = "missing_entity"


@pytest.fixture
def runs(home):
    Store(home).save(*harbour())
    return corefscope.evaluate_all(gold="harbour", systems=["a", "b"], syntax="words")


@pytest.fixture
def notes(runs):
    """The entity that both runs miss is tagged as the gold's fault, in `a`."""
    notes, (a, _) = corefscope.open_notes(), runs
    (error,) = a.errors(type=LICENCE, entity_types=False)["id"]
    notes.tag(a, error, "The gold is WRONG")
    notes.note(a, error, "=not a referent")
    return notes


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_a_tag_is_a_filter_and_a_column_on_every_run_that_makes_the_mistake(cli, runs, notes):
    found = runs[1].errors(tag="the gold is wrong", entity_types=False)
    said = [LICENCE, ("the gold is wrong",), "=not a referent"]
    assert found[["type", "tags", "note"]].to_numpy().tolist() == [said]
    assert len(runs[1].errors(tag="", entity_types=False)) == 2

    outcome = cli("errors", "harbour", "b", "--tag", "the gold is wrong", "--json", *WORDS)
    assert [error["id"] for error in json.loads(outcome.out)["errors"]] == list(found["id"])
    assert "[the gold is wrong] Note: =not a" in cli("errors", "harbour", "b", "--list", *WORDS).out
    assert "Unknown tag 'gold'" in cli("errors", "harbour", "b", "--tag", "gold", *WORDS).err


def test_damaged_notes_cost_only_the_tags(cli, home, runs, notes, tmp_path):
    (home / "notes.sqlite").write_bytes(b"something else " * 100)
    with pytest.warns(corefscope.CorefscopeWarning, match="Tags and notes are left out"):
        errors = runs[1].errors(entity_types=False)
    assert (len(errors), "tags" in errors) == (3, False)
    with pytest.raises(corefscope.CorefscopeError, match="without their notes"):
        runs[1].errors(tag="", entity_types=False)

    listed = cli("errors", "harbour", "b", "--list", *WORDS)
    assert listed.out.count(", sentence ") == 3
    assert "Warning: Tags and notes are left out" in listed.err
    assert "Error: Cannot read" in cli("errors", "harbour", "b", "--tag", "", *WORDS).err
    assert "Wrote" in cli("export", "harbour", "b", "--out", tmp_path / "all.xlsx", *WORDS).out


def test_notes_outlast_their_corpus(cli, home, notes):
    assert "The notes on 1 error are kept" in cli("remove", "corpus", "harbour", "--with-runs").out
    Store(home).save(*harbour())
    again = corefscope.evaluate(gold="harbour", system="b", syntax="words")
    assert len(again.errors(tag="the gold is wrong", entity_types=False)) == 1


def test_shares_the_forgiven_score_and_corrections(cli, runs, notes, tmp_path):
    record = json.loads(cli("notes", "shares", "harbour", "a", "b", "--json", *WORDS).out)
    assert (record["judged"], record["shares"][0]["share"]) == (1, 1)
    forgiven = notes.forgiven(runs[1])
    assert record["forgiven"]["b"] == forgiven._asdict()
    assert forgiven.conll_f1_if_forgiven > forgiven.conll_f1 == runs[1].conll_f1
    assert "should not be published" in cli("notes", "shares", "harbour", "a", *WORDS).out

    cli("notes", "corrections", "harbour", "a", "b", "--out", tmp_path / "c.csv", *WORDS)
    (row,) = rows(tmp_path / "c.csv")
    assert row["Correction"] == "Remove the entity of “a licence”, “the paper”."
    assert list(notes.corrections(runs[0])["Correction"]) == [row["Correction"]]


def test_an_export_names_its_judge_and_holds_text_only_if_asked(cli, notes, tmp_path):
    file = tmp_path / "notes.csv"
    cli("notes", "name", "Mara")
    assert cli("notes", "export", file).out.startswith("Wrote 1 judgement by Mara")
    assert "licence" not in file.read_text(encoding="utf-8")
    assert "--overwrite" in cli("notes", "export", file, "--text").err
    cli("notes", "export", file, "--text", "--overwrite")
    assert [(row["judge"], row["text"]) for row in rows(file)] == [("Mara", "a licence")]


def test_two_judges_have_a_kappa_and_their_differences(cli, runs, tmp_path):
    errors = runs[1].errors(entity_types=False)["id"]
    for store, tags in ((tmp_path / "other", "xyy"), (None, "xxy")):
        for error, tag in zip(errors, tags, strict=True):
            corefscope.open_notes(store).tag(runs[1], error, tag)
    corefscope.open_notes(tmp_path / "other").export(tmp_path / "bo.csv")
    assert "3 new" in cli("notes", "import", tmp_path / "bo.csv", "--judge", "Bo").out
    (pair,) = json.loads(cli("notes", "agreement", "--json").out)["pairs"]
    assert (pair["second"], pair["both_judged"]) == ("Bo", 3)
    assert pair["kappa"] == pytest.approx((2 / 3 - 4 / 9) / (1 - 4 / 9))
    assert ": x | Bo: y" in cli("notes", "agreement").out
    assert cli("notes", "undo").out.startswith("Undid the import of")
    assert corefscope.open_notes().agreement() == []


def test_the_verdict_counts_the_answers_given(cli, home, runs):
    found = disputes(Disagreement(runs[0].gold, runs[0].run, runs[1].run))
    for dispute in found:
        Notebook(home).answer(dispute.subject, answer_that([dispute.b]))
    record = json.loads(cli("notes", "verdict", "harbour", "a", "b", "--json").out)
    assert (record["only_b"], record["share_a"]) == (len(found), 0)
    in_python = corefscope.open_notes().verdict(runs[0].gold, runs[0].run, runs[1].run)
    assert list(in_python["interval_a"]) == record["interval_a"]
    assert cli("notes", "verdict", "harbour", "a", "b").out.startswith("b leads, 5 to 0.")
    assert "A simulation" in cli("notes", "verdict", "harbour", "a", "b", "--simulate", *WORDS).out


def test_two_stored_runs_agree_with_each_other_and_not_with_the_gold(cli):
    pair = "bert-base", "roberta-base"
    record = json.loads(cli("agree", "sample", *pair, "--json").out)
    unaided = json.loads(cli("compare", "sample", *pair, "--no-gold", "--json").out)
    assert (record["a"], record["b"]) == pair
    assert record["f1"]["conll"] == pytest.approx(unaided["agreement"])
    assert corefscope.agree(*pair[::-1], corpus="sample").alpha == pytest.approx(record["alpha"])
    assert "Name its corpus too, such as sample" in cli("agree", *pair).err
    assert "CoNLL F1 75.2" in cli("agree", "sample", *pair).out


def test_agree_is_symmetric_and_leaves_out_what_only_one_annotated(cli, tmp_path):
    words = [["Ann", "met", "Bo", "and", "she", "thanked", "him", "for", "it"]]
    mara = [[[0, 0], [4, 4]], [[2, 2], [6, 6]]]
    bo = [[[0, 0], [4, 4], [6, 6]], [[1, 1], [8, 8]]]
    files = []
    for name, clusterings in (("mara", [mara, mara]), ("bo", [bo])):
        lines = (
            json.dumps({"doc_key": f"d{n}", "sentences": words * (n + 1), "clusters": clusters})
            for n, clusters in enumerate(clusterings)
        )
        files.append(tmp_path / f"{name}.jsonlines")
        files[-1].write_text("\n".join(lines), encoding="utf-8")
    there, back = (json.loads(cli("agree", *pair, "--json").out) for pair in (files, files[::-1]))
    assert there["mentions"] == {"both": 3, "only_a": 1, "only_b": 2}
    assert there["f1"]["mentions"] == pytest.approx(6 / 9)
    assert (back["f1"], back["alpha"]) == (
        pytest.approx(there["f1"]),
        pytest.approx(there["alpha"]),
    )
    assert (there["documents"], back["documents"]) == (1, 1)
    assert there["warnings"] and back["warnings"]
    with pytest.warns(corefscope.CorefscopeWarning):
        assert corefscope.agree(*files).alpha == there["alpha"]

    said = cli("agree", *files, "--view", tmp_path / "view.html")
    assert "error" not in said.out.lower()
    assert "linked_differently" in (tmp_path / "view.html").read_text(encoding="utf-8")


def test_score_does_not_load_the_notes(home):
    code = (
        "import sys, atexit; from corefscope.cli.main import main;"
        "atexit.register(lambda: print({'corefscope.notes', 'sqlite3'} & set(sys.modules)));"
        "main(['score', 'sample', 'bert-base'])"
    )
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True)
    assert done.stdout.endswith("set()\n")
