import numpy as np
import pytest

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import (
    Candidate,
    Corpus,
    Detection,
    Document,
    Prediction,
    Run,
    Span,
    clustering,
)
from corefscope.lab.measures.conflations import KINDS, conflations_row
from corefscope.options import Scoring


def evaluation_of(texts, gold, system, links=None):
    """Each text is a mention and a sentence. Entities and `links` name mentions by position."""
    words, spans = [], []
    for text in texts:
        spans.append(Span(len(words), len(words) + len(text.split()) - 1))
        words += [*text.split(), "."]
    gold, system = (clustering([spans[i] for i in e] for e in side) for side in (gold, system))
    document = Document("d", tuple(words), tuple(span.start for span in spans), gold)
    chosen = links and tuple(Candidate(s, 0, links.get(i, -1), 0) for i, s in enumerate(spans))
    found = Prediction(system, document.fingerprint, chosen and Detection(chosen, 30))
    runs = [Run("r", {"d": found})]
    return evaluate_runs(
        gold=Corpus("c", (document,)), systems=runs, scoring=Scoring(syntax="words")
    )[0], spans


def conflated(first, second, vectors=None):
    """Two entities of two mentions each, joined by a link from `second` to `first`."""
    texts = ["Zed", first, second, "Yan"]
    return conflations_row("r", evaluation_of(texts, [[0, 1], [2, 3]], [range(4)])[0], vectors)


@pytest.mark.parametrize(
    ("first", "second", "kind"),
    [
        ("the ferry", "it", "pronoun_nominal"),
        ("the harbour", "there", "pronoun_nominal"),
        ("I", "the captain", "pronoun_nominal"),
        ("they", "they", "third_person"),
        ("you", "You", "first_second_person"),
        ("we", "they", "first_second_person"),
        ("The ferry", "the ferry", "exact_match"),
        ("the old ferry", "a ferry", "head_match"),
        ("the harbour master", "the harbour wall", "other_match"),
        ("the rope", "the wall", "other"),
    ],
)
def test_a_wrong_link_takes_the_first_kind_that_applies(first, second, kind):
    row = conflated(first, second)
    assert {name: count for name, count in row.counts.items() if count} == {kind: 1}
    assert not row.vectors


def test_semantic_proximity_needs_heads_closer_than_the_document_s_other_pairs():
    names = ["ferry", "boat", "rope", "wall", "tide", "gull", "crew", "lamp"]
    texts = [name for name in names for _ in range(2)]
    gold = [[2 * n, 2 * n + 1] for n in range(8)]
    evaluation, _ = evaluation_of(texts, gold, [range(4), range(4, 8), *gold[4:]])
    meanings = np.eye(8)
    meanings[1] = meanings[0] + 0.1 * meanings[1]  # A boat is nearly a ferry.
    row = conflations_row("r", evaluation, {"d": np.repeat(meanings, 4, axis=0)})
    assert [example.kind for example in row.examples] == ["semantic_proximity", "other"]
    assert conflations_row("r", evaluation).counts["other"] == 2


def test_the_link_that_the_linker_chose_is_the_one_that_is_sorted():
    texts, gold = ["the ferry", "it", "a ferry", "its"], [[0, 1], [2, 3]]
    evaluation, spans = evaluation_of(texts, gold, [range(4)], links={1: 0, 2: 0, 3: 2})
    (example,) = conflations_row("r", evaluation).examples
    assert (example.kind, example.earlier, example.later) == ("head_match", spans[0], spans[2])


def test_the_kinds_of_match_keep_the_papers_names():
    assert [KINDS[key].label for key in ("exact_match", "head_match")] == [
        "Exact match",
        "Head match",
    ]
