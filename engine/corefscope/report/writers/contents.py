"""What a whole export holds, in order: every format draws on these sections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from corefscope.analysis.breakdowns.counting import breakdown, table_3_2
from corefscope.analysis.compare import verdicts
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import PROXIES, TaskFit, TradeOff
from corefscope.analysis.evaluation import Evaluation
from corefscope.report.breakdowns.tables import breakdown_table, breakdown_tables, conll_table
from corefscope.report.compare import task_fit
from corefscope.report.compare.charts import comparison_charts
from corefscope.report.compare.evidence import telling_pronoun
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.published import published_tables
from corefscope.report.compare.tables import comparison_tables, settings_table
from corefscope.report.documents.tables import document_table, entities_table
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Table
from corefscope.report.errors.listing import error_list_table
from corefscope.report.overview import charts, tables
from corefscope.report.viewer import View, excerpt_view


@dataclass(frozen=True)
class Part:
    title: str = ""
    paragraphs: Sequence[str] = ()
    tables: Sequence[Table] = ()
    panels: Sequence[Chart | Table] = ()
    """What the report sets side by side."""
    examples: Sequence[View] = ()
    appendix: Sequence[Table] = ()
    """Tables that the report folds away."""


@dataclass(frozen=True)
class Section:
    title: str
    parts: Sequence[Part]


def sections(evaluations: Sequence[Evaluation], slots: Sequence[int] | None) -> Iterator[Section]:
    """`slots` are the runs' places in the palette. Without them, no chart is made."""
    colours = dict(zip(evaluations, slots or (), strict=False))
    compared = comparisons(evaluations)
    yield Section("The seven errors", [_errors(evaluations, slots)])
    yield Section("Scores", [_scores(evaluations, slots)])
    if compared:
        several = len(compared) > 1
        parts = [part for each in compared for part in _comparison(each, colours, several)]
        yield Section("Comparison", parts)
    yield Section("Task fit", list(_task_fit(evaluations, compared, colours)))
    origin = "The errors in detail, numbered as the tables of Pani (2021)."
    yield Section("Breakdowns", [Part(paragraphs=[origin], tables=breakdown_tables(evaluations))])


def comparisons(evaluations: Sequence[Evaluation]) -> list[Comparison]:
    """The best run against each of the others, the earlier one as A. An oracle is in none."""
    real = [each for each in evaluations if not each.run.provenance.oracle]
    best = max(real, key=lambda each: each.conll_f1, default=None)
    return [
        Comparison(best, other) if real.index(best) < real.index(other) else Comparison(other, best)
        for other in real
        if best and other is not best
    ]


def every_table(evaluations: Sequence[Evaluation]) -> list[Table]:
    """Each with the signature."""
    parts = [part for section in sections(evaluations, None) for part in section.parts]
    items = [item for part in parts for item in (*part.tables, *part.panels, *part.appendix)]
    return [
        replace(item, signature=evaluations[0].signature)
        for item in (tables.run_table(evaluations), *items)
        if isinstance(item, Table)
    ]


def page_tables(evaluations: Sequence[Evaluation]) -> list[Table]:
    """What the pages have beside `every_table`, which is what an export writes."""
    scores = table_3_2(evaluations).set_axis([run_label(each.run) for each in evaluations])
    summary = conll_table(scores.rename_axis("Run")), breakdown_table(breakdown(evaluations, "4.1"))
    entities = {key: entities_table(evaluations, key).frame for key in evaluations[0].gold.by_key}
    return [
        *(replace(table, name=f"{table.name}, as in the thesis") for table in summary),
        tables.hardest_table(evaluations),
        document_table(evaluations),
        Table("Entities", pd.concat(entities, names=["Document", None]).droplevel(1)),
        every_error(evaluations),
        *published_tables(),
    ]


def every_error(evaluations: Sequence[Evaluation]) -> Table:
    errors = pd.concat([evaluation.errors() for evaluation in evaluations])
    table = error_list_table(errors, "Every error, in its context")
    return replace(table, signature=evaluations[0].signature)


