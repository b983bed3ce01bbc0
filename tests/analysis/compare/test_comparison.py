"""A against B: differences, their tests, their words, and the comparison without gold."""

from dataclasses import replace

import numpy as np
import pytest

from corefscope.analysis.compare import basis, verdicts
from corefscope.analysis.compare.antecedents import link_differences, links, paired_links
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Provenance, Run
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError
from corefscope.store import Store
from support.clusterings import evaluations_of
from support.pairs import damaged

GOLD = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 . It rained . So [Mara]1 left with [her]1 dog ."
WORSE = "[Mara]1 met [Tom]2 . [She]2 liked [him]2 . It rained . So [Mara]1 left with [her]1 dog ."


def compared(documents):
    """In every document B is perfect, and A puts "She" with Tom."""
    return Comparison(*evaluations_of([GOLD] * documents, [WORSE] * documents, [GOLD] * documents))


def test_differences_are_b_minus_a():
    comparison = compared(8)
    # A has three of the gold's four links. Only swapping no document, or all, gives as much.
    assert comparison.metrics["muc", "f1"][:6] == pytest.approx(
        (0.75, 1, 0.25, 0.25, 0.25, 2 / 256)
    )
    conflated = comparison.errors[ErrorType.CONFLATED_ENTITIES]
    assert conflated == pytest.approx((8, 0, -8, -8, -8, 2 / 256, 7 * 2 / 256))
    assert comparison.conll_f1.significant
    assert not conflated.significant
    assert comparison.verdict.headline == "b is ahead of a, and the difference is significant"


def test_too_few_documents_are_said_to_be_too_few():
    one, five, six = map(compared, (1, 5, 6))
    assert "on 1 document. With fewer than 6" in one.verdict.figures
    assert "no test can tell" in five.verdict.figures
    assert ["too few" in c.verdict.headline for c in (one, five, six)] == [True, True, False]
    assert [c.conll_f1.significant for c in (one, five, six)] == [False, False, True]


def test_a_difference_that_rounds_to_zero_has_no_sign():
    printed = [verdicts.signed(value, 1) for value in (-1234.56, -0.04, 0, 0.06)]
    assert printed == ["−1,234.6", "0.0", "0.0", "+0.1"]


def test_help_from_the_gold_is_among_what_else_differs():
    real, helped = Run("real", {}), Run("helped", {}, provenance=Provenance(oracle="gold spans"))
    assert basis.settings_summary(real, helped).startswith("Differs: helped by the gold.")
    assert "gold" not in basis.settings_summary(real, real)


def test_false_alarms_between_equally_damaged_runs():
    """The whole path, from entities to CoNLL F1 and to the family of seven error counts."""
    gold = Store().load_corpus("sample")
    runs = [damaged(gold, f"run{seed}", 0.4, seed) for seed in range(21)]
    evaluations = evaluate_runs(
        gold=gold, systems=runs, scoring=Scoring(singletons="drop", syntax="words")
    )
    pairs = [
        Comparison(a, b, samples=199, seed=at)
        for at, a in enumerate(evaluations)
        for b in evaluations[:at]
    ]
    assert np.mean([pair.conll_f1.significant for pair in pairs]) < 0.1
    assert np.mean([any(d.significant for d in pair.errors.values()) for pair in pairs]) < 0.1
    assert np.mean([pair.conll_f1.p_value for pair in pairs]) == pytest.approx(0.5, abs=0.15)


def test_weighted_f1():
    comparison = compared(8)
    f1 = {metric: comparison.metrics[metric, "f1"].a for metric in ("muc", "b_cubed", "ceaf_e")}
    assert comparison.weighted_f1(muc=2, b_cubed=2, ceaf_e=2)[:6] == pytest.approx(
        comparison.conll_f1[:6]
    )
    weighted = comparison.weighted_f1(muc=3, b_cubed=0, ceaf_e=1)
    assert weighted.a == pytest.approx((3 * f1["muc"] + f1["ceaf_e"]) / 4)
    with pytest.raises(CorefscopeError, match="at least one metric"):
        comparison.weighted_f1(muc=0, b_cubed=0, ceaf_e=0)


