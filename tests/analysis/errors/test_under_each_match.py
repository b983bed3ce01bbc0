"""The errors of files with zeros, gaps and heads."""

from dataclasses import replace
from itertools import product

import pytest

from corefscope.analysis.errors.impact import fixed
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Mention, clustering
from support.clusterings import evaluations_of
from support.corefud import conllu, evaluation_of, random_pair


def with_one_type_fixed(evaluation, kind):
    """A new run, to be matched and scored afresh."""
    predictions = {}
    for key, diagnosis in evaluation.diagnoses.items():
        prediction = evaluation.run.predictions[key]
        golds = {span: span for entity in diagnosis.gold for span in entity}
        # A mention that only looks like the gold's cannot be written beside it.
        entities = [
            [golds.get(span, span) for span in entity if not getattr(span, "unmatched", False)]
            for entity in fixed(diagnosis, kind)
        ]
        heads = {span: head for span, head in prediction.heads.items() if span not in golds}
        predictions[key] = replace(prediction, entities=clustering(entities), heads=heads)
    run = replace(evaluation.run, predictions=predictions)
    return evaluate_runs(gold=evaluation.gold, systems=[run], scoring=evaluation.scoring)[0]


@pytest.mark.parametrize(
    ("match", "zeros"), [*product(("exact", "partial", "head"), ("dependent", "linear"))]
)
def test_fixing_every_error_gives_100(match, zeros):
    evaluation = evaluation_of(*random_pair(match, 15), match=match, zeros=zeros, singletons="keep")
    errors = evaluation.errors()
    assert evaluation.conll_f1 < 0.5 and errors["id"].is_unique
    assert {"zero", "pronoun"} <= set(errors["mention_type"])
    for kind in list(ErrorType) * 4:
        if evaluation.error_counts[kind]:
            evaluation = with_one_type_fixed(evaluation, kind)
    assert not any(evaluation.error_counts.values())
    assert evaluation.conll_f1 == pytest.approx(1)


def test_a_wrongly_linked_zero_is_a_pronoun_link_error_in_its_place():
    first = "Ana/(e1--1) met Bo/(e2--1) and him/(e2--1) her/(e1--1)"
    gold, system = (conllu(first, f"Then _2:nsubj/({e}--1) left") for e in ("e1", "e2"))
    errors = evaluation_of(gold, system).errors(mention_type="zero")
    assert list(errors["type"]) == ["conflated_entities", "divided_entity"]
    row = errors.iloc[0]
    assert (row.left[-4:], row.text, row.right, row.pronoun_link) == ("Then", "∅", "left", True)
    assert row.explanation == "“∅” belongs with “Ana”, but was joined to “Bo”."
    assert isinstance(row.spans[0], Mention) and row.zeros == 1


def test_a_match_by_head_is_no_span_error_and_the_systems_words_are_kept():
    gold = conllu("Ana/(e1--1 Lind/e1) said she/(e1--1) left")
    system = conllu("Ana/(e1--1) Lind said she/(e1--1) left")
    assert list(evaluation_of(gold, system, match="exact").errors()["type"]) == ["span_error"]
    diagnosis = evaluation_of(gold, system, match="head").diagnosis("doc")
    assert not diagnosis.errors and diagnosis.written == {(0, 1): (0, 0)}


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("native-like", 1),
        ("Edleston's", 1),
        ("edleston 's boat", 1),
        ("Edleston’s", 1),
        ("don't", 1),
        ("isn't", 1),
        ("北京大学", 1),
        ("native", 1),
        ("nativelike", 0),
        ("anyone", 0),
        ("Edle", 0),
    ],
)
def test_the_word_filter_finds_words_as_they_are_displayed(typed, found):
    gold = "[native - like]1 [Edleston 's boat]2 [do n't]3 [北京 大学]4 [any one]5 [is n’t]6"
    (evaluation,) = evaluations_of(gold, ())
    assert len(evaluation.errors(word=typed)) == found
