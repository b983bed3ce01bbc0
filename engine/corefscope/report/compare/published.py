"""The thesis's own figures, in the same tables and charts as ours, always marked as published."""

from dataclasses import replace

from corefscope.analysis import published
from corefscope.analysis.breakdowns.counting import Measure
from corefscope.report.breakdowns.charts import breakdown_chart
from corefscope.report.breakdowns.tables import breakdown_table, conll_table, corpus_table
from corefscope.report.compare import tables
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.tables import Differences
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.signing import Figure
from corefscope.report.elements.tables import Table

# Not the first two colours, so that these are not taken for the user's own two runs.
PAIR = Pair("BERT-base", "SpanBERT-base", slots=(2, 3))
NO_TEST = "The thesis gives totals only, so there is no interval and no test."


def as_published(figure: Figure) -> Figure:
    return replace(
        figure,
        title=f"{figure.title} (published)",
        name=f"{figure.name or figure.title} published",
        signature=published.SOURCE,
    )


def published_table(number: str, measure: Measure = "count") -> Table:
    """Make one of the thesis's tables: 3.1, 3.2 or one of `published.BREAKDOWNS`."""
    if number == "3.1":
        table = corpus_table(published.table_3_1())
    elif number == "3.2":
        table = conll_table(published.table_3_2())
    else:
        return as_published(breakdown_table(published.breakdown(number), measure))
    return as_published(
        replace(table, note=f"{published.SHORT_SOURCE} {published.DISAGREEMENTS[number]}")
    )


def published_chart(number: str, measure: Measure = "count") -> Chart:
    return as_published(breakdown_chart(published.breakdown(number), measure, PAIR.slots))


def published_differences() -> tuple[Differences, Differences]:
    """Give the thesis's differences in scores, and its differences in errors."""
    metrics = tables.metric_differences(published.metric_differences(), None)
    errors = tables.error_differences(published.error_differences())
    return replace(metrics, note=NO_TEST), errors


def published_tables() -> list[Table]:
    differences = (tables.difference_table(found, PAIR) for found in published_differences())
    numbers = "3.1", "3.2", *published.BREAKDOWNS
    return [*map(published_table, numbers), *map(as_published, differences)]
