"""Which errors count as the same in two runs."""

import pytest

from corefscope.analysis.compare.same_errors import overlap_counts, paired_errors
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.options import Scoring
from corefscope.store import Store
from support.clusterings import evaluations_of
from support.pairs import damaged

PEOPLE = "[Ann]1 met [Bob]2 and [Cy]3 . [Bob]2 , [Cy]3 and [Ann]1 sat . {} sang ."
CASES = {
    "one piece, put in two different wrong places": (
        [PEOPLE.format(she) for she in ("[She]1", "[She]2", "[She]3")],
        {("conflated_entities", "both", False), ("divided_entity", "both", False)},
    ),
    "one mention, wrong in two ways": (
        [PEOPLE.format(she) for she in ("[She]1", "She", "[She]2")],
        {
            ("missing_mention", "only_a", False),
            ("conflated_entities", "only_b", False),
            ("divided_entity", "only_b", False),
        },
    ),
    "one mention, which the other run has right": (
        [PEOPLE.format(she) for she in ("[She]1", "[She]1", "She")],
        {("missing_mention", "only_b", True)},
    ),
    "one gold mention, with two wrong boundaries": (
        [
            "[the old ferry]1 sank . [It]1 leaked .",
            "the [old ferry]1 sank . [It]1 leaked .",
            "the old [ferry]1 sank . [It]1 leaked .",
        ],
        {("span_error", "both", False)},
    ),
    "one extra mention, added to two different entities": (
        [PEOPLE.format(it) for it in ("It", "[It]1", "[It]2")],
        {("extra_mention", "both", False)},
    ),
    "two different extra mentions, added to one entity": (
        [PEOPLE.format(both) for both in ("It that", "[It]1 that", "It [that]1")],
        {("extra_mention", "only_a", True), ("extra_mention", "only_b", True)},
    ),
    "no error": ([PEOPLE.format("[She]1")] * 3, set()),
}


@pytest.mark.parametrize(("texts", "expected"), CASES.values(), ids=CASES)
def test_small_cases(texts, expected):
    paired = paired_errors(*evaluations_of(*texts))
    found = paired[["type", "made_by", "other_is_clear"]].itertuples(index=False, name=None)
    assert sorted(found) == sorted(expected)


def test_each_runs_errors_are_its_own_and_the_shared_ones():
    gold = Store().load_corpus("sample")
    runs = [damaged(gold, name, 0.6, seed) for seed, name in enumerate("ab")]
    a, b = evaluate_runs(gold=gold, systems=runs, scoring=Scoring(syntax="words"))
    counts, mirrored = overlap_counts(paired_errors(a, b)), overlap_counts(paired_errors(b, a))
    assert counts["both"].sum() > 0
    assert (counts["only_a"] + counts["both"]).tolist() == list(a.error_counts.values())
    assert (counts["only_b"] + counts["both"]).tolist() == list(b.error_counts.values())
    assert counts["only_a_clear"].tolist() == mirrored["only_b_clear"].tolist()
