"""Scores by distance, entity type and entity size, as tables and bars."""

from collections.abc import Hashable, Sequence
from math import isnan
from typing import Any

from corefscope.analysis.breakdowns.slices import ERRORS, UNKNOWN, Slices
from corefscope.analysis.errors.filters import TYPES_BEHIND, ErrorFilter
from corefscope.metrics.counts import PARTS
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import bars, label_at, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.elements.runs import marked
from corefscope.report.elements.tables import Cell, Table

_BY_ENTITY = (
    "These are CoNLL scores. Recall is over the gold entities that belong to a row, and precision"
    " is over the system's entities that belong to it."
)
_WORDING = {
    "distance": (
        "Recall by distance",
        "Distance is the number of words back to the entity's previous mention. Recall is the share"
        " of mentions that the system groups with any earlier mention of their entity. One error"
        " can lose several mentions.",
    ),
    "entity-type": (
        "Scores by entity type",
        f"An entity takes the commonest type among its mentions. {_BY_ENTITY}",
    ),
    "entity-size": ("Scores by entity size", _BY_ENTITY),
}
_TERMS: dict[Hashable, str] = {
    UNKNOWN: "No mention has a type, as in most entities that only the system has.",
    ERRORS: "The number of errors that lower the scores in this row.",
}
_UNIT = "points out of 100"


def slice_table(slices: Slices) -> Table:
    title, note = _WORDING[slices.name]
    frame = slices.table()
    shares = [column for column in frame.columns if column[1] in PARTS.values()]
    frame[shares] *= 100
    frame = frame.rename(columns={run: _label(slices, run) for run in slices.runs}, level=0)
    return Table(
        title, frame, note=f"{note} {slices.note}".strip(), explanations=_TERMS, unit=_UNIT
    )


def slice_chart(slices: Slices, slots: Sequence[int] | None = None) -> Chart:
    """Draw each slice's F1, or its recall where it has no F1.

    `slice_filter` reads a `customdata`.
    """
    title, note = _WORDING[slices.name]
    part = PARTS["recall" if slices.name == "distance" else "f1"]
    rows = list(slices.conditions)
    labels = [f"{plotly_text(row)}  {small(f'({slices.sizes[row]:,})')}" for row in rows]
    traces = []
    for position, run in enumerate(slices.runs):
        values, name = 100 * slices.scores[run, part], plotly_text(_label(slices, run))
        texts = ["–" if isnan(value) else f"{value:.1f}" for value in values]
        traces.append(
            bars(name, values.fillna(0).tolist(), texts)
            | {
                "marker": {"color": palette.run_colour(slots[position] if slots else position)},
                "customdata": [[run, row, part] for row in rows],
                "hovertext": [f"{name}: {part} {text}" for text in texts],
            }
        )
    key = small(f"{slices.sizes.index.name} (gold {str(slices.sizes.name).lower()})")
    layout: dict[str, Any] = {
        "height": 84 + len(rows) * max(26, 10 + 14 * len(slices.runs)),
        "margin": {"t": 54},
        "legend": {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"},
        "showlegend": True,
        "xaxis": {"range": [0, 112], "visible": False},
        "yaxis": {**row_axis(labels), "showgrid": False, "zeroline": False},
        "annotations": [label_at(f"<b>{part}</b>  {key}", 0, 1, "left", "bottom")],
    }
    figure = {"data": traces, "layout": layout}
    return Chart(title, figure, note=f"{note} {slices.note}".strip(), unit=_UNIT)


def slice_filter(slices: Slices, run: str, row: str, column: str) -> ErrorFilter | None:
    """The filter, run included, that lists the errors behind a figure. None if there are none."""
    part = next((key for key, label in PARTS.items() if label == column), "f1")
    if not slices.behind[run, row, part]:
        return None
    kinds = TYPES_BEHIND[part]
    return {"run": [run], **slices.conditions[row], **({"type": kinds} if kinds else {})}


def slice_cell_filter(slices: Slices, cell: Cell) -> ErrorFilter | None:
    """Give the filter that lists a cell's errors. None for the gold's column, or for no errors."""
    label, column = cell.column
    run = next((run for run in slices.runs if _label(slices, run) == label), None)
    if run is None or column == slices.sizes.name:
        return None
    return None if cell.value is None else slice_filter(slices, run, cell.row, column)


def _label(slices: Slices, run: str) -> str:
    return marked(run, slices.runs[run])
