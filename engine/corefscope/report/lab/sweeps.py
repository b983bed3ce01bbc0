"""The detector's two limits against F1: Wu and Gardner's Table 5, with lower values too."""

from collections.abc import Sequence
from typing import Any

from corefscope.lab.study.results import Parameter, Study, SweepRow
from corefscope.report.elements import palette
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.tables import Table
from corefscope.report.lab.parts import (
    Slots,
    colour,
    grid,
    marker,
    origin,
    paper_digits,
    points,
    trace,
)

PARAMETERS: dict[Parameter, str] = {
    "max_width": "Span width L",
    "spans_per_word": "Spans per word λ",
}
LIMITS = (
    "The detector scores every span of up to L words, and keeps λ candidates per word of the text."
)
_METHODS = {False: "post hoc", True: "re-trained"}
_REMARKS = {False: "", True: ", the original value"}


def sweep_table(studies: Sequence[Study], parameter: Parameter) -> Table:
    cells: dict[float, dict[tuple[str, str], float | None]] = {}
    columns: list[tuple[str, str]] = []
    for study in studies:
        for row in sorted(_rows(study, parameter), key=lambda row: row.retrained):
            figures: dict[str, float | None] = {f"F1 {_METHODS[row.retrained]}": row.conll_f1}
            if row.anaphoric:
                after = " re-trained" if row.retrained else ""
                figures[f"Precision{after}"] = row.anaphoric.precision
                figures[f"Recall{after}"] = row.anaphoric.recall
            own = {(study.label, label): points(value) for label, value in figures.items()}
            cells.setdefault(row.value, {}).update(own)
            columns += own
    frame = grid({f"{value:g}": cells[value] for value in sorted(cells)}, PARAMETERS[parameter])
    trained = ", ".join(
        dict.fromkeys(
            f"{row.value:g} for {study.name}"
            for study in studies
            for row in _rows(study, parameter)
            if row.original
        )
    )
    return Table(
        f"{PARAMETERS[parameter]} on {studies[0].corpus}",
        frame[list(dict.fromkeys(columns))],
        note="Precision and recall are the detector's, for anaphoric mentions. The original value "
        f"is {trained}.",
        formats=paper_digits(studies),
        explanations={
            "F1 post hoc": "CoNLL F1 of the original system, with only this limit changed.",
            "F1 re-trained": "CoNLL F1 of a system that was trained with this limit.",
        },
        name=f"Sweep of {parameter}",
        **origin(studies),
    )


def sweep_chart(studies: Sequence[Study], parameter: Parameter, slots: Slots) -> Chart:
    """F1 above, and the detector's precision and recall below, over one axis."""
    traces: list[dict[str, Any]] = []
    ends: dict[str, tuple[float, float]] = {}
    for study in studies:
        rows = _rows(study, parameter)
        post_hoc = [row for row in rows if not row.retrained]
        retrained = [row for row in rows if row.retrained]
        line = {"color": colour(study, slots), "width": 2}
        if post_hoc:
            dots = marker(study, slots, size=6)
            traces.append(_scores(study, post_hoc, mode="lines+markers", line=line, marker=dots))
            for part in ("recall", "precision"):
                traces.append(curve := _detector(study, post_hoc, part, line))
                ends.setdefault(part, (curve["x"][-1], curve["y"][-1]))
        if retrained:
            rings = marker(study, slots, hollow=True, size=8 if study.published else 12)
            traces.append(_scores(study, retrained, mode="markers", marker=rings))
    layout = {
        "height": 470,
        "showlegend": True,
        "annotations": [_line_name(part, *end) for part, end in ends.items()],
        "xaxis": {"title": {"text": PARAMETERS[parameter]}, "anchor": "y2", "zeroline": False},
        "yaxis": {"title": {"text": "CoNLL F1"}, "domain": [0.46, 1], "zeroline": False},
        "yaxis2": {"title": {"text": "Detector, %"}, "domain": [0, 0.4], "range": [0, 108]},
    }
    note = (
        "Where F1 stays flat while the detector's recall (solid, below) rises and its precision"
        " (dotted) falls, adding candidates does not help."
    )
    title = f"{PARAMETERS[parameter]} on {studies[0].corpus}"
    figure = {"data": traces, "layout": layout}
    return Chart(title, figure, note, f"Sweep of {parameter}", **origin(studies))


def _line_name(part: str, x: float, y: float) -> dict[str, Any]:
    """Under the end of the recall line, and over that of the precision line."""
    below = part == "recall"
    return {
        **{"text": part, "x": x, "y": y, "yref": "y2", "showarrow": False},
        **{"xanchor": "right", "yanchor": "top" if below else "bottom"},
        "yshift": -3 if below else 5,
        "font": {"size": 11, "color": palette.MUTED.light},
    }


def _rows(study: Study, parameter: Parameter) -> list[SweepRow]:
    return sorted(
        (row for row in study.sweeps if row.parameter == parameter), key=lambda r: r.value
    )


def _scores(study: Study, rows: Sequence[SweepRow], **style: Any) -> dict[str, Any]:
    name = study.label if study.published else study.name
    return trace(
        f"{name}, {_METHODS[rows[0].retrained]}",
        [f"At {row.value:g}{_REMARKS[row.original]}: {100 * row.conll_f1:.1f}" for row in rows],
        x=[row.value for row in rows],
        y=[100 * row.conll_f1 for row in rows],
        legendgroup=None if rows[0].retrained else study.label,
        **style,
    )


def _detector(
    study: Study, rows: Sequence[SweepRow], part: str, line: dict[str, Any]
) -> dict[str, Any]:
    values = [100 * (getattr(row.anaphoric, part) or 0) for row in rows]
    return trace(
        f"{study.name}, the detector's {part}",
        [f"At {row.value:g}: {value:.1f}" for row, value in zip(rows, values, strict=True)],
        mode="lines",
        x=[row.value for row in rows],
        y=values,
        yaxis="y2",
        line=line | {"dash": "solid" if part == "recall" else "dot"},
        showlegend=False,
        legendgroup=study.label,
    )
