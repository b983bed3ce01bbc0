"""A ranking as tables. Scores are in points."""

import re
from collections.abc import Callable, Hashable, Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from corefscope.analysis.challenge.ranking import standings_on_winobias
from corefscope.analysis.compare.verdicts import caution, p_number, reason_withheld, signed
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.order import Order
from corefscope.analysis.ranking.suite_runs import suite_signature
from corefscope.analysis.ranking.systems import Ranking, Spread, Standing
from corefscope.analysis.ranking.tallies import Codes, type_counts
from corefscope.metrics.counts import DEFINITIONS, METRICS, PARTS
from corefscope.problems import counted
from corefscope.report.breakdowns.tables import ERROR_TERMS
from corefscope.report.challenge.tables import means_table
from corefscope.report.elements.signing import Stamp
from corefscope.report.elements.tables import Table
from corefscope.report.leaderboard.measures import (
    ALL_ERRORS,
    measures,
    place_text,
    points,
    shown_metrics,
)
from corefscope.report.writers.latex import latex_table

ALL_SYSTEMS, MACRO = "All systems", "Macro average"
PERSISTENCE = {"every_run": "In every run", "some_runs": "In some runs"}
LOST = {"previous": "Right one step before", "any": "Right at some earlier step"}
TEST_NOTE = (
    "A pair differs if p < 0.05, corrected for the number of pairs. Otherwise it is tied. Where a "
    "system has one run, the test is about that run: another seed could give another result."
)
_PLACES_NOTE = (
    "The scores are on the documents that all systems have. The places come from the test of each"
    " pair on all the documents that it shares, so they may be in another order."
)
_SPREAD_NOTE = "Means over each system's runs, ± their sample standard deviation."


def standings_table(ranking: Ranking, key: str = "conll") -> Table:
    measure = measures(ranking)[key]
    rows = [
        {"Place": place_text(ranking, system), **_described(measure.of(system))}
        for system in ranking.systems
    ]
    for row, system in zip(rows, ranking.systems, strict=True):
        if key == "conll" and (bounds := ranking.interval(system)):
            row["95% interval"] = f"{100 * bounds[0]:.2f}–{100 * bounds[1]:.2f}"
    return Table(
        f"{'Macro ' * (ranking.is_suite and measure.is_score)}{measure.label} of each system",
        pd.DataFrame(rows, _names(ranking)),
        note=_PLACES_NOTE * ranking.pairs_have_more,
        formats={"Runs": ",d"},
        number_format=measure.specification,
        explanations={
            "Place": "By CoNLL F1. A range such as 1–2 means that the system is tied with others,"
            " and could hold any of those places.",
            "SD": "The sample standard deviation of the runs.",
            "95% interval": "The interval of the mean. It allows for variation between runs and"
            " between documents.",
        },
        name="Standings",
    )


def score_table(ranking: Ranking) -> Table:
    shown = {METRICS[key]: measures(ranking)[key] for key in shown_metrics(ranking)}
    table = _means(ranking, {label: each.of for label, each in shown.items()}, ".2f", max)
    meanings: dict[Hashable, str] = {METRICS[key]: text for key, text in DEFINITIONS.items()}
    return replace(table, title="F1 under every metric", explanations=meanings, name="Scores")


def error_table(ranking: Ranking) -> Table:
    known = measures(ranking)
    shown = {known[key].label: known[key].of for key in (*ErrorType, "errors")}
    table = _means(ranking, shown, ",.1f" if _has_spread(ranking) else ",d", min)
    return replace(table, title="Errors of each type", explanations=ERROR_TERMS, name="Errors")


def spread_table(ranking: Ranking) -> Table:
    """Every measure of every system, as numbers."""
    rows = {
        (system.name, measure.label): _described(measure.of(system))
        for system in ranking.systems
        for measure in measures(ranking).values()
    }
    index = pd.MultiIndex.from_tuples(list(rows), names=["System", "Measure"])
    frame = pd.DataFrame(list(rows.values()), index)
    return Table("The spread of every measure", frame, formats={"Runs": ",d"}, name="Spreads")


def run_table(ranking: Ranking) -> Table:
    metrics = shown_metrics(ranking)
    rows = {
        (system.name, run.name): {
            **{
                METRICS[key]: 100 * float(score.f1)
                for key, score in run.scores.items()
                if key in metrics
            },
            **_by_type(run.errors),
        }
        for system in ranking.systems
        for run in system.suite_runs
    }
    index = pd.MultiIndex.from_tuples(list(rows), names=["System", "Run"])
    frame = pd.DataFrame(list(rows.values()), index)
    formats: dict[Hashable, str] = dict.fromkeys(METRICS.values(), ".2f")
    return Table("F1 and errors of each run", frame, formats=formats, name="Runs")


