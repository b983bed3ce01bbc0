"""Wu and Gardner's Table 3 as a chart, with the stronger oracles higher up."""

from collections.abc import Mapping, Sequence
from typing import Any

from corefscope.lab.study.arms import ARMS, FIXED_DETECTOR, ORIGINAL, Arm
from corefscope.lab.study.results import OracleRow, Study, by_name
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import row_axis, small
from corefscope.report.elements.charts import Chart
from corefscope.report.lab.parts import Slots, colour, gain_text, marker, origin, trace


def ladder_chart(studies: Sequence[Study], slots: Slots) -> Chart:
    """Draw each arm's score on its own row.

    Each marker's `customdata` is its study's label and its arm's name.
    """
    own = [study for study in studies if not study.published]
    arms = [arm for arm in ARMS.values() if any(s.has("oracles", arm.name) for s in own)][::-1]
    traces, shapes = [], []
    for position, study in enumerate(studies):
        shift = 0.78 * ((position + 0.5) / len(studies) - 0.5)
        rungs = {
            arm: place + shift for place, arm in enumerate(arms) if study.has("oracles", arm.name)
        }
        traces += _rungs(study, rungs, slots)
    starts = [
        place for place, arm in enumerate(arms) if not place or arm.group != arms[place - 1].group
    ]
    for start in starts[1:]:
        rule = {"type": "line", "xref": "paper", "x0": -0.5, "x1": 1, "y0": start - 0.5}
        shapes.append(
            rule | {"y1": start - 0.5, "line": {"color": palette.BORDER.light, "width": 1}}
        )
    labels = [
        (small(arm.group) + "   " if place in starts else "") + arm.label
        for place, arm in enumerate(arms)
    ]
    layout = {
        "height": 96 + len(arms) * max(28, 14 * len(studies)),
        "showlegend": True,
        "shapes": shapes,
        "xaxis": {"title": {"text": "CoNLL F1"}, "zeroline": False},
        "yaxis": {**row_axis(labels), "showgrid": False, "zeroline": False},
    }
    seeds = " (small ticks are other seeds)" if any(s.seed_scores for s in studies) else ""
    note = (
        "Each line runs from a real system's score to an oracle's, and shows what that help from"
        f" the gold would gain{seeds}. Re-trained oracles start from the fixed detector's score,"
        " and the others from the original's."
    )
    title = f"CoNLL F1 as the gold helps more, on {studies[0].corpus}"
    return Chart(title, {"data": traces, "layout": layout}, note, "Oracles", **origin(studies))


def _rungs(study: Study, rungs: Mapping[Arm, float], slots: Slots) -> list[dict[str, Any]]:
    rows = by_name(study.oracles)
    shown = [rows[arm.name] for arm in rungs]
    gains = [100 * (row.gain or 0) * arm.is_oracle for arm, row in zip(rungs, shown, strict=True)]
    tint = colour(study, slots)
    scores = trace(
        study.label,
        [_rung_text(arm, row) for arm, row in zip(rungs, shown, strict=True)],
        mode="markers+text",
        x=[100 * row.conll_f1 for row in shown],
        y=list(rungs.values()),
        text=[f" {100 * row.conll_f1:.1f}" for row in shown],
        textposition=["middle right" if gain >= 0 else "middle left" for gain in gains],
        textfont={"size": 11, "color": palette.MUTED.light},
        marker=marker(study, slots),
        error_x={
            "array": [max(0, -gain) for gain in gains],
            "arrayminus": [max(0, gain) for gain in gains],
            "color": tint,
            "thickness": 1.5,
            "width": 0,
        },
        customdata=[[study.label, arm.name] for arm in rungs],
        cliponaxis=False,
        legendgroup=study.label,
    )
    seeds = [row for row in study.oracles if row.name not in ARMS]
    seeded = FIXED_DETECTOR if study.setup.weights else ORIGINAL
    if not seeds or seeded not in rungs:
        return [scores]
    ticks = trace(
        study.label,
        [f"{seeded.label}, seed {row.seed}: {100 * row.conll_f1:.1f}" for row in seeds],
        mode="markers",
        x=[100 * row.conll_f1 for row in seeds],
        y=[rungs[seeded] - 0.26] * len(seeds),
        marker={"symbol": "line-ns", "size": 6, "line": {"color": tint, "width": 1.5}},
        showlegend=False,
        legendgroup=study.label,
    )
    return [scores, ticks]


def _rung_text(arm: Arm, row: OracleRow) -> str:
    gain = f" ({gain_text(row.gain)} over the {arm.baseline.label.lower()})" if row.gain else ""
    kind = " An oracle." if arm.is_oracle else ""
    return f"{arm.label}: {100 * row.conll_f1:.1f}{gain}. {arm.description.capitalize()}.{kind}"
