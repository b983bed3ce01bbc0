"""The Leaderboard page: which system is best over all its runs, and whether that is chance."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from corefscope.analysis.compare.limits import is_limit
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.steps import find_series
from corefscope.documents import Provenance
from corefscope.problems import counted
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements.links import Link
from corefscope.report.elements.tables import Cell, Table, documents_sentence
from corefscope.report.leaderboard import charts, errors, tables
from corefscope.report.leaderboard.board import EVIDENCE, Board, Candidates
from corefscope.report.leaderboard.measures import measures
from corefscope.report.pages.blocks import Block, Part, Text, Wait, Widget, bar, signed
from corefscope.report.pages.query import Control, Query

NOTICES = "notices"
"""The widget that folds the ranking's `notices` into one line."""

_TABLE_HEIGHT = 480


def page(candidates: Candidates, query: Query) -> Iterator[Block]:
    suite = {"datasets": "Datasets"} if candidates.is_suite else {}
    sections = {"systems": "Systems", **suite, "errors": "Errors", "checkpoints": "Checkpoints"}
    tabs, runs = query.tabs(sections, clears=EVIDENCE), candidates.runs
    numbered = _numbers_are_steps(runs, query, tabs.value)
    owners = {name: provenance.system or name for name, provenance in runs.items()}
    for series in find_series(runs, numbered=bool(numbered and numbered.value)).values():
        owners |= dict.fromkeys(series.runs.values(), series.system)
    known = sorted(set(owners.values()))
    everything = f"All of {counted(len(known), 'system')}, {counted(len(runs), 'run')}"
    picked = query.several("Systems", "systems", known, placeholder=everything, clears=EVIDENCE)
    yield bar(tabs, *filter(None, [numbered]), picked)
    yield Wait("Scoring every run…")
    names = tuple(name for name in runs if not picked.value or owners[name] in picked.value)
    ranking, problems = candidates.rank(names, bool(numbered and numbered.value))
    board = Board(ranking, candidates.datasets)
    notices = [*problems, *(notice for notice in ranking.notices if not is_limit(notice))]
    if tabs.value == "checkpoints":
        yield from errors.checkpoints(board, query)
        yield Widget(NOTICES, {"notices": problems})
        return
    stamp = tables.stamp(ranking)
    answer = errors.hard_cases(ranking) if tabs.value == "errors" else ranking.headline
    opening: list[Block] = [
        Text(answer, "answer"),
        Text(documents_sentence(stamp.documents), "note"),
        *limit_blocks(ranking.limits),
        Widget(NOTICES, {"notices": notices}),
    ]
    yield Part(blocks=opening, name="standing")
    section = {"systems": _systems, "datasets": _datasets, "errors": errors.persistence}[tabs.value]
    yield from signed(section(board, query), stamp)


def _numbers_are_steps(
    runs: Mapping[str, Provenance], query: Query, section: str
) -> Control[bool] | None:
    """The switch, where it would change something."""
    at_issue = section == "checkpoints" or query.one("steps") == "yes"
    if not at_issue or find_series(runs, numbered=True) == find_series(runs):
        return None
    meaning = (
        "Treat a number in a run's name as a training step. When this is off, a number counts as a"
        " step only after a word like “epoch”, since it could be a seed."
    )
    stale = "systems", *EVIDENCE
    return query.toggle("Numbers in names are steps", "steps", help=meaning, clears=stale)


def _systems(board: Board, query: Query) -> Iterator[Block]:
    ranking, known = board.ranking, measures(board.ranking)
    labels = {key: measure.label for key, measure in known.items()}
    measure = query.choice("Measure", "measure", labels, "conll", dropdown=True)
    key = measure.value
    opened = "overview" if known[key].is_score else "errors"
    conditions = {"type": key} if key in list(ErrorType) else {}

    def runs_of_row(cell: Cell) -> Link | None:
        return board.link_to_figure(opened, board.systems[cell.row].runs, **conditions)

    def overview(cell: Cell) -> Link | None:
        return board.link_to_figure("overview", board.systems[cell.row].runs)

    def pair(cell: Cell) -> Link | None:
        return board.link("compare", [board.systems[name].typical.name for name in cell.row])

    def linked(table: Table, link: Callable[[Cell], Link | None]) -> Table:
        return replace(table, link=link, height=_TABLE_HEIGHT)

    yield bar(Text("Click a dot or a row to open its runs.", "hint"), measure)
    chart = charts.standings_chart(ranking, key)
    yield replace(chart, link=lambda runs: board.link_to_figure(opened, runs, **conditions))
    yield linked(tables.standings_table(ranking, key), runs_of_row)
    if ranking.gaps:
        hint = "Click a pair to compare the middle-scoring runs of its two systems."
        pairs = tables.gap_table(ranking, tables.stamp(ranking))
        if ranking.pairs_have_more:
            hint = f"{pairs.documents_sentence} {hint}"
        yield Part("Ties", [linked(pairs, pair)], hint=hint)
    scores = [
        tables.score_table(ranking),
        *([] if ranking.is_suite else [tables.paper_table(ranking)]),
    ]
    blocks = [linked(table, overview) for table in scores]
    if len(ranking.suite_runs) > len(ranking.systems):
        runs = tables.run_table(ranking)
        blocks.append(linked(runs, lambda cell: board.link_to_figure("overview", [cell.row[1]])))
    yield Part("Every metric", blocks, hint="Save a table as LaTeX for a paper.")


def _datasets(board: Board, query: Query) -> Iterator[Block]:
    def dataset(cell: Cell) -> Link | None:
        if cell.row not in board.datasets or cell.column not in board.systems:
            return None
        return board.link_to_figure("overview", board.systems[cell.column].runs, dataset=cell.row)

    yield replace(tables.paper_table(board.ranking), link=dataset)
    yield Text("Click a score to open that dataset.", "hint")
