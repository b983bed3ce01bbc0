"""The antecedents that the view gets for a mention, and the page on links for each kind of run."""

from corefscope.documents import Span
from corefscope.report.links.reliability import reliability_blocks
from corefscope.report.viewer import document_view, list_view
from corefscope.report.writers.markdown import markdown_blocks
from support.clusterings import document_of, evaluations_of
from support.links import linked_run

GOLD = "[Mara]1 met [Ivo]2 . [She]1 liked [him]2 ."
DOCUMENT, MARA, IVO = document_of(GOLD), Span(0, 0), Span(2, 2)


def evaluations():
    """Runs with probabilities, with raw scores, and with no links."""
    sure = {"Mara": [], "Ivo": [], "She": [("Ivo", 0.6, 2), ("Mara", 0.3, 1), (None, 0.1, 0)]}
    scored = {"Ivo": [], "She": [("Ivo", None, 7.5)], "him": [("Ivo", None, 9.0)]}
    runs = linked_run(DOCUMENT, sure), linked_run(DOCUMENT, scored, "b", detection=False)
    return evaluations_of(DOCUMENT, *runs, GOLD)


def test_each_run_has_its_answers_with_the_golds_marked():
    mentions = document_view(evaluations(), "doc").payload["scene"]["weighed"]["mentions"]
    assert mentions["4-4"][1] == [
        [(IVO, False, 0.6, None), (MARA, True, 0.3, None), (None, False, 0.1, None)],
        [(IVO, False, 0.5, 7.5), (MARA, True, None, "not kept")],
        "This run has no link probabilities.",
    ]
    assert mentions["6-6"][1][0] == "It was not a candidate: pruned."


def test_a_listed_error_brings_its_link_a_second_run_and_the_antecedents_words():
    runs = evaluations()
    (item,) = list_view(runs, runs[0].errors(type="conflated_entities"), beside=False).payload[
        "items"
    ]
    (card,), weighed = item["scene"]["cards"], item["scene"]["weighed"]
    assert (card["weigh"], card["faults"]) == ((4, 4), ["Lost narrowly: “She” → “Ivo” (60%)"])
    assert [column["name"] for column in weighed["columns"]] == ["a", "b"]
    assert weighed["lines"]["0-0"] == ("", "Mara", "met Ivo . She liked him .")


def test_raw_scores_are_never_called_probabilities():
    _, scored, bare = evaluations()
    text = markdown_blocks(list(reliability_blocks([scored], [0])))
    assert "with a score of at least 9." in text
    assert "probabilit" not in text.replace("b has no link probabilities", "").partition("|")[0]
    assert "c has no link probabilities" in markdown_blocks(list(reliability_blocks([bare], [0])))
