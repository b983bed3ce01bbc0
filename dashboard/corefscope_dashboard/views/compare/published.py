"""Compare: the thesis's own figures for BERT-base and SpanBERT-base. It needs no run."""

from html import escape

import streamlit as st

from corefscope.analysis import published
from corefscope.report.compare.cards import settings_card
from corefscope.report.compare.charts import difference_chart
from corefscope.report.compare.published import (
    PAIR,
    as_published,
    published_chart,
    published_differences,
    published_table,
)
from corefscope.report.compare.tables import difference_table
from corefscope_dashboard import controls, widgets
from corefscope_dashboard.layout import HIDDEN, halves, note

_TABLES = [name for name in published.BREAKDOWNS if name[0].isdigit()]


def render(*, as_table: bool) -> None:
    note(published.SOURCE, lead="Published figures, not computed here.")
    widgets.show_html(settings_card(published.RUNS[0], published.RUNS[1], PAIR), key="settings")
    widgets.show_table(published_table("3.2"))
    both = published_differences()
    for found, column in zip(both, halves(stacked=as_table), strict=True):
        with column:
            if as_table:
                widgets.show_table(as_published(difference_table(found, PAIR)))
            else:
                chart = difference_chart(found, PAIR, rows=len(both[0].frame))
                widgets.show_chart(as_published(chart))

    with st.container(horizontal=True, vertical_alignment="bottom"):
        widgets.heading("The published breakdowns", published.WHY_NOT_4_3)
        number = controls.segments("Table", "table", _TABLES, **HIDDEN)
    if as_table:
        widgets.show_table(published_table(number), key="published breakdown")
    else:
        widgets.show_chart(published_chart(number), key="published breakdown")

    widgets.heading("Where the thesis contradicts its own tables", "The tables are followed.")
    remarks = "".join(
        f"<dt>Table {number}</dt><dd>{escape(text)}</dd>"
        for number, text in published.DISAGREEMENTS.items()
    )
    st.html(f'<dl class="cs-remarks">{remarks}</dl>')
    note("“BERT against SpanBERT”, above, tests these findings on real runs of both.")
