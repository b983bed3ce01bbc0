import pickle
import subprocess
import sys

import numpy as np
import pytest

from corefscope import CorefscopeError, Scorer

GOLD, SYSTEM = [[*"abc"], [*"defg"]], [[*"ab"], [*"cd"], [*"fghi"]]  # Pradhan et al. (2014).


def scorer_of(gold, system, **options):
    scorer = Scorer(**options)
    scorer.update(gold=gold, system=system)
    return scorer


def test_any_hashable_is_a_mention():
    found = scorer_of(GOLD, SYSTEM).compute()
    assert found["metrics"]["b_cubed"] == pytest.approx(
        {"precision": 1 / 2, "recall": 35 / 84, "f1": 5 / 11}
    )
    assert found["conll_f1"] == pytest.approx((2 / 5 + 5 / 11 + 0.52) / 3)


def test_lists_and_arrays_are_the_pairs_that_they_hold():
    assert scorer_of([[(0, 1), (4, 4)]], np.array([[[0, 1], [4, 4]]])).compute()["conll_f1"] == 1


def test_scorers_add_and_pickle():
    first, second = scorer_of(GOLD, SYSTEM), scorer_of(GOLD, GOLD)
    both = scorer_of(GOLD, SYSTEM)
    both.update(gold=GOLD, system=GOLD)
    assert sum([first, pickle.loads(pickle.dumps(second))]).compute() == both.compute()
    assert both.compute()["metrics"]["muc"]["recall"] == pytest.approx(7 / 10)
    assert first.documents == 1 and Scorer().compute()["conll_f1"] == 0


def test_singletons_count_unless_they_are_dropped():
    assert scorer_of([[*"ab"], [*"c"]], [[*"ab"]]).compute()["conll_f1"] < 1
    assert scorer_of([[*"ab"], [*"c"]], [[*"ab"]], singletons="drop").compute()["conll_f1"] == 1
    with pytest.raises(CorefscopeError, match="keeps singletons"):
        Scorer() + Scorer(singletons="drop")


def test_a_mention_in_two_clusters_is_refused():
    with pytest.raises(CorefscopeError, match="system has the mention 'b' in two clusters"):
        scorer_of(GOLD, [[*"ab"], [*"bc"]])


def test_it_imports_neither_pandas_nor_torch():
    program = (
        "import corefscope, sys; s = corefscope.Scorer(); s.update(gold=[[1]], system=[[1]]);"
        "s.compute(); assert not {'pandas', 'torch'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


@pytest.mark.parametrize("system", [{(0, 1): ((0, 1), (3, 3))}, None, ["ab", "cd"], [1, 2]])
def test_what_is_no_list_of_clusters_is_refused(system):
    with pytest.raises(CorefscopeError, match="`system` takes one document's clusters"):
        Scorer().update(gold=GOLD, system=system)
