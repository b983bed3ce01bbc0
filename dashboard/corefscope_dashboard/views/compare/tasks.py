"""Compare: which run suits a downstream task, by proxies and the user's own weights."""

from functools import partial
from typing import cast

import streamlit as st

from corefscope.analysis.compare.task_fit import PROXIES, Proxy, TaskFit, TradeOff
from corefscope.metrics.counts import CONLL, DEFINITIONS, METRICS
from corefscope.report.compare import task_fit
from corefscope.report.compare.evidence import passage_table, task_passages
from corefscope.report.compare.tables import weighted_differences
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.viewer import Passage
from corefscope_dashboard import address, controls, widgets
from corefscope_dashboard.layout import HIDDEN, ITEM, callout, halves, note
from corefscope_dashboard.views.compare.parts import Rivals, show_differences, show_evidence

_OF_ONE_LIST = ("run", "row", ITEM)


def render(rivals: Rivals) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        tasks = {
            str(p): f"{task_fit.USES[p][0]}: {task_fit.PROXY_LABELS[p].lower()}" for p in PROXIES
        }
        proxy = cast(Proxy, controls.segments("Task", "task", tasks, clears=_OF_ONE_LIST, **HIDDEN))
    fits = [each.remember("task fit", partial(TaskFit, each)) for each in rivals.evaluations]
    with st.container(gap=None), st.spinner("Resolving the pronouns…"):
        compute = partial(TradeOff, rivals.comparison, fits[0], fits[1], proxy)
        trade_off = rivals.remember(("trade-off", proxy), compute)
    note(f"{task_fit.USES[proxy][1]} Click a number for its mentions.", lead=task_fit.PROXY_NOTE)

    left, right = halves()
    with left:
        _counts(rivals, fits, proxy)
        weight = controls.slider(
            "One wrong link is as bad as this many missing ones",
            "weight",
            0.0,
            task_fit.HEAVIEST,
            1.0,
            0.25,
        )
        callout(task_fit.weight_sentence(trade_off, rivals.pair, weight))
    with right:
        chart = task_fit.trade_off_chart(trade_off, rivals.pair, weight)
        widgets.show_chart(chart, link=lambda at: address.here(weight=f"{at:g}"), key="trade-off")
    with st.container():
        _evidence(rivals, fits, proxy)
    _metric_weights(rivals)


def _counts(rivals: Rivals, fits: list[TaskFit], proxy: Proxy) -> None:
    rows = {label: row for row, label in task_fit.row_labels(proxy).items()}
    names = {label: run.name for label, run in zip(rivals.pair[:2], rivals.runs, strict=True)}

    def listed(cell: Cell) -> str | None:
        run = names[cell.column[0] if proxy == "pronouns" else cell.column]
        asked = {"run": run, "row": rows[cell.row], ITEM: None}
        return address.here(**asked) if (cell.value or 0) > 0 else None

    widgets.show_table(task_fit.proxy_table(fits, proxy), link=listed, key="task fit")


def _evidence(rivals: Rivals, fits: list[TaskFit], proxy: Proxy) -> None:
    names, labels = [run.name for run in rivals.runs], task_fit.row_labels(proxy)
    asked = address.read_known("row", labels, "the row")
    if not asked:
        return
    row, side = asked[0], names.index([*address.read_known("run", names, "the run"), names[0]][0])

    def gather() -> tuple[list[Passage], Table]:
        title, passages = task_passages(fits[side], proxy, row)
        return passages, passage_table(rivals.chosen.gold, passages, title)

    passages, table = rivals.remember(("task list", proxy, side, row), gather)
    show_evidence(rivals, passages, table, asked=f"{side} {row}")


def _metric_weights(rivals: Rivals) -> None:
    widgets.heading(
        "Weigh the metrics",
        "CoNLL F1 weighs three metrics equally. MUC rewards each link, which suits question"
        " answering; B³ leans to large entities, which suits summarisation; CEAF-e counts every"
        " entity once, which suits information extraction.",
    )
    left, right = halves()
    with left:
        with st.container(horizontal=True, gap="medium"):
            weights = {
                metric: controls.slider(
                    METRICS[metric],
                    metric,
                    0,
                    task_fit.HEAVIEST_METRIC,
                    1,
                    1,
                    help=DEFINITIONS[metric],
                )
                for metric in CONLL
            }
        if not any(weights.values()):
            callout("Give at least one metric a weight above 0.")
            return
        comparison = rivals.comparison
        found = rivals.remember(tuple(weights.items()), partial(comparison.weighted_f1, **weights))
        callout(comparison.verdict_on(found, "weighted F1").figures)
    with right:
        differences = weighted_differences(comparison, weights, found)
        errors = address.url("compare", section="errors")
        show_differences(differences, rivals, lambda _: errors, as_table=False)
