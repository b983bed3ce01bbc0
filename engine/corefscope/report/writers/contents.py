"""What a whole export holds, in order: every format draws on these sections."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from corefscope.analysis.alignment import alignments
from corefscope.analysis.breakdowns.counting import breakdown, table_3_2
from corefscope.analysis.compare.basis import credits_of, left_out
from corefscope.analysis.evaluation import Evaluation
from corefscope.report.breakdowns.tables import breakdown_table, breakdown_tables, conll_table
from corefscope.report.compare.published import published_tables
from corefscope.report.documents.tables import document_table, entities_table
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.signing import Stamp
from corefscope.report.elements.tables import Table
from corefscope.report.errors.listing import error_list_table
from corefscope.report.overview import charts, tables
from corefscope.report.writers.compared import Pairs, comparisons
from corefscope.report.writers.parts import NO_FOCUS, Focus, Part, Section


def sections(
    evaluations: Sequence[Evaluation], slots: Sequence[int] | None, focus: Focus = NO_FOCUS
) -> Iterator[Section]:
    """`slots` are the runs' places in the palette. Without them, no chart is made."""
    compared = [focus.comparison] if focus.comparison else comparisons(evaluations)
    colours = dict(zip(evaluations, slots or (), strict=False))
    pairs = Pairs(evaluations, compared, focus.weights, colours)
    yield Section("The seven errors", [_errors(evaluations, slots)])
    yield Section("Scores", [_scores(evaluations, slots)])
    if compared:
        yield Section("Comparison", list(pairs.comparison_parts()))
    yield Section("Task fit", list(pairs.task_parts()))
    origin = "The errors in detail, numbered as the tables of Pani (2021)."
    yield Section("Breakdowns", [Part(paragraphs=[origin], tables=breakdown_tables(evaluations))])


def stamp(evaluations: Sequence[Evaluation]) -> Stamp:
    return Stamp(evaluations[0].signature, left_out(evaluations))


def every_table(evaluations: Sequence[Evaluation], focus: Focus = NO_FOCUS) -> list[Table]:
    """Each with the signature, and with what was left out."""
    parts = [part for section in sections(evaluations, None, focus) for part in section.parts]
    items = [item for part in parts for item in (*part.tables, *part.panels, *part.appendix)]
    runs = tables.run_table(evaluations)
    credited = " ".join([runs.note, *credits_of([each.run for each in evaluations])]).strip()
    found = (replace(runs, note=credited), *items)
    return list(map(stamp(evaluations).on, (item for item in found if isinstance(item, Table))))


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
    return stamp(evaluations).on(table)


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
        tables=[
            tables.score_table(evaluations),
            *(tables.form_table(each) for each in evaluations if alignments(each)),
        ],
        panels=[charts.group_chart(evaluations, slots, by) for by in varied if slots],
        appendix=[
            tables.interval_table(evaluations),
            *(tables.group_table(evaluations, by) for by in varied),
            tables.group_table(evaluations, "document"),
        ],
    )
