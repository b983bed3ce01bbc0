"""Each error's cause and link, in cases worked out by hand, and then on a shipped run."""

from dataclasses import replace
from itertools import chain

import pytest

from corefscope import evaluate
from corefscope.analysis.errors.diagnosis import owners
from corefscope.documents import Run, clustering
from corefscope.systems.threshold import with_sure_links
from support.clusterings import document_of, evaluations_of
from support.links import linked_evaluation, linked_run

GOLD = "[Mara]1 met [Ivo]2 . Rain fell . [She]1 liked [him]2 ."
RIGHT = {"Mara": [], "Ivo": [], "She": [("Mara", 0.8, 2)], "him": [("Ivo", 0.7, 2)]}


def causes(evaluation):
    rows = evaluation.errors(entity_types=False)[["type", "fault", "link_text"]]
    return {kind: (fault, link) for kind, fault, link in rows.to_numpy().tolist()}


@pytest.mark.parametrize(
    ("others", "fault"),
    [
        ([("Mara", 0.3, 1.0)], "lost narrowly"),  # A weight of 1/e, which is over a third.
        ([("Mara", 0.3, 0.8)], "lost clearly"),
        ([(None, 0.3, 0.0)], "antecedent not kept"),
    ],
)
def test_a_conflation_names_its_link_and_how_the_right_antecedent_lost(others, fault):
    evaluation = linked_evaluation(GOLD, RIGHT | {"She": [("Ivo", 0.6, 2.0), *others]})
    assert causes(evaluation)["conflated_entities"] == (fault, "“She” → “Ivo”")
    (row,) = evaluation.errors(type="conflated_entities", fault=fault).itertuples()
    assert (row.link, row.probability, row.confidence) == (((7, 7), (2, 2)), 0.6, 0.6)


def test_an_antecedent_that_the_detector_lost_is_no_candidate():
    answers = {"Ivo": [], "She": [("Ivo", 0.6, 2.0)], "him": RIGHT["him"]}
    found = causes(linked_evaluation(GOLD, answers))
    assert found["conflated_entities"] == ("antecedent not proposed", "“She” → “Ivo”")


def test_a_missed_entity_is_traced_to_the_detector_or_to_the_link_that_was_not_made():
    unlinked = RIGHT | {"She": [(None, 0.9, 0.0), ("Mara", 0.1, -3.0)]}
    expected = {"missing_entity": ("lost clearly", "“She” → no antecedent")}
    assert causes(linked_evaluation(GOLD, unlinked)) == expected
    pruned = {words: own for words, own in RIGHT.items() if words != "She"}
    assert causes(linked_evaluation(GOLD, pruned)) == {"missing_entity": ("pruned", "")}


def test_an_extra_span_is_no_mention_unless_it_is_a_gold_singleton():
    answers = RIGHT | {"Rain": [("Ivo", 0.5, 0.5), (None, 0.5, 0.0)]}
    expected = "“Rain” → “Ivo”"
    assert causes(linked_evaluation(GOLD, answers)) == {
        "extra_mention": ("not a mention", expected)
    }
    with_singleton = linked_evaluation(GOLD.replace("Rain", "[Rain]3"), answers)
    assert causes(with_singleton) == {"extra_mention": ("lost narrowly", expected)}


def test_a_piece_that_opens_its_entity_was_joined_by_a_later_mentions_link():
    gold = "[He]1 said [he]1 saw [Ivo]2 and [Lind]2 ."
    answers = {"He": [], "he": [("He", 0.9, 5)], "Lind": [("Ivo", 0.9, 5)]}
    answers["Ivo"] = [("he", 0.4, 3.0), (None, 0.6, 0.0)]
    assert causes(linked_evaluation(gold, answers)) == {
        "conflated_entities": ("lost clearly", "“Ivo” → “he”")
    }


def test_a_conflation_that_no_link_made_was_joined_by_name():
    document = document_of(GOLD)
    found = linked_run(document, RIGHT).predictions["doc"]
    joined = replace(found, entities=clustering([chain(*found.entities)]))
    (evaluation,) = evaluations_of(document, Run("a", {"doc": joined}))
    assert causes(evaluation) == {"conflated_entities": ("joined by name", "")}


def test_a_run_without_candidates_names_its_links_but_no_cause():
    evaluation = linked_evaluation(GOLD, RIGHT | {"She": [("Ivo", None, 2.5)]}, detection=False)
    assert causes(evaluation)["conflated_entities"] == ("", "“She” → “Ivo”")
    assert evaluation.causes().empty


def test_fixing_the_only_cause_gains_all_that_is_lost():
    evaluation = linked_evaluation(GOLD, RIGHT | {"She": [("Ivo", 0.6, 2), ("Mara", 0.3, 1.5)]})
    ((fault, count, impact),) = evaluation.causes().to_numpy().tolist()
    assert (fault, count) == ("lost narrowly", len(evaluation.errors()))
    assert impact == pytest.approx(1 - evaluation.conll_f1)


@pytest.mark.parametrize("match", ["exact", "head"])
def test_every_error_of_a_shipped_run_has_a_cause_and_every_conflation_a_wrong_link(match):
    evaluation = evaluate(gold="sample", system="bert-base", match=match)
    errors = evaluation.errors(entity_types=False)
    assert "" not in set(errors["fault"])
    assert evaluation.causes()["count"].sum() == len(errors)
    links = evaluation.links().set_index(["document", "start", "end"])
    for row in errors[errors["type"] == "conflated_entities"].itertuples():
        link = links.loc[(row.document, *row.link[0])]
        assert (link["correct"], link["probability"]) == (False, row.probability)
        entity = owners(evaluation.run.entities(row.document))
        assert entity[row.link[0]] == entity[row.link[1]]


@pytest.mark.parametrize(
    ("answers", "fault"),
    [
        ([("Mara", 0.6, 2.0), (None, 0.4, 0.0)], "under the threshold"),
        ([("Ivo", 0.6, 3.0), ("Mara", 0.3, 1.0), (None, 0.1, 0.0)], "lost clearly"),
    ],
)
def test_a_threshold_is_the_cause_only_where_it_cut_a_right_link(answers, fault):
    document = document_of(GOLD)
    run = with_sure_links(linked_run(document, RIGHT | {"She": answers}), 0.65)
    (evaluation,) = evaluations_of(document, run)
    assert causes(evaluation) == {"missing_entity": (fault, "“She” → no antecedent")}
