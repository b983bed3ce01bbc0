"""Span classifiers and the confusion index: Wu and Gardner's section 5.1 and Figure 1."""

from collections.abc import Mapping, Sequence
from typing import Any

from corefscope.documents import Corpus, Run, Span
from corefscope.lab.measures.confusion import DECISION, SOURCES, WIDTHS, shared_text, width_band
from corefscope.lab.study.mentions import gold_mentions, mention_source
from corefscope.lab.study.results import Confusion, ConfusionRow, Coverage, Study, by_name
from corefscope.report.elements import palette
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.signing import documents_of
from corefscope.report.elements.tables import Table
from corefscope.report.lab.parts import (
    ANAPHORIC,
    Origin,
    Slots,
    colour,
    grid,
    interval,
    marker,
    origin,
    points,
    trace,
)
from corefscope.version import VERSION

INDEX = (
    "The confusion index is the recall of singletons divided by the recall of anaphoric mentions."
    " It is 0 if the two are told apart perfectly, and 1 if no better than by chance."
)
OVERALL, SHARED = "All", "Text that occurs as both"
RECALLED_SINGLETONS = ("Singletons", "Recalled")
_UNDEFINED = "undefined"


def classifier_table(studies: Sequence[Study]) -> Table:
    cells: dict[str, dict[tuple[str, str], float | None]] = {}
    for study in studies:
        for row in sorted(study.classifiers, key=lambda row: row.target):
            found = row.coverage or Coverage(None, None)
            values = {"Precision": found.precision, "Recall": found.recall}
            cells.setdefault(study.label, {}).update(
                ((f"{row.target.capitalize()} mentions", label), points(value))
                for label, value in (values | {"F1": row.f1}).items()
            )
    return Table(
        "Two span classifiers",
        grid(cells, "System"),
        note="Each classifier has the detector's architecture, learns one kind of mention with a"
        f" sigmoid loss, and accepts a span whose probability is above {DECISION}.",
        number_format=".2f",
        explanations={"Anaphoric mentions": ANAPHORIC},
        **origin(studies),
    )


def parts_of(row: ConfusionRow) -> dict[str, Confusion]:
    """A row's figures by the label that tables give them."""
    widths = {width_label(band): found for band, found in row.by_width.items()}
    return {OVERALL: row.overall, SHARED: row.shared_text, **widths}


def singletons_behind(gold: Corpus, row: ConfusionRow, part: str) -> list[tuple[str, Span]]:
    """The recalled singletons of one of `parts_of`, each with its document's key."""
    found = [(key, span) for key, spans in row.examples.items() for span in spans]
    if part == SHARED:
        mentions = gold_mentions(gold, mention_source(gold))
        shared = {key: shared_text(gold.by_key[key], own).all for key, own in mentions.items()}
        return [(key, span) for key, span in found if span in shared[key]]
    return [(key, span) for key, span in found if part in (OVERALL, width_label(width_band(span)))]


def width_label(band: str) -> str:
    return "1 word" if band == "1" else f"{band} words"


def confusion_table(
    title: str, figures: Mapping[tuple[str, str], Confusion], titles: Sequence[str], signed: Origin
) -> Table:
    def cells(confusion: Confusion) -> dict[tuple[str, str], object]:
        return {
            ("", "Index"): _UNDEFINED if confusion.index is None else confusion.index,
            ("", "95% interval"): interval(confusion.interval, "{:.2f}".format),
            RECALLED_SINGLETONS: confusion.singletons_recalled,
            ("Singletons", "Of"): confusion.singletons,
            ("Anaphoric mentions", "Recalled"): confusion.anaphoric_recalled,
            ("Anaphoric mentions", "Of"): confusion.anaphoric,
        }

    terms: dict[Any, str] = {
        each.label: f"A mention is recalled if {each.recalled}." for each in SOURCES.values()
    }
    return Table(
        title,
        grid({key: cells(confusion) for key, confusion in figures.items()}, *titles),
        note=f"{INDEX} It is undefined where there is no singleton, or no anaphoric mention is "
        "recalled.",
        formats={"Index": ".3f"},
        asides={"95% interval": "95%"},
        explanations={
            **terms,
            "Anaphoric mentions": ANAPHORIC,
            SHARED: "Only words that are a singleton in one place and anaphoric in another place of"
            " the same document, ignoring case.",
            "95% interval": "The interval of the confusion index, allowing for variation between"
            " documents.",
        },
        **signed,
    )


def index_table(studies: Sequence[Study], source: str) -> Table:
    figures = {
        (study.label, label): found
        for study in studies
        for row in study.confusion_index
        if row.name == source
        for label, found in parts_of(row).items()
    }
    shown = [study for study in studies if study.has("confusion_index", source)]
    title = f"Confusion index of the {SOURCES[source].label.lower()}"
    return confusion_table(title, figures, ("System", "Mentions"), origin(shown))


def summary_table(studies: Sequence[Study], sources: Sequence[str]) -> Table:
    """The index over all mentions, for each part of a system that can recall one."""
    cells = {
        study.label: {
            SOURCES[name].label: rows[name].overall.index if name in rows else None
            for name in sources
        }
        for study in studies
        for rows in [by_name(study.confusion_index)]
    }
    terms: dict[Any, str] = {
        each.label: f"A mention is recalled if {each.recalled}." for each in SOURCES.values()
    }
    return Table(
        "The confusion index",
        grid(cells, "System"),
        note=f"Can each part tell a singleton from an anaphoric mention? {INDEX}",
        number_format=".2f",
        explanations=terms,
        **origin(studies),
    )


