"""The reliability diagram, and precision against recall as the threshold on links moves."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.links.reliability import Reliability
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.elements.links import to
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Empty, Text, folded, row

WANTED_PRECISION = 90
RIGHT_LINK = "A link is right if its two mentions are in one gold entity."
_CURVE_POINTS = 150
_PERCENT = {"ticksuffix": "%", "zeroline": False}
_TERMS: dict[Any, str] = {
    "Right": RIGHT_LINK,
    "Calibration error": "The mean gap between the links' probability and the share of them that"
    " are right, over ten bins of equal size. 0 is best.",
    "AUROC": "The chance that a right link has a higher score than a wrong one. 0.5 is guessing, 1"
    " is best.",
    "Threshold": "The lowest probability, or raw score, at which the links reach the wanted"
    " precision on this corpus.",
    "Recall": "The right links that are kept, as a share of the links that the gold needs.",
}


class _Line(NamedTuple):
    label: str
    name: str
    colour: str
    found: Reliability


def reliability_blocks(
    evaluations: Sequence[Evaluation], slots: Sequence[int], precision: int = WANTED_PRECISION
) -> Iterator[Block]:
    """Yield the blocks on how reliable the runs' links are.

    `precision` is the share of right links to find a threshold for, in percent.
    """
    lines = [
        _Line(run_label(each.run), each.run.name, palette.run_colour(slot), each.reliability)
        for each, slot in zip(evaluations, slots, strict=True)
        if each.reliability
    ]
    notes = " ".join(note for each in evaluations for note in _notes(each) if note)
    if not lines:
        advice = (
            "Link probabilities come with new runs of a model that was trained with a dev set, and"
            " with any file whose “links” each have a “probability”."
        )
        yield Empty("No link probabilities", f"{notes} {advice}")
        return
    surest = to("errors", run=lines[0].name, order="confidence").named("Its surest errors")
    yield Text(_threshold_sentence(lines[0], precision), "callout", links=[surest])
    yield from [Text(notes, "note")] if notes else []
    calibrated = [line for line in lines if line.found.confidence == "probability"]
    ranked = [line for line in lines if line.found.confidence == "score"]
    diagrams = [_diagram(some) for some in (calibrated, ranked) if some]
    yield row(*diagrams, _trade_chart(lines, precision))
    yield _summary(lines, precision)
    yield folded(_bin_table(lines))


def _notes(evaluation: Evaluation) -> Iterator[str]:
    yield evaluation.links_note
    if (found := evaluation.reliability) and found.n_left_out:
        yield (
            f"These figures leave out {counted(found.n_left_out, 'link')} to which"
            f" {run_label(evaluation.run)} gives no {found.confidence}."
        )


def _threshold_sentence(line: _Line, precision: int) -> str:
    found = line.found
    verb = f"gives a {found.confidence} to" if found.n_left_out else "makes"
    links = counted(found.n_links, "link")
    opening = f"{line.label} {verb} {links}, and {found.precision:.0%} are right."
    if found.precision >= precision / 100:
        return f"{opening} It needs no threshold to reach {precision}%."
    if (kept := found.threshold_for(precision / 100)) is None:
        return f"{opening} No threshold brings that to {precision}%."
    return (
        f"{opening} For {precision}%, keep the {kept['links']:,.0f} with a {found.confidence} of at"
        f" least {kept['threshold']:g}. Recall then falls from"
        f" {found.thresholds['recall'].iloc[0]:.0%} to {kept['recall']:.0%}."
    )


def _trace(line: _Line, x: Any, y: Any, hover: list[str], mode: str) -> dict[str, Any]:
    name = plotly_text(line.label)
    return {
        "type": "scatter",
        "mode": mode,
        "name": name,
        "legendgroup": name,
        "x": (100 * np.asarray(x)).tolist(),
        "y": (100 * np.asarray(y)).tolist(),
        "line": {"color": line.colour, "width": 2},
        "marker": {"color": line.colour, "size": 7},
        "cliponaxis": False,
        "hoverinfo": "text",
        "hovertext": [f"<b>{name}</b><br>{text}" for text in hover],
    }


def _layout(x: str, y: str, guide: Sequence[float] = ()) -> dict[str, Any]:
    """`guide` is a dotted line: x0, y0, x1, y1."""
    ends = dict(zip(("x0", "y0", "x1", "y1"), guide, strict=False))
    dashed = {"color": palette.NEUTRAL.light, "width": 1, "dash": "dot"}
    return {
        "height": 330,
        "margin": {"t": 30},
        "showlegend": True,
        "xaxis": {"title": {"text": x}, "range": [0, 101], **_PERCENT},
        "yaxis": {"title": {"text": y}, "range": [0, 101], **_PERCENT},
        "shapes": [{"type": "line", "layer": "below", "line": dashed, **ends}] if guide else [],
    }


def _diagram(lines: Sequence[_Line]) -> Chart:
    """Of runs with one kind of confidence. Raw scores are drawn by their rank."""
    calibrated = lines[0].found.confidence == "probability"
    traces = []
    for line in lines:
        bins = line.found.bins
        ranks = (bins["links"].cumsum() - bins["links"] / 2) / line.found.n_links
        hover = [
            f"{links:,} links, mean {line.found.confidence} {mean:.2f}<br>{right:.0%} are right"
            for links, mean, right in bins.itertuples(index=False)
        ]
        x = bins["confidence"] if calibrated else ranks
        traces.append(_trace(line, x, bins["correct"], hover, "lines+markers"))
    if not calibrated:
        layout = _layout("Rank by raw score", "Links that are right")
        note = "Each point is a tenth of the links, from the lowest scores to the highest."
        return Chart("Right links by rank", {"data": traces, "layout": layout}, note)
    layout = _layout("Probability", "Links that are right", (0, 0, 100, 100))
    note = "Each point is a tenth of the links. Below the dotted line, the run is overconfident."
    return Chart("Reliability diagram", {"data": traces, "layout": layout}, note)


def _trade_chart(lines: Sequence[_Line], precision: int) -> Chart:
    def drawn(line: _Line, points: pd.DataFrame, mode: str) -> dict[str, Any]:
        hover = [
            f"{line.found.confidence.capitalize()} of at least {threshold:g}: {links:,.0f} links"
            f"<br>Precision {right:.1%}, recall {recall:.1%}"
            for threshold, links, right, recall in points.itertuples(index=False)
        ]
        return _trace(line, points["recall"], points["precision"], hover, mode)

    traces = []
    for line in lines:
        every = line.found.thresholds
        sampled = np.unique(np.linspace(0, len(every) - 1, _CURVE_POINTS).astype(int))
        traces.append(drawn(line, every.iloc[sampled], "lines" if len(every) > 1 else "markers"))
        if (kept := line.found.threshold_for(precision / 100)) is not None:
            traces.append(drawn(line, kept.to_frame().T, "markers") | {"showlegend": False})
    layout = _layout("Recall", "Precision", (0, precision, 100, precision))
    lowest = min(precision, *(min(trace["y"]) for trace in traces))
    layout["yaxis"]["range"] = [max(0, lowest - 5), 101]
    note = f"The threshold falls from left to right. A dot marks the threshold for {precision}%."
    return Chart("Precision against recall", {"data": traces, "layout": layout}, note)


def _summary(lines: Sequence[_Line], precision: int) -> Table:
    rows, wanted = {}, f"For {precision}% right"
    for label, _, _, found in lines:
        kept = found.threshold_for(precision / 100)
        rows[label] = {
            ("All links", "Links"): found.n_links,
            ("All links", "Right"): found.precision,
            ("All links", "Calibration error"): found.calibration_error,
            ("All links", "AUROC"): found.auroc,
            **{
                (wanted, name.capitalize()): None if kept is None else kept[name]
                for name in ("threshold", "links", "recall")
            },
        }
    frame = pd.DataFrame.from_dict(rows, orient="index").astype(float).rename_axis("Run")
    formats: dict[Any, str] = {"Links": ",d", "Right": ".1%", "Recall": ".1%", "Threshold": "g"}
    return Table(
        "How far the links can be trusted",
        frame,
        RIGHT_LINK,
        formats,
        ".3f",
        explanations=_TERMS,
        name="Links",
    )


def _bin_table(lines: Sequence[_Line]) -> Table:
    frames = {
        line.label: line.found.bins.set_axis(
            ["Links", f"Mean {line.found.confidence}", "Right"], axis="columns"
        )
        for line in lines
    }
    frame = pd.concat(frames, axis="columns")
    frame.index = pd.Index(frame.index + 1, name="Bin")
    note = (
        "The links are in ten bins of equal size, from the least confident to the most confident."
    )
    return Table("Links by bin", frame, note, {"Links": ",d", "Right": ".1%"}, ".3f")