def _errors(evaluations: Sequence[Evaluation], slots: Sequence[int] | None) -> Part:
    builders = (charts.error_count_chart, charts.error_gain_chart)
    return Part(
        panels=[chart(evaluations, slots) for chart in builders if slots],
        appendix=[tables.error_table(evaluations)],
    )


def _scores(evaluations: Sequence[Evaluation], slots: Sequence[int] | None) -> Part:
    varied = tables.groupings(evaluations[0].gold)
    return Part(
        paragraphs=[tables.PARTS_NOTE],
        tables=[tables.score_table(evaluations)],
        panels=[charts.group_chart(evaluations, slots, by) for by in varied if slots],
        appendix=[
            tables.interval_table(evaluations),
            *(tables.group_table(evaluations, by) for by in varied),
            tables.group_table(evaluations, "document"),
        ],
    )


def _comparison(
    comparison: Comparison, colours: dict[Evaluation, int], several: bool
) -> Iterator[Part]:
    a, b = comparison.a, comparison.b
    settings = _as_compared(settings_table(a.run, b.run), comparison, several)
    recorded = any(setting.a or setting.b for setting in verdicts.settings(a.run, b.run))
    yield Part(
        f"{a.run.name} against {b.run.name}" if several else "",
        [] if recorded else [verdicts.settings_summary(a.run, b.run)],
        tables=[settings] if recorded else [],
    )
    yield Part(
        verdicts.headline(comparison),
        [verdicts.evidence(comparison, comparison.conll_f1), verdicts.SCOPE],
        panels=comparison_charts(comparison, [colours[a], colours[b]]) if colours else (),
        appendix=[_as_compared(t, comparison, several) for t in comparison_tables(comparison)],
    )


def _as_compared(table: Table, comparison: Comparison, several: bool) -> Table:
    """Among sheets or files, a table has to say which runs it compares."""
    pair = f"{comparison.a.run.name} vs {comparison.b.run.name}"
    name = table.name or table.title
    return replace(
        table,
        title=f"{table.title} ({pair})",
        name=f"{name}, {pair}" if several else f"A vs B, {name}",
    )


def _task_fit(
    evaluations: Sequence[Evaluation],
    compared: Sequence[Comparison],
    colours: dict[Evaluation, int],
) -> Iterator[Part]:
    fits = {evaluation: TaskFit(evaluation) for evaluation in evaluations}
    weighed, summaries = [], []
    for each in compared:
        pair = Pair.of(each.a.run, each.b.run, [colours[e] for e in (each.a, each.b) if colours])
        found = {proxy: TradeOff(each, fits[each.a], fits[each.b], proxy) for proxy in PROXIES}
        weighed.append((found, pair))
        summary = task_fit.trade_off_table(list(found.values()), pair)
        summaries.append(_as_compared(summary, each, len(compared) > 1))
    opening = f"What tasks take from coreference. {task_fit.PROXY_NOTE}"
    yield Part(paragraphs=[opening], tables=summaries)
    for proxy in PROXIES:
        task, why = task_fit.USES[proxy]
        table = task_fit.proxy_table(list(fits.values()), proxy)
        if not colours:
            yield Part(task, [why], tables=[table])
            continue
        shown = compared if proxy == "pronouns" else ()
        yield Part(
            task,
            [why, *(task_fit.weight_sentence(found[proxy], pair, 1) for found, pair in weighed)],
            panels=[table, *(task_fit.trade_off_chart(f[proxy], pair) for f, pair in weighed)],
            examples=[view for each in shown for view in _pronouns(each, fits, colours)],
        )


def _pronouns(
    comparison: Comparison, fits: dict[Evaluation, TaskFit], colours: dict[Evaluation, int]
) -> Iterator[View]:
    """For each run, a pronoun that only it resolves correctly."""
    both = comparison.a, comparison.b
    for right, wrong in (both, both[::-1]):
        if passage := telling_pronoun(fits[right], fits[wrong]):
            yield excerpt_view(both, passage, slots=[colours[each] for each in both])
