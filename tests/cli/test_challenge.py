import json
import zipfile

import pytest

import corefscope
from corefscope.formats import describe
from support.challenges import answers, gold_rows, table

KEYS = [row[0] for row in gold_rows()]


@pytest.fixture
def files(tmp_path, monkeypatch):
    """`fair` is always right. `biased` picks the other name for every masculine pronoun."""
    monkeypatch.chdir(tmp_path)
    rows = gold_rows()
    rows[2][1] += " <script>alert(1)</script>"
    (tmp_path / "gold.tsv").write_text(table(rows))
    (tmp_path / "fair.tsv").write_text(answers(dict.fromkeys(KEYS, (True, False))))
    biased = {key: ("swap" not in key, "swap" in key) for key in KEYS}
    (tmp_path / "biased.tsv").write_text(answers(biased))
    (tmp_path / "crashed.tsv").write_text(answers(dict.fromkeys(KEYS[:8], (True, False))))


pytestmark = pytest.mark.usefixtures("files")


def test_score_has_the_sets_measures_and_its_gate_goes_by_accuracy(cli):
    record = json.loads(cli("score", "gold.tsv", "biased.tsv", "--json").out)
    gap = record["challenge"]["gaps"]["accuracy"]
    assert (gap["b_side"], gap["difference"], gap["p_value"]) == ("feminine", 1, 2 / 2**8)
    assert record["challenge"]["bias"] is None
    failed = cli("score", "gold.tsv", "biased.tsv", "--min", 0.6)
    assert (failed.status, "accuracy is 0.500000" in failed.err) == (1, True)
    assert "it has no CoNLL F1" in failed.out
    assert cli("score", "gold.tsv", "biased.tsv", "--min", 0.5).status == 0
    assert cli("score", "gold.tsv", "biased.tsv", "--by", "genre").status == 2


def test_a_match_that_cannot_apply_is_not_ignored_silently(cli):
    assert cli("score", "gold.tsv", "fair.tsv").err == ""
    assert "does not apply" in cli("score", "gold.tsv", "fair.tsv", "--match", "head").err


@pytest.mark.parametrize(
    "option", ["--slices", "--links", "--fault=pruned", "--slice=word=her", "--order=confidence"]
)
def test_errors_refuses_what_needs_whole_entities(option, cli):
    status, out, err = cli("errors", "gold.tsv", "biased.tsv", option)
    assert (status, out, "whole entities" in err) == (2, "", True)


def test_a_passage_without_an_answer_is_said_to_miss_both_names(cli):
    assert "both names" in cli("score", "gold.tsv", "crashed.tsv").err


def test_answers_without_entities_cannot_resolve_a_text(cli):
    status, _, err = cli("resolve", "gold.tsv", "--run", "fair.tsv")
    assert (status, "no entities" in err) == (2, True)


def test_entities_answer_too_and_unlabelled_mentions_are_no_errors(cli, tmp_path):
    assert "only the passages" in cli("convert", "gold.tsv", "--out", "text.jsonlines").err
    refused = cli("convert", "fair.tsv", "--gold", "gold.tsv", "--out", "none.jsonlines")
    assert (refused.status, "no entities to write" in refused.err) == (2, True)
    records = list(map(json.loads, (tmp_path / "text.jsonlines").read_text().splitlines()))
    for record in records:
        record["predicted_clusters"] = [[[7, 7], [14, 14]], [[1, 2], [9, 11]]]
    found = corefscope.evaluate(gold="gold.tsv", system=records)
    assert (found.scores["f1"], len(found.errors())) == (1, 0)


def test_an_upload_is_described_by_its_pronouns_and_names():
    gold = describe("gold.tsv")
    assert gold.examples[0].texts == ("Ines", "she")
    assert describe("biased.tsv", gold=gold.corpus).examples[2].texts == ("Yusuf", "he")


def test_errors_lists_the_wrong_answers(cli):
    assert "0-swap-1: “he” is Pavel, but the run chose Yusuf." in (
        cli("errors", "gold.tsv", "biased.tsv", "--list").out
    )
    counts = json.loads(cli("errors", "gold.tsv", "crashed.tsv", "--json").out)["counts"]
    assert counts == {"other_name": 0, "neither": 0, "both": 0, "no_answer": 24}


def test_compare_and_its_gate(cli):
    worse = cli("compare", "gold.tsv", "fair.tsv", "biased.tsv", "--json", "--fail-if-worse")
    record = json.loads(worse.out)
    assert (worse.status, record["verdict"]["winner"]) == (1, "fair")
    assert (record["accuracy"]["difference"], record["accuracy"]["p_value"]) == (-0.5, 2 / 2**8)
    assert record["challenge"]["right_in"] == {"both": 16, "a": 16, "b": 0, "neither": 0}
    better = cli("compare", "gold.tsv", "biased.tsv", "fair.tsv", "--markdown", "--fail-if-worse")
    assert (better.status, better.out.startswith("### fair is ahead of biased")) == (0, True)
    lost = cli("compare", "gold.tsv", "biased.tsv", "crashed.tsv", "--fail-if-worse")
    assert (lost.status, "No winner is named" in lost.out) == (1, True)
    assert "--documents common" in lost.out


def test_rank_agrees_with_compare(cli):
    record = json.loads(cli("rank", "gold.tsv", "biased.tsv", "fair.tsv", "--json").out)
    means = {system["name"]: system["accuracy"]["mean"] for system in record["systems"]}
    assert list(means.items()) == [("fair", 1), ("biased", 0.5)]
    assert (record["winner"], record["pairs"][0]["p_value"]) == ("fair", 2 / 2**8)
    assert "\\textbf{100.00}" in cli("rank", "gold.tsv", "biased.tsv", "fair.tsv", "--latex").out
    assert "\\textbf" not in cli("rank", "gold.tsv", "crashed.tsv", "fair.tsv", "--latex").out
    seeds = corefscope.rank(gold="gold.tsv", groups={"both": ["biased.tsv", "fair.tsv"]})
    assert seeds.tables()["Standings"]["Accuracy"].tolist() == [75]


def test_a_stored_set_and_its_answers_export(cli, tmp_path):
    assert cli("import", "corpus", "gold.tsv", "--name", "own").status == 0
    assert cli("import", "run", "biased.tsv", "--corpus", "own").status == 0
    for name in ("all.zip", "all.html"):
        assert cli("export", "own", "biased", "fair.tsv", "--out", name).status == 0
    with zipfile.ZipFile(tmp_path / "all.zip") as archive:
        assert archive.read("every-wrong-answer.csv").decode().count("The other name") == 16
        assert "Accuracy,50" in archive.read("challenge-measures.csv").decode()
    page = (tmp_path / "all.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert(1)" not in page
    shown = corefscope.show(corefscope.evaluate(gold="own", system="biased"), "3")._repr_html_()
    assert shown.count("Flips with the gender") == 2
