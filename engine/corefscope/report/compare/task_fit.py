"""Task fit as tables, a chart and a sentence."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from corefscope.analysis.breakdowns.thesis_tables import TOTAL
from corefscope.analysis.compare.task_fit import LARGEST, Proxy, TaskFit, TradeOff
from corefscope.analysis.compare.verdicts import p_text
from corefscope.problems import counted
from corefscope.report.compare.pair import Pair
from corefscope.report.elements import palette
from corefscope.report.elements.chart_parts import coloured, label_at
from corefscope.report.elements.charts import Chart, plotly_text
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Table

PROXY_NOTE = "These are proxies that are counted against the gold. No task was run to get them."
PROXY_LABELS: dict[Proxy, str] = {
    "pronouns": "Pronouns",
    "named": "Named entities",
    "largest": "Largest entities",
}
USES: dict[Proxy, tuple[str, str]] = {
    "pronouns": (
        "Question answering",
        "An answer is often found as “she” and must be given as a name. A wrong link gives a"
        " confident wrong answer and a missing one gives none, so weigh wrong links higher.",
    ),
    "named": (
        "Information extraction",
        "Facts are gathered under a name. A chain with wrong mentions files them under the wrong"
        " name, and a broken chain loses them. Weigh wrong links higher unless someone checks the"
        " facts.",
    ),
    "largest": (
        "Summarisation",
        "The largest entities are what a text is about. Whole chains show which sentences matter,"
        " so missing links cost most; weigh wrong ones higher if pronouns are to be rewritten.",
    ),
}
"""For each proxy: the task that leans on it most, and why."""
OUTCOME_LABELS = {
    "correct": "The correct name or nominal",
    "wrong": "A wrong one",
    "missing": "None, though the gold has one",
    "nothing_to_find": "None, and the gold has none",
}
CHAIN_LABELS = {
    "whole": "Whole",
    "pure": "Pure",
    "wrong": "Wrong mentions",
    "missing": "Missing mentions",
    "exact": "Chains exactly right",
    "entities": "Gold entities",
}
HEAVIEST = 10.0
HEAVIEST_METRIC = 5

_COST = "Cost is weight × wrong + missing."
_CHAIN_TERMS: dict[Hashable, str] = {
    "Whole": "The share of these gold entities' mentions that are in their chain.",
    "Pure": "The share of the chains' mentions that belong there.",
    "Wrong mentions": "In a chain, but not in its gold entity.",
    "Missing mentions": "In a gold entity, but not in its chain.",
}


def proxy_table(fits: Sequence[TaskFit], proxy: Proxy) -> Table:
    table = _pronoun_table(fits) if proxy == "pronouns" else _chain_table(fits, proxy)
    caveat = "" if proxy == "largest" else fits[0].evaluation.syntax.caveat
    return replace(table, note=f"{table.note} {caveat}".strip())


def row_labels(proxy: Proxy) -> dict[str, str]:
    """The rows of `proxy_table`, by the names that `TaskFit.behind` takes."""
    return OUTCOME_LABELS | {"all": TOTAL} if proxy == "pronouns" else CHAIN_LABELS


def _pronoun_table(fits: Sequence[TaskFit]) -> Table:
    columns: dict[tuple[str, str], Sequence[float]] = {}
    for fit in fits:
        counts, run = list(fit.pronoun_outcomes().values()), run_label(fit.evaluation.run)
        columns[run, "Pronouns"] = counts = [*counts, sum(counts)]
        columns[run, "Share"] = [count / counts[-1] if counts[-1] else np.nan for count in counts]
    return Table(
        "What the gold pronouns resolve to",
        pd.DataFrame(columns, pd.Index(list(row_labels("pronouns").values()), name="Resolves to")),
        note="A pronoun resolves to the nearest earlier name or nominal of its entity. "
        + PROXY_NOTE,
        formats={"Share": ".1%"},
        totals=(TOTAL,),
        explanations={
            OUTCOME_LABELS["nothing_to_find"]: "No name or nominal comes before it in the gold"
            " entity, as with most uses of “I” and “you”. This is not an error."
        },
        name="Task fit, pronouns",
    )


def _chain_table(fits: Sequence[TaskFit], proxy: Proxy) -> Table:
    frame = pd.DataFrame({run_label(fit.evaluation.run): fit.chain_quality(proxy) for fit in fits})
    which = "that have a name" if proxy == "named" else f"that are a document's {LARGEST} largest"
    return Table(
        f"Chains of the {PROXY_LABELS[proxy].lower()}",
        frame.loc[list(CHAIN_LABELS)].rename(index=CHAIN_LABELS).rename_axis("Measure"),
        note=f"Gold entities {which}. An entity's chain is the run's entity that holds most of"
        f" it. {PROXY_NOTE}",
        formats={"Whole": ".1%", "Pure": ".1%"},
        number_format=",d",
        explanations=_CHAIN_TERMS,
        name=f"Task fit, {PROXY_LABELS[proxy].lower()}",
    )


def trade_off_table(trade_offs: Sequence[TradeOff], pair: Pair, weight: float = 1.0) -> Table:
    """Each task's costs at a weight, and the weight at which the better run changes."""
    columns = [*pair.headings, "p", "Break-even weight"]
    rows = {}
    for each in trade_offs:
        (cost,) = each.costs([weight])
        crossing = None if pair.unranked else each.break_even
        rows[USES[each.proxy][0]] = cost.a, cost.b, cost.difference, cost.p_value, crossing
        if not each.size:
            rows[USES[each.proxy][0]] = np.nan, np.nan, np.nan, np.nan, None
    ranking = (
        "Fewer is better. The weight says how many missing links are as bad as one wrong link. At"
        " the break-even weight, the two runs cost the same."
    )
    return Table(
        "Cost for each task" + ("" if weight == 1 else f", at a weight of {weight:g}"),
        pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="Task"), columns, dtype=float),
        note="Wrong and missing links per 100 gold pronouns or mentions."
        f" {_not_ranked(pair) if pair.unranked else ranking} {PROXY_NOTE}"
        f" {trade_offs[0].comparison.a.syntax.caveat}".rstrip(),
        formats=dict(zip(columns[2:], ("+.1f", ".4f", ".2f"), strict=True)),
        missing="none",
        name="Task fit",
        unit=f"{weight:g} × wrong + missing links, per 100 gold pronouns or mentions",
    )


