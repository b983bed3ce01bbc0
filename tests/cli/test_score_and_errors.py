import io
import json
import subprocess
import sys
from contextlib import redirect_stdout

import pytest

from corefscope.cli.console import print_figures, print_table

WORDS = [["Mara", "met", "[bold]Ivo\x1b[2J", "."], ["She", "liked", "him", "."]]
GOLD = [[[0, 0], [4, 4]], [[2, 2], [6, 6]]]
SYSTEM = [[[2, 2], [4, 4], [6, 6]]]


@pytest.fixture
def files(tmp_path):
    gold, system = tmp_path / "gold.jsonlines", tmp_path / "system.jsonlines"
    record = {"doc_key": "nw/a_0", "sentences": WORDS, "clusters": GOLD}
    gold.write_text(json.dumps(record), encoding="utf-8")
    system.write_text(json.dumps(record | {"predicted_clusters": SYSTEM}), encoding="utf-8")
    return gold, system


def test_score_prints_a_table_and_a_signature(cli, files):
    status, out, err = cli("score", *files, "--by", "genre")
    assert (status, err) == (0, "")
    rows = [line.split() for line in out.splitlines()]
    assert ["MUC", "50.00", "50.00", "50.00"] in rows
    assert ["Mentions", "100.00", "75.00", "85.71"] in rows
    assert "Singletons were dropped" in out and "|singletons:drop|" in out
    assert any(row[:1] == ["nw"] for row in rows)


def test_a_file_with_gold_and_predictions_is_scored_alone(cli, files):
    alone, apart = (json.loads(cli("score", *given, "--json").out) for given in (files[1:], files))
    assert alone["metrics"] == apart["metrics"]


def test_errors_are_listed_as_text_whatever_the_words_are(cli, files):
    out = cli("errors", *files, "--list", "--syntax", "words").out
    assert "“She” belongs with “Mara”, but was joined to “[bold]Ivo\ufffd[2J”." in out
    record = json.loads(cli("errors", *files, "--list", "--json", "--syntax", "words").out)
    assert [error["spans"] for error in record["errors"]] == [[[4, 4]], [[4, 4]]]
    assert record["counts"]["conflated_entities"] == record["counts"]["divided_entity"] == 1


@pytest.mark.parametrize("command", ["score", "errors"])
def test_a_bad_file_ends_with_status_2_and_one_message(cli, files, command):
    files[1].write_text(
        '\n{"doc_key": "nw/a_0", "clusters": [[[0, 0], [4, 40]]]}', encoding="utf-8"
    )
    status, out, err = cli(command, *files)
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert "system.jsonlines, line 2" in err


def test_an_error_message_cannot_steer_the_terminal(cli, files):
    files[1].write_text(
        json.dumps({"doc_key": "\x1b[2J", "sentences": WORDS, "clusters": [[[0, 0], [4, 40]]]}),
        encoding="utf-8",
    )
    status, _, err = cli("score", *files)
    assert status == 2 and "[2J" in err and "\x1b" not in err


def test_output_in_a_windows_code_page_escapes_what_it_lacks(cli, files, monkeypatch):
    redirected = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", redirected)
        assert cli("score", *files).status == 0
    printed = redirected.buffer.getvalue().decode("cp1252")
    assert "B³" in printed and r"CEAF \u03c61" in printed


def test_figures_print_as_any_table_does():
    header, rows = ["Metric", "F1"], [["CEAF φ1", "undefined"], ["B³", "1.00"], ["CoNLL F1", ""]]
    printed = []
    for draw in (print_figures, print_table):
        with redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True)) as out:
            draw(header, rows)
        printed.append(out.buffer.getvalue().decode())
    assert printed[0] == printed[1] != ""


@pytest.mark.parametrize(
    ("command", "unwanted"),
    [
        ("score", {"rich", "pandas", "spacy", "torch", "streamlit", "plotly"}),
        ("--help", {"numpy", "pandas", "spacy", "torch", "streamlit", "plotly"}),
    ],
)
def test_heavy_libraries_stay_unloaded(files, command, unwanted):
    arguments = [command, *files] if command == "score" else [command]
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "corefscope", *arguments],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.split("|")[-1].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and not loaded & unwanted


@pytest.mark.parametrize(("minimum", "status"), [(0.69, 0), (0.70, 1), (69, 2)])
def test_a_minimum_gates_a_pipeline(cli, minimum, status):
    outcome = cli("score", "sample", "bert-base", "--min", minimum, "--json")
    assert outcome.status == status
    assert ("below the minimum of 0.7" in outcome.err) == (status == 1)
    assert ("conll_f1" in outcome.out) == (status < 2)


def test_errors_says_why_and_lists_a_slice_surest_first(cli):
    asked = "errors", "sample", "bert-base", "--slices", "--links", "--order", "confidence"
    whole = json.loads(cli(*asked, "--json").out)
    assert sum(cause["count"] for cause in whole["causes"]) == len(whole["errors"])
    assert len(whole["links"]["bins"]) == 10
    sure = [row["probability"] for row in whole["errors"] if row["link"]]
    assert sure == sorted(sure, reverse=True)
    weak = whole["slices"][0]
    out = cli(*asked, "--slice", weak["slice"]).out
    assert f"Listed by slice: {weak['errors']:,} errors" in out
    assert weak["label"] in out and f"“{whole['causes'][0]['fault']}”" in out
    assert "The detector did not propose any correct antecedent" in out
    assert "can be negative" not in out


def test_errors_explains_a_negative_gain(cli, tmp_path):
    both = {
        "doc_key": "d",
        "sentences": [["Nora", "called", "her", "brother", ".", "He", "said", "she", "left"]],
        "clusters": [[[0, 0], [2, 2], [7, 7]], [[2, 3], [5, 5]]],
        "predicted_clusters": [[[0, 0], [2, 2]], [[2, 3], [5, 5], [7, 7]]],
    }
    (path := tmp_path / "both.jsonlines").write_text(json.dumps(both))
    assert "A gain can be negative" in cli("errors", path).out
