"""A breakdown as bars: a panel for each of its columns, and a bar for each run."""

from collections.abc import Sequence
from math import isnan
from typing import Any

from corefscope.analysis.breakdowns.counting import Breakdown, Measure
from corefscope.analysis.errors.filters import ErrorFilter
from corefscope.report.breakdowns.tables import FORMATS, breakdown_note, breakdown_title, run_labels
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text

_GAP = 0.03


def breakdown_chart(
    found: Breakdown, measure: Measure = "count", slots: Sequence[int] | None = None
) -> Chart:
    """Totals are left out: they would dwarf their parts. `point_filter` reads a `customdata`."""
    layout = found.layout
    shown = [
        position
        for position, row in enumerate(layout.rows)
        if set(row.label).isdisjoint(layout.totals)
    ]
    labels = [layout.rows[position].label for position in shown]
    values = found.table(measure).iloc[shown]  # A share of no errors is NaN.
    largest = float(values.fillna(0).to_numpy().max()) or 1
    figure: dict[str, Any] = {
        "height": 84 + len(shown) * max(26, 10 + 14 * len(found.runs)),
        "margin": {"t": 54 if len(layout.columns) > 1 else 32},
        "legend": {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"},
        "showlegend": True,
        "yaxis": {**row_axis(list(map(_row_label, labels))), "showgrid": False, "zeroline": False},
        "annotations": [],
    }
    if len(layout.headings) > 1:
        key = _heading(small("  |  ".join(layout.headings)), 0)
        figure["annotations"].append(key | {"xanchor": "right", "xshift": -6})
    traces = []
    width = 1 / len(layout.columns)
    for panel, column in enumerate(layout.columns):
        axis = str(panel + 1) if panel else ""
        domain = [panel * width, (panel + 1) * width - _GAP]
        figure[f"xaxis{axis}"] = {"domain": domain, "range": [0, 1.35 * largest], "visible": False}
        figure["annotations"].append(_heading(f"<b>{column}</b>", domain[0]))
        for position, (run, label) in enumerate(run_labels(found).items()):
            texts = ["–" if isnan(x) else format(x, FORMATS[measure]) for x in values[run, column]]
            name = plotly_text(label)
            traces.append(
                {
                    "type": "bar",
                    "orientation": "h",
                    "xaxis": f"x{axis}",
                    "name": name,
                    "legendgroup": name,
                    "showlegend": panel == 0,
                    "x": values[run, column].fillna(0).tolist(),
                    "y": list(range(len(shown))),
                    "text": texts,
                    "textposition": "outside",
                    "textfont": {"size": 11.5},
                    "constraintext": "none",
                    "marker": {"color": palette.run_colour(slots[position] if slots else position)},
                    "customdata": [[run, column, row] for row in shown],
                    "hovertext": [
                        f"<b>{plotly_text(' · '.join(filter(None, (column, *row))))}</b>"
                        f"<br>{name}: {text}"
                        for row, text in zip(labels, texts, strict=True)
                    ],
                    "hoverinfo": "text",
                }
            )
    return Chart(
        breakdown_title(found),
        {"data": traces, "layout": figure},
        note=breakdown_note(found, measure),
        name=f"Table {layout.number}",
    )


def point_filter(found: Breakdown, point: Sequence[Any]) -> ErrorFilter:
    """The filter, run included, that lists a bar's errors."""
    run, column, row = point
    return {"run": [run], **found.conditions(found.layout.rows[row].label, column)}


def _row_label(label: tuple[str, ...]) -> str:
    *outer, inner = map(plotly_text, filter(None, label))
    return "  ".join([*(small(f"{part}  |") for part in outer), inner])


def _heading(text: str, left: float) -> dict[str, Any]:
    place = {"xref": "paper", "yref": "paper", "xanchor": "left", "yanchor": "bottom"}
    return {"text": text, "x": left, "y": 1, "showarrow": False, **place}
