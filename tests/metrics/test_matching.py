"""Matching, against the CorefUD scorer and against SciPy."""

import json
import random
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Corpus, Mention, clustering
from corefscope.metrics import scores
from corefscope.metrics.counts import metrics_record
from corefscope.metrics.matching.ties import heaviest
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError
from corefscope.store import open_inputs
from support.clusterings import bracketed, document_of, evaluations_of, run_of
from support.corefud import conllu, evaluation_of, random_pair

# The F1 that ufal/corefud-scorer, at commit 4fd7b0e, gives `random_pair(0, 20)` with singletons.
OFFICIAL_METRICS = ("b_cubed", "ceaf_e", "blanc", "zeros")
OFFICIAL = [
    ("exact", "dependent", [0.1638523211, 0.2314745973, 0.0482006269, 0.0151515152]),
    ("exact", "linear", [0.0693653641, 0.1040892193, 0.0085557104, 0]),
    ("partial", "dependent", [0.197564938, 0.2748451053, 0.0704296159, 0.0151515152]),
    ("partial", "linear", [0.1086772539, 0.1638166047, 0.0222585118, 0]),
    ("head", "dependent", [0.2254687937, 0.2887236679, 0.092658605, 0.0152671756]),
    ("head", "linear", [0.1465465465, 0.2044609665, 0.0405289138, 0]),
]


def test_ties_go_where_scipy_sends_them():
    chance = random.Random(0)
    for _ in range(400):
        shape = chance.randint(1, 7), chance.randint(1, 7)
        matrix = np.array(chance.choices((0,) * 9 + (1, 1, 1 / 2, 1 / 3, 2 / 3), k=49))
        matrix = matrix.reshape(7, 7)[: shape[0], : shape[1]]
        weights = {cell: weight for cell, weight in np.ndenumerate(matrix) if weight}
        expected = set(zip(*linear_sum_assignment(-matrix), strict=True)) & weights.keys()
        assert set(heaviest(weights, *shape)) == expected


def figures(evaluation):
    return {metric: float(score.f1) for metric, score in scores(evaluation.counts.totals).items()}


def assert_official(cli, gold, system, expected, zeros):
    for match, policy in product(("exact", "partial", "head"), ("keep", "drop")):
        flags = f"--match={match}", f"--singletons={policy}", f"--zeros={zeros}", "--json"
        outcome = cli("score", gold, system, *flags)
        assert outcome.status == 0, outcome.err
        found, wanted = json.loads(outcome.out), expected[match][policy]
        assert found["conll_f1"] == pytest.approx(wanted["conll_f1"], abs=1e-9), (system, flags)
        for metric, score in wanted["metrics"].items():
            assert found["metrics"][metric] == pytest.approx(score, abs=1e-9), (system, metric)


def test_the_official_scorers_own_cases(shared):
    folder = shared("cases/corefud-scorer")
    cases = json.loads((folder / "expected.json").read_bytes())
    assert len(cases) == 49
    for response, case in cases.items():
        gold, runs = open_inputs(str(folder / case["key"]), [str(folder / response)])
        for match, policy in product(("exact", "partial", "head"), ("keep", "drop")):
            # Where that scorer stops at zeros without DEPS, its answers are for linear ones.
            scoring = Scoring(match=match, singletons=policy)
            (evaluation,) = evaluate_runs(gold=gold, systems=runs, scoring=scoring)
            found = metrics_record(evaluation.counts.totals)["metrics"]
            for metric, score in case[match][policy]["metrics"].items():
                assert found[metric] == pytest.approx(score, abs=1e-9), (response, scoring, metric)
            codes = {notice.code for notice in evaluation.notices}
            assert case["zeros"] == "dependent" or "zeros_without_dependencies" in codes


def test_the_czech_pair(shared, cli):
    folder = shared("cases/czech")
    expected = json.loads((folder / "spoiled.expected.json").read_bytes())
    assert_official(cli, folder / "gold.conllu", folder / "spoiled.conllu", expected, "dependent")


