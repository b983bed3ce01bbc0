from dataclasses import replace

import pytest

from corefscope.analysis.compare.claims import claims, roles
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Provenance
from support.clusterings import evaluations_of

GOLD = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 . [Mara]1 fed [her]1 dog ."
ASTRAY = "[Mara]1 met [Tom]2 . [She]2 liked [him]2 . [Mara]1 fed [her]1 dog ."
CROSSED = "[Mara]1 met [Tom]2 . [She]2 liked [him]1 . [Mara]1 fed [her]1 dog ."


def compared(documents=12, **texts):
    found = evaluations_of([GOLD] * documents, *([text] * documents for text in texts.values()))
    runs = [replace(each.run, name=name) for each, name in zip(found, texts, strict=True)]
    evaluations = evaluate_runs(gold=found[0].gold, systems=runs, scoring=found[0].scoring)
    return Comparison(*evaluations, samples=5000)


def by_key(comparison):
    return {claim.key: claim for claim in claims(comparison)}


def test_each_verdict_and_either_order():
    found = by_key(compared(bert=CROSSED, spanbert=ASTRAY))
    swapped = by_key(compared(spanbert=ASTRAY, bert=CROSSED))
    for each in (found, swapped):
        assert each["conflated_entities"][3:] == (
            (1103, 1048),
            (24, 12),
            7 * 2 / 4096,
            "holds",
            {"type": ("conflated_entities",)},
        )
        verdicts = [each[key].verdict for key in ("f1", "precision", "span_error")]
        assert verdicts == ["holds", "does not hold", "too close to tell"]
        assert (each["pronoun_pieces"].here, each["pronoun_pieces"].verdict) == ((1, 1), "holds")


def test_a_finding_about_both_models_must_hold_in_each():
    assert by_key(compared(bert=CROSSED, spanbert=GOLD))["pronoun_pieces"].verdict == (
        "too close to tell"
    )
    named = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 . [Mara]2 fed [her]1 dog ."
    assert by_key(compared(bert=CROSSED, spanbert=named))["pronoun_pieces"].verdict == (
        "does not hold"
    )


def test_few_documents_decide_nothing():
    found = claims(compared(4, bert=CROSSED, spanbert=GOLD))
    assert {claim.verdict for claim in found} == {"too close to tell"}


def test_the_published_figures_are_the_thesis_s():
    found = by_key(compared(2, bert=CROSSED, spanbert=GOLD))
    assert found["f1"].published == pytest.approx((0.733, 0.7606))
    # Section 4.2.3 gives BERT-base 66.50% of 406 extra entities and 55.59% of 813 missing ones.
    assert found["single_type_entities"].published[0] == pytest.approx(
        (0.665 * 406 + 0.5559 * 813) / 1219, abs=1e-4
    )
    assert found["nominal_mentions"].published[1] == (290 + 288) / (653 + 589)


def test_other_pairs_are_not_taken_for_the_thesis_s():
    for names in (("roberta", "spanbert"), ("bert", "roberta"), ("spanbert", "spanbert2")):
        assert claims(compared(1, **dict.fromkeys(names, GOLD))) == []
    comparison = compared(1, x=GOLD, spanbert=GOLD)
    comparison.a.run = replace(comparison.a.run, provenance=Provenance(encoder="g/bert-base-cased"))
    assert roles(comparison) == (comparison.a, comparison.b)
    comparison.b.run = replace(comparison.b.run, provenance=Provenance(oracle="gold mentions"))
    assert roles(replace(comparison)) is None
