"""Task fit on cases small enough to work out by eye."""

import pytest

import corefscope
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import TaskFit, TradeOff
from corefscope.problems import CorefscopeError
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.task_fit import break_even_sentence, weight_sentence
from support.clusterings import evaluations_of

GOLD = (
    "[I]3 saw [Mara]1 and [Tom]2 . [She]1 gave [him]2 [her]1 hat and [his]2 coat , not [my]3 bag ."
)
# One wrong link: "She" goes to Tom.
BOLD = (
    "[I]3 saw [Mara]1 and [Tom]2 . [She]2 gave [him]2 [her]1 hat and [his]2 coat , not [my]3 bag ."
)
# Three missing ones: "She" is left out, and "him" and "his" have only each other.
SHY = "[I]3 saw [Mara]1 and Tom . She gave [him]2 [her]1 hat and [his]2 coat , not [my]3 bag ."


def trade_off(a, b, proxy="pronouns"):
    runs = evaluations_of(GOLD, a, b)
    return TradeOff(Comparison(*runs), *map(TaskFit, runs), proxy)


def test_pronouns():
    bold, shy = map(TaskFit, evaluations_of(GOLD, BOLD, SHY))
    assert bold.pronoun_outcomes() == {"correct": 3, "wrong": 1, "missing": 0, "nothing_to_find": 2}
    assert shy.pronoun_outcomes() == {"correct": 1, "wrong": 0, "missing": 3, "nothing_to_find": 2}
    for outcome, count in shy.pronoun_outcomes().items():
        assert len(shy.behind("pronouns", outcome)) == count


def test_a_pronoun_resolves_to_the_nearest_earlier_name_or_nominal():
    runs = evaluations_of(
        "Before [she]1 left , [Mara]1 met [the cook]2 . [The cook]2 and [she]1 sang .",
        "Before [she]1 left , [Mara]1 met [the cook]2 . [The cook]1 and [she]1 sang .",
        "Before [she]1 left , [Mara]1 met [the cook]2 . [The cook]2 and [she]1 sang .",
    )
    assert [TaskFit(run).pronouns["outcome"].tolist() for run in runs] == [
        ["nothing_to_find", "wrong"],
        ["nothing_to_find", "correct"],
    ]


def test_wrong_boundaries_do_not_make_a_link_wrong():
    gold, short = "[the old cook]1 said [he]1 sang .", "the [old cook]1 said [he]1 sang ."
    assert TaskFit(evaluations_of(gold, short, gold)[0]).pronoun_outcomes()["correct"] == 1


def test_chains_of_named_entities():
    bold, shy = map(TaskFit, evaluations_of(GOLD, BOLD, SHY))
    # Mara and Tom have three mentions each; "I" has no name.
    assert bold.chain_quality("named") == pytest.approx(
        {"entities": 2, "whole": 5 / 6, "pure": 5 / 6, "exact": 0, "missing": 1, "wrong": 1}
    )
    assert shy.chain_quality("named") == pytest.approx(
        {"entities": 2, "whole": 4 / 6, "pure": 1, "exact": 0, "missing": 2, "wrong": 0}
    )
    assert [len(shy.behind("named", figure)) for figure in ("whole", "pure", "exact")] == [2, 0, 0]


def test_the_largest_entities_are_three_of_each_document():
    gold = "[a]1 [b]1 [c]2 [d]2 [e]2 [f]3 [g]3 [h]3 [i]4 [j]4 [k]4 [l]4"
    system = "a b [c]2 [d]2 [e]2 [f]3 [g]3 [h]3 [i]4 [j]4 [k]4 [l]3"
    assert TaskFit(evaluations_of(gold, system, gold)[0]).chain_quality("largest") == pytest.approx(
        {"entities": 3, "whole": 0.9, "pure": 0.9, "exact": 1, "missing": 1, "wrong": 1}
    )


def test_the_better_run_changes_where_the_costs_cross():
    found, pair = trade_off(BOLD, SHY), Pair("bold", "shy")
    assert found.break_even == trade_off(SHY, BOLD).break_even == 3
    # Per 100 of the six pronouns.
    assert [cost.a for cost in found.costs([0, 3, 6])] == pytest.approx([0, 50, 100])
    assert [cost.b for cost in found.costs([0, 3, 6])] == pytest.approx([50, 50, 50])
    assert "weight of 3.00. Below it bold costs less" in break_even_sentence(found, pair)
    assert "bold costs less" in weight_sentence(found, pair, 2.75)
    assert "cost the same" in weight_sentence(found, pair, 3)
    assert "shy costs less" in weight_sentence(found, pair, 3.25)


def test_the_break_even_weight_is_a_number_in_the_tables():
    costs = corefscope.tables(evaluations_of(GOLD, BOLD, SHY))["A vs B, Task fit"]
    # One wrong link against three missing ones, among six pronouns.
    expected = [100 / 6, 50, 100 / 3, 1, 3]
    assert costs.loc["Question answering"].tolist() == pytest.approx(expected)


def test_a_run_that_is_never_worse_has_no_break_even():
    found = trade_off(SHY, GOLD)
    assert found.break_even is None
    assert break_even_sentence(found, Pair("shy", "perfect")) == (
        "No weight favours shy: perfect has as many wrong links and 3 fewer missing links."
    )
    with pytest.raises(CorefscopeError, match="0 or more"):
        found.costs([-1])