def test_only_genres_with_enough_documents_are_tested():
    a, b = evaluations_of([GOLD] * 8, [WORSE] * 7 + [GOLD], [GOLD] * 7 + [WORSE])
    documents = (
        replace(d, genre="news" if at < 7 else "talk") for at, d in enumerate(a.gold.documents)
    )
    gold = replace(a.gold, documents=tuple(documents))
    comparison = Comparison(
        *evaluate_runs(gold=gold, systems=[a.run, b.run], scoring=Scoring(syntax="words"))
    )
    genres = comparison.by_genre()
    assert genres["documents"].to_dict() == {"news": 7, "talk": 1}
    assert genres["p_holm"].tolist() == pytest.approx([2 / 128, np.nan], nan_ok=True)
    assert np.sign(comparison.by_document()["difference"]).tolist() == [1] * 7 + [-1]


def test_links_by_type_and_distance():
    comparison = compared(1)
    found = paired_links(comparison)
    # She, him, Mara, her. A's "him" follows "She", which is not Tom's.
    assert found["right_a"].tolist() == [False, False, True, True]
    assert found["right_b"].all()
    by_type = link_differences(comparison, "mention_type")[["a", "mentions", "only_b"]]
    assert by_type.T.to_dict("list") == {"name": [1, 1, 0], "pronoun": [1 / 3, 3, 2]}
    assert link_differences(comparison, "distance")["a"].to_dict() == {
        "Same sentence": 1,
        "1 sentence back": 0,
        "2–3 sentences back": 1,
    }


def test_a_mention_behind_a_stray_one_is_still_in_the_right_entity():
    assert paired_links(compared(1), "entity")["right_a"].tolist() == [False, True, True, True]
    # With no mention of its own entity beside it, it is not, whatever that entity aligns with.
    alone = evaluations_of("[Mara]1 saw a dog . [She]1 left .", "Mara saw [a dog]1 . [She]1 left .")
    assert links(alone[0], "entity")["right"].tolist() == [False]


def test_runs_that_were_scored_differently_are_refused():
    dropped, kept = (
        evaluations_of(GOLD, WORSE, GOLD, singletons=policy)[0] for policy in ("drop", "keep")
    )
    with pytest.raises(CorefscopeError, match="not scored alike"):
        Comparison(dropped, kept)


def test_what_else_differs():
    small = Provenance(encoder_parameters=108_000_000, frozen=True, segment_length=384)
    large = replace(small, encoder_parameters=335_000_000, frozen=False, training_data="litbank")
    a, b = Run("a", {}, provenance=small), Run("b", {}, provenance=large)
    assert ("Encoder training", "frozen", "fine-tuned") in basis.settings(a, b)
    assert basis.settings_summary(a, b).startswith(
        "Differs: encoder size, encoder training. The same: segment length. Not recorded: encoder,"
        " training data"
    )


def test_an_oracle_is_never_said_to_be_ahead():
    a, b = evaluations_of(GOLD, WORSE, GOLD)
    oracle = replace(b.run, provenance=Provenance(oracle="gold mentions"))
    comparison = Comparison(
        *evaluate_runs(gold=a.gold, systems=[a.run, oracle], scoring=Scoring(syntax="words"))
    )
    assert comparison.verdict.headline == "No winner is named: the gold helped b"


def test_without_gold_documents_are_ranked_by_disagreement():
    silent = "Nothing here ."
    a, b = evaluations_of([silent, GOLD, GOLD], [silent, GOLD, WORSE], [silent, GOLD, GOLD])
    ranked = Disagreement(a.gold, a.run, b.run).ranked
    assert [row.document for row in ranked] == ["doc2", "doc1", "doc0"]
    # MUC is 3/4; B³ has P = 7/9 and R = 3/4; CEAF-e is the mean of 6/7 and 4/5.
    assert ranked[0].agreement == pytest.approx((3 / 4 + 42 / 55 + 29 / 35) / 3)
    assert ranked[0][3:] == (0, 2, 2, 6, 0, 0)
    assert ranked[1].agreement == 1
    assert np.isnan(ranked[2].agreement)
    assert Disagreement(a.gold, b.run, a.run).ranked[0].agreement == pytest.approx(
        ranked[0].agreement
    )
