"""What the Compare and Leaderboard pages say of their own tables."""

from dataclasses import replace

from corefscope.analysis.ranking.systems import Ranking
from corefscope.documents import Provenance
from corefscope.options import Scoring
from corefscope.report.compare.page import page
from corefscope.report.leaderboard import page as leaderboard
from corefscope.report.leaderboard.board import Candidates, Dataset
from corefscope.report.pages.blocks import Card, Text, tables_in, walk
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.report.writers.delimited import csv_bytes
from corefscope.report.writers.latex import latex_table
from support.clusterings import evaluations_of

GOLD = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 ."
CROSSED = "[Mara]1 met [Tom]2 . [She]2 liked [him]1 ."


def shortened(run, size, **changes):
    return replace(run, predictions=dict(list(run.predictions.items())[:size]), **changes)


def test_the_verdict_stands_above_its_limits_and_each_has_its_way_on():
    a, b = evaluations_of([GOLD] * 8, [CROSSED] * 8, [GOLD] * 8)
    chosen = Selection(a.gold, [a.run, shortened(b.run, 6)], a.scoring, [0, 1], {})
    verdict, limit, *_ = (x for x in walk(page(chosen, Query())) if isinstance(x, Card | Text))
    assert verdict.sentences[0] == "No winner is named: b lacks 2 of the 8 documents."
    assert limit.links[0].query["documents"] == "common"


def test_files_of_shared_errors_say_their_filter():
    # In each document, both pronouns are conflated and both are divided.
    chosen = Selection.of(evaluations_of([GOLD] * 3, [CROSSED] * 3, [GOLD] * 3))
    query = Query({"section": "errors", "mention_type": "pronoun", "type": "divided_entity"})
    counts, listed = (csv_bytes(table).decode() for table in tables_in(page(chosen, query)))
    assert "12 of the 12 errors that either run makes. Mention composition: Pronoun" in counts
    assert "6 of the 12 errors that either run makes. Errors that only a makes." in listed
    assert "makes. Type: Divided entity. Mention" in listed


def test_checkpoints_count_their_own_documents_and_tables_name_the_policy():
    early, late, other = evaluations_of([GOLD] * 9, [CROSSED] * 9, [GOLD] * 9, [GOLD] * 9)
    runs = [
        replace(early.run, provenance=Provenance(system="mine", step=1)),
        replace(late.run, provenance=Provenance(system="mine", step=2)),
        shortened(other.run, 6, declares_documents=True),
    ]
    ranking = Ranking({"gold": (early.gold, runs)}, Scoring(syntax="words"))
    known = {run.name: run.provenance for run in runs}
    field = Candidates(known, {"gold": Dataset("gold", known)}, False, lambda *_: (ranking, []))
    standings, curve = (
        latex_table(tables_in(leaderboard.page(field, Query({"section": section})))[0])
        for section in ("systems", "checkpoints")
    )
    assert "gold (6 documents), under exact match with singletons dropped" in standings
    assert "gold (9 documents), under exact match with singletons dropped" in curve
    assert "lacks" in standings and "lacks" not in curve
