"""The Leaderboard page: which system is best over all its runs, and whether that is chance."""

from collections.abc import Mapping

import streamlit as st

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.steps import find_series
from corefscope.analysis.ranking.systems import Ranking
from corefscope.documents import Corpus, Provenance, Run
from corefscope.problems import Notice, counted
from corefscope.report.elements.tables import Cell
from corefscope.report.leaderboard import charts, tables
from corefscope.report.leaderboard.measures import measures
from corefscope_dashboard import address, controls, layout, selection, sources, widgets
from corefscope_dashboard.messages import caution_line
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.views.leaderboard import errors
from corefscope_dashboard.views.leaderboard.board import EVIDENCE, Board

_TABLE_HEIGHT = 480


def render() -> None:
    chosen = selection.require(runs=0)
    offers = sources.suite_of(chosen.source)
    runs = {n: p for offer in offers.values() for n, p in offer.runs.items() if not p.oracle}
    if not runs:
        advice = "Choose another corpus above, or upload a system's output."
        links = {"Go to the Data page": address.url("data")}
        widgets.empty_state(f"{chosen.gold.label} has no system to rank", advice, links)
        return
    layout.style()
    st.html(f"<style>{widgets.static('leaderboard.css')}</style>")
    widgets.expect_charts()
    bar = st.container(horizontal=True, vertical_alignment="bottom", key="sections")
    sections = {
        "systems": "Systems",
        **({"datasets": "Datasets"} if chosen.source.suite else {}),
        "errors": "Errors",
        "checkpoints": "Checkpoints",
    }
    with bar.container():
        section = controls.segments(
            "Section", "section", sections, clears=EVIDENCE, **layout.HIDDEN
        )
    with bar.container(horizontal=True, width="content", key="systems"):
        names, numbered = _choose_systems(runs, section)
    with st.spinner("Scoring every run…"):
        ranking, problems = chosen.remember(
            ("leaderboard", names, numbered), lambda: _rank(chosen, offers, names, numbered)
        )
    board = Board(ranking, offers)
    widgets.sign_with(ranking.signature, ranking.notices)
    if line := caution_line([*problems, *ranking.notices]):
        st.html(line)
    shown = {"systems": _systems, "datasets": _datasets, "errors": errors.persistence}
    shown.get(section, errors.checkpoints)(board)


def _choose_systems(runs: Mapping[str, Provenance], section: str) -> tuple[tuple[str, ...], bool]:
    """The runs of the chosen systems, and whether any number in a name is a step."""
    numbered = False
    at_issue = section == "checkpoints" or address.read("steps") == "yes"
    if at_issue and find_series(runs, numbered=True) != find_series(runs):
        meaning = "Otherwise a number may be a seed, and is a step only after a word like “epoch”."
        numbered = controls.toggle(
            "Numbers in names are steps", "steps", help=meaning, clears=("systems", *EVIDENCE)
        )
    owners = {name: provenance.system or name for name, provenance in runs.items()}
    for series in find_series(runs, numbered=numbered).values():
        owners |= dict.fromkeys(series.runs.values(), series.system)
    known = sorted(set(owners.values()))
    picked = controls.multiselect(
        "Systems",
        "systems",
        known,
        placeholder=f"All of {counted(len(known), 'system')}, {counted(len(runs), 'run')}",
        width=300,
        clears=EVIDENCE,
        **layout.HIDDEN,
    )
    return tuple(name for name in runs if not picked or owners[name] in picked), numbered


def _rank(
    chosen: Selection, offers: Mapping[str, sources.Offer], names: tuple[str, ...], numbered: bool
) -> tuple[Ranking, list[Notice]]:
    suite: dict[str, tuple[Corpus, list[Run]]] = {}
    problems: list[str] = []
    for dataset, offer in offers.items():
        gold, runs, unopened = offer.open([name for name in names if name in offer.runs])
        suite[dataset] = gold, runs
        problems += [*unopened, *offer.problems]
    ranking = Ranking(suite, chosen.scoring, suite_name=chosen.source.suite, numbered=numbered)
    return ranking, [Notice("unopened_run", problem) for problem in problems]


def _systems(board: Board) -> None:
    ranking = board.ranking
    known = measures(ranking)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.heading(ranking.verdict, f"On {tables.scope(ranking)}.")
        labels = {key: measure.label for key, measure in known.items()}
        key = controls.select("Measure", "measure", labels, "conll", width=220) or "conll"
    page = "overview" if known[key].is_score else "errors"
    conditions = {"type": key} if key in list(ErrorType) else {}
    chart = charts.standings_chart(ranking, key)
    widgets.show_chart(chart, link=lambda runs: board.url(page, runs, **conditions), key="dots")

    def runs_of_row(cell: Cell) -> str | None:
        return board.url(page, board.systems[cell.row].runs, **conditions)

    def pair(cell: Cell) -> str | None:
        a, b = (board.systems[name].typical.name for name in cell.row)
        return board.url("compare", [a, b])

    widgets.show_table(tables.standings_table(ranking, key), link=runs_of_row, height=_TABLE_HEIGHT)
    if ranking.gaps:
        widgets.heading("Ties", "Click a pair to compare the middle runs of its two systems.")
        widgets.show_table(tables.gap_table(ranking), link=pair, height=_TABLE_HEIGHT)
    widgets.heading("Every metric", "Save a table as LaTeX for a paper.")
    for_paper = [] if ranking.is_suite else [tables.paper_table(ranking)]
    for table in (tables.score_table(ranking), *for_paper):
        widgets.show_table(
            table,
            link=lambda cell: board.url("overview", board.systems[cell.row].runs),
            height=_TABLE_HEIGHT,
        )
    if len(ranking.entrants) > len(ranking.systems):
        widgets.show_table(
            tables.run_table(ranking),
            link=lambda cell: board.url("overview", [cell.row[1]]),
            height=_TABLE_HEIGHT,
        )


def _datasets(board: Board) -> None:
    def dataset(cell: Cell) -> str | None:
        if cell.row not in board.offers or cell.column not in board.systems:
            return None
        return board.url("overview", board.systems[cell.column].runs, dataset=cell.row)

    layout.callout(f"{board.ranking.verdict} Click a score to open that dataset.")
    widgets.show_table(tables.dataset_table(board.ranking), link=dataset)
