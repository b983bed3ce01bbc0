import json

import numpy as np
import plotly.graph_objects as go
import pytest

from corefscope.report.elements.charts import Chart, chart_payload, plotly_text
from corefscope.report.overview import charts, tables
from support.awkward import RUN_NAMES, awkward_evaluations


@pytest.fixture(scope="module")
def evaluations():
    return awkward_evaluations()


def test_users_text_holds_no_tag_template_or_formula():
    assert plotly_text("<b>a</b> & %{x} $y$") == "&lt;b&gt;a&lt;/b&gt; &amp; %&#123;x} &#36;y&#36;"


def test_arrays_become_plain_json_and_links():
    trace = {"type": "bar", "y": np.array([1.0, np.nan]), "customdata": np.array([4, 7])}
    payload = chart_payload(Chart("Bars", {"data": [trace]}), lambda point: f"./{point}")
    assert payload["links"] == [["./4", "./7"]]
    assert "NaN" not in json.dumps(payload)


def test_plotly_accepts_the_overview_charts(evaluations):
    for chart in (
        charts.error_count_chart(evaluations, [0, 1]),
        charts.error_gain_chart(evaluations, [0, 1]),
        charts.group_chart(evaluations, [0, 1], "genre"),
    ):
        names = [trace.name for trace in go.Figure(chart.specification()).data]
        assert names == ["=a_*b*", "&lt;i&gt;c&amp;d"]


def test_each_bar_is_as_long_as_the_list_behind_it(evaluations):
    traces = charts.error_count_chart(evaluations, [0, 1]).figure["data"]
    assert [trace["x"] for trace in traces] == [[0, 0, 0, 0, 0, 0, 2], [0, 2, 0, 0, 0, 0, 8]]
    for evaluation, trace in zip(evaluations, traces, strict=True):
        for length, (run, kind) in zip(trace["x"], trace["customdata"], strict=True):
            assert length == len(evaluation.errors(entity_types=False, run=run, type=kind))


def test_the_tables_hold_scores_and_counts_worked_out_on_paper(evaluations):
    first, second = RUN_NAMES
    scores = tables.score_table(evaluations).frame
    # The first run finds 7 of 8 links and adds none. The second has 4 right links among 5.
    assert list(scores.loc["MUC", first]) == pytest.approx([100, 87.5, 1400 / 15])
    assert list(scores.loc["MUC", second])[:2] == pytest.approx([80, 50])
    errors = tables.error_table(evaluations).frame
    assert errors.loc["Total", (second, "Errors")] == 10
    assert errors.loc["Missing entity", (first, "F1 to gain")] == pytest.approx(100 / 15)
