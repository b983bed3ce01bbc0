"""The errors that last over runs, and those that come and go over training."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from corefscope.analysis.compare.verdicts import reason_withheld
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.suite_runs import SuiteRun, error_row, locate
from corefscope.analysis.ranking.systems import Ranking
from corefscope.analysis.ranking.tallies import Codes, of_type
from corefscope.problems import counted
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements.links import Link, Value, here, to
from corefscope.report.elements.tables import Cell, documents_sentence
from corefscope.report.errors.listing import error_list_table
from corefscope.report.leaderboard import charts, tables
from corefscope.report.leaderboard.board import EVIDENCE, Board
from corefscope.report.leaderboard.measures import ALL_ERRORS
from corefscope.report.pages.blocks import Block, Empty, Evidence, Part, Text, bar, row, signed
from corefscope.report.pages.query import Query
from corefscope.report.viewer.excerpts import Entry

_TYPES = {kind.label: kind.value for kind in ErrorType}
_TABLE_HEIGHT = 300
_NO_CHECKPOINTS = Empty(
    "No checkpoints here",
    "Runs are drawn as a curve when they have a training step: epochs stored during training, runs"
    " imported with a step, or files with names like epoch-3. To see the curve of a real training,"
    " fetch ontogum:dev on the Data page.",
    [to("data").named("Go to the Data page")],
)


def hard_cases(ranking: Ranking) -> str:
    return f"Every run of every system makes the same {counted(len(ranking.hard_cases), 'error')}."


def persistence(board: Board, query: Query) -> Iterator[Block]:
    ranking = board.ranking
    ways = {label: how for how, label in tables.PERSISTENCE.items()}

    def listed(cell: Cell) -> Link | None:
        system = cell.row[0] if cell.row[0] in board.systems else None
        link = _listing(of=system, made=ways[cell.row[1]], type=_TYPES.get(cell.column))
        return link if cell.value else None

    def of_system(cell: Cell) -> Link | None:
        kind = _TYPES.get(cell.column.removesuffix(", SD"))
        runs = board.systems[cell.row].runs
        return board.link_to_figure("errors", runs, type=kind) if cell.value else None

    yield replace(tables.persistence_table(ranking), link=listed, height=_TABLE_HEIGHT)
    how = [*query.known("made", tables.PERSISTENCE, "the persistence"), "every_run"][0]
    if names := query.known("of", board.systems, "the system"):
        system = board.systems[names[0]]
        title = f"{tables.PERSISTENCE[how]} of {system.name}"
        yield from _listed(board, query, title, system.suite_runs, system.persistence[how])
    else:
        title = "In every run of all systems"
        yield from _listed(board, query, title, ranking.suite_runs, ranking.hard_cases)
    yield replace(tables.error_table(ranking), link=of_system, height=480)


def checkpoints(board: Board, query: Query) -> Iterator[Block]:
    curves = {curve.name: curve for curve in board.ranking.curves}
    if not curves:
        yield _NO_CHECKPOINTS
        return
    training = query.choice("Training", "of", list(curves), dropdown=True, clears=EVIDENCE)
    if len(curves) > 1:
        yield bar(training)
    curve = curves[training.value]
    stamp = tables.stamp(board.ranking, curve)
    opening = [Text(_best_step(curve), "answer"), Text(documents_sentence(stamp.documents), "note")]
    yield Part(blocks=[*opening, *limit_blocks(curve.limits)], name="standing")
    yield from signed(_curve(board, query, curve), stamp)


def _best_step(curve: Curve) -> str:
    if reason := reason_withheld(curve.limits):
        return f"No step of {curve.name} is named the best: {reason}."
    last, best = max(curve.checkpoints), curve.checkpoints[curve.best_step]
    return (
        f"{curve.name} scores highest at step {curve.best_step:,}, with {100 * best.conll_f1:.1f} "
        f"CoNLL F1. Of the last step's {counted(len(curve.checkpoints[last].errors), 'error')}, "
        f"{len(curve.lost['any'][last]):,} are on mentions that an earlier step had right."
    )


def _curve(board: Board, query: Query, curve: Curve) -> Iterator[Block]:
    yield row(
        replace(charts.score_curves(curve), link=lambda run: board.link("overview", [run])),
        replace(charts.error_curves(curve), link=lambda p: board.link("errors", p[:1], type=p[1])),
    )
    ways, steps = {label: when for when, label in tables.LOST.items()}, list(curve.checkpoints)

    def evidence(cell: Cell) -> Link | None:
        runs = [curve.checkpoints[cell.row].name]
        if not cell.value:
            return None
        if cell.column in ways:
            return _listing(of=curve.name, made=ways[cell.column], step=f"{cell.row:.15g}")
        if cell.column in (*_TYPES, ALL_ERRORS):
            return board.link("errors", runs, type=_TYPES.get(cell.column))
        return board.link("overview", runs)

    table = tables.curve_table(board.ranking, curve)
    yield replace(table, link=evidence, height=_TABLE_HEIGHT + 60)
    when = [*query.known("made", tables.LOST, "the earlier step"), "previous"][0]
    later = {f"{step:.15g}": step for step in steps[1:]}
    step = [*map(later.__getitem__, query.known("step", later, "the step")), steps[-1]][0]
    now, before = curve.checkpoints[step], curve.checkpoints[steps[steps.index(step) - 1]]
    title = f"{tables.LOST[when]}, and wrong at step {step:,}"
    beside = before if when == "previous" else None
    yield from _listed(board, query, title, [now], curve.lost[when][step], beside)


def _listing(**parameters: Value) -> Link:
    return here(**{**dict.fromkeys(EVIDENCE), **parameters})


def _listed(
    board: Board,
    query: Query,
    title: str,
    suite_runs: Sequence[SuiteRun],
    errors: Codes,
    beside: SuiteRun | None = None,
) -> Iterator[Block]:
    """Each error is drawn in the first of the runs that makes it, and `beside` another if given."""
    total = len(errors)
    for kind in map(ErrorType, query.known("type", list(ErrorType), "the error type")[:1]):
        errors, title = of_type(errors, kind), f"{title}: {kind.plural}"
    located = locate(suite_runs, errors) or {next(iter(suite_runs[0].evaluations)): []}
    sizes = {name: f"{name} ({len(places):,})" for name, places in located.items()}
    choice = query.choice("Dataset", "dataset", sizes, dropdown=True, clears=["error"])
    dataset = choice.value
    if board.ranking.is_suite and len(errors):
        title = f"{title}, on {dataset}"
        yield bar(choice)
    rows = [error_row(suite_run, dataset, place) for suite_run, place in located[dataset]]
    table = error_list_table(pd.DataFrame(rows, columns=list(ErrorRow._fields)), title)
    drawn = dict.fromkeys([*filter(None, [beside]), *(each for each, _ in located[dataset])])

    def document(entry: Entry) -> Link | None:
        runs = [beside.name, entry.run] if beside else [entry.run]
        return board.link("documents", runs, dataset, document=entry.document, error=entry.name)

    yield Evidence(
        [each.evaluations[dataset] for each in drawn],
        rows,
        replace(table, filter=f"{len(rows):,} of {total:,} such errors." * (len(rows) < total)),
        asked="".join(query.one(name) for name in EVIDENCE if name != "error"),
        beside=beside is not None,
        opens=document,
    )