def break_even_sentence(trade_off: TradeOff, pair: Pair) -> str:
    if not trade_off.size:
        return _nothing_to_weigh(trade_off)
    if pair.unranked:
        return _not_ranked(pair)
    wrong, missing = trade_off.more_wrong, trade_off.more_missing
    if wrong == missing == 0:
        return (
            "The two runs have the same number of wrong links, and the same number of missing"
            " links."
        )
    fewer_wrong, fewer_missing = (
        counted(abs(more), f"fewer {kind} link") if more else f"as many {kind} links"
        for more, kind in ((wrong, "wrong"), (missing, "missing"))
    )
    if trade_off.break_even is None:
        better, worse = (pair.a, pair.b) if wrong + missing > 0 else (pair.b, pair.a)
        return f"No weight favours {worse}: {better} has {fewer_wrong} and {fewer_missing}."
    careful, bold = (pair.a, pair.b) if wrong > 0 else (pair.b, pair.a)
    return (
        f"The costs are equal at a weight of {trade_off.break_even:.2f}. Below it {bold} costs"
        f" less, with {fewer_missing}; above it {careful} does, with {fewer_wrong}."
    )


def weight_sentence(trade_off: TradeOff, pair: Pair, weight: float) -> str:
    (cost,) = trade_off.costs([weight])
    if not trade_off.size:
        return _nothing_to_weigh(trade_off)
    if pair.unranked:
        return (
            f"{_at(weight)}, {pair.a} costs {cost.a:.1f} and {pair.b} costs {cost.b:.1f}"
            f" {_unit(trade_off)}. {_not_ranked(pair)}"
        )
    verdict = trade_off.comparison.verdict_on(cost, "cost")
    low, high = (f"{each:.1f}" for each in sorted((cost.a, cost.b)))
    if low == high and not verdict.winner:
        return f"{_at(weight)}, the two runs cost the same: {low} {_unit(trade_off)}."
    if low == high:
        low, high = (f"{each:.4f}" for each in sorted((cost.a, cost.b)))
    sure = "which is significant" if verdict.winner else "which could be chance"
    sure += f" ({p_text(cost.p_value)})"
    if verdict.outcome == "too_few":
        sure = "on too few documents for a test"
    return (
        f"{_at(weight)}, {pair.a if cost.difference > 0 else pair.b} costs less:"
        f" {low} against {high} {_unit(trade_off)}, {sure}."
    )


