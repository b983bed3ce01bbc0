"""What a whole export holds, in order: every format draws on these sections."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import pandas as pd

from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import Grouping, document_groups
from corefscope.report import overview_charts, overview_tables
from corefscope.report.charts import Chart
from corefscope.report.error_list import error_list_table
from corefscope.report.tables import Table


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: Sequence[str] = ()
    charts: Sequence[Chart] = ()
    tables: Sequence[Table] = ()
    appendix: Sequence[Table] = field(default=())
    """Tables that the report folds away."""


def sections(evaluations: Sequence[Evaluation], slots: Sequence[int]) -> Iterator[Section]:
    yield Section(
        "The seven errors",
        charts=[
            overview_charts.error_count_chart(evaluations, slots),
            overview_charts.error_gain_chart(evaluations, slots),
        ],
        appendix=[overview_tables.error_table(evaluations)],
    )
    yield _scores(evaluations, slots)


def every_table(evaluations: Sequence[Evaluation]) -> list[Table]:
    """Each with the signature."""
    parts = sections(evaluations, range(len(evaluations)))
    tables = [overview_tables.run_table(evaluations)]
    tables += [table for part in parts for table in (*part.tables, *part.appendix)]
    return [replace(table, signature=evaluations[0].signature) for table in tables]


def every_error(evaluations: Sequence[Evaluation]) -> Table:
    errors = pd.concat([evaluation.errors() for evaluation in evaluations])
    table = error_list_table(errors, "Every error, in its context")
    return replace(table, signature=evaluations[0].signature)


def _scores(evaluations: Sequence[Evaluation], slots: Sequence[int]) -> Section:
    groupings: tuple[Grouping, ...] = ("genre", "length")
    varied = [by for by in groupings if len(document_groups(evaluations[0].gold, by)) > 1]
    return Section(
        "Scores",
        [overview_tables.PARTS_NOTE],
        charts=[overview_charts.group_chart(evaluations, slots, by) for by in varied],
        tables=[overview_tables.score_table(evaluations)],
        appendix=[
            overview_tables.interval_table(evaluations),
            *(overview_tables.group_table(evaluations, by) for by in varied),
            overview_tables.group_table(evaluations, "document"),
        ],
    )
