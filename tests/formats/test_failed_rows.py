"""A JSON row in which a system failed is a missing document, and never an answer."""

import json

import pytest

from corefscope.formats import read_corpus, read_run
from support.small_files import (
    GOLD,
    RIGHT,
    WORDS,
    answer,
    jsonl,
    lines,
    moved,
)


@pytest.mark.parametrize(
    "crashed",
    [
        {"predicted_clusters": None},
        {"clusters": RIGHT, "predicted_clusters": None},
        {"predicted_clusters": [], "error": "Out of memory"},
        {"sentences": [WORDS], "error": "Out of memory"},
        {"clusters": [], "error": "Out of memory", "meta": {"model": "x"}},
        {"gold_clusters": RIGHT, "clusters": None},
        {"clusters": RIGHT, "pred_clusters": None},
        {"clusters": RIGHT, "error": "Out of memory"},
        {"status": "failed", "message": "timeout"},
        {"status": "FAILED"},
    ],
)
def test_a_row_without_an_answer_is_a_missing_document(crashed, files, cli, tmp_path):
    gold, system = files(GOLD, jsonl("a", **crashed) + jsonl("b", predicted_clusters=RIGHT))
    copies = tmp_path / "copy.jsonl", tmp_path / "copy.conll"
    for copy in copies:
        assert cli("convert", system, "--gold", gold, "--out", copy).status == 0
    for file in (system, *copies):
        assert cli("compare", gold, gold, file, "--fail-if-worse").status == 1
        scored = json.loads(cli("score", gold, file, "--documents", "common", "--json").out)
        assert scored["conll_f1"] == 1


@pytest.mark.parametrize(
    ("name", "answered", "fields"),
    [
        ("span_clusters", moved(RIGHT, 0, 1), {"cased_words": WORDS}),
        ("clusters_token_offsets", RIGHT, {"tokens": WORDS}),
        ("clusters_token_offsets", RIGHT, {"tokens": WORDS, "doc_id": ""}),
        ("clusters", [["Ada", "She"]], {}),
        ("response", answer("b", "[Ada](#cluster_0)")["response"], {}),
    ],
)
def test_null_is_a_missing_document_in_every_format(name, answered, fields, files):
    rows = jsonl("a", **fields, **{name: None}) + jsonl("b", **fields, **{name: answered})
    gold, system = files(GOLD, rows)
    assert [*read_run(system, gold=read_corpus(gold)).predictions] == ["b"]


@pytest.mark.parametrize("row", [{}, {"text": " ".join(WORDS)}, {"status": "timeout"}])
def test_a_row_without_the_others_answer_is_no_refusal(row, files):
    gold, system = files(GOLD, lines(answer("a", "[Ada](#cluster_0)")) + jsonl("b", **row))
    assert [*read_run(system, gold=read_corpus(gold)).predictions] == ["a"]


def test_the_gold_beside_a_failure_is_never_the_answer(files, cli):
    status, _, error = cli("score", *files(GOLD, jsonl(clusters=RIGHT, error="Out of memory")))
    assert (status, "every request failed" in error) == (2, True)


@pytest.mark.parametrize("status", ["ok", {"code": 200}])
def test_an_empty_list_with_a_status_of_success_is_an_answer(status, files):
    empty = jsonl("b", predicted_clusters=[], request={}, status=status)
    gold, system = files(GOLD, jsonl("a", predicted_clusters=RIGHT) + empty)
    assert [*read_run(system, gold=read_corpus(gold)).predictions] == ["a", "b"]


def test_a_first_row_of_text_does_not_make_refusals_of_the_offsets(files, cli):
    system = jsonl("a", message="timeout") + jsonl("b", predicted_clusters=RIGHT)
    status, _, error = cli("score", *files(GOLD, system))
    assert (status, "line 2" in error, "has offsets" in error) == (2, True, True)
