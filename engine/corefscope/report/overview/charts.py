"""The seven errors as bars, and CoNLL F1 by genre and by length."""

from collections.abc import Callable, Sequence
from textwrap import wrap
from typing import Any

from corefscope import glossary
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import Grouping
from corefscope.metrics.significance import FEWEST_TO_TELL
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import bars, coloured, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.elements.runs import run_label
from corefscope.report.overview.tables import GAIN_NOTE, interval_text, percent_scores

_SYMBOLS = ("circle", "diamond", "square", "triangle-up", "cross", "x")


def error_count_chart(evaluations: Sequence[Evaluation], slots: Sequence[int]) -> Chart:
    """Draw the count of each type of error as bars.

    Each bar's `customdata` is its run's name and its error type.
    """
    labels = [f"<b>{kind.label}</b> {_dot(kind)}<br>{small(kind.definition)}" for kind in ErrorType]
    figure = _bars(evaluations, slots, labels, lambda e, kind: e.error_counts[kind], ",d", "errors")
    note = glossary.ENTITY
    return Chart("Errors of each type", figure, note=note)


def error_gain_chart(evaluations: Sequence[Evaluation], slots: Sequence[int]) -> Chart:
    labels = [f"{kind.label} {_dot(kind)}" for kind in ErrorType]
    figure = _bars(evaluations, slots, labels, lambda e, k: 100 * e.impacts[k], "+.1f", "points")
    return Chart("F1 to gain", figure, note=GAIN_NOTE)


def group_chart(evaluations: Sequence[Evaluation], slots: Sequence[int], by: Grouping) -> Chart:
    """Draw CoNLL F1 by genre or by length.

    Each marker's `customdata` is its run's name and its group.
    """
    traces = []
    for position, (evaluation, slot) in enumerate(zip(evaluations, slots, strict=True)):
        scores = percent_scores(evaluation, by).query("metric == 'conll'")
        few = scores["documents"] < FEWEST_TO_TELL
        low, high = (scores[bound].mask(few, scores["f1"]) for bound in ("f1_low", "f1_high"))
        groups, name = list(scores[by]), plotly_text(run_label(evaluation.run))
        shift = 0.6 * ((position + 0.5) / len(evaluations) - 0.5)
        spreads = map(interval_text, low, high)
        colour = palette.run_colour(slot)
        traces.append(
            {
                "type": "scatter",
                "mode": "markers",
                "name": name,
                "x": list(scores["f1"]),
                "y": [row + shift for row in range(len(groups))],
                "error_x": {
                    "array": list(high - scores["f1"]),
                    "arrayminus": list(scores["f1"] - low),
                    "color": colour,
                    "thickness": 1.5,
                    "width": 0,
                },
                "marker": {"color": colour, "size": 9, "symbol": _SYMBOLS[slot % len(_SYMBOLS)]},
                "customdata": [[evaluation.run.name, group] for group in groups],
                "hovertext": [
                    f"<b>{plotly_text(group)}</b><br>{name}: {f1:.1f}"
                    + (f" ({spread})" if spread else "")
                    for group, f1, spread in zip(groups, scores["f1"], spreads, strict=True)
                ],
                "hoverinfo": "text",
            }
        )
    labels = [
        f"{plotly_text(''.join(wrap(group, 30, max_lines=1, placeholder='…')))}"
        f"  {small(counted(int(size), 'doc'))}"
        for group, size in zip(groups, scores["documents"], strict=True)
    ]
    layout = {
        "height": 90 + len(groups) * max(26, 11 * len(evaluations)),
        "showlegend": True,
        "xaxis": {"title": {"text": "CoNLL F1"}, "zeroline": False},
        "yaxis": {**row_axis(labels), "showgrid": True, "zeroline": False},
    }
    too_few = f"Fewer than {FEWEST_TO_TELL} documents are too few for an interval."
    notes = {"Lines are 95% intervals.": not few.all(), too_few: few.any()}
    note = " ".join(text for text, applies in notes.items() if applies)
    title = "By genre" if by == "genre" else "By document length"
    return Chart(title, {"data": traces, "layout": layout}, note=note, name=f"CoNLL F1 by {by}")


def _bars(
    evaluations: Sequence[Evaluation],
    slots: Sequence[int],
    labels: list[str],
    measure: Callable[[Evaluation, ErrorType], float],
    specification: str,
    unit: str,
) -> dict[str, Any]:
    traces: list[dict[str, Any]] = []
    for evaluation, slot in zip(evaluations, slots, strict=True):
        name = plotly_text(run_label(evaluation.run))
        values = [measure(evaluation, kind) for kind in ErrorType]
        texts = [format(value, specification) for value in values]
        traces.append(
            {
                **bars(name, values, texts),
                "marker": {
                    "color": palette.run_colour(slot),
                    "pattern": {"shape": "/" if evaluation.run.provenance.oracle else ""},
                },
                "customdata": [[evaluation.run.name, kind.value] for kind in ErrorType],
                "hovertext": [
                    f"<b>{kind.label}</b><br>{name}: {text} {unit}"
                    for kind, text in zip(ErrorType, texts, strict=True)
                ],
            }
        )
    everything = [0, *(value for trace in traces for value in trace["x"])]
    low, high = min(everything), max(everything)
    room = 0.18 * (high - low) or 1  # For the numbers beside the longest bars.
    layout = {
        "height": 40 + len(labels) * max(44, 12 + 15 * len(traces)),
        "bargap": 0.5 if len(traces) == 1 else 0.26,
        "showlegend": True,
        "xaxis": {"range": [low - room * (low < 0), high + room], "visible": False},
        "yaxis": {**row_axis(labels), "showgrid": False, "zeroline": False},
    }
    return {"data": traces, "layout": layout}


def _dot(kind: ErrorType) -> str:
    return coloured("●", palette.error_colour(kind))
