"""Each metric against its definition, worked the slow way, and the laws that it must obey."""

import math
from itertools import combinations, permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from corefscope.documents import clustering
from corefscope.metrics import align_entities, conll_f1, count_table, scores
from corefscope.metrics.counts import ROWS
from support.clusterings import SPANS, clusterings

small = clusterings(SPANS[:12], entities=4)
SIMILARITIES = {
    "ceaf_phi1": lambda g, s: g == s,
    "ceaf_phi2": lambda g, s: bool(g & s),
    "ceaf_m": lambda g, s: len(g & s),
    "ceaf_e": lambda g, s: 2 * len(g & s) / (len(g) + len(s)),
}


def counts(gold, system):
    table = count_table(gold={"d": gold}, system={"d": system})
    return dict(zip(ROWS, table.totals.tolist(), strict=True))


def scored(gold, system, undefined=0.0):
    return scores(count_table(gold={"d": gold}, system={"d": system}).totals, undefined=undefined)


def entities(*groups):
    return clustering([(word, word) for word in group] for group in groups)


def recall_by_definition(gold, system):
    gold, system = [set(e) for e in gold], [set(e) for e in system]

    def mentions(side):
        return set().union(*side)

    def pairs(side):
        return {pair for entity in side for pair in combinations(sorted(entity), 2)}

    def apart(side):
        return set(combinations(sorted(mentions(side)), 2)) - pairs(side)

    def partition(entity):
        return sum(bool(entity & other) for other in system) + len(entity - mentions(system))

    def resolved(entity):
        if len(entity) == 1:
            return entity in system
        return len(pairs([entity]) & pairs(system)) / len(pairs([entity]))

    def best(phi):
        padded = system + [set()] * len(gold)
        orders = permutations(padded[: max(len(gold), len(system))])
        return max(sum(phi(g, s) for g, s in zip(gold, order, strict=False)) for order in orders)

    size = len(mentions(gold))
    together = [len(g & s) / len(g) for g in gold for m in g for s in system if m in s]
    return {
        "muc": (sum(len(g) - partition(g) for g in gold), size - len(gold)),
        "b_cubed": (sum(together), size),
        "lea": (sum(len(g) * resolved(g) for g in gold), size),
        "mentions": (len(mentions(gold) & mentions(system)), size),
        "blanc_links": (len(pairs(gold) & pairs(system)), len(pairs(gold))),
        "blanc_non_links": (len(apart(gold) & apart(system)), len(apart(gold))),
    } | {name: (best(phi), sum(phi(g, g) for g in gold)) for name, phi in SIMILARITIES.items()}


@given(small, small)
def test_counts_equal_the_definitions(gold, system):
    precision, recall = recall_by_definition(system, gold), recall_by_definition(gold, system)
    for row, found in counts(gold, system).items():
        assert found == pytest.approx([*precision[row], *recall[row]]), row


@pytest.mark.parametrize("seed", range(6))
def test_ceaf_equals_a_dense_solver_on_tangled_documents(seed):
    random = np.random.default_rng(seed)
    truth = random.integers(40, size=200)
    guess = np.where(random.random(200) < seed / 6, truth, random.integers(60, size=200))
    gold, system = (
        entities(*(np.flatnonzero(side == n).tolist() for n in range(60)))
        for side in (truth, guess)
    )
    for name, phi in SIMILARITIES.items():
        matrix = np.array([[phi(set(g), set(s)) for s in system] for g in gold], dtype=float)
        best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
        assert counts(gold, system)[name][0] == pytest.approx(best)


@given(clusterings())
def test_a_clustering_against_itself_scores_one_wherever_defined(gold):
    for score in scored(gold, gold, undefined=math.nan).values():
        assert all(math.isnan(part) or part == pytest.approx(1) for part in score)


@given(clusterings(), clusterings())
def test_swapping_the_sides_swaps_precision_and_recall(gold, system):
    forth, back = scored(gold, system), scored(system, gold)
    found = counts(gold, system)
    both_kinds = all(found[kind][i] for kind in ("blanc_links", "blanc_non_links") for i in (1, 3))
    for metric in forth.keys() - (set() if both_kinds else {"blanc"}):
        precision, recall, f1 = back[metric]
        assert np.array(forth[metric]) == pytest.approx(np.array([recall, precision, f1]))


@given(clusterings(), clusterings(), st.randoms())
def test_the_order_of_entities_and_mentions_changes_no_count(gold, system, random):
    def shuffled(side):
        return [random.sample(entity, len(entity)) for entity in random.sample(side, len(side))]

    for row, found in counts(shuffled(gold), shuffled(system)).items():
        assert found == pytest.approx(counts(gold, system)[row])


@given(st.lists(st.tuples(small, small), min_size=1, max_size=4))
def test_documents_are_counted_apart(pairs):
    gold, system = (dict(enumerate(side)) for side in zip(*pairs, strict=True))
    table = count_table(gold=gold, system=system)
    for values, pair in zip(table.values, pairs, strict=True):
        assert values == pytest.approx(np.array(list(counts(*pair).values())))
    assert conll_f1(gold=gold, system=system) == pytest.approx(scores(table.totals)["conll"].f1)


def test_the_worked_example_of_pradhan_et_al_2014():
    found = scored(entities([0, 1, 2], [3, 4, 5, 6]), entities([0, 1], [2, 3], [5, 6, 7, 8]))
    assert found["muc"][:2] == pytest.approx((2 / 5, 2 / 5))
    assert found["b_cubed"][:2] == pytest.approx((1 / 2, 35 / 84))
    assert found["ceaf_m"][:2] == pytest.approx((4 / 8, 4 / 7))
    assert found["ceaf_e"][:2] == pytest.approx((1.3 / 3, 1.3 / 2))


def test_zero_over_zero_is_undefined_but_a_silent_system_scores_zero():
    lonely = scored(entities([0], [1]), entities([0], [1]), undefined=math.nan)
    assert math.isnan(lonely["muc"].f1) and math.isnan(lonely["conll"].f1)
    silent = scored(entities([0, 1]), (), undefined=math.nan)["conll"]
    assert math.isnan(silent.precision) and silent.recall == 0 and silent.f1 == 0


def test_a_system_entity_aligns_with_the_gold_entity_that_it_is_most_like():
    gold = entities([0, 1, 2, 3], [4, 5])
    system = entities([0, 8, 9], [1, 10], [4, 5], [6, 7])
    assert align_entities(gold=gold, system=system) == {1: 0, 2: 1}


def test_ceaf_equals_a_dense_solver_where_thousands_of_cells_are_tangled():
    random = np.random.default_rng(0)
    labels = random.integers(300, size=8000), random.integers(400, size=8000)
    shared = np.zeros((300, 400))
    np.add.at(shared, labels, 1)
    dice = 2 * shared / np.add.outer(shared.sum(axis=1), shared.sum(axis=0))
    gold, system = (
        entities(*(np.flatnonzero(side == n).tolist() for n in range(400))) for side in labels
    )
    for found in (counts(gold, system), counts(system, gold)):
        for name, matrix in (("ceaf_m", shared), ("ceaf_e", dice)):
            best = matrix[linear_sum_assignment(matrix, maximize=True)].sum()
            assert found[name][0] == pytest.approx(best, abs=1e-9)