def trade_off_chart(trade_off: TradeOff, pair: Pair, weight: float = 1.0) -> Chart:
    """B's advantage at each weight. A point's `customdata` is its weight."""
    crossing = None if pair.unranked else trade_off.break_even
    end = float(np.ceil(min(max(4, 1.5 * (crossing or 0), weight), HEAVIEST)))
    weights = sorted({*np.arange(0, end + 0.125, 0.25).tolist(), weight})
    costs = trade_off.costs(weights)
    gains = [-cost.difference for cost in costs]
    band = [-cost.high for cost in costs] + [-cost.low for cost in reversed(costs)]
    reach = 1.25 * float(np.nanmax(np.abs([*gains, *band]))) or 1  # With room for the labels.
    a, b = plotly_text(pair.a), plotly_text(pair.b)
    traces = [
        {
            "type": "scatter",
            "mode": "none",
            "x": [*weights, *reversed(weights)],
            "y": band,
            "fill": "toself",
            "fillcolor": palette.NEUTRAL.light,
            "opacity": 0.16,
            "hoverinfo": "skip",
        },
        {
            "type": "scatter",
            "mode": "lines+markers",
            "x": weights,
            "y": gains,
            "line": {"color": palette.NEUTRAL.light, "width": 1.5},
            "marker": {
                "color": list(map(pair.colour_of_better, gains)),
                "size": [13 if at == weight else 6 for at in weights],
                "opacity": 1,
                "line": {"width": 0},
            },
            "cliponaxis": False,
            "customdata": weights,
            "hovertext": [
                f"<b>Weight {at:g}</b><br>{a}: {cost.a:.1f}<br>{b}: {cost.b:.1f}"
                for at, cost in zip(weights, costs, strict=True)
            ],
            "hoverinfo": "text",
        },
    ]
    better = pair.better(lower_is_better=True)
    annotations = [
        label_at(coloured(f"↑ {b} {better}", pair.colours[1]), 0.01, 0.99, "left", "top"),
        label_at(coloured(f"↓ {a} {better}", pair.colours[0]), 0.01, 0.01, "left", "bottom"),
    ]
    if crossing is not None and crossing <= weights[-1]:
        arrow = {"arrowhead": 0, "arrowwidth": 1, "arrowcolor": palette.MUTED.light, "ax": 0}
        annotations.append({"x": crossing, "y": 0, "text": f"<b>{crossing:.2f}</b>", **arrow})
    layout: dict[str, Any] = {
        "height": 340,
        "showlegend": False,
        "xaxis": {
            "title": {"text": "Missing links that one wrong link is worth"},
            "range": [0, weights[-1]],
            "showgrid": False,
            "zeroline": False,
        },
        "yaxis": {"title": {"text": f"Cost saved {_unit(trade_off)}"}, "range": [-reach, reach]},
        "annotations": annotations,
    }
    return Chart(
        f"{PROXY_LABELS[trade_off.proxy]}: {'cost' if pair.unranked else 'which run costs less'}",
        {"data": traces, "layout": layout},
        note=f"{_COST} {break_even_sentence(trade_off, pair)}"
        + ("" if np.isnan(band[0]) else " The band is the 95% interval."),
    )


def _nothing_to_weigh(trade_off: TradeOff) -> str:
    what = PROXY_LABELS[trade_off.proxy].lower()
    return f"No {what} were found in the gold, so there is no cost to compare."


def _not_ranked(pair: Pair) -> str:
    return f"The runs are not ranked, since {pair.unranked}."


def _at(weight: float) -> str:
    if weight == 1:
        return "If a wrong link is as bad as a missing one"
    return f"At a weight of {weight:g}"


def _unit(trade_off: TradeOff) -> str:
    return f"per 100 {'pronouns' if trade_off.proxy == 'pronouns' else 'mentions'}"
