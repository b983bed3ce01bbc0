"""Shares, kappa and alpha, against SciPy and NLTK."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask
from scipy.stats import binomtest

from corefscope.documents import Corpus, Document
from corefscope.notes.annotators import Agreement, masi_alpha, open_annotators
from corefscope.notes.tallies import cohens_kappa, shares
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, Scoring
from corefscope.store import Store
from support.clusterings import WORDS, clusterings, run_of


def nltk_alpha(documents):
    triples = []
    for number, sides in enumerate(documents):
        first, second = ({span for entity in side for span in entity} for side in sides)
        for coder, side in enumerate(sides):
            for entity in side:
                label = frozenset((number, span) for span in first & second & set(entity))
                triples += [(coder, item, label) for item in label]
    return AnnotationTask(triples, masi_distance).alpha()


@settings(max_examples=30)
@given(st.lists(st.tuples(clusterings(), clusterings()), min_size=1, max_size=2))
def test_alpha_is_nltks(documents):
    assume((alpha := masi_alpha(documents)) is not None)
    assert alpha == pytest.approx(nltk_alpha(documents))


def test_alpha_is_nltks_on_the_sample(home):
    found = open_annotators("sample", "bert-base", Store(), DEFAULT_SCORING, DEFAULT_READING)
    documents = [found.sides.entities(key) for key in list(found.sides.corpus.by_key)[:6]]
    assert 0 < masi_alpha(documents) == pytest.approx(nltk_alpha(documents))


@settings(max_examples=30)
@given(clusterings(), clusterings())
def test_agreement_is_the_same_from_either_side(a, b):
    assume(a and b)
    words = ("word",) * len(WORDS)

    def between(first, second):
        document = Document("doc", words, entities=first)
        scoring = Scoring(singletons="keep")
        return Agreement.between(Corpus("c", (document,)), run_of(document, second), scoring)

    there, back = between(a, b), between(b, a)
    assert there.f1 == pytest.approx(back.f1)
    assert there.alpha == pytest.approx(back.alpha)
    assert there.mentions["only_a"] == back.mentions["only_b"]


@settings(max_examples=30)
@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abc")), min_size=1))
def test_kappa_is_nltks(pairs):
    kappa = cohens_kappa(*zip(*pairs, strict=True))
    if len({label for pair in pairs for label in pair}) == 1:
        assert kappa is None
    else:
        triples = [(c, item, pair[c]) for item, pair in enumerate(pairs) for c in (0, 1)]
        assert kappa == pytest.approx(AnnotationTask(triples).kappa())


def test_shares_are_of_the_judged_and_their_intervals_are_scipys():
    found = shares([("x",)] * 28 + [("x", "y")] * 3 + [()] * 19)
    assert [share[:3] for share in found] == [("x", 31, 1.0), ("y", 3, 3 / 31)]
    for share in found:
        expected = binomtest(share.errors, 31).proportion_ci(method="wilson")
        assert (share.low, share.high) == pytest.approx(tuple(expected))
