"""Scores and error counts of several runs side by side, as the Overview sets them out."""

from collections.abc import Hashable, Sequence

import pandas as pd

from corefscope.analysis.alignment import COLUMNS, form_groups, form_summary
from corefscope.analysis.breakdowns.counting import breakdown
from corefscope.analysis.errors.filters import TYPES_BEHIND, ErrorFilter
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import Grouping, document_groups
from corefscope.documents import Corpus
from corefscope.metrics.counts import DEFINITIONS, METRICS, PARTS, metrics_to_show
from corefscope.problems import counted
from corefscope.report.breakdowns.tables import ERROR_TERMS, breakdown_table
from corefscope.report.elements.runs import run_description, run_label
from corefscope.report.elements.tables import Cell, Table

COUNT, GAIN = "Errors", "F1 to gain"
PARTS_NOTE = (
    "Precision is how much of what a run says is right, recall is how much of the gold it finds, "
    "and F1 balances the two."
)
INTERVAL_NOTE = "The 95% intervals are found by scoring many random halves of the documents."
GAIN_NOTE = "The gain from fixing one type alone. Gains cannot be added up."

_OF_LINKS = (ErrorType.CONFLATED_ENTITIES, ErrorType.DIVIDED_ENTITY)
_PART_MEANINGS: dict[Hashable, str] = {
    "Precision": "How much of what the system says is right.",
    "Recall": "How much of the gold the system finds.",
    "F1": "The harmonic mean of precision and recall.",
}


def percent_scores(evaluation: Evaluation, by: Grouping | None = None) -> pd.DataFrame:
    """`Evaluation.scores` with intervals, out of 100. Cards, tables and charts resample once."""
    frame = evaluation.remember(("scores", by), lambda: evaluation.scores(by, intervals=True))
    frame = frame[frame["metric"].isin(metrics_to_show(evaluation.counts.totals))]
    return frame.assign(**{c: 100 * frame[c] for c in frame.columns if c.startswith(tuple(PARTS))})


def groupings(gold: Corpus) -> list[Grouping]:
    """List the groupings, of genre and length, that divide this corpus into several groups."""
    both: tuple[Grouping, ...] = ("genre", "length")
    return [by for by in both if len(document_groups(gold, by)) > 1]


def interval_text(low: float, high: float) -> str | None:
    """Format an interval. None where there are too few documents to have one."""
    return None if pd.isna(low) else f"{low:.1f}–{high:.1f}"


def score_table(evaluations: Sequence[Evaluation], *, intervals: bool = False) -> Table:
    columns: dict[tuple[str, str], list[object]] = {}
    for evaluation in evaluations:
        scores, run = percent_scores(evaluation), run_label(evaluation.run)
        for part, label in PARTS.items():
            columns[run, label] = list(scores[part])
            bounds = list(map(interval_text, scores[f"{part}_low"], scores[f"{part}_high"]))
            if intervals and any(bounds):
                columns[run, f"{label}, 95% interval"] = list(bounds)
    first = evaluations[0]
    size = counted(len(first.gold.documents), "document")
    notes = [
        f"Out of 100, on {size} of {first.gold.label}.",
        first.singletons_note,
        first.match_note,
    ]
    notes += [INTERVAL_NOTE, first.few_documents_note] if intervals else []
    return Table(
        "Scores under every metric",
        pd.DataFrame(columns, pd.Index(list(scores["metric"].map(METRICS)), name="Metric")),
        note=" ".join(filter(None, notes)),
        totals=(METRICS["conll"],),
        asides={label: "95%" for _, label in columns if label not in PARTS.values()},
        explanations={**_PART_MEANINGS, **{METRICS[key]: DEFINITIONS[key] for key in METRICS}},
        name="Table 3.2 with intervals" if intervals else "Table 3.2",
    )


def errors_behind(cell: Cell, singletons: str) -> ErrorFilter | None:
    """The filter for the errors that lower a figure of `score_table`. None where there is none."""
    types = TYPES_BEHIND.get(cell.column[1].lower())
    if types is None or cell.value > 100 - 1e-9:
        return None
    if cell.row == METRICS["zeros"]:  # A wrong antecedent lowers both precision and recall.
        return {"mention_type": ["zero"]}
    if cell.row in (METRICS["mentions"], METRICS["mention_overlap"]):
        return {"type": [str(kind) for kind in types or ErrorType if kind not in _OF_LINKS]}
    if cell.row == METRICS["muc"] and singletons == "keep":  # A singleton has no link to count.
        return {"type": types, "not_entity_size": ["1"]}
    return {"type": types}


