"""The search finds what was planted, and nothing in noise."""

import numpy as np
import pytest

from corefscope import CorefscopeError, evaluate
from corefscope.analysis.weak.kinds import (
    MentionKind,
    quoted_words,
    slice_conditions,
    slice_id,
    slice_label,
)
from corefscope.analysis.weak.outcomes import outcomes
from corefscope.analysis.weak.search import SliceSearch
from corefscope.analysis.weak.tables import differing_slice_table
from corefscope.documents import Document
from support.clusterings import evaluations_of

N_DOCUMENTS, PER_DOCUMENT = 30, 100
DOCUMENTS = np.repeat(np.arange(N_DOCUMENTS), PER_DOCUMENT)
_CHANCE = np.random.default_rng(0)
KINDS = [
    MentionKind(
        *(str(value) for value in _CHANCE.integers(3, size=5)),
        f"genre{document % 5}",
        f"word{_CHANCE.integers(25)}",
    )
    for document in DOCUMENTS
]
SEARCH = SliceSearch(KINDS, DOCUMENTS)


def having(**conditions):
    return np.array([conditions.items() <= kind._asdict().items() for kind in KINDS])


def drawn(rates, seed=1):
    return np.random.default_rng(seed).random(len(KINDS)) < rates


def test_planted_slices_are_found_once_each_and_ranked_by_excess():
    rates = np.maximum(0.15 + 0.25 * having(distance="1"), 0.7 * having(word="word3"))
    assert [each.id for each in SEARCH.worst(drawn(rates))] == ["distance=1", "word=word3"]


@pytest.mark.parametrize("rate", [0.05, 0.35, 0.85])
def test_shuffled_outcomes_seldom_give_a_slice(rate):
    wrong, chance = drawn(rate), np.random.default_rng(2)
    assert sum(bool(SEARCH.worst(chance.permutation(wrong))) for _ in range(100)) <= 5


def test_a_few_hard_documents_do_not_make_their_genre_weak():
    assert not SEARCH.worst(drawn(np.where(np.isin(DOCUMENTS, [0, 5]), 1.0, 0.2)))


def test_two_runs_differ_where_it_was_planted_and_seldom_by_chance():
    a = drawn(0.3 + 0.5 * having(word="word7"), seed=3)
    assert [each.id for each in SEARCH.differing(a, drawn(0.3))] == ["word=word7"]
    trials = [SEARCH.differing(drawn(0.3, n), drawn(0.3, n + 500)) for n in range(100)]
    assert sum(map(bool, trials)) <= 10  # Its level is exactly 5%, so 100 trials scatter around 5.


def test_missed_and_needless_links_are_wrong_and_name_their_errors():
    (evaluation,) = evaluations_of(
        "[Mara]1 left . [She]1 waved . [Her]1 boat sank . It rained .",
        "[Mara]1 left . [She]1 waved . Her boat sank . [It]1 rained .",
    )
    diagnosis = evaluation.diagnosis("doc")
    found = outcomes(evaluation.gold.documents[0], evaluation.syntax["doc"], diagnosis)
    assert {
        each.kind.word: (each.kind.distance, [diagnosis.errors[at].type for at in each.errors])
        for each in found
    } == {"she": ("1", []), "her": ("1", ["missing_mention"]), "it": ("2-3", ["extra_mention"])}
    assert evaluation.errors(slice="distance=2-3 & word=it")["text"].tolist() == ["It"]
    assert evaluation.weak_slices().empty


def test_each_slice_of_a_shipped_run_opens_its_errors():
    evaluation = evaluate(gold="sample", system="bert-base")
    slices = evaluation.weak_slices()
    assert len(slices) > 0
    assert slices["excess"].is_monotonic_decreasing
    listed = [len(evaluation.errors(entity_types=False, slice=id)) for id in slices["slice"]]
    assert listed == slices["errors"].tolist()
    assert differing_slice_table(evaluation, evaluation).empty


@pytest.mark.parametrize("word", ["that", "&", "a.org?b=1&c=2", "="])
def test_a_slice_id_holds_any_word(word):
    for conditions in ({"word": word}, {"mention_type": "pronoun", "word": word}):
        assert slice_conditions(slice_id(conditions)) == conditions
    assert slice_label(slice_id({"quoted": "yes", "word": word})).endswith("” in quoted speech")


def test_an_unknown_condition_is_refused():
    with pytest.raises(CorefscopeError, match="Unknown slice 'colour=red'"):
        slice_conditions("colour=red")


def test_quoted_speech_is_between_marks_that_close():
    words = tuple('He said “ go ” and " stay here " and " so on'.split())
    assert [words[at] for at in sorted(quoted_words(Document("d", words)))] == [
        "go",
        "stay",
        "here",
    ]


@pytest.mark.parametrize("typed", ["word=That & distance=0", "distance=0&word=that"])
def test_a_slice_is_read_as_a_person_types_it(typed):
    assert slice_conditions(typed) == {"word": "that", "distance": "0"}


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("distance=7", "Unknown distance '7'.*4-9"),
        ("mention_type=pronouns", "Unknown mention_type 'pronouns'"),
        ("distance=0 & distance=1", "Give one or two conditions"),
        ("distance=0 & quoted=yes & word=it", "Give one or two conditions"),
    ],
)
def test_a_slice_that_no_mention_could_be_in_is_refused(typed, message):
    with pytest.raises(CorefscopeError, match=message):
        slice_conditions(typed)
