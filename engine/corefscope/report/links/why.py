"""The causes of a run's errors and the kinds of mention that it links worst, as blocks."""

from typing import Any

import pandas as pd

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.errors.faults import CAUSES
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.weak.search import FEWEST_DOCUMENTS
from corefscope.report.elements.links import Link, to
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.pages.blocks import Block, Text

_RIGHT = (
    "The share of mentions that are linked correctly: the previous mention in the run's entity"
    " belongs to the same gold entity. A missed link and a needless one both count as wrong."
)
_TERMS: dict[Any, str] = {
    "Mentions": "The mentions that have an antecedent in the gold or in the run.",
    "Right": _RIGHT,
    "Excess": "How many more mentions are wrong here than the run's overall error rate would"
    " predict.",
    "Errors": "The errors that make those mentions wrong. One error can affect several mentions.",
}


def cause_blocks(evaluation: Evaluation, *, with_meanings: bool = False) -> list[Block]:
    """The costliest cause in a sentence, and the table of all. Nothing for a run without causes."""
    causes, run = evaluation.causes(), evaluation.run
    if causes.empty:
        return []
    fault, count, impact = causes.iloc[0]
    sentence = (
        f"{run_label(run)} loses most to the cause “{fault}”: {CAUSES[fault]}. Fixing those"
        f" {count:,} errors would add {100 * impact:.1f} points."
    )
    frame = pd.DataFrame(
        {"Errors": causes["count"].array, "F1 to gain": 100 * causes["impact"].to_numpy()},
        pd.Index(causes["fault"].str.capitalize(), name="Cause"),
    )
    if with_meanings:
        frame["Meaning"] = [CAUSES[cause].capitalize() for cause in causes["fault"]]
    table = Table(
        "Causes",
        frame,
        "Each gain comes from fixing that cause alone, so the gains cannot be added up.",
        {"F1 to gain": "+.1f"},
        explanations={cause.capitalize(): f"{CAUSES[cause].capitalize()}." for cause in CAUSES},
        subject=run_label(run),
        name=f"Causes, {run.name}",
        link=lambda cell: to("errors", run=run.name, fault=cell.row.lower()),
    )
    example = evaluation.remember("closest conflation", lambda: _closest_conflation(evaluation))
    link = to("errors", run=run.name, type=ErrorType.CONFLATED_ENTITIES.value, error=example)
    links = (
        [link.named("See the antecedents that it considered in one conflation")] if example else []
    )
    return [Text(sentence, links=links), table]


def _closest_conflation(evaluation: Evaluation) -> str | None:
    """The id of the conflation in which a right antecedent was likeliest and yet lost.

    One whose three mentions have different words is easier to read, so it comes first.
    """
    found = []
    for key in evaluation.gold_entities:
        if not (decisions := evaluation.decisions(key)):
            continue
        text = evaluation.gold.by_key[key].text
        for error in evaluation.document_errors(key):
            if error.type is ErrorType.CONFLATED_ENTITIES and error.link:
                span, own = error.link[0], error.probability or 0
                chosen = decisions.links[span]
                for other in chosen.alternatives:
                    if other.antecedent and decisions.is_right(span, other):
                        three = filter(None, (span, chosen.antecedent, other.antecedent))
                        words = {text(each).lower() for each in three}
                        closeness = min(own, other.probability or 0)
                        found.append((len(words), span.width == 1, closeness, error.id))
    return max(found)[-1] if found else None


def weak_block(evaluation: Evaluation, most: int | None = None, *, with_ids: bool = False) -> Block:
    """The table of the first `most` weak slices, or a sentence on why there is none."""
    every, run = evaluation.weak_slices(), evaluation.run
    if every.empty:
        return Text(_none_found(evaluation, f"{run_label(run)} does significantly worse"), "note")
    slices = every.iloc[:most]
    columns = {"mentions": "Mentions", "accuracy": "Right", "excess": "Excess", "errors": "Errors"}
    columns |= {"slice": "Slice"} if with_ids else {}
    ids = dict(zip(slices["label"], slices["slice"], strict=True))
    return Table(
        "Weak spots",
        _labelled(slices, columns),
        f"Overall, {slices['overall_accuracy'].iloc[0]:.0%} of the mentions are linked correctly. A"
        " kind of mention is listed only if it is significantly worse. Excess is how many more of"
        " them are wrong than that overall rate would predict.",
        {"Right": ".0%", "Excess": "+d"},
        explanations=_TERMS,
        filter=f"The first {most} of {len(every)}." if len(slices) < len(every) else "",
        subject=run_label(run),
        name=f"Weak spots, {run.name}",
        link=lambda cell: to("errors", run=run.name, slice=ids[cell.row]),
    )


def differing_block(comparison: Comparison) -> Block:
    """The slices in which two runs differ most, or a sentence on why there is none."""
    slices, a, b = comparison.differing_slices(), comparison.a, comparison.b
    if slices.empty:
        return Text(_none_found(a, "the two runs differ significantly"), "note")
    columns = {"mentions": "Mentions", "a": "A right", "b": "B right", "difference": "B − A"}
    ids = dict(zip(slices["label"], slices["slice"], strict=True))
    runs = {"A right": a.run.name, "B right": b.run.name}

    def errors_of(cell: Cell) -> Link | None:
        listed = cell.column in runs and cell.value < 1
        return to("errors", run=runs[cell.column], slice=ids[cell.row]) if listed else None

    return Table(
        "Kinds of mention where they differ most",
        _labelled(slices, columns),
        "The largest significant gaps between the runs in the share of mentions that are linked"
        " correctly. A mention counts here even if only a run links it.",
        {"A right": ".0%", "B right": ".0%", "B − A": "+.0%"},
        explanations={
            "Mentions": "The mentions that have an antecedent in the gold or in either run.",
            **dict.fromkeys(runs, _RIGHT),
        },
        name="Differing slices",
        link=errors_of,
    )


def _labelled(slices: pd.DataFrame, columns: dict[str, str]) -> pd.DataFrame:
    frame = slices.set_index("label")[list(columns)].rename(columns=columns)
    return frame.rename_axis("Kind of mention")


def _none_found(evaluation: Evaluation, what: str) -> str:
    if len(evaluation.gold.documents) < 2 * FEWEST_DOCUMENTS:
        return "There are too few documents to tell a weak kind of mention from chance."
    return f"There is no kind of mention on which {what}."
