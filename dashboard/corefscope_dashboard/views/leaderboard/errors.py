"""The errors that last over runs, and those that come and go over training."""

from collections.abc import Sequence

import pandas as pd
import streamlit as st

from corefscope.analysis.errors.properties import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.entrants import Entrant, error_row, locate
from corefscope.analysis.ranking.tallies import Codes, of_type
from corefscope.problems import counted
from corefscope.report.elements.tables import Cell
from corefscope.report.errors.listing import error_list_table
from corefscope.report.leaderboard import charts, tables
from corefscope.report.leaderboard.measures import ALL_ERRORS
from corefscope.report.viewer import list_view
from corefscope.report.viewer.excerpts import Entry
from corefscope_dashboard import address, controls, layout, widgets
from corefscope_dashboard.viewer_component import show_view
from corefscope_dashboard.views.leaderboard.board import EVIDENCE, Board

_TYPES = {kind.label: kind.value for kind in ErrorType}
_TABLE_HEIGHT = 300


def persistence(board: Board) -> None:
    ranking = board.ranking
    ways = {label: how for how, label in tables.PERSISTENCE.items()}

    def listed(cell: Cell) -> str | None:
        system = cell.row[0] if cell.row[0] in board.systems else None
        return _listing(of=system, made=ways[cell.row[1]], type=_TYPES.get(cell.column))

    def of_system(cell: Cell) -> str | None:
        runs = board.systems[cell.row].runs
        kind = _TYPES.get(cell.column.removesuffix(", SD"))
        return board.url("errors", runs, type=kind) if cell.value else None

    hard = counted(len(ranking.hard_cases), "error")
    layout.callout(f"Every run of every system makes the same {hard}. Click a count to read them.")
    widgets.show_table(
        tables.persistence_table(ranking),
        link=lambda cell: listed(cell) if cell.value else None,
        height=_TABLE_HEIGHT,
    )
    how = [*address.read_known("made", tables.PERSISTENCE, "the persistence"), "every_run"][0]
    if names := address.read_known("of", board.systems, "the system"):
        system = board.systems[names[0]]
        title = f"{tables.PERSISTENCE[how]} of {system.name}"
        _show_errors(board, title, system.entrants, system.persistence[how])
    else:
        _show_errors(board, "In every run of all systems", ranking.entrants, ranking.hard_cases)
    widgets.show_table(tables.error_table(ranking), link=of_system, height=480)


def checkpoints(board: Board) -> None:
    curves = {curve.name: curve for curve in board.ranking.curves}
    if not curves:
        widgets.empty_state(
            "No checkpoints here",
            "Runs draw as curves when they have a step: the epochs that a training stored, runs "
            "imported with one, or files with names like epoch-3. A real training comes with "
            "ontogum:dev, which the Data page fetches.",
            {"Go to the Data page": address.url("data")},
        )
        return
    name = next(iter(curves))
    if len(curves) > 1:
        name = controls.select("Training", "of", list(curves), name, clears=EVIDENCE) or name
    curve = curves[name]
    steps = list(curve.checkpoints)
    best, last = (curve.checkpoints[step] for step in (curve.best_step, steps[-1]))
    layout.callout(
        f"{name} is at its best at step {curve.best_step:,}, with {100 * best.conll_f1:.1f} CoNLL "
        f"F1. Of the last step's {counted(len(last.errors), 'error')}, "
        f"{len(curve.lost['any'][steps[-1]]):,} are on mentions that an earlier step had right."
    )
    left, right = st.columns(2, gap="large")
    with left:
        chart = charts.score_curves(curve)
        widgets.show_chart(chart, link=lambda run: board.url("overview", [run]), key="scores")
    with right:
        chart = charts.error_curves(curve)
        widgets.show_chart(chart, link=lambda p: board.url("errors", p[:1], type=p[1]), key="kinds")
    ways = {label: when for when, label in tables.LOST.items()}

    def evidence(cell: Cell) -> str | None:
        runs = [curve.checkpoints[cell.row].name]
        if not cell.value:
            return None
        if cell.column in ways:
            return _listing(of=name, made=ways[cell.column], step=f"{cell.row:.15g}")
        if cell.column in (*_TYPES, ALL_ERRORS):
            return board.url("errors", runs, type=_TYPES.get(cell.column))
        return board.url("overview", runs)

    widgets.show_table(tables.curve_table(curve), link=evidence, height=_TABLE_HEIGHT + 60)
    when = [*address.read_known("made", tables.LOST, "the earlier step"), "previous"][0]
    later = {f"{step:.15g}": step for step in steps[1:]}
    step = [*map(later.__getitem__, address.read_known("step", later, "the step")), steps[-1]][0]
    now, before = curve.checkpoints[step], curve.checkpoints[steps[steps.index(step) - 1]]
    title = f"{tables.LOST[when]}, and wrong at step {step:,}"
    _show_errors(
        board, title, [now], curve.lost[when][step], before if when == "previous" else None
    )


def _listing(**parameters: address.Value) -> str:
    return address.here(**{**dict.fromkeys(EVIDENCE), **parameters})


def _show_errors(
    board: Board,
    title: str,
    entrants: Sequence[Entrant],
    errors: Codes,
    beside: Entrant | None = None,
) -> None:
    """Each error is drawn in the first of the runs that makes it, and `beside` another if given."""
    for kind in map(ErrorType, address.read_known("type", list(ErrorType), "the error type")[:1]):
        errors, title = of_type(errors, kind), f"{title}: {kind.plural}"
    found = locate(entrants, errors)
    asked = "".join(address.read(name) for name in EVIDENCE if name != layout.ITEM)
    with layout.revealed(asked):
        heading = st.container(horizontal=True, wrap=False, vertical_alignment="center")
        with heading:
            layout.title(title, f"{len(errors):,}")
        if not found:
            layout.note("There is none.")
            return
        with heading:
            dataset = next(iter(found))
            if board.ranking.is_suite:
                sizes = {name: f"{name} ({len(places):,})" for name, places in found.items()}
                more = {"width": 260, "clears": [layout.ITEM], **layout.HIDDEN}
                dataset = controls.select("Dataset", "dataset", sizes, dataset, **more) or dataset
                title = f"{title}, on {dataset}"
            rows = [error_row(entrant, dataset, place) for entrant, place in found[dataset]]
            frame = pd.DataFrame(rows, columns=list(ErrorRow._fields))
            widgets.export_buttons(error_list_table(frame, title), key="evidence")
        drawn = dict.fromkeys([*filter(None, [beside]), *(each for each, _ in found[dataset])])

        def document(entry: Entry) -> str:
            runs = [beside.name, entry.run] if beside else [entry.run]
            opened = {"document": entry.document, "error": entry.name}
            return board.url("documents", runs, dataset, **opened) or ""

        view = list_view(
            [each.evaluations[dataset] for each in drawn],
            rows,
            page_of=address.read(layout.ITEM),
            link=document,
            beside=beside is not None,
        )
        show_view(view, key=layout.ITEM, parameters={"error": layout.ITEM}, height="460px")
