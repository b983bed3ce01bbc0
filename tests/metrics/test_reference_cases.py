"""Every metric against the Perl reference scorer, and LEA against the CorefUD scorer."""

import json

import pytest


def assert_scores(outcome, expected):
    assert outcome.status == 0, outcome.err
    found = json.loads(outcome.out)
    assert found["conll_f1"] == pytest.approx(expected["conll_f1"], abs=1e-9)
    for metric, score in expected["metrics"].items():
        assert found["metrics"][metric] == pytest.approx(score, abs=1e-9), metric


def test_the_reference_scorers_own_cases(shared, cli):
    folder = shared("cases/reference-scorer")
    expected = json.loads(shared("cases/reference-scorer/expected.json").read_bytes())
    assert len(expected) == 36
    for response, scores in expected.items():
        key = folder / f"{response.rsplit('-', 1)[0]}.key"
        assert_scores(cli("score", key, folder / response, "--singletons=keep", "--json"), scores)


@pytest.mark.parametrize(
    ("case", "gold", "system"),
    [
        ("wsj-stanford", "gold.conll", "stanford.conll"),
        ("ontogum-dev", "gold.conll", "roberta.jsonlines"),
        ("kitmus", "gold.jsonlines", "bert4coref.jsonlines"),
        ("kitmus", "gold.jsonlines", "c2f.jsonlines"),
        ("kitmus", "gold.jsonlines", "stanford-neural.jsonlines"),
        ("books", "maverick.jsonl", "booknlp.jsonl"),
    ],
)
def test_real_systems(shared, cli, case, gold, system):
    gold, system = shared(f"cases/{case}/{gold}"), shared(f"cases/{case}/{system}")
    expected = json.loads(shared(f"cases/{case}/{system.stem}.expected.json").read_bytes())
    assert_scores(cli("score", gold, system, "--singletons=keep", "--json"), expected["score"])