def interval_table(evaluations: Sequence[Evaluation]) -> Table:
    """The bounds as numbers, one row for each run and metric."""
    frames = {
        run_label(e.run): percent_scores(e).set_index("metric").rename(index=METRICS)
        for e in evaluations
    }
    bounds = {"": "Score", "_low": "Low", "_high": "High"}
    frame = pd.concat(frames, names=["Run", "Metric"])[[p + b for p in PARTS for b in bounds]]
    frame.columns = pd.MultiIndex.from_product([list(PARTS.values()), list(bounds.values())])
    note = f"{INTERVAL_NOTE} {evaluations[0].few_documents_note}".strip()
    return Table("Scores with their 95% intervals", frame, note=note, name="Intervals")


def error_table(evaluations: Sequence[Evaluation]) -> Table:
    """The thesis's Table 4.1, with what fixing each type would gain."""
    counts = breakdown_table(breakdown(evaluations, "4.1"))
    columns: dict[tuple[str, str], list[float | None]] = {}
    for evaluation, run in zip(evaluations, counts.frame.columns, strict=True):
        columns[run, COUNT] = list(counts.frame[run])
        columns[run, GAIN] = [*(100 * evaluation.impacts[kind] for kind in ErrorType), None]
    return Table(
        "Errors and their cost, by type",
        pd.DataFrame(columns, counts.frame.index),
        note=f"F1 to gain: p{GAIN_NOTE[1:]} {evaluations[0].syntax.note}",
        shading="table",
        totals=counts.totals,
        explanations=ERROR_TERMS,
        missing="",
        name=counts.name,
    )


def group_table(evaluations: Sequence[Evaluation], by: Grouping) -> Table:
    """CoNLL scores by genre, length or document."""
    columns: dict[tuple[str, str], list[object]] = {}
    for evaluation in evaluations:
        scores = evaluation.scores(by).query("metric == 'conll'")
        if by != "document":
            columns["", "Documents"] = list(scores["documents"])
        for part, label in PARTS.items():
            columns[run_label(evaluation.run), label] = list(100 * scores[part])
    frame = pd.DataFrame(columns, pd.Index(list(scores[by]), name=by.capitalize()))
    return Table(f"CoNLL scores by {by}", frame, missing="undefined", name=f"By {by}")


def hardest_table(evaluations: Sequence[Evaluation], size: int = 5) -> Table:
    """The documents on which the runs score least, on average. An oracle has no say in that."""
    table = group_table(evaluations, "document").frame
    frame = pd.DataFrame({run_label(e.run): table[run_label(e.run), "F1"] for e in evaluations})
    real = [run_label(e.run) for e in evaluations if not e.run.provenance.oracle]
    lowest = frame[real or frame.columns].mean(axis="columns").nsmallest(size).index
    return Table("The hardest documents", frame.loc[lowest], note="CoNLL F1.", missing="undefined")


def form_table(evaluation: Evaluation) -> Table:
    """Make the table of a run's scores on its unchanged, changed, cut-off and refused documents."""
    groups = form_groups(evaluation)
    rows = [(len(g.keys), g.words_changed, g.mentions_unplaced, 100 * g.conll_f1) for g in groups]
    index = pd.Index([group.state.capitalize() for group in groups], name=COLUMNS[0])
    return Table(
        f"The text that {run_label(evaluation.run)} gave back",
        pd.DataFrame(rows, index, list(COLUMNS[1:])),
        note=form_summary(evaluation),
        totals=("All",),
    )


def run_table(evaluations: Sequence[Evaluation]) -> Table:
    """What each run is, and what to beware of."""
    rows = [
        (run_description(e.run.provenance), " ".join(n.message for n in e.notices))
        for e in evaluations
    ]
    index = pd.Index([run_label(e.run) for e in evaluations], name="Run")
    frame = pd.DataFrame(rows, index, ["Model", "Warnings"])
    gold = evaluations[0].gold
    shown = frame if frame["Warnings"].any() else frame[["Model"]]
    return Table(f"Runs on {gold.label}", shown, note=gold.credit, name="Runs")
