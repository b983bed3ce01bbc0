import json
from dataclasses import replace

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.report.overview.cards import headline
from corefscope.report.overview.known_scores import stored_test_score
from corefscope.store import Store, open_inputs


def test_the_sample_shows_each_models_stored_test_score(home):
    gold, runs = open_inputs("sample", ["bert-base", "roberta-base"])
    html = headline(evaluate_runs(gold=gold, systems=runs), [0, 1], [])
    for run in runs:
        card = Store().shipped / "models" / run.name / "model.json"
        score = json.loads(card.read_bytes())["scores"]["ontogum:test"]
        assert f"OntoGUM test<b>{100 * score:.1f}</b>" in html


def test_another_model_of_the_same_name_and_an_oracle_get_none(home):
    provenance = Store().load_run("bert-base", "sample").provenance
    assert stored_test_score(provenance)
    assert stored_test_score(replace(provenance, training_data="litbank")) is None
    assert stored_test_score(replace(provenance, oracle="gold mentions")) is None
