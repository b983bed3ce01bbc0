from dataclasses import replace

import pytest

from corefscope.analysis.compare import basis
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.analysis.compare.task_fit import TaskFit, TradeOff
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Provenance, Run
from corefscope.options import Scoring
from corefscope.report.compare import task_fit
from corefscope.report.compare.pair import Pair
from support.clusterings import evaluations_of

GOLD = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 ."
CROSSED = "[Mara]1 met [Tom]2 . [She]2 liked [him]1 ."


def unequal(documents):
    """B is perfect on the 7 of 20 documents that it has. A is poor on all."""
    a, b = evaluations_of([GOLD] * 20, [CROSSED] * 20, [GOLD] * 20)
    partial = replace(b.run, predictions=dict(list(b.run.predictions.items())[:7]))
    scoring = Scoring(syntax="words", documents=documents)
    return Comparison(*evaluate_runs(gold=a.gold, systems=[a.run, partial], scoring=scoring))


def test_task_fit_names_no_winner_where_the_verdict_names_none():
    comparison = unequal("auto")
    trade_off = TradeOff(comparison, TaskFit(comparison.a), TaskFit(comparison.b), "pronouns")
    sentence = task_fit.weight_sentence(trade_off, Pair.compared(comparison), 2)
    assert sentence.endswith("not ranked, since b lacks 13 of the 20 documents.")


def test_without_gold_too():
    sides = unequal("all")
    common, everything = (
        Disagreement(sides.a.gold, sides.b.run, evaluations_of([GOLD] * 20, [GOLD] * 20)[0].run, s)
        for s in (Scoring(), Scoring(documents="all"))
    )
    assert (common.agreement, everything.agreement) == pytest.approx((1, 14 / 27))
    assert common.left_out.startswith("These results cover 7 of the 20 documents.")
    assert everything.left_out.endswith("empty, and b lacks 13 of the 20 documents.")
    assert [found.notices[0].count for found in (common, everything)] == [13, 13]
    assert "documents:common" in common.signature


def test_runs_that_are_not_alike():
    gold = evaluations_of([GOLD] * 5, [GOLD] * 5)[0].gold
    gold = replace(gold, splits={"dev": ("doc0", "doc1", "gone"), "test": ("doc2", "doc3")})
    ours = Provenance(
        encoder="bert-base", encoder_parameters=108_000_000, frozen=True, training_data="gold:train"
    )
    theirs = Provenance(encoder="SpanBERT-large", frozen=False, training_data="OntoNotes")

    def against(other, corpus=gold):
        runs = Run("a", {}, provenance=ours), Run("b", {}, provenance=other)
        return basis.unlikeness(*runs, corpus)

    assert against(theirs) == (
        "a is base-sized, frozen, trained on this corpus and tuned on 2 of these documents (its dev"
        " split). b is large, fine-tuned and trained on OntoNotes.",
        "gold:test",
    )
    on_test = against(theirs, gold.select("test"))
    assert ("tuned on 2" in on_test.text, on_test.test_split) == (False, "")
    assert against(replace(ours, encoder_parameters=335_000_000)).text == (
        "a is smaller (108M parameters). b is larger (335M parameters)."
    )
    assert against(replace(ours, encoder_parameters=124_000_000)) is None
    assert against(Provenance()) is None