def gap_table(ranking: Order[Any], stamp: Stamp) -> Table:
    units = f"{ranking.unit.capitalize()}s"
    rows = [
        {
            "Difference": 100 * gap.difference,
            "95% interval": gap.interval and " to ".join(signed(100 * x, 2) for x in gap.interval),
            "p": _p(gap.p_value),
            "Corrected p": _p(gap.p_corrected),
            units: gap.verdict.size,
            "Verdict": gap.verdict.label,
        }
        for gap in ranking.gaps.values()
    ]
    index = pd.MultiIndex.from_tuples(list(ranking.gaps), names=["Ahead", "Behind"])
    table = Table(
        f"Which {'systems' if ranking.of_systems else 'runs'} differ",
        pd.DataFrame(rows, index),
        note=f"In points of {ranking.measure}. {TEST_NOTE}",
        number_format=".2f",
        formats={units: ",d"},
        asides={"95% interval": "95%"},
        tones={"systems differ": "good", "runs differ": "good", "tied": "open"},
        name="Pairs",
    )
    if ranking.pairs_have_more:
        limits = (limit for limit in ranking.limits if limit.code != "documents_left_out")
        stamp = Stamp(
            re.sub(r"gold:\w+", "gold:each-pair", stamp.signature),
            stamp.caution and caution(limits),
            documents=f"{ranking.label}, with each pair on all the {units.lower()} that it shares",
        )
    return stamp.on(table)


def persistence_table(ranking: Ranking) -> Table:
    rows = [
        ((system.name, label), system.persistence[how])
        for system in ranking.systems
        for how, label in PERSISTENCE.items()
        if how == "every_run" or len(system.suite_runs) > 1
    ]
    if len(ranking.systems) > 1:
        rows.insert(0, ((ALL_SYSTEMS, PERSISTENCE["every_run"]), ranking.hard_cases))
    index = pd.MultiIndex.from_tuples([label for label, _ in rows], names=["System", "Made"])
    return Table(
        "Errors by persistence",
        pd.DataFrame([_by_type(errors) for _, errors in rows], index),
        note="Two errors are the same if they have the same type and mentions. The errors that all"
        " systems make in every run are the hard cases, and the most likely to be mistakes in the"
        " gold.",
        shading="table",
        totals=(ALL_ERRORS,),
        explanations=ERROR_TERMS,
        unit="distinct errors",
        name="Persistence",
    )


def dataset_table(ranking: Ranking) -> Table:
    """Make the table of scores by dataset.

    Datasets are rows, since they usually outnumber systems.
    """
    datasets = [*ranking.datasets, None]
    columns: dict[str, list[object]] = {}
    places = []
    spreads = [[points("conll", "f1", s, name) for name in datasets] for s in ranking.systems]
    for system, own in zip(ranking.systems, spreads, strict=True):
        places.append(len(columns))
        columns[system.name] = [spread.mean for spread in own]
        if len(system.suite_runs) > 1:
            columns[f"{system.name}, SD"] = [spread.sd for spread in own]
    best = [
        (row, places[at])
        for row, of_all in enumerate(zip(*spreads, strict=True))
        for at in _best([spread.mean for spread in of_all], max)
    ]
    deviations = [label for at, label in enumerate(columns) if at not in places]
    return Table(
        "CoNLL F1 by dataset",
        pd.DataFrame(columns, pd.Index([name or MACRO for name in datasets], name="Dataset")),
        note=_SPREAD_NOTE * _has_spread(ranking),
        number_format=".2f",
        totals=(MACRO,),
        best=() if ranking.withheld else best,
        formats=dict.fromkeys(deviations, "± .2f"),
        asides=dict.fromkeys(deviations, ""),
        missing="",
        name="By dataset",
    )


def curve_table(ranking: Ranking, curve: Curve) -> Table:
    rows = [
        {
            **{label: 100 * float(getattr(run.scores["conll"], p)) for p, label in PARTS.items()},
            **_by_type(run.errors),
            **{
                LOST[when]: len(at[step]) if step in at else None for when, at in curve.lost.items()
            },
        }
        for step, run in curve.checkpoints.items()
    ]
    frame = pd.DataFrame(rows, pd.Index(list(curve.checkpoints), name="Step"))
    best = list(curve.checkpoints).index(curve.best_step), list(PARTS).index("f1")
    table = Table(
        f"The checkpoints of {curve.name}",
        frame,
        note="CoNLL scores, the errors, and how many of them are on mentions where an earlier "
        "checkpoint had no error of any type.",
        formats=dict.fromkeys(PARTS.values(), ".2f"),
        number_format=",d",
        best=[] if reason_withheld(curve.limits) else [best],
        explanations=ERROR_TERMS,
        name=f"Checkpoints, {curve.name}",
    )
    return stamp(ranking, curve).on(table)


