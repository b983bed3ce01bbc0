"""Kinds of conflation under a perfect detector: Wu and Gardner's Table 6."""

from collections.abc import Sequence

from corefscope.lab.measures.conflations import KINDS
from corefscope.lab.study.arms import ARMS
from corefscope.lab.study.results import ConflationsRow, Study
from corefscope.report.elements.chart_parts import row_axis
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.tables import Table
from corefscope.report.lab.parts import Slots, colour, grid, origin, trace

KIND_OF_ROW = {kind.label: key for key, kind in KINDS.items()}
_HATCHED = {"shape": "/", "size": 5, "solidity": 0.5}


def series(studies: Sequence[Study]) -> dict[str, tuple[Study, ConflationsRow]]:
    """Each study's linkers, by the label that the table and the chart give them."""
    return {
        study.label if study.published else f"{study.name}, {_method(row)}": (study, row)
        for study in studies
        for row in study.conflations
    }


def method_note(studies: Sequence[Study]) -> str:
    lacking = [name for name, (_, row) in series(studies).items() if not row.vectors]
    caveat = (
        f" {', '.join(lacking)} has no word vectors, so its cases of semantic proximity are counted"
        " under Other."
    )
    return (
        "Each wrong link is counted under the first kind whose rule it meets. The paper's authors"
        f" instead sorted a sample of 150 by hand.{caveat if lacking else ''}"
    )


def conflation_table(studies: Sequence[Study]) -> Table:
    cells: dict[str, dict[tuple[str, str], float | None]] = {k: {} for k in (*KIND_OF_ROW, "All")}
    for name, (_, row) in series(studies).items():
        total = sum(row.counts.values())
        for label, own in cells.items():
            count = row.counts[KIND_OF_ROW[label]] if label in KIND_OF_ROW else total
            own |= {(name, "Links"): count, (name, "Share"): count / total if total else None}
    return Table(
        f"Kinds of conflation on {studies[0].corpus}",
        grid(cells, "Kind"),
        note=method_note(studies),
        formats={"Share": ".0%"},
        totals=("All",),
        explanations={kind.label: kind.rule for kind in KINDS.values()},
        name="Kinds of conflation",
        **origin(studies),
    )


def conflation_chart(studies: Sequence[Study], slots: Slots) -> Chart:
    """Draw the kinds of conflation as bars.

    Each bar's `customdata` is its label in `series` and its kind.
    """
    traces = []
    for name, (study, row) in series(studies).items():
        total = sum(row.counts.values())
        shares = [100 * row.counts[key] / (total or 1) for key in KINDS]
        traces.append(
            trace(
                name,
                [
                    f"{k.label}: {row.counts[key]:,} of {total:,}. {k.rule}"
                    for key, k in KINDS.items()
                ],
                type="bar",
                orientation="h",
                x=shares,
                y=list(range(len(KINDS))),
                text=[f"{share:.0f}%" for share in shares],
                textposition="outside",
                textfont={"size": 11},
                constraintext="none",
                marker={
                    "color": colour(study, slots),
                    "pattern": {} if ARMS[row.name].trains_a_linker else _HATCHED,
                },
                customdata=[[name, key] for key in KINDS],
            )
        )
    longest = max(share for each in traces for share in each["x"])
    layout = {
        "height": 50 + len(KINDS) * (14 + 13 * len(traces)),
        "showlegend": True,
        "xaxis": {"range": [0, 1.1 * longest + 1], "visible": False},
        "yaxis": {**row_axis(list(KIND_OF_ROW)), "showgrid": False, "zeroline": False},
    }
    note = "Each bar is the share of a linker's wrong links of that kind; hover for its rule."
    title = f"Kinds of conflation on {studies[0].corpus}"
    figure = {"data": traces, "layout": layout}
    return Chart(title, figure, note, "Kinds of conflation", **origin(studies))


def _method(row: ConflationsRow) -> str:
    return "re-trained" if ARMS[row.name].trains_a_linker else "post hoc"
