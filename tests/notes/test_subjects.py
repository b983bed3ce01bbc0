"""A mistake's name, and the score with some mistakes forgiven."""

from dataclasses import replace

import pytest
from hypothesis import given, settings

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Document, EmptyNode, Mention, Span
from corefscope.notes.columns import errors_of, mistake_ids, sample_of
from corefscope.notes.forgiving import forgive
from corefscope.notes.subjects import mistakes, subject_of
from corefscope.options import Scoring
from support import corefud
from support.clusterings import WORDS, clusterings, evaluations_of, run_of
from support.scenes import harbour, harbour_evaluations

GOLD = "[Ann]1 met [Bo]2 and [Cy]3 . [Ann]1 , [Bo]2 and [Cy]3 saw [her]1 ."


def named(evaluation, kind):
    found = mistakes(evaluation, "doc")
    return [subject.id for error, subject in found.items() if f":{kind}:" in error]


def test_stored_names_never_change():
    (evaluation,) = evaluations_of(GOLD, GOLD.replace("[her]1", "[her]2"))
    assert set(mistake_ids(evaluation)) == {"d7e393750718fd89:conflated_entities:f2ef094516701167"}


def test_a_piece_put_with_another_entity_is_another_mistake():
    with_bo, with_cy, also_bo = evaluations_of(
        GOLD,
        GOLD.replace("[her]1", "[her]2"),
        GOLD.replace("[her]1", "[her]3"),
        GOLD.replace("[her]1", "[her]2").replace("[Bo]2", "Bo", 1),
    )
    assert mistakes(with_bo, "doc").keys() == mistakes(with_cy, "doc").keys()
    assert named(with_bo, "conflated_entities") != named(with_cy, "conflated_entities")
    assert named(with_bo, "conflated_entities") == named(also_bo, "conflated_entities")
    assert named(with_bo, "conflated_entities") == named(with_bo, "divided_entity")


def test_errors_with_one_id_and_other_mentions_are_other_mistakes():
    gold = "[Ann]1 saw rain , rain and rain . [She]1 left ."
    a, b = evaluations_of(
        gold,
        "[Ann]1 saw [rain]2 , [rain]2 and rain . [She]1 left .",
        "[Ann]1 saw [rain]2 , rain and [rain]2 . [She]1 left .",
    )
    assert mistakes(a, "doc").keys() == mistakes(b, "doc").keys()
    assert mistake_ids(a) != mistake_ids(b)


def test_zeros_and_gaps_are_told_from_the_words_that_they_lie_among():
    corpus, _ = harbour()
    first, second = EmptyNode(3), EmptyNode(3, number=2)
    spans = [
        Span(3, 3),
        Span(3, 5),
        Mention(3, 3, nodes=(first,), zero=first),
        Mention(3, 3, nodes=(second,), zero=second),
        Mention(3, 5, parts=(Span(3, 3), Span(5, 5))),
    ]
    ids = {subject_of(corpus, "harbour", "missing_mention", [span]).id for span in spans}
    assert len(ids) == len(spans)


def test_names_survive_new_names_for_corpus_document_and_run():
    corpus, (run, *_) = harbour()
    documents = tuple(replace(d, key=f"new/{d.key}") for d in reversed(corpus.documents))
    predictions = {f"new/{key}": found for key, found in run.predictions.items()}
    again = replace(run, name="again", predictions=predictions)
    (evaluation,) = evaluate_runs(
        gold=Corpus("other", documents), systems=[again], scoring=Scoring(syntax="words")
    )
    assert sorted(mistake_ids(evaluation)) == sorted(mistake_ids(harbour_evaluations()[0]))


def test_a_sample_is_seeded_holds_a_mistake_once_and_grows_at_its_end():
    errors = errors_of(harbour_evaluations(), typed=False)
    whole = list(sample_of(errors, 100)["mistake"])
    assert sorted(whole) == sorted(set(errors["mistake"]))
    assert len(whole) < len(errors)
    assert list(sample_of(errors[::-1], 3)["mistake"]) == whole[:3]
    assert list(sample_of(errors, 100, seed=1)["mistake"]) != whole


def test_forgiving_one_error_gives_the_score_of_a_run_without_it():
    wrong = GOLD.replace("[her]1", "[her]2")
    both, other_only = evaluations_of(
        GOLD, wrong.replace("[Cy]3 saw", "Cy saw"), GOLD.replace("[Cy]3 saw", "Cy saw")
    )
    found = forgive(both, named(both, ErrorType.CONFLATED_ENTITIES))
    assert found == (2, both.conll_f1, pytest.approx(other_only.conll_f1))


@settings(max_examples=30)
@given(clusterings(), clusterings())
def test_forgiving_every_error_gives_a_perfect_score(gold, system):
    words = tuple(("he", "Bo", "ship")[i % 3] for i in range(len(WORDS)))
    document = Document("doc", words, entities=gold)
    for singletons in ("keep", "drop") if any(len(entity) > 1 for entity in gold) else ():
        (evaluation,) = evaluate_runs(
            gold=Corpus("c", (document,)),
            systems=[run_of(document, system)],
            scoring=Scoring(singletons=singletons, syntax="words"),
        )
        found = forgive(evaluation, set(mistake_ids(evaluation)))
        assert found.conll_f1_if_forgiven == pytest.approx(1)


@pytest.mark.parametrize("match", ["exact", "head"])
def test_forgiving_works_on_zeros_gaps_and_heads(match):
    for seed in range(5):
        evaluation = corefud.evaluation_of(*corefud.random_pair(seed), match=match)
        assert forgive(evaluation, ()).conll_f1_if_forgiven == pytest.approx(evaluation.conll_f1)
        everything = forgive(evaluation, set(mistake_ids(evaluation)))
        assert everything.conll_f1_if_forgiven == pytest.approx(1)
