import pytest

import corefscope
from corefscope.report.elements.tables import Cell
from corefscope.report.overview.tables import errors_behind, form_table, score_table
from support.many_runs import RIGHT, WORDS, write


@pytest.mark.parametrize("part", ["Precision", "Recall", "F1"])
def test_the_mentions_score_opens_only_errors_with_a_mention_that_lowers_it(part):
    evaluation = corefscope.evaluate(gold="sample", system="bert-base", syntax="words")
    gold, system = (
        {(key, span) for key, entities in side.items() for entity in entities for span in entity}
        for side in (evaluation.gold_entities, evaluation.system_entities)
    )
    wrong = {"Precision": system - gold, "Recall": gold - system, "F1": gold ^ system}[part]
    found = errors_behind(Cell("Mentions", ("bert-base", part), 90.0), "drop")
    errors = evaluation.errors(entity_types=False, **found)
    assert len(errors) > 20
    assert all(any((row.document, s) in wrong for s in row.spans) for row in errors.itertuples())


def test_a_perfect_score_opens_nothing():
    assert errors_behind(Cell("MUC", ("a", "Precision"), 100.0), "drop") is None


@pytest.mark.parametrize(("metric", "listed"), [("MUC", ["d1"]), ("B³", ["d0", "d1"])])
def test_muc_opens_no_error_on_a_singleton(tmp_path, metric, listed):
    gold = write(tmp_path / "gold.jsonl", [[*RIGHT, [[1, 1]]], RIGHT])
    system = write(tmp_path / "out.jsonl", [[*RIGHT, [[5, 5]]], RIGHT[:1]])
    evaluation = corefscope.evaluate(gold=gold, system=system, singletons="keep", syntax="words")
    found = errors_behind(Cell(metric, ("out", "Recall"), 50.0), "keep")
    assert list(evaluation.errors(entity_types=False, **found)["document"]) == listed


@pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
def test_a_changed_text_is_scored_apart(tmp_path):
    system = [
        {"doc_key": "d0", "sentences": [[*WORDS, "0"]], "clusters": RIGHT},
        {"doc_key": "d1", "sentences": [["Ann", "mat", *WORDS[2:], "1"]], "clusters": RIGHT[:1]},
    ]
    gold = write(tmp_path / "gold.jsonl", [RIGHT] * 2)
    frame = form_table(corefscope.evaluate(gold=gold, system=system, syntax="words")).frame
    assert frame["CoNLL F1"].round(1).to_dict() == {"Unchanged": 100, "Changed": 66.7, "All": 85.7}


def test_a_gold_without_zeros_has_no_score_of_zeros(cli):
    runs = corefscope.evaluate_all(gold="sample", systems=["bert-base"], match="head")
    rows = list(score_table(runs).frame.index)
    assert "Zeros" not in rows and "CoNLL" in rows
    printed = cli("score", "sample", "bert-base", "--match", "head").out
    assert "Zeros" not in printed and "LEA" in printed
