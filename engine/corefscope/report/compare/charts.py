"""A against B as charts: differences with their intervals, and the documents one by one."""

from typing import Any

import numpy as np
import pandas as pd

from corefscope.analysis.compare.verdicts import p_text, signed
from corefscope.formats.reading import shorten
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.tables import Differences
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import coloured, label_at, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text

_BESIDE = {"overlaying": "y", "side": "right", "showgrid": False, "zeroline": False}


def difference_chart(differences: Differences, pair: Pair, *, rows: int = 0) -> Chart:
    """Draw the differences with their intervals.

    B is better to the right, so an axis on which less is better runs backwards.

    A point's `customdata` is its label in the frame's index. `rows` is the least height.
    """
    frame, sign = differences.frame, -1 if differences.lower_is_better else 1
    records: list[Any] = list(frame.itertuples())
    colours = [pair.colour_of_better(sign * row.difference) for row in records]
    tested = frame["p_value"].notna().any()
    lines = [
        {
            "type": "line",
            "layer": "between",
            **{"x0": row.low, "x1": row.high, "y0": at, "y1": at},
            "line": {"color": colour, "width": 2.5 if row.significant else 1.5},
        }
        for at, (row, colour) in enumerate(zip(records, colours, strict=True))
        if not np.isnan(row.low)
    ]
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": frame["difference"].tolist(),
        "y": list(range(len(frame))),
        "marker": {
            "size": 10,
            "symbol": "circle" if tested else "diamond",
            "color": [
                colour if row.significant or not tested else palette.BACKGROUND.light
                for row, colour in zip(records, colours, strict=True)
            ],
            "line": {"color": colours, "width": 1.5},
        },
        "customdata": frame.index.tolist(),
        "hovertext": [_hover(differences, pair, row) for row in records],
        "hoverinfo": "text",
    }
    reach = 1.1 * np.nan_to_num(frame[["difference", "low", "high"]].abs().max().max()) or 1
    labels = [
        plotly_text(shorten(row.label, 30))
        + (f"  {small(format(getattr(row, differences.sizes), ','))}" if differences.sizes else "")
        for row in records
    ]
    figures = [_figures(differences, row) for row in records]
    layout = {
        "height": 64 + 28 * max(rows, len(frame), 2),  # Any lower, and Plotly cuts off the axis.
        "margin": {"t": 24},
        "showlegend": False,
        "xaxis": {
            "range": [-sign * reach, sign * reach],
            "showgrid": False,
            "nticks": 7,
            "zerolinewidth": 1,
        },
        "yaxis": {**row_axis(labels), "zeroline": False},
        "yaxis2": {**row_axis(figures), **_BESIDE},
        "shapes": lines,
        "annotations": _directions(pair, sign),
    }
    # Plotly draws an axis only if some trace is on it.
    anchor = {"type": "scatter", "x": [None], "y": [0], "yaxis": "y2", "hoverinfo": "skip"}
    key = " Lines are 95% intervals; a filled dot marks p < 0.05." if lines else ""
    if frame["p_holm"].notna().sum() > 1:
        key += " The p-values are corrected for the number of rows tested (Holm's method)."
    sizes = f" Small numbers count {differences.sizes}." if differences.sizes else ""
    note, unit = f"{differences.note}{key}{sizes}", f"{differences.unit}, {pair.b} minus {pair.a}"
    return Chart(
        differences.title,
        {"data": [points, anchor], "layout": layout},
        note=note,
        unit=unit,
        name=differences.name,
    )


def document_chart(frame: pd.DataFrame, pair: Pair) -> Chart:
    """Plot both runs' scores on each document, from the frame of `Comparison.by_document`.

    A point's `customdata` is its document's key.
    """
    frame = frame.dropna(subset=["a", "b"])
    records: list[Any] = list(frame.itertuples())
    scores = 100 * frame[["a", "b"]].to_numpy()
    bounds = [scores.min() - 4, scores.max() + 4] if len(frame) else [0, 100]
    a, b = plotly_text(pair.a), plotly_text(pair.b)
    points = {
        "type": "scatter",
        "mode": "markers",
        "x": scores[:, 0],
        "y": scores[:, 1],
        "marker": {
            "size": 10 if len(frame) <= 100 else 7,
            "opacity": 0.85,
            "color": [pair.colour_of_better(row.difference) for row in records],
            "line": {"color": palette.BACKGROUND.light, "width": 1},
        },
        "customdata": frame.index.tolist(),
        "hovertext": [
            f"<b>{plotly_text(row.Index)}</b>  {small(f'{row.words:,} words')}"
            f"<br>{a}: {100 * row.a:.1f}<br>{b}: {100 * row.b:.1f}"
            for row in records
        ],
        "hoverinfo": "text",
    }
    diagonal = {"x0": bounds[0], "y0": bounds[0], "x1": bounds[1], "y1": bounds[1]}
    wins = (frame["difference"] < 0).sum(), (frame["difference"] > 0).sum()
    corners = [(0.99, 0.02, "right", "bottom"), (0.01, 0.98, "left", "top")]
    layout = {
        "height": 420,
        "xaxis": {"title": {"text": f"CoNLL F1 of {a}"}, "range": bounds, "zeroline": False},
        "yaxis": {"title": {"text": f"CoNLL F1 of {b}"}, "range": bounds, "zeroline": False},
        "shapes": [
            {"type": "line", "layer": "between", **diagonal}
            | {"line": {"color": palette.NEUTRAL.light, "width": 1}}
        ],
        "annotations": [
            label_at(coloured(f"{name} is {pair.better()} on {count:,}", colour), *corner)
            for name, count, colour, corner in zip((a, b), wins, pair.colours, corners, strict=True)
        ],
    }
    note = (
        "Each dot is a document. The two runs score the same on the documents that lie on the line."
    )
    return Chart("Document by document", {"data": [points], "layout": layout}, note=note)


def _directions(pair: Pair, sign: int) -> list[dict[str, Any]]:
    sides = list(zip((pair.a, pair.b), pair.colours, strict=True))
    (left, left_colour), (right, right_colour) = (
        (plotly_text(shorten(name, 26)), colour) for name, colour in sides
    )
    better = pair.better(lower_is_better=sign < 0)
    return [
        label_at(coloured(f"← {left} {better}", left_colour), 0.48, 1, "right", "bottom"),
        label_at(coloured(f"{right} {better} →", right_colour), 0.52, 1, "left", "bottom"),
    ]


def _p_value(row: Any) -> str:
    if np.isnan(row.p_value):
        return ""
    return plotly_text(p_text(row.p_value if np.isnan(row.p_holm) else row.p_holm))


def _figures(differences: Differences, row: Any) -> str:
    size = signed(row.difference, min(differences.digits, 1))
    return f"{f'<b>{size}</b>' if row.significant else size}  {small(_p_value(row))}"


def _hover(differences: Differences, pair: Pair, row: Any) -> str:
    number = f",.{differences.digits}f"
    lines = [
        f"<b>{plotly_text(row.label)}</b>",
        *([small(differences.terms[row.label])] if row.label in differences.terms else []),
        f"{plotly_text(pair.a)}: {row.a:{number}}",
        f"{plotly_text(pair.b)}: {row.b:{number}}",
        f"Difference: {signed(row.difference, differences.digits)} {differences.unit}",
    ]
    if not np.isnan(row.low):
        low, high = (signed(bound, differences.digits) for bound in (row.low, row.high))
        lines.append(f"95% interval {low} to {high}; {_p_value(row)}")
    return "<br>".join(lines)
