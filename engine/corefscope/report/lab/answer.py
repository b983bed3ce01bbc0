"""The lab's question, answered: does a model lose more in its detector or in its linker?"""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from corefscope.lab.study.arms import ORACLE_LINKER, ORIGINAL
from corefscope.lab.study.results import OracleRow, Study, by_name
from corefscope.report.elements.chart_parts import bars, row_axis, small
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.lab.parts import Slots, colour, origin
from corefscope.report.pages.blocks import Text

_RE_TRAINED, _POST_HOC = "re-trained-anaphoric-both", "post-hoc-anaphoric-both"
_STEPS = {
    ORIGINAL.name: ("As it is", ""),
    _POST_HOC: ("With a perfect detector", "the same linker"),
    _RE_TRAINED: ("With a perfect detector", "and a linker trained for it"),
    ORACLE_LINKER.name: ("With a perfect linker", "the same detector"),
}


class Headroom(NamedTuple):
    """A study's score as it is, and with either part made perfect."""

    study: Study
    original: OracleRow
    detector: OracleRow
    """Re-trained where the study has that arm, since a linker gains most when it can adapt."""
    linker: OracleRow

    @property
    def weaker(self) -> Literal["linker", "detector"] | None:
        """The part whose oracle scores more. None if the 95% intervals or the seeds overlap."""
        noise = self.study.noise * (self.detector.name == _RE_TRAINED)
        (low, high), (least, most) = _reach(self.detector), _reach(self.linker)
        return "linker" if least > high + noise else "detector" if low > most + noise else None

    @property
    def sentence(self) -> str:
        new = " and a linker trained for it" if self.detector.name == _RE_TRAINED else ""
        own, detector, linker = (f"{100 * row.conll_f1:.1f}" for row in self[1:])
        return (
            f"{self.study.name} scores {own} CoNLL F1. It would score {linker} with a perfect"
            f" linker, and {detector} with a perfect detector{new}."
        )


def headrooms(studies: Sequence[Study]) -> list[Headroom]:
    """Give the headroom of each study that has both oracles."""
    found = []
    for study in studies:
        rows = by_name(study.oracles)
        detector = rows.get(_RE_TRAINED) or rows.get(_POST_HOC)
        if detector and ORIGINAL.name in rows and ORACLE_LINKER.name in rows:
            found.append(Headroom(study, rows[ORIGINAL.name], detector, rows[ORACLE_LINKER.name]))
    return found


def answer(studies: Sequence[Study]) -> Iterator[Text]:
    """The finding and its figures, for studies on one corpus. Nothing if none has both oracles."""
    if not (gains := headrooms([study for study in studies if not study.published])):
        return
    corpus, parts = gains[0].study.corpus, {each.weaker for each in gains}
    if parts == {None}:
        finding = (
            f"On {corpus}, the losses in the detector and in the linker are too close to tell apart"
        )
    elif len(parts) == 1:
        (part,) = parts
        other = "detector" if part == "linker" else "linker"
        finding = f"On {corpus}, more is lost in the {part} than in the {other}"
    else:
        each = (f"{h.weaker or 'neither part clearly'} for {h.study.name}" for h in gains)
        finding = f"On {corpus}, the part that loses more depends on the model: {'; '.join(each)}"
    yield Text(f"{finding}.", "answer")
    yield Text(" ".join(each.sentence for each in gains))


def answer_chart(studies: Sequence[Study], slots: Slots) -> Chart:
    """Draw each study's score beside its oracles' scores.

    Each bar's `customdata` is its study's label and its arm's name.
    """
    arms = [arm for arm in _STEPS if any(study.has("oracles", arm) for study in studies[:-1])]
    traces = []
    for study in studies:
        rows = by_name(study.oracles)
        held = [arm for arm in arms if arm in rows]
        scores = [100 * rows[arm].conll_f1 for arm in held]
        name = plotly_text(study.label if study.published else study.name)
        traces.append(
            bars(name, scores, [f"{score:.1f}" for score in scores])
            | {
                "y": [arms.index(arm) for arm in held],
                "marker": {"color": colour(study, slots)},
                "customdata": [[study.label, arm] for arm in held],
                "hovertext": [f"{name}: {score:.1f}" for score in scores],
            }
        )
    labels = [
        f"<b>{step}</b>" + (f"<br>{small(detail)}" if detail else "")
        for step, detail in map(_STEPS.__getitem__, arms)
    ]
    layout = {
        "height": 52 + len(arms) * max(40, 12 + 15 * len(traces)),
        "showlegend": True,
        "legend": {"x": 0, "xref": "container", "y": 1, "yref": "container", "yanchor": "top"},
        "margin": {"t": 44},
        "xaxis": {"range": [0, 108], "visible": False},
        "yaxis": {**row_axis(labels), "showgrid": False, "zeroline": False},
    }
    return Chart(
        "CoNLL F1 with either part made perfect",
        {"data": traces, "layout": layout},
        "A perfect part is given the right answers from the gold. It shows how much improving that"
        " part could gain, and is not a real system.",
        "Detector or linker",
        **origin(studies),
    )


def _reach(row: OracleRow) -> tuple[float, float]:
    """The score at either end of its gain's interval."""
    if row.gain is None or row.gain_interval is None:
        return row.conll_f1, row.conll_f1
    low, high = (row.conll_f1 - row.gain + bound for bound in row.gain_interval)
    return low, high
