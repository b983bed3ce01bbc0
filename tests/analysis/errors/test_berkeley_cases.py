"""Every error, head and mention type against the Berkeley coreference analyser."""

import json

import pytest

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.analysis.records import errors_record
from corefscope.documents import Span
from corefscope.store import open_inputs


@pytest.fixture(
    scope="module",
    params=[("wsj-stanford", "stanford.conll", 463), ("ontogum-dev", "roberta.jsonlines", 1368)],
    ids=lambda case: case[0],
)
def case(request, shared):
    folder, name, total = request.param
    system = shared(f"cases/{folder}/{name}")
    gold, runs = open_inputs(shared(f"cases/{folder}/gold.conll"), [system])
    lines = shared(f"cases/{folder}/{system.stem}.errors.jsonl").read_bytes().splitlines()
    expected = json.loads(shared(f"cases/{folder}/{system.stem}.expected.json").read_bytes())
    (evaluation,) = evaluate_runs(gold=gold, systems=runs)
    return evaluation, [json.loads(line) for line in lines], expected["errors"], total


def test_every_error(case):
    evaluation, documents, _, total = case
    assert sum(len(document["errors"]) for document in documents) == total
    assert len(evaluation.errors(entity_types=False)) == total
    for document in documents:
        errors = evaluation.diagnosis(document["doc"]).errors
        found = [[error.type.value, [list(span) for span in error.spans]] for error in errors]
        assert sorted(found) == sorted(document["errors"])


def test_every_head_and_mention_type(case):
    evaluation, documents, _, _ = case
    for document in documents:
        syntax = evaluation.syntax[document["doc"]]
        for start, end, head, kind in document["mentions"]:
            assert syntax.mention(Span(start, end))[:2] == (head, kind)


def test_counts_operations_and_impacts(case):
    evaluation, _, expected, _ = case
    found = json.loads(json.dumps(errors_record(evaluation)))
    assert found["counts"] == expected["counts"]
    assert found["operations"] == expected["operations"]
    assert found["impact"] == pytest.approx(expected["impact"], abs=1e-9)
