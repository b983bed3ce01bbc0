"""The `corefscope rank` command."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.analyse.verdict import print_verdict, repeated_codes
from corefscope.cli.console import print_json, say, warn
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    from corefscope.analysis.ranking.systems import Ranking
    from corefscope.report.pages.blocks import Block

Group = Annotated[
    list[str] | None,
    Option(
        metavar="NAME=GLOB",
        help="Treat the files or stored runs that match GLOB as runs of one system. Put the glob in"
        " quotes. May be repeated.",
    ),
]
ByDataset = Annotated[
    Literal["dataset"] | None,
    Option(
        help="Rank over several datasets. The gold and each run are folders, whose files are paired"
        " by name."
    ),
]

_MOST_PAIRS = 15


@options.with_flags()
def command(
    gold: options.Gold,
    systems: Annotated[
        list[str] | None,
        Argument(
            metavar="[SYSTEM]...",
            help="Files, folders, stored runs or stored systems. Default: every stored run on"
            " GOLD.",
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
        bool,
        Option("--latex", help="Print a LaTeX table for a paper, with the highest scores in bold."),
    ] = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Rank systems, each with one or more runs, and test which of them differ.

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
    corpus, opened = next(iter(suite.values()))
    if corpus.is_partial and not by:
        from corefscope.analysis.challenge.ranking import ChallengeRanking
        from corefscope.cli.analyse import challenge

        own = ChallengeRanking(corpus, opened, scoring, numbered=steps, samples=samples, seed=seed)
        challenge.rank(own, json=json, latex=latex)
        return
    name = Path(gold).resolve().name if by else ""
    ranking = Ranking(suite, scoring, suite_name=name, numbered=steps, samples=samples, seed=seed)
    # The text has the limits beside the verdict, so that they stay with it in a file or a pipe.
    repeated = () if json or latex else repeated_codes(ranking.limits)
    warn(notice for notice in ranking.notices if notice.code not in repeated)
    if json:
        print_json(ranking_record(ranking))
    elif latex:
        from corefscope.report.leaderboard.tables import paper_latex

        say(paper_latex(ranking).rstrip())
    else:
        print_verdict(_blocks(ranking), ranking.limits)


def _blocks(ranking: "Ranking") -> Iterator["Block"]:
    """The page's verdict, its limits and its tables."""
    from corefscope.analysis.challenge.ranking import standings_on_winobias
    from corefscope.report.leaderboard import tables
    from corefscope.report.pages.blocks import Block, Text, signed

    yield Text(ranking.headline, "answer")
    yield from (Text(limit.text, "caution") for limit in ranking.limits)
    stamp = tables.stamp(ranking)._replace(caution="")
    blocks: list[Block] = [tables.standings_table(ranking)]
    if ranking.is_suite:
        blocks.append(tables.dataset_table(ranking))
    elif standings_on_winobias(ranking):
        blocks.append(tables.paper_table(ranking))
    if len(ranking.gaps) > _MOST_PAIRS:
        blocks.append(Text(f"{tables.TEST_NOTE} --json has every pair."))
        for tie in ranking.ties:
            blocks.append(Text(f"Tied: {', '.join(ranking.systems[at].name for at in tie)}"))
    elif ranking.gaps:
        blocks.append(tables.gap_table(ranking, stamp))
    builders = tables.score_table, tables.error_table, tables.persistence_table
    blocks += [build(ranking) for build in builders]
    yield from signed(blocks, stamp)
    yield from (tables.curve_table(ranking, curve) for curve in ranking.curves)
