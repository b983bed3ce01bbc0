"""Systems as rows of dots with their ties, and a training as curves."""

from collections.abc import Sequence
from typing import Any

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.systems import Ranking
from corefscope.metrics import METRICS
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import label_at, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.leaderboard.measures import measures, place_text

_LONGEST_NAME = 36
_DASHES = {"muc": "dash", "b_cubed": "dot", "ceaf_e": "dashdot", "mentions": "solid"}


def standings_chart(ranking: Ranking, key: str = "conll", most: int | None = None) -> Chart:
    """Draw the first `most` systems as rows of dots.

    Each point's `customdata` is the names of its runs.
    """
    measure, systems = measures(ranking)[key], ranking.systems[:most]
    spreads = list(map(measure.of, systems))
    means = [format(spread.mean, measure.specification) for spread in spreads]
    rows = list(range(len(systems)))
    dots = [
        (value, row + 0.44 * ((at + 0.5) / len(system.runs) - 0.5), run)
        for row, (system, spread) in enumerate(zip(systems, spreads, strict=True))
        for at, (run, value) in enumerate(zip(system.runs, spread.values, strict=True))
    ]
    intervals = [ranking.interval(system) if key == "conll" else None for system in systems]
    traces: list[dict[str, Any]] = [
        _segments(
            [((100 * b[0], row), (100 * b[1], row)) for row, b in enumerate(intervals) if b],
            {"color": palette.BORDER.light, "width": 14},
        ),
        {
            "type": "scatter",
            "mode": "markers",
            "x": [spread.mean for spread in spreads],
            "y": rows,
            "marker": {
                "symbol": "line-ns",
                "size": 16,
                "line": {"color": palette.TEXT.light, "width": 2},
            },
            "customdata": [system.runs for system in systems],
            "hovertext": [
                f"<b>{plotly_text(system.name)}</b><br>mean {mean}"
                for system, mean in zip(systems, means, strict=True)
            ],
            "hoverinfo": "text",
        },
        {
            "type": "scatter",
            "mode": "markers",
            "x": [value for value, _, _ in dots],
            "y": [height for _, height, _ in dots],
            # Not the accent, which other pages give to the first run.
            "marker": {"color": palette.MUTED.light, "size": 8, "opacity": 0.8},
            "customdata": [[run] for *_, run in dots],
            "hovertext": [
                f"{plotly_text(run)}: {value:{'.2f' if measure.is_score else ',d'}}"
                for value, _, run in dots
            ],
            "hoverinfo": "text",
        },
    ]
    labels = [
        f"<b>{plotly_text(_shortened(system.name))}</b>  {mean}  "
        + small(f"{counted(len(system.runs), 'run')}, place {place_text(ranking, system)}")
        for system, mean in zip(systems, means, strict=True)
    ]
    title = f"{'Macro ' * (ranking.is_suite and measure.is_score)}{measure.label}"
    layout: dict[str, Any] = {
        "height": 80 + len(systems) * (44 if len(systems) < 7 else 26),
        "showlegend": False,
        "margin": {"t": 22},
        "xaxis": {"title": {"text": title}, "zeroline": False},
        "yaxis": {
            **row_axis(labels),
            "ticklabelstandoff": 14,
            "showgrid": False,
            "zeroline": False,
        },
    }
    notes = ["Each dot is a run, and the short line is the mean of a system's runs."]
    notes += ["The band is its 95% interval."] * any(intervals)
    ties = [range(tie.start, min(tie.stop, len(rows))) for tie in ranking.ties]
    if key == "conll" and (lanes := _lanes([tie for tie in ties if len(tie) > 1])):
        ends = [((lane, tie[0] - 0.2), (lane, tie[-1] + 0.2)) for tie, lane in lanes.items()]
        traces.append(_segments(ends, {"color": palette.TEXT.light, "width": 4}) | {"xaxis": "x2"})
        width = min(0.3, 0.03 + 0.02 * max(lanes.values()))
        bounds = [-0.7, max(lanes.values()) + 0.7]
        layout["xaxis"]["domain"] = [width + 0.02, 1]
        layout["xaxis2"] = {"domain": [0, width], "range": bounds, "visible": False}
        layout["yaxis"]["anchor"] = "x2"
        layout["annotations"] = [label_at(small("Tied"), width / 2, 1, "center", "bottom")]
        notes.append("A bar joins neighbours that are all tied.")
    figure = {"data": traces, "layout": layout}
    return Chart(f"{title}, run by run", figure, note=" ".join(notes), name=f"Standings, {title}")


