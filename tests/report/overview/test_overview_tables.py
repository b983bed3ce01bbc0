import pytest

import corefscope
from corefscope.report.elements.tables import Cell
from corefscope.report.overview.tables import form_table, types_behind
from support.many_runs import RIGHT, WORDS, write


@pytest.mark.parametrize("part", ["Precision", "Recall", "F1"])
def test_the_mentions_score_opens_only_errors_with_a_mention_that_lowers_it(part):
    evaluation = corefscope.evaluate(gold="sample", system="bert-base", syntax="words")
    gold, system = (
        {(key, span) for key, entities in side.items() for entity in entities for span in entity}
        for side in (evaluation.gold_entities, evaluation.system_entities)
    )
    wrong = {"Precision": system - gold, "Recall": gold - system, "F1": gold ^ system}[part]
    types = types_behind(Cell("Mentions", ("bert-base", part), 90.0))
    errors = evaluation.errors(entity_types=False, type=types)
    assert len(errors) > 20
    assert all(any((row.document, s) in wrong for s in row.spans) for row in errors.itertuples())


def test_a_perfect_score_opens_nothing():
    assert types_behind(Cell("MUC", ("a", "Precision"), 100.0)) is None


@pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
def test_a_changed_text_is_scored_apart(tmp_path):
    system = [
        {"doc_key": "d0", "sentences": [[*WORDS, "0"]], "clusters": RIGHT},
        {"doc_key": "d1", "sentences": [["Ann", "mat", *WORDS[2:], "1"]], "clusters": RIGHT[:1]},
    ]
    gold = write(tmp_path / "gold.jsonl", [RIGHT] * 2)
    frame = form_table(corefscope.evaluate(gold=gold, system=system, syntax="words")).frame
    assert frame["CoNLL F1"].round(1).to_dict() == {"Unchanged": 100, "Changed": 66.7, "All": 85.7}
