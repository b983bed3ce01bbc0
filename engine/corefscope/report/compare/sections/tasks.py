"""Compare: which run suits a downstream task, by proxies and the user's own weights."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast

from corefscope.analysis.compare.task_fit import PROXIES, Proxy, TaskFit, TradeOff
from corefscope.metrics.counts import CONLL, DEFINITIONS, METRICS
from corefscope.report.compare import task_fit
from corefscope.report.compare.evidence import passage_table, task_passages
from corefscope.report.compare.sections.parts import ITEM, Sides
from corefscope.report.compare.tables import weighted_differences
from corefscope.report.elements.links import Link, here, to
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.pages.blocks import Block, Evidence, Part, Text, Wait, bar, row
from corefscope.report.pages.query import Query
from corefscope.report.viewer import Passage

_TASKS = {str(p): f"{task_fit.USES[p][0]}: {task_fit.PROXY_LABELS[p].lower()}" for p in PROXIES}
_WEIGHT = "One wrong link is as bad as this many missing ones"
_METRICS = (
    "CoNLL F1 weighs three metrics equally. MUC rewards each link, which suits question"
    " answering; B³ leans to large entities, which suits summarisation; CEAF-e counts every"
    " entity once, which suits information extraction."
)


def section(sides: Sides, query: Query) -> Iterator[Block]:
    task = query.choice("Task", "task", _TASKS, clears=("run", "row", ITEM))
    weight = query.slider(_WEIGHT, "weight", 0.0, task_fit.HEAVIEST, 1.0, 0.25)
    proxy, pair = cast(Proxy, task.value), sides.pair
    yield bar(task)
    yield Wait("Resolving the pronouns…")
    fits = [each.remember("task fit", partial(TaskFit, each)) for each in sides.evaluations]
    compute = partial(TradeOff, sides.comparison, fits[0], fits[1], proxy)
    trade_off = sides.remember(("trade-off", proxy), compute)
    yield Text(task_fit.weight_sentence(trade_off, pair, weight.value), "callout")
    why = Text(task_fit.USES[proxy][1], "note")
    chart = task_fit.trade_off_chart(trade_off, pair, weight.value)
    yield row(
        Part(blocks=[_counts(sides, fits, proxy), weight, why]),
        replace(chart, link=lambda at: here(weight=f"{at:g}"), name="Trade-off"),
    )
    # In a part of its own, so that the sliders below keep their place when a list opens.
    yield Part(blocks=list(_evidence(sides, query, fits, proxy)), name="task-list")
    yield _metric_weights(sides, query)


def _counts(sides: Sides, fits: list[TaskFit], proxy: Proxy) -> Table:
    rows = {label: name for name, label in task_fit.row_labels(proxy).items()}

    def listed(cell: Cell) -> Link | None:
        run = sides.chosen.names[cell.column[0] if proxy == "pronouns" else cell.column]
        link = here(run=run, row=rows[cell.row], **{ITEM: None})
        return link if (cell.value or 0) > 0 else None

    return replace(task_fit.proxy_table(fits, proxy), link=listed)


def _evidence(sides: Sides, query: Query, fits: list[TaskFit], proxy: Proxy) -> Iterator[Block]:
    names = [run.name for run in sides.runs]
    for name in query.known("row", task_fit.row_labels(proxy), "the row")[:1]:
        side = names.index([*query.known("run", names, "the run"), names[0]][0])
        gather = partial(_passages, fits[side], proxy, name)
        passages, table = sides.remember(("task list", proxy, side, name), gather)
        yield Evidence(sides.evaluations, passages, table, f"{side} {name}")


def _passages(fit: TaskFit, proxy: Proxy, figure: str) -> tuple[list[Passage], Table]:
    title, passages = task_passages(fit, proxy, figure)
    return passages, passage_table(fit.evaluation.gold, passages, title)


def _metric_weights(sides: Sides, query: Query) -> Part:
    sliders = [
        query.slider(METRICS[key], key, 0, task_fit.HEAVIEST_METRIC, 1, 1, help=DEFINITIONS[key])
        for key in CONLL
    ]
    weights, comparison = {slider.name: slider.value for slider in sliders}, sides.comparison
    said = "Give at least one metric a weight above 0."
    chart: Block = Part()
    if any(weights.values()):
        found = sides.remember(tuple(weights.items()), partial(comparison.weighted_f1, **weights))
        said = comparison.verdict_on(found, "weighted F1").figures
        differences = weighted_differences(comparison, weights, found)
        chart = sides.differences(differences, lambda _: to("compare", section="errors"), "chart")
    left = Part(blocks=[bar(*sliders), Text(said, "callout")])
    return Part("Weigh the metrics", [row(left, chart)], _METRICS)
