"""`corefscope rank`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, say, warn
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    from corefscope.analysis.ranking.systems import Ranking
    from corefscope.report.elements.tables import Table

Group = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=GLOB",
        help="One system, whose runs are the files or stored runs that the glob finds. Quote it. "
        "May be repeated.",
    ),
]
ByDataset = Annotated[
    Literal["dataset"] | None,
    Option(help="The gold and each run are folders, whose files pair by name."),
]

_MOST_PAIRS = 15


@options.with_flags()
def command(
    gold: options.Gold,
    systems: Annotated[
        list[str] | None,
        Argument(
            metavar="[SYSTEM]...",
            help="Files, folders, stored runs or stored systems. Default: all that GOLD has.",
        ),
    ] = None,
    group: Group = None,
    by: ByDataset = None,
    steps: Annotated[
        bool,
        Option(
            "--steps",
            help="The last number in a run's name is its step, even without a word like epoch.",
        ),
    ] = False,
    scoring: Scoring = DEFAULT_SCORING,
    samples: Annotated[int, Option(metavar="N", min=100, max=10**6, help="Resamples.")] = 2000,
    seed: Annotated[int, Option(metavar="N", min=0, help="For the resampling.")] = 0,
    json: options.Json = False,
    latex: Annotated[
        bool, Option("--latex", help="Print the table for a paper, with the highest in bold.")
    ] = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Rank systems of several runs, and tell which really differ.

    Example: corefscope rank sample
    """
    from corefscope.analysis.ranking.records import ranking_record
    from corefscope.analysis.ranking.systems import Ranking
    from corefscope.store import Store
    from corefscope.store.opening.groups import parse_groups
    from corefscope.store.opening.suites import open_datasets

    if json and latex:
        raise CorefscopeError("Choose one of --json and --latex.")
    groups = parse_groups(group or [])
    suite = open_datasets(gold, systems or [], groups, by=by, store=Store(runs), options=reading)
    name = Path(gold).resolve().name if by else ""
    ranking = Ranking(suite, scoring, suite_name=name, numbered=steps, samples=samples, seed=seed)
    warn(ranking.notices)
    if json:
        print_json(ranking_record(ranking))
    elif latex:
        from corefscope.report.leaderboard.tables import paper_latex

        say(paper_latex(ranking).rstrip())
    else:
        _say_ranking(ranking)


def _say_ranking(ranking: "Ranking") -> None:
    from corefscope.report.leaderboard import tables

    say("\n".join([ranking.headline, *map(str, ranking.limits)]))
    _say_table(tables.standings_table(ranking))
    if ranking.is_suite:
        _say_table(tables.dataset_table(ranking))
    if len(ranking.gaps) > _MOST_PAIRS:
        say(f"\n{tables.TEST_NOTE} --json has every pair.")
        for tie in ranking.ties:
            say(f"Tied: {', '.join(ranking.systems[at].name for at in tie)}")
    elif ranking.gaps:
        _say_table(tables.gap_table(ranking))
    for build in (tables.score_table, tables.error_table, tables.persistence_table):
        _say_table(build(ranking))
    for curve in ranking.curves:
        _say_table(tables.curve_table(curve))
    say(f"\n{ranking.signature}")


def _say_table(table: "Table") -> None:
    """A column that qualifies its neighbour joins it."""
    say(f"\n{table.title}. {table.note}".rstrip())
    header = list(table.row_titles)
    rows = [table.row_heading(row) for row in range(len(table.values))]
    for column, (label,) in enumerate(table.column_labels):
        aside = label in table.asides
        header += [] if aside else [label]
        for row, cells in enumerate(rows):
            cells.append(f"{cells.pop() if aside else ''} {table.text(row, column)}".strip())
    print_table(header, rows, left=len(table.row_titles))
