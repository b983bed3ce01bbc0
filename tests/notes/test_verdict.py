"""Choosing without gold."""

import re
from html import unescape
from random import Random

import pytest
from hypothesis import given, settings
from scipy.stats import binomtest

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.documents import Corpus, Document, clustering, without_singletons
from corefscope.notes.disputes import Ruling, answer_that, answered, disputes, shuffled
from corefscope.notes.notebook import Notebook
from corefscope.notes.simulation import gold_outcomes, simulate
from corefscope.notes.verdict import CHECKPOINTS, Lead, verdict
from corefscope.report.errors.choosing import dispute_html, verdict_sentences
from support.clusterings import WORDS, clusterings, evaluations_of, run_of

GOLD = "[Ann]1 met [Bo]2 . It rained . [She]1 waved . [She]1 left [him]2 ."
OTHER = "[Ann]1 met [Bo]2 . [It]1 rained . [She]2 waved . [She]2 left [him]2 ."


def sides(gold, a, b):
    first, second = evaluations_of(gold, a, b)
    return Disagreement(first.gold, first.run, second.run)


def wins(pattern, documents=1000):
    """From a string of a and b."""
    return [Ruling(str(i % documents), x == "a", x == "b") for i, x in enumerate(pattern)]


def test_a_link_is_disputed_where_neither_run_holds_the_others():
    runs = sides(GOLD, GOLD, OTHER)
    (document,) = runs.corpus.documents
    found = disputes(runs)
    texts = [[span and document.text(span) for span in d[1:]] for d in found]
    assert texts == [["It", None, "Ann"], ["She", "Ann", "Bo"]]
    assert gold_outcomes(found, runs.corpus) == [("doc", True, False)] * 2


def test_nothing_that_is_shown_tells_the_runs_apart():
    there, back = sides(GOLD, GOLD, OTHER), sides(GOLD, OTHER, GOLD)
    (document,) = there.corpus.documents
    shown = [
        [(d.subject, d.options, dispute_html(document, d)) for d in shuffled(disputes(runs), 3)]
        for runs in (there, back)
    ]
    assert shown[0] == shown[1]


def test_answers_follow_a_swap_and_count_up_to_the_first_open_one(tmp_path):
    book = Notebook(tmp_path)
    there, back = (disputes(sides(GOLD, *runs)) for runs in ((GOLD, OTHER), (OTHER, GOLD)))
    book.answer(there[1].subject, answer_that([]))
    assert answered(there, book.read()) == []
    book.answer(there[0].subject, answer_that([None]))
    assert answered(there, book.read()) == [("doc", True, False), ("doc", False, False)]
    assert answered(back, book.read()) == [("doc", False, True), ("doc", False, False)]


@settings(max_examples=30)
@given(clusterings(), clusterings())
def test_runs_have_a_dispute_just_if_their_links_differ(a, b):
    document = Document("doc", ("word",) * len(WORDS))
    runs = Disagreement(Corpus("c", (document,)), run_of(document, a), run_of(document, b))
    assert bool(disputes(runs)) == (without_singletons(a) != without_singletons(b))


def test_the_checkpoints_share_five_percent():
    assert sum(CHECKPOINTS.values()) == pytest.approx(0.05)


def test_a_lucky_streak_makes_no_call_and_a_lead_at_a_checkpoint_does():
    streak = verdict(wins("a" * 49), disputes=900, documents=900)
    assert (streak.winner, streak.next_checkpoint) == (None, 50)
    lead = verdict(wins("b" * 45 + "a" * 30), disputes=900, documents=900)
    assert (lead.winner, lead.checkpoint, lead.next_checkpoint) == ("b", 50, None)


def test_the_estimate_of_how_many_more_comes_true_if_the_share_holds():
    early = verdict(wins("aaabb" * 10), disputes=5000, documents=1000)
    needed = 50 + early.likely_more
    late = verdict(wins("aaabb" * 400), disputes=5000, documents=1000)
    assert (early.winner, late.winner, late.checkpoint) == (None, "a", needed)
    assert verdict(wins("ab" * 25), disputes=5000, documents=1000).likely_more is None


def test_few_disputes_end_in_a_call_or_in_none():
    assert verdict(wins("a" * 20), disputes=20, documents=20).winner == "a"
    close = verdict(wins("ab" * 10), disputes=20, documents=20)
    assert (close.winner, close.next_checkpoint) == (None, None)


def test_the_interval_is_wilsons_in_one_text_and_wide_where_documents_take_sides():
    alone = Lead.of(wins("a" * 70 + "b" * 30, documents=1), one_text=True)
    assert alone.interval() == pytest.approx(
        tuple(binomtest(70, 100).proportion_ci(0.95, "wilson"))
    )
    low, high = Lead.of(wins("aaaaaaabbb" * 10, documents=10), one_text=False).interval()
    assert low < 0.4 < 0.9 < high


def test_equal_runs_are_rarely_called_though_documents_take_sides():
    random, trials, calls, naive = Random(0), 200, 0, 0
    for _ in range(trials):
        leanings = [random.betavariate(2, 2) for _ in range(20)]
        documents = random.choices(range(20), k=400)
        firsts = [random.random() < leanings[document] for document in documents]
        outcomes = [Ruling(str(d), a, not a) for d, a in zip(documents, firsts, strict=True)]
        calls += verdict(outcomes, disputes=10_000, documents=20).winner is not None
        naive += Lead.of(outcomes, one_text=True).winner(0.05) is not None
    assert calls / trials <= 0.05 < naive / trials


def test_the_simulation_names_a_perfect_run():
    texts = [[f"{text} {n}" for n in "abcdefghijklmnopqrstuvwxyz"] for text in (GOLD, OTHER, GOLD)]
    found = simulate(sides(*texts), f1_gap=0.2, trials=40)
    assert (found.preferred, found.disputes, found.ahead, found.called_right) == ("b", 52, 1, 1)
    assert found.false_alarms <= 0.05


def test_a_dispute_keeps_the_corpus_as_text_and_names_who_speaks():
    words, speakers = ("<i>", "saw", "me", "&", "you"), ("<A>", "<A>", "<A>", "B", "B")
    document = Document("doc", words, speakers=speakers)
    a, b = (run_of(document, clustering([[(n, n), (4, 4)]])) for n in (0, 2))
    (dispute,) = disputes(Disagreement(Corpus("c", (document,)), a, b))
    text = re.sub("<[^>]*>", "", dispute_html(document, dispute))
    assert unescape(text).strip() == "<A>: <i>1 saw me2 B: & you?"


@pytest.mark.parametrize(
    ("answers", "disputes", "headline"),
    [
        ("", 7, "This text is too short to name a winner"),
        ("bbbbbbb", 7, "B leads, 7 to 0"),
        ("", 8, "No winner yet"),
        ("bbbbbbbb", 8, "B links better"),
        ("aaaaaabb", 8, "A leads, 6 to 2"),
        ("aaaabbbb", 8, "The runs are level, 4 to 4"),
    ],
)
def test_a_short_text_is_announced_and_its_leader_named(answers, disputes, headline):
    """Wilson's bound at a risk of 0.005 is n / (n + 2.807²) for n to 0: over a half from n = 8."""
    outcomes = [Ruling("text", winner == "a", winner == "b") for winner in answers]
    found = verdict(outcomes, disputes=disputes, documents=1)
    assert verdict_sentences(found, ["A", "B"])[0] == headline
