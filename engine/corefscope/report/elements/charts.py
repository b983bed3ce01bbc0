"""What every chart shares: its type, its look, and the escaping of its text.

A chart is built once, in the palette's light colours. `chart.js` draws it in a page or a report,
and swaps each of those colours for its dark twin where the page is dark.
"""

import json
from collections.abc import Callable
from dataclasses import dataclass
from html import escape
from typing import Any

from corefscope.report.elements import palette
from corefscope.report.elements.links import Link
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.tables import documents_sentence, unit_sentence

PointLink = Callable[[Any], str | None]
"""Gives the address that a point opens, or None, from the point's `customdata`."""

_TEXT, _MUTED, _BORDER = palette.TEXT.light, palette.MUTED.light, palette.BORDER.light
_AXIS = {
    "automargin": True,
    "gridcolor": _BORDER,
    "linecolor": _BORDER,
    "zerolinecolor": palette.NEUTRAL.light,
    "ticklabelstandoff": 6,
    "title": {"font": {"size": 12, "color": _MUTED}, "standoff": 10},
}
TEMPLATE = {
    "layout": {
        "font": {"family": palette.FONT, "size": 12.5, "color": _TEXT},
        "colorway": [colour.light for colour in palette.RUNS],
        "paper_bgcolor": "rgba(0,0,0,0)",
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 4, "r": 12, "t": 8, "b": 4},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {"orientation": "h", "x": 0, "y": 1, "yanchor": "bottom"},
        "barcornerradius": 3,
        "bargap": 0.28,
        "bargroupgap": 0.08,
        "dragmode": False,
        "hovermode": "closest",
        "hoverlabel": {
            "align": "left",
            "bgcolor": palette.BACKGROUND.light,
            "bordercolor": palette.NEUTRAL.light,
            "font": {"family": palette.FONT, "size": 12.5, "color": _TEXT},
        },
    },
    "data": {"bar": [{"marker": {"line": {"width": 0}}, "cliponaxis": False}]},
}


@dataclass(frozen=True, eq=False)
class Chart:
    """A Plotly figure with what a reader needs to understand it."""

    title: str
    figure: dict[str, Any]
    """As a dictionary, which is much quicker to build than a Plotly `Figure`.

    Users' text in it goes through `plotly_text`. Its template is replaced by `TEMPLATE`.
    """
    note: str = ""
    name: str = ""
    """A short name for files. Default: the title."""
    signature: str = ""
    """Where the numbers come from. A page's `Stamp` fills it in, with `documents` and `caution`."""
    unit: str = ""
    caution: str = ""
    filter: str = ""
    documents: str = ""
    subject: str = ""
    """These five are as a `Table`'s. A saved file says them."""
    link: Callable[[Any], Link | None] | None = None
    """What a click on a point opens, from the point's `customdata`."""

    def specification(self) -> dict[str, Any]:
        """The figure as plain JSON values, in the shared look."""
        # JSON has no NaN; Plotly reads null as a gap.
        text = json.dumps(self.figure, default=lambda array: array.tolist())
        plain = json.loads(text, parse_constant=lambda _: None)
        layout = {"height": 320, **plain.get("layout", {}), "template": TEMPLATE}
        return {"data": plain.get("data", []), "layout": layout}


def plotly_text(text: object) -> str:
    """Escape users' text for a label or a hover text.

    Plotly reads HTML tags, `%{…}` and `$…$` there.
    """
    return escape(str(text), quote=False).replace("%{", "%&#123;").replace("$", "&#36;")


def chart_payload(chart: Chart, link: PointLink | None = None) -> dict[str, Any]:
    """What `chart.js` draws."""
    figure = chart.specification()
    links = [
        [link(point) for point in trace.get("customdata", [])] if link else []
        for trace in figure["data"]
    ]
    unit, documents = unit_sentence(chart.unit), documents_sentence(chart.documents)
    return {
        "title": f"{chart.title} ({chart.subject})" if chart.subject else chart.title,
        "file": file_stem(chart.name or chart.title),
        "note": " ".join(filter(None, (chart.caution, unit, chart.filter, chart.note, documents))),
        "signature": chart.signature,
        "figure": figure,
        "links": links,
        "dark": {colour.light: colour.dark for colour in palette.ALL},
    }


def chart_html(chart: Chart) -> str:
    """The frame that `chart.js` draws into."""
    words = f"{chart.filter} {chart.note}".strip()
    note = f'<p class="cs-note">{escape(words)}</p>' if words else ""
    buttons = "".join(
        f'<button type="button" data-format="{kind.lower()}" title="Save as {kind}">{kind}</button>'
        for kind in ("SVG", "PNG")
    )
    return (
        '<figure class="cs-figure"><div class="cs-heading">'
        f'<div class="cs-title" role="heading" aria-level="3">{escape(chart.title)}</div>'
        f'<div class="cs-formats">{buttons}</div></div>{note}'
        '<div class="cs-plot" role="group"></div>'
        '<div class="cs-spoken" aria-live="polite"></div></figure>'
    )