def paper_table(ranking: Ranking) -> Table:
    """Make the table for a paper, with the verdict in its note."""
    table = dataset_table(ranking) if ranking.is_suite else _main_metrics(ranking)
    notes = table.note, "The highest scores are in bold." * bool(table.best), ranking.headline
    return replace(table, note=" ".join(filter(None, notes)))


def _main_metrics(ranking: Ranking) -> Table:
    """On WinoBias, its subsets: the usual metrics would pool them."""
    if systems := standings_on_winobias(ranking):
        return means_table(systems, bold=not ranking.withheld)
    known = measures(ranking)
    shown = {METRICS[key]: known[key].of for key in ("muc", "b_cubed", "ceaf_e", "lea", "conll")}
    return replace(
        _means(ranking, shown, ".2f", max),
        title="F1 under the metrics that papers report",
        name="Paper",
    )


def paper_latex(ranking: Ranking) -> str:
    return latex_table(stamp(ranking).on(paper_table(ranking)))


def every_table(ranking: Ranking) -> list[Table]:
    return [
        standings_table(ranking),
        paper_table(ranking),
        *([gap_table(ranking, stamp(ranking))] if ranking.gaps else []),
        score_table(ranking),
        error_table(ranking),
        persistence_table(ranking),
        *(curve_table(ranking, curve) for curve in ranking.curves),
        spread_table(ranking),
        run_table(ranking),
    ]


def stamp(ranking: Ranking, curve: Curve | None = None) -> Stamp:
    """Make the stamp of the ranked runs, or of a training, which may have other documents."""
    firsts = curve.scored if curve else [first for first, *_ in ranking.datasets.values()]
    signature = ranking.signature
    if curve:
        first = firsts[0]
        signature = suite_signature(firsts, first.asked) if ranking.is_suite else first.signature
    size = counted(sum(len(first.gold.documents) for first in firsts), "document")
    size += f" in {counted(len(firsts), 'dataset')}" if ranking.is_suite else ""
    done = {"keep": "kept", "drop": "dropped"}
    policies = dict.fromkeys(
        f"{first.scoring.match} match with singletons {done[first.singletons]}" for first in firsts
    )
    documents = f"{ranking.label} ({size}), under {' or '.join(policies)}"
    documents += ", by dataset" * (len(policies) > 1)
    return Stamp(signature, caution((curve or ranking).limits), documents=documents)


def _means(
    ranking: Ranking,
    shown: Mapping[str, Callable[[Standing], Spread]],
    specification: str,
    better: Callable[[list[float]], float],
) -> Table:
    """A row for each system, and a column for each measure, with its deviation beside it."""
    columns: dict[str, list[object]] = {}
    best = []
    for label, measure in shown.items():
        spreads = list(map(measure, ranking.systems))
        best += [(row, len(columns)) for row in _best([each.mean for each in spreads], better)]
        columns[label] = [each.mean for each in spreads]
        if _has_spread(ranking):
            columns[f"{label}, SD"] = [each.sd for each in spreads]
    return Table(
        "",
        pd.DataFrame(columns, _names(ranking)),
        note=_SPREAD_NOTE * _has_spread(ranking),
        number_format=specification,
        best=() if ranking.withheld else best,
        formats={label: f"± {specification}" for label in columns if label not in shown},
        asides={label: "" for label in columns if label not in shown},
        missing="",
    )


def _best(means: list[float], better: Callable[[list[float]], float]) -> list[int]:
    """None where there is nothing to choose between."""
    found = [at for at, mean in enumerate(means) if abs(mean - better(means)) < 1e-9]
    return found if len(found) < len(means) else []


def _described(spread: Spread) -> dict[str, object]:
    bounds = {"Lowest": min(spread.values), "Highest": max(spread.values)}
    return {"Runs": len(spread.values), "Mean": spread.mean, "SD": spread.sd, **bounds}


def _p(p_value: float | None) -> str | None:
    return None if p_value is None else p_number(p_value)


def _by_type(errors: Codes) -> dict[str, int]:
    return {kind.label: n for kind, n in type_counts(errors).items()} | {ALL_ERRORS: len(errors)}


def _has_spread(ranking: Ranking) -> bool:
    return len(ranking.suite_runs) > len(ranking.systems)


def _names(ranking: Ranking) -> "pd.Index[str]":
    return pd.Index([system.name for system in ranking.systems], name="System")