def runs_table(gold: Corpus, rows: Sequence[tuple[Run, ConfusionRow]]) -> Table:
    """Make the table of any systems' confusion indices, from the rows of `run_confusion`."""
    figures = {
        (run_label(run), label): found
        for run, row in rows
        for label, found in parts_of(row).items()
    }
    title = f"Confusion index of the linked mentions, on {gold.label}"
    signed = Origin(
        signature=f"corefscope:{VERSION}|gold:{gold.fingerprint}", documents=documents_of(gold)
    )
    return confusion_table(title, figures, ("Run", "Mentions"), signed)


def threshold_table(studies: Sequence[Study]) -> Table:
    figures = {
        (study.label, threshold): found
        for study in studies
        for row in study.confusion_index
        for threshold, found in row.by_threshold.items()
    }
    signed = origin([study for study in studies if not study.published])
    title = "Confusion index by the classifier's threshold"
    return confusion_table(title, figures, ("System", "Threshold"), signed)


def width_chart(studies: Sequence[Study], source: str, slots: Slots) -> Chart:
    """Draw the confusion index by the width of the mentions.

    Each marker's `customdata` is its study's label and its label in `parts_of`.
    """
    places = {OVERALL: -2.6, SHARED: -1.5, **{width_label(b): i for i, b in enumerate(WIDTHS)}}
    shown = [study for study in studies if study.has("confusion_index", source)]
    n_own = sum(not study.published for study in shown)  # The paper prints no figure by width.
    traces = []
    for position, study in enumerate(shown):
        parts = parts_of(by_name(study.confusion_index)[source])
        for wide in (False, True):
            shift = 0.5 * ((position + 0.5) / (n_own if wide else len(shown)) - 0.5)
            some = {k: found for k, found in parts.items() if (places[k] >= 0) == wide}
            curve = _curve(study, some, [places[label] + shift for label in some], slots)
            curve |= {"mode": "lines+markers" if wide else "markers", "showlegend": not wide}
            traces.append(curve | {"customdata": [[study.label, label] for label in some]})
    axis = {
        "title": {"text": "Span width in words"},
        "tickvals": list(places.values()),
        "ticktext": ["All", "Text as<br>both", *WIDTHS],
        "tickangle": 0,
    }
    note = (
        f"A mention is recalled if {SOURCES[source].recalled}. The nearer a point is to chance, the"
        " worse singletons are told from anaphoric mentions. Lines are 95% intervals."
    )
    title = f"Confusion index by width, on {studies[0].corpus}"
    return Chart(title, _figure(traces, axis), note, f"Confusion of {source}", **origin(shown))


def threshold_chart(studies: Sequence[Study], slots: Slots) -> Chart:
    traces = [
        _curve(
            study,
            {f"Above {threshold}": found for threshold, found in row.by_threshold.items()},
            [float(threshold) for threshold in row.by_threshold],
            slots,
        )
        for study in studies
        for row in study.confusion_index
        if row.by_threshold
    ]
    axis = {"title": {"text": "Lowest probability that the classifier accepts"}, "range": [0, 1]}
    note = (
        "A stricter classifier is less confused but recalls fewer anaphoric mentions, so compare"
        " two indices only at a similar recall. Hover over a point to see its recall."
    )
    title = f"Confusion index by threshold, on {studies[0].corpus}"
    signed = origin([study for study in studies if not study.published])
    return Chart(title, _figure(traces, axis), note, "Confusion by threshold", **signed)


def _curve(
    study: Study, figures: Mapping[str, Confusion], x: Sequence[float], slots: Slots
) -> dict[str, Any]:
    reaches = [
        (confusion.index - confusion.interval[0], confusion.interval[1] - confusion.index)
        if confusion.index is not None and confusion.interval
        else (0, 0)
        for confusion in figures.values()
    ]
    tint = colour(study, slots)
    return trace(
        study.label if study.published else study.name,
        [f"{label}: {_in_words(confusion)}" for label, confusion in figures.items()],
        mode="lines+markers",
        x=list(x),
        y=[confusion.index for confusion in figures.values()],
        error_y={
            "arrayminus": [below for below, _ in reaches],
            "array": [above for _, above in reaches],
            "color": tint,
            "thickness": 1,
            "width": 0,
        },
        line={"color": tint, "width": 2},
        marker=marker(study, slots, size=8),
        legendgroup=study.label,
    )


def _in_words(confusion: Confusion) -> str:
    text = _UNDEFINED if confusion.index is None else f"{confusion.index:.2f}"
    if confusion.singletons is None:
        return text
    return (
        f"{text}. Recalled: {confusion.singletons_recalled:,} of {confusion.singletons:,} "
        f"singletons, and {confusion.anaphoric_recalled:,} of {confusion.anaphoric:,} "
        "anaphoric mentions."
    )


def _figure(traces: Sequence[dict[str, Any]], axis: dict[str, Any]) -> dict[str, Any]:
    highest = max((y for each in traces for y in each["y"] if y is not None), default=0)
    guides = [
        {
            **{"type": "line", "xref": "paper", "x0": 0, "x1": 1, "y0": level, "y1": level},
            "line": {"color": palette.MUTED.light, "width": 1.5, "dash": "dash"},
            "opacity": 1,
            "label": {
                "text": name,
                "textposition": "end",
                "yanchor": "bottom" if level else "top",
                "font": {"size": 11, "color": palette.MUTED.light},
            },
        }
        for level, name in ((1, "chance"), (0, "ideal"))
    ]
    reach = {"range": [-0.1, max(1.0, highest) + 0.14], "zeroline": False}
    layout = {
        "height": 370,
        "showlegend": True,
        "shapes": guides,
        "xaxis": {**axis, "showgrid": False, "zeroline": False},
        "yaxis": {"title": {"text": "Confusion index"}, **reach},
    }
    return {"data": traces, "layout": layout}