@pytest.mark.parametrize(("match", "zeros", "official"), OFFICIAL)
def test_random_documents_full_of_ties(match, zeros, official):
    found = figures(evaluation_of(*random_pair(0, 20), match=match, zeros=zeros, singletons="keep"))
    assert [found[metric] for metric in OFFICIAL_METRICS] == pytest.approx(official, abs=1e-9)


def test_the_official_figure_is_at_hand_under_any_scoring(shared):
    folder = shared("cases/czech")
    gold, runs = open_inputs(str(folder / "gold.conllu"), [str(folder / "spoiled.conllu")])
    (evaluation,) = evaluate_runs(gold=gold, systems=runs)
    assert evaluation.official_conll_f1 == pytest.approx(0.6941160107558288, abs=1e-9)
    assert (
        evaluations_of("[Mara]1 lost [her]1 hat", "[Mara]1 lost [her]1 hat")[0].official_conll_f1
        is None
    )


def test_a_zero_matches_by_its_governor_or_by_its_place():
    gold = conllu("Ana/(e1--1) came", "Then _2:nsubj/(e1--1) left")
    moved = conllu("Ana/(e1--1) came", "Then left _2:nsubj/(e1--1)")
    assert figures(evaluation_of(gold, moved))["zeros"] == 1
    linear = evaluation_of(gold, moved, zeros="linear")
    assert figures(linear)["zeros"] == 0
    assert list(linear.errors().explanation) == ["“∅” stands at another place in the gold."]


def test_the_golds_words_with_another_head_match_only_exactly():
    gold = conllu("Old/(e1--2 Ana/e1) said she/(e1--1) left")
    system = gold.replace("(e1--2", "(e1--1")
    assert evaluation_of(gold, system, match="exact").conll_f1 == 1
    by_head = evaluation_of(gold, system, match="head")
    assert figures(by_head)["mentions"] == 0.5
    assert list(by_head.errors().explanation) == ["“Old Ana” has the wrong head."]


@pytest.mark.parametrize(("match", "matched"), [("exact", 1), ("partial", 2), ("head", 3)])
def test_heads_come_from_the_golds_trees_where_no_file_names_them(match, matched):
    gold = document_of(
        "[the pilot 's]1 boat hit [the quay]1 at dawn , [she]1 said",
        tags=tuple("DT NN POS NN VBD DT NN IN NN , PRP VBD".split()),
        tree_bits=tuple("(S(NP(NP* * *) *) (VP* (NP(NP* *) (PP* (NP*)))) * (NP*) (VP*))".split()),
    )
    system = run_of(
        gold, bracketed("the [pilot]1 's boat hit [the quay at dawn]1 , [she]1 said")[1]
    )
    (evaluation,) = evaluate_runs(
        gold=Corpus("gold", (gold,)), systems=[system], scoring=Scoring(match=match)
    )
    assert figures(evaluation)["mentions"] == pytest.approx(matched / 3)
    assert set(evaluation.head_sources.values()) <= {"trees"}
    assert ("constituency trees" in evaluation.match_note) == (match != "exact")


def test_head_match_is_refused_where_no_head_is_known():
    gold = document_of("[Starý kapitán]1 řekl , že [ho]1 to mrzí", language="cs")
    with pytest.raises(CorefscopeError, match="Head match needs heads"):
        evaluate_runs(
            gold=Corpus("gold", (gold,)),
            systems=[run_of(gold, gold.entities)],
            scoring=Scoring(match="head"),
        )


def test_a_mention_with_no_place_matches_nothing_and_says_so():
    gold = document_of("[Mara]1 lost [her]1 hat")
    system = clustering([[Mention(0, 0, unplaced=1), (0, 0), (2, 2)]])
    (evaluation,) = evaluations_of(gold, system)
    assert scores(evaluation.counts.totals)["mentions"][:2] == pytest.approx((2 / 3, 1))
    assert evaluation.errors()[["type", "explanation"]].values.tolist() == [
        ["extra_mention", "A mention that has no place in the gold's text was linked with “Mara”."]
    ]
