"""Pieces of Plotly figures that several charts share."""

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
