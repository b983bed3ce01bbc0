"""A breakdown as bars: a panel for each of its columns, and a bar for each run."""

from collections.abc import Sequence
from math import isnan
from typing import Any

from corefscope.analysis.breakdowns.counting import Breakdown, Measure
from corefscope.analysis.errors.filters import ErrorFilter
from corefscope.report.breakdowns.tables import (
    FORMATS,
    breakdown_note,
    breakdown_title,
    breakdown_unit,
    run_labels,
)
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import bars, label_at, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text

_GAP = 0.03


def breakdown_chart(
    breakdown: Breakdown, measure: Measure = "count", slots: Sequence[int] | None = None
) -> Chart:
    """Draw a breakdown as bars.

    Totals are left out: they would dwarf their parts. `point_filter` reads a `customdata`.
    """
    scheme = breakdown.scheme
    shown = [
        position
        for position, row in enumerate(scheme.rows)
        if set(row.label).isdisjoint(scheme.totals)
    ]
    labels = [scheme.rows[position].label for position in shown]
    values = breakdown.table(measure).iloc[shown]  # A share of no errors is NaN.
    largest = float(values.fillna(0).to_numpy().max()) or 1
    figure: dict[str, Any] = {
        "height": 84 + len(shown) * max(26, 10 + 14 * len(breakdown.runs)),
        "margin": {"t": 54 if len(scheme.columns) > 1 else 32},
        "legend": {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"},
        "showlegend": True,
        "yaxis": {**row_axis(list(map(_row_label, labels))), "showgrid": False, "zeroline": False},
        "annotations": [],
    }
    if len(scheme.headings) > 1:
        key = label_at(small("  |  ".join(scheme.headings)), 0, 1, "right", "bottom")
        figure["annotations"].append(key | {"xshift": -6})
    traces = []
    width = 1 / len(scheme.columns)
    for panel, column in enumerate(scheme.columns):
        axis = str(panel + 1) if panel else ""
        domain = [panel * width, (panel + 1) * width - _GAP]
        figure[f"xaxis{axis}"] = {"domain": domain, "range": [0, 1.35 * largest], "visible": False}
        figure["annotations"].append(label_at(f"<b>{column}</b>", domain[0], 1, "left", "bottom"))
        for position, (run, label) in enumerate(run_labels(breakdown).items()):
            texts = ["–" if isnan(x) else format(x, FORMATS[measure]) for x in values[run, column]]
            name = plotly_text(label)
            traces.append(
                {
                    **bars(name, values[run, column].fillna(0).tolist(), texts),
                    "xaxis": f"x{axis}",
                    "legendgroup": name,
                    "showlegend": panel == 0,
                    "marker": {"color": palette.run_colour(slots[position] if slots else position)},
                    "customdata": [[run, column, row] for row in shown],
                    "hovertext": [
                        f"<b>{plotly_text(' · '.join(filter(None, (column, *row))))}</b>"
                        f"<br>{name}: {text}"
                        for row, text in zip(labels, texts, strict=True)
                    ],
                }
            )
    return Chart(
        breakdown_title(breakdown),
        {"data": traces, "layout": figure},
        note=breakdown_note(breakdown, measure),
        name=f"Table {scheme.number}",
        unit=breakdown_unit(breakdown, measure),
    )


def point_filter(breakdown: Breakdown, point: Sequence[Any]) -> ErrorFilter:
    """The filter, run included, that lists a bar's errors."""
    run, column, row = point
    return {"run": [run], **breakdown.conditions(breakdown.scheme.rows[row].label, column)}


def _row_label(label: tuple[str, ...]) -> str:
    *outer, inner = map(plotly_text, filter(None, label))
    return "  ".join([*(small(f"{part}  |") for part in outer), inner])
