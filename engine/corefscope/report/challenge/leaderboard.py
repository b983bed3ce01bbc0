"""The Leaderboard of a challenge set."""

from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from corefscope.analysis.challenge.ranking import ChallengeRanking, ChallengeStanding
from corefscope.report.challenge.runs import stamp_of
from corefscope.report.challenge.tables import means_table
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements.links import to
from corefscope.report.elements.tables import Table
from corefscope.report.leaderboard.measures import place_text
from corefscope.report.leaderboard.tables import gap_table
from corefscope.report.pages.blocks import Block, Text

_INTERVAL = "95% interval"


def page(ranking: ChallengeRanking) -> Iterator[Block]:
    yield Text(ranking.headline, "answer")
    yield from limit_blocks(ranking.limits)
    yield from every_table(ranking)
    yield Text("Click a system to open its runs, or a pair to compare them.", "hint")


def every_table(ranking: ChallengeRanking) -> list[Table]:
    runs = {system.name: system.runs for system in ranking.systems}
    tables = [
        replace(table, link=lambda cell: to("overview", runs=runs[cell.row]))
        for table in (_standings(ranking), paper_table(ranking))
    ]
    stamp = stamp_of(ranking.evaluations)
    if ranking.gaps:
        pairs = replace(
            gap_table(ranking, stamp),
            link=lambda cell: to("compare", runs=[runs[n][0] for n in cell.row]),
        )
        tables.insert(1, pairs)
    return list(map(stamp.on, tables))


def paper_table(ranking: ChallengeRanking) -> Table:
    """Make the table for a paper, with the verdict in its note."""
    table = means_table(ranking.systems, bold=not ranking.withheld)
    notes = table.note, "The highest scores are in bold." * bool(table.best), ranking.headline
    return stamp_of(ranking.evaluations).on(replace(table, note=" ".join(filter(None, notes))))


def _standings(ranking: ChallengeRanking) -> Table:
    headline = ranking.evaluations[0].headline

    def row(system: ChallengeStanding) -> dict[Hashable, Any]:
        spread, bounds = system.score(headline.key), ranking.interval(system)
        return {
            "Place": place_text(ranking, system),
            "Runs": len(system.runs),
            headline.label: 100 * spread.mean,
            _INTERVAL: bounds and f"{100 * bounds[0]:.2f}–{100 * bounds[1]:.2f}",
            "SD": spread.sd and 100 * spread.sd,
        }

    names = pd.Index([system.name for system in ranking.systems], name="System")
    return Table(
        f"{headline.label} of each system",
        pd.DataFrame(map(row, ranking.systems), names).dropna(axis=1, how="all"),
        formats={"Runs": ",d"},
        number_format=".2f",
        asides={_INTERVAL: "95%"},
        explanations={
            "Place": "A range such as 1–2 means that the system is tied with others, and could hold"
            " any of those places.",
            "SD": "The sample standard deviation of the runs.",
            headline.label: headline.definition,
        },
        name="Standings",
    )
