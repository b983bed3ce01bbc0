"""Pieces of Plotly figures that several charts share."""

from collections.abc import Sequence
from typing import Any

from corefscope.report.elements import palette


def row_axis(labels: list[str]) -> dict[str, Any]:
    """An axis with one labelled row for each position, from the top down."""
    rows = list(range(len(labels)))
    return {"tickvals": rows, "ticktext": labels, "range": [len(labels) - 0.5, -0.5]}


def small(text: str) -> str:
    return f'<span style="color:{palette.MUTED.light};font-size:11px">{text}</span>'


def coloured(text: str, colour: str) -> str:
    return f'<span style="color:{colour}">{text}</span>'


def label_at(text: str, x: float, y: float, xanchor: str, yanchor: str) -> dict[str, Any]:
    """An annotation at fractions of the plot's width and height."""
    place = {"x": x, "y": y, "xanchor": xanchor, "yanchor": yanchor}
    return {"text": text, "xref": "paper", "yref": "paper", "showarrow": False, **place}


def bars(name: str, values: Sequence[float], texts: Sequence[str]) -> dict[str, Any]:
    """A run's bars along a `row_axis`, each with its number beside it."""
    return {
        "type": "bar",
        "orientation": "h",
        "name": name,
        "x": values,
        "y": list(range(len(values))),
        "text": texts,
        "textposition": "outside",
        "textfont": {"size": 11.5},
        "constraintext": "none",
        "hoverinfo": "text",
    }
