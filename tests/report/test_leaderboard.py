"""A ranking that one run narrows: its links and its table of pairs say which documents count."""

from dataclasses import replace

import pytest

from corefscope.analysis.ranking.systems import Ranking
from corefscope.report.leaderboard import tables
from corefscope.report.leaderboard.board import Board, Dataset
from corefscope.store import open_inputs
from support.many_runs import NO_BOB, RIGHT, write


@pytest.fixture
def ranking(tmp_path):
    sides = {"gold": [RIGHT] * 9, "good": [RIGHT] * 9, "poor": [NO_BOB] * 9, "part": [NO_BOB] * 7}
    gold, *files = (write(tmp_path / f"{name}.jsonl", side) for name, side in sides.items())
    corpus, (*whole, part) = open_inputs(gold, files)
    return Ranking({"gold": (corpus, [*whole, replace(part, declares_documents=True)])})


def test_a_figure_opens_with_the_run_that_narrowed_its_documents(ranking):
    board = Board(ranking, {"gold": Dataset("gold", ["good", "poor", "part"])})
    query = board.link_to_figure("errors", ["poor"]).query
    assert (query["runs"], query["run"]) == (["poor", "part"], ["poor"])
    assert board.link_to_figure("overview", ["part"]).query["runs"] == ["part"]


def test_pairs_on_more_documents_are_not_signed_as_the_standings_are(ranking):
    stamp = tables.stamp(ranking)
    pairs = tables.gap_table(ranking, stamp)
    assert sorted(pairs.frame["Documents"]) == [7, 7, 9]
    assert "7 of the 9" in stamp.caution
    assert "7" not in pairs.file_note
    assert pairs.signature != stamp.signature
    assert "(corrected p" in ranking.headline


def test_a_pair_is_named_in_the_order_of_its_own_documents(tmp_path):
    """`early` leads on the 7 documents that all have, and `late` on all 40."""
    early, late = [RIGHT] * 7 + [NO_BOB] * 33, [NO_BOB] * 7 + [RIGHT] * 33
    sides = {"gold": [RIGHT] * 40, "early": early, "late": late, "part": [[]] * 7}
    gold, *files = (write(tmp_path / f"{name}.jsonl", side) for name, side in sides.items())
    corpus, (*whole, part) = open_inputs(gold, files)
    ranking = Ranking({"gold": (corpus, [*whole, replace(part, declares_documents=True)])})
    assert ranking.systems[0].name == "early"
    gap = ranking.gaps["late", "early"]
    assert 0 < gap.interval[0] < gap.difference < gap.interval[1]
    assert (gap.record()["ahead"], gap.verdict.winner) == ("late", "late")
    assert tables.gap_table(ranking, tables.stamp(ranking)).frame.index[0] == ("late", "early")
    assert "another order" in tables.standings_table(ranking).note
    assert "loses to late" in ranking.headline
