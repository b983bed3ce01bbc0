import pytest
from hypothesis import given
from hypothesis import strategies as st

from corefscope.documents import Candidate, Span, clustering, without_singletons
from corefscope.lab.study.oracles import oracle_candidates, oracle_links
from corefscope.lab.study.results import Coverage, coverage
from corefscope.metrics import conll_f1

A, B, C, WIDE, NOISE, WORSE, WORST = (
    Span(*ends) for ends in [(0, 0), (2, 3), (5, 5), (3, 45), (1, 2), (7, 7), (8, 9)]
)
SCORES = {A: 9.0, WORST: -3.0, NOISE: 5.0, B: 0.5, WORSE: 1.0}
CANDIDATES = [Candidate(span, score, -1, 0.0) for span, score in SCORES.items()]

spans = st.builds(lambda start, n: Span(start, start + n), st.integers(0, 12), st.integers(0, 3))


@pytest.mark.parametrize(
    ("fix", "expected"),
    [
        ("precision", {A, B}),
        ("recall", {A, B, C, WIDE, NOISE, WORSE, WORST}),  # WIDE is over L, and crosses B.
        ("both", {A, B, C, WIDE}),
        ("semi-precision", {A, B, WORST}),  # Two are missing, so the two best extra ones go.
    ],
)
def test_each_fix_of_the_candidates(fix, expected):
    assert oracle_candidates(CANDIDATES, {A, B, C, WIDE}, fix) == expected


def test_the_oracle_linker_joins_only_candidates_and_leaves_no_singleton():
    gold = clustering([[A, B, C], [WORSE, WIDE]])
    assert oracle_links([A, C, NOISE, WORSE], gold) == ((A, C),)


def test_the_oracle_linker_reaches_back_over_any_number_of_candidates():
    words = [Span(word, word) for word in range(500)]
    assert oracle_links(words, clustering([[words[0], words[-1]]])) == ((words[0], words[-1]),)


@given(st.dictionaries(spans, st.integers(0, 3)), st.sets(spans))
def test_a_perfect_detector_and_the_oracle_linker_score_100(entity_of, detected):
    entities = [[span for span in entity_of if entity_of[span] == n] for n in range(4)]
    gold = without_singletons(clustering([*entities, [(20, 20), (22, 22)]]))
    candidates = [Candidate(span, 0.0, -1, 0.0) for span in detected]
    fixed = oracle_candidates(candidates, {span for entity in gold for span in entity}, "both")
    assert conll_f1(gold={"d": gold}, system={"d": oracle_links(fixed, gold)}) == pytest.approx(1)


def test_coverage_sums_over_documents_before_it_divides():
    documents = [([A, NOISE, WORSE], [A, B]), ([C], [C, WIDE, B])]
    assert coverage(documents) == Coverage(2 / 4, 2 / 5, spans=4, gold=5, correct=2)
    assert coverage([([], [A])]) == Coverage(None, 0.0, spans=0, gold=1, correct=0)
