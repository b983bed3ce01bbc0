"""The Leaderboard page."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from corefscope.analysis.ranking.systems import Ranking
from corefscope.documents import Corpus, Run
from corefscope.problems import Notice
from corefscope.report.leaderboard.board import Candidates, Dataset
from corefscope.report.leaderboard.page import NOTICES, page
from corefscope_dashboard import address, selection, sources, widgets
from corefscope_dashboard.blocks import show_page
from corefscope_dashboard.messages import caution_line
from corefscope_dashboard.selection import Selection


def render() -> None:
    chosen = selection.require(runs=0)
    found = candidates(chosen)
    if not found.runs:
        advice = "Choose another corpus above, or upload a system's output."
        links = {"Go to the Data page": address.url("data")}
        widgets.empty_state(f"{chosen.gold.label} has no system to rank", advice, links)
        return
    st.html(f"<style>{widgets.static('leaderboard.css')}</style>")
    show_page(partial(page, found), {NOTICES: _notices})


def candidates(chosen: Selection) -> Candidates:
    """List the runs to rank: all those of the chosen corpus or its suite, except oracles."""
    offers = sources.suite_of(chosen.source)

    def rank(names: tuple[str, ...], numbered: bool) -> tuple[Ranking, list[Notice]]:
        compute = partial(_rank, chosen, offers, names, numbered)
        return chosen.remember(("leaderboard", names, numbered), compute)

    return Candidates(
        {n: p for offer in offers.values() for n, p in offer.runs.items() if not p.oracle},
        {name: Dataset(offer.label, offer.runs) for name, offer in offers.items()},
        bool(chosen.source.suite),
        rank,
    )


def _rank(
    chosen: Selection,
    offers: Mapping[str, sources.CorpusSource],
    names: tuple[str, ...],
    numbered: bool,
) -> tuple[Ranking, list[Notice]]:
    suite: dict[str, tuple[Corpus, list[Run]]] = {}
    problems: list[str] = []
    for dataset, offer in offers.items():
        gold, runs, unopened = offer.open([name for name in names if name in offer.runs])
        suite[dataset] = gold, runs
        problems += [*unopened, *offer.problems]
    ranking = Ranking(suite, chosen.scoring, suite_name=chosen.source.suite, numbered=numbered)
    return ranking, [Notice("unopened_run", problem) for problem in problems]


def _notices(notices: list[Notice]) -> None:
    if line := caution_line(notices):
        st.html(line)
