"""A challenge set's charts."""

from collections.abc import Sequence
from typing import Any

from corefscope.analysis.challenge.comparison import ChallengeComparison, Slice
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.challenge.slices import SLICINGS
from corefscope.analysis.compare.verdicts import signed
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import bars, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.elements.runs import run_label


def side_chart(evaluations: Sequence[ChallengeEvaluation], slots: Sequence[int]) -> Chart:
    """Draw each run's score on each gender or subset.

    A bar's `customdata` is its run and its measure's key.
    """
    first = evaluations[0]
    key = "conll_f1" if first.full else first.headline.key
    shown = [m for m in first.measures if len(m.groups) == 1 and key in m.key and not m.over]
    traces = []
    for each, slot in zip(evaluations, slots, strict=True):
        name, values = plotly_text(run_label(each.run)), [100 * each.scores[m.key] for m in shown]
        traces.append(
            bars(name, values, [f"{value:.1f}" for value in values])
            | {
                "marker": {"color": palette.run_colour(slot)},
                "customdata": [[each.run.name, m.key] for m in shown],
                "hovertext": [
                    f"<b>{m.label}</b><br>{name}: {value:.1f}"
                    for m, value in zip(shown, values, strict=True)
                ],
            }
        )
    labels = [m.label.partition(", ")[2].capitalize() for m in shown]
    layout = {
        "height": 40 + len(labels) * max(44, 16 + 18 * len(traces)),
        "showlegend": True,
        "xaxis": {"range": [0, 108], "visible": False},
        "yaxis": {**row_axis(labels), "showgrid": False, "zeroline": False},
    }
    title = "CoNLL F1 by subset" if first.full else f"{first.headline.label} by gender"
    return Chart(title, {"data": traces, "layout": layout})


def gain_chart(comparison: ChallengeComparison, slots: Sequence[int], title: str) -> Chart:
    """B's accuracy minus A's on each slice. A point's `customdata` is its slicing and its value."""
    a, b = (plotly_text(run_label(side.run)) for side in (comparison.a, comparison.b))
    tested = not comparison.verdict.withheld
    labels: list[str] = []
    rows: list[tuple[int, Slice]] = []
    for each in comparison.slices:
        if not rows or rows[-1][1].slicing != each.slicing:
            labels.append(f"<b>{SLICINGS[each.slicing].label}</b>")
        rows.append((len(labels), each))
        labels.append(f"{plotly_text(each.label)}  {small(f'{each.pronouns:,}')}")
    differences = [each.difference for _, each in rows]
    colours = [palette.run_colour(slots[each.difference > 0]) for each in differences]
    trace: dict[str, Any] = {
        "type": "scatter",
        "mode": "markers",
        "x": [100 * each.difference for each in differences],
        "y": [row for row, _ in rows],
        "marker": {
            "size": 9,
            "color": colours,
            "symbol": [
                "circle" if tested and e.significant else "circle-open" for e in differences
            ],
            "line": {"width": 1.5, "color": colours},
        },
        "customdata": [[each.slicing, each.value] for _, each in rows],
        "hovertext": [
            f"<b>{plotly_text(each.label)}</b>: {signed(100 * d.difference, 1)} points"
            f"<br>{a}: {100 * d.a:.1f}<br>{b}: {100 * d.b:.1f}"
            for (_, each), d in zip(rows, differences, strict=True)
        ],
        "hoverinfo": "text",
    }
    if tested:
        trace["error_x"] = {
            "array": [100 * (each.high - each.difference) for each in differences],
            "arrayminus": [100 * (each.difference - each.low) for each in differences],
            "color": palette.NEUTRAL.light,
            "thickness": 1.5,
            "width": 0,
        }
    layout = {
        "height": 56 + 20 * len(labels),
        "xaxis": {"title": {"text": f"Points of accuracy: {b} minus {a}"}, "rangemode": "tozero"},
        "yaxis": {**row_axis(labels), "showgrid": False, "zeroline": False},
    }
    note = (
        "Lines are 95% intervals. A filled dot marks a difference that is significant after"
        " correcting for the number of rows."
    )
    return Chart(title, {"data": [trace], "layout": layout}, note * tested)