def score_curves(curve: Curve) -> Chart:
    """Draw the scores over a training's steps. Each point's `customdata` is its run's name."""
    runs = curve.checkpoints.values()
    traces = []
    for metric, dash in {"conll": "solid", **_DASHES}.items():
        colour, width = (palette.ACCENT, 3) if metric == "conll" else (palette.NEUTRAL, 1.5)
        values = [100 * float(run.scores[metric].f1) for run in runs]
        line = {"color": colour.light, "width": width, "dash": dash}
        trace = _curve(curve, METRICS[metric], values, ".2f", line)
        traces.append(trace | {"customdata": [run.name for run in runs]})
    return _over_training(curve, "Scores", traces, {"title": {"text": "F1"}})


def error_curves(curve: Curve) -> Chart:
    """Draw the error counts over a training's steps.

    Each point's `customdata` is its run's name and its error type.
    """
    runs = curve.checkpoints.values()
    traces = []
    for kind in ErrorType:
        line = {"color": palette.error_colour(kind), "width": 2}
        trace = _curve(curve, kind.label, [run.error_counts[kind] for run in runs], ",d", line)
        traces.append(trace | {"customdata": [[run.name, kind.value] for run in runs]})
    axis = {"title": {"text": "Errors"}, "rangemode": "tozero"}
    return _over_training(curve, "Errors", traces, axis)


def _curve(
    curve: Curve, name: str, values: Sequence[float], specification: str, line: dict[str, Any]
) -> dict[str, Any]:
    return {
        "type": "scatter",
        "mode": "lines+markers",
        "name": name,
        "x": list(curve.checkpoints),
        "y": values,
        "line": line,
        "marker": {"color": line["color"], "size": 2 + 2 * line["width"]},
        "hovertext": [
            f"<b>{name}</b> at step {step:,}: {value:{specification}}"
            for step, value in zip(curve.checkpoints, values, strict=True)
        ],
        "hoverinfo": "text",
    }


def _over_training(
    curve: Curve, what: str, traces: list[dict[str, Any]], axis: dict[str, Any]
) -> Chart:
    ticks = {"tickvals": list(curve.checkpoints)} if len(curve.checkpoints) <= 12 else {}
    layout = {
        "height": 340,
        "showlegend": True,
        "xaxis": {"title": {"text": "Epoch or step"}, "showgrid": False, **ticks},
        "yaxis": axis,
    }
    return Chart(f"{what} of {curve.name} over training", {"data": traces, "layout": layout})


def _segments(
    ends: Sequence[tuple[tuple[float, float], tuple[float, float]]], line: dict[str, Any]
) -> dict[str, Any]:
    x, y = ([v for a, b in ends for v in (a[axis], b[axis], None)] for axis in (0, 1))
    return {"type": "scatter", "mode": "lines", "x": x, "y": y, "line": line, "hoverinfo": "skip"}


def _lanes(ties: Sequence[range]) -> dict[range, int]:
    """Ties that overlap are drawn side by side."""
    lanes: dict[range, int] = {}
    for tie in ties:
        taken = {lane for other, lane in lanes.items() if other.stop > tie.start}
        lanes[tie] = min(set(range(len(ties))) - taken)
    return lanes


def _shortened(name: str) -> str:
    """Runs' names differ at either end."""
    half = _LONGEST_NAME // 2
    return name if len(name) <= _LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
