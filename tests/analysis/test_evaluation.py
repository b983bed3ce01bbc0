import math
from dataclasses import replace
from functools import partial

import pytest

from corefscope.analysis.findings import findings
from corefscope.documents import (
    Candidate,
    Corpus,
    Detection,
    Document,
    Prediction,
    Provenance,
    Run,
    Span,
)
from corefscope.problems import CorefscopeError
from support.clusterings import bracketed, evaluations_of, run_of

WORDS, WITH_SINGLETON = bracketed("[Mara]1 sold [her]1 boat to [Ivo]2")
LINKED = WITH_SINGLETON[:1]
DOCUMENT = Document("doc", WORDS, entities=WITH_SINGLETON)
GOLD = Corpus("gold", (DOCUMENT,))


evaluated = partial(evaluations_of, singletons="auto")


def test_auto_keeps_the_singletons_of_a_gold_that_annotates_them():
    full, linker = run_of(DOCUMENT, WITH_SINGLETON, "full"), run_of(DOCUMENT, LINKED, "linker")
    full, linker = evaluated(GOLD, full, linker)
    assert "singletons:keep|syntax:words" in linker.signature
    assert (full.conll_f1, linker.conll_f1) == pytest.approx((1, 37 / 45))
    assert (full.lacks_singletons, linker.lacks_singletons) == (False, True)
    assert linker.conll_f1_without_singletons == 1


@pytest.mark.parametrize(
    ("entities", "choices", "message"),
    [
        ((), {}, "no gold mention"),
        (WITH_SINGLETON[1:], {"singletons": "drop"}, "only singletons"),
        (LINKED, {"singletons": "all"}, "Choose from: auto, keep, drop"),
    ],
)
def test_nothing_to_score_is_an_error_and_never_zero(entities, choices, message):
    gold = Corpus("gold", (replace(DOCUMENT, entities=entities),))
    with pytest.raises(CorefscopeError, match=message):
        evaluated(gold, run_of(DOCUMENT, LINKED), **choices)


def test_scores_by_group_are_sums_and_an_empty_document_is_undefined():
    documents = [
        replace(DOCUMENT, key="found", genre="news"),
        replace(DOCUMENT, key="lacking", genre="news"),
        replace(DOCUMENT, key="empty", genre="talk", entities=()),
    ]
    gold = Corpus("gold", tuple(documents))
    (evaluation,) = evaluated(gold, run_of(documents[0], LINKED), singletons="drop")
    found, lacking, empty = evaluation.documents()["conll_f1"]
    assert (found, lacking, math.isnan(empty)) == (1, 0, True)
    news = evaluation.scores("genre").set_index(["genre", "metric"]).loc["news", "muc"]
    assert news.tolist() == pytest.approx([1, 1 / 2, 2 / 3, 2])
    muc = evaluation.scores(intervals=True).set_index("metric").loc["muc"]
    assert math.isnan(muc["recall_low"])  # Three documents are too few.
    assert evaluation.count_table().query("metric == 'muc'")["recall_denominator"].sum() == 2


def test_misleading_scores_are_warned_of():
    provenance = Provenance(
        training_fingerprints=(DOCUMENT.fingerprint,),
        training_conventions="ontonotes",
        oracle="perfect recall",
    )
    gold = replace(GOLD, conventions="litbank")
    seen, oracle, conventions = evaluated(gold, run_of(DOCUMENT, LINKED, provenance=provenance))[
        0
    ].warnings
    assert "is an oracle" in oracle
    assert "trained on 1 of" in seen
    assert "six entity types" in conventions
    (heads,) = evaluated(replace(GOLD, format="corefud"), run_of(DOCUMENT, LINKED))[0].warnings
    assert "matches by head" in heads
    assert evaluated(GOLD, run_of(DOCUMENT, LINKED))[0].warnings == ()


def test_each_missed_mention_says_whose_fault_it_is():
    words, entities = bracketed(
        "[Mara]1 , [she]1 , [the old pilot]1 , [her]1 , [Lind]1 , [herself]1"
    )
    document = Document("doc", words, entities=entities)
    mara, she, _, her, _, _ = entities[0]
    candidates = tuple(Candidate(span, 0.0, -1, 0.0) for span in (mara, she, her))
    units = tuple(3 if word == "herself" else 1 for word in words)
    prediction = Prediction(((mara, she),), document.fingerprint, Detection(candidates, 2, units))
    (evaluation,) = evaluated(Corpus("gold", (document,)), Run("ours", {"doc": prediction}))
    assert evaluation.errors()[["text", "fault"]].to_numpy().tolist() == [
        ["the old pilot", "too wide"],
        ["her", "not linked"],
        ["Lind", "pruned"],
        ["herself", "too wide"],
    ]


def test_the_error_table_filters_and_is_the_callers_own():
    (evaluation,) = evaluations_of(
        "[Mara]1 met [Ivo]2 ; [she]1 liked [him]2 , and [Ivo]2 left",
        "[Mara]1 met [Ivo]2 ; [she]2 liked [him]2 , and Ivo left",
        named_entities={Span(2, 2): "PERSON", Span(9, 9): "PERSON"},
    )
    assert evaluation.errors(pronouns="1+", names=0)["type"].tolist() == [
        "conflated_entities",
        "divided_entity",
    ]
    (missing,) = evaluation.errors(word="ivo", not_type="span_error").to_dict("records")
    assert (missing["match"], missing["entity_type_match"]) == ("text", "matches")
    table = evaluation.errors()
    table["text"] = ""
    assert evaluation.errors()["text"].tolist() == ["she", "she", "Ivo"]
    with pytest.raises(CorefscopeError, match="Choose from"):
        evaluation.errors(colour="red")
    assert len(evaluation.errors(entity_type="PERSON")) == 2
    with pytest.raises(
        CorefscopeError, match=r"Unknown entity_type 'person'\. Choose from: PERSON"
    ):
        evaluation.errors(not_entity_type="person")


def test_a_run_in_the_golds_own_words_needed_no_alignment():
    (evaluation,) = evaluations_of("[Ada]1 says [she]1 left", "[Ada]1 says [she]1 left")
    assert evaluation.alignment["documents_changed"] == evaluation.alignment["words_changed"] == 0


def test_a_document_shows_its_size_and_not_its_words():
    assert repr(DOCUMENT) == "<Document doc: 6 words, 2 entities>"


def test_a_run_with_no_errors_has_an_empty_table_that_still_filters():
    (evaluation,) = evaluations_of("[Mara]1 sold [her]1 boat", "[Mara]1 sold [her]1 boat")
    assert evaluation.errors(word="her", text="her", names="1+", pronoun_link=True).empty
    assert [finding.text for finding in findings([evaluation])] == ["a makes no errors on gold."]


def test_findings_rank_real_systems_and_never_an_oracle():
    words, entities = bracketed("[Mara]1 said [she]1 lost [her]1 hat ; [Ivo]2 found [his]2")
    document = Document("doc", words, entities=entities)
    lead, cause, gain = findings(
        evaluated(
            Corpus("gold", (document,)),
            run_of(document, entities, "helped", provenance=Provenance(oracle="gold mentions")),
            run_of(document, entities[:1], "weak"),
            run_of(document, (entities[0][:2], entities[1]), "strong"),
        )
    )
    assert lead.text.startswith("strong is ahead of weak") and "too few documents" in lead.text
    assert (cause.run, cause.evidence) == ("weak", {"type": ["missing_entity"]})
    assert (gain.run, gain.example.text) == ("strong", "her")
