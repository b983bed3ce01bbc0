"""The sentence that opens each topic of the Breakdowns page. It reads one figure of a table."""

from corefscope.analysis.breakdowns.counting import Breakdown
from corefscope.analysis.breakdowns.slices import Slices
from corefscope.analysis.breakdowns.thesis_tables import OTHERS, TOTAL
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.metrics.counts import PARTS
from corefscope.report.breakdowns.tables import run_labels
from corefscope.report.elements.links import to
from corefscope.report.elements.runs import marked
from corefscope.report.pages.blocks import Text

_FEWEST_MENTIONS = 10  # For a band of distances to be quoted.
_SPAN_FAULTS = {
    "Extra": "are too long",
    "Missing": "are too short",
    "Both": "are too long at one end and too short at the other",
    "Neither": "have the right written words",
}


def largest_group(breakdown: Breakdown) -> Text:
    """State the first run's largest named group of errors, and that group in the second run."""
    (first, label), *others = run_labels(breakdown).items()
    cells = [(row, column) for row in _named_rows(breakdown) for column in breakdown.scheme.columns]

    def count(run: str, row: int, column: str) -> int:
        return int(breakdown.counts[run, column].iloc[row])

    row, column = max(cells, key=lambda cell: count(first, *cell))
    if not count(first, row, column):
        return Text(f"No kind of error stands out here for {label}.", "answer")
    kinds = breakdown.scheme.columns[column].get("type")
    errors = ErrorType(kinds[0]).plural if kinds else "errors"
    group = breakdown.scheme.rows[row].label
    text = (
        f"{count(first, row, column):,} of the {breakdown.type_totals[first, column]:,} {errors}"
        f" of {label} {_predicate(breakdown.scheme.number, group[-1], column)}."
    )
    for run, label in others[:1]:
        text += f" For {label} it is {count(run, row, column):,} of"
        text += f" {breakdown.type_totals[run, column]:,}."
    link = to("errors", run=first, **breakdown.conditions(group, column)).named("See them")
    return Text(text, "answer", links=[link])


def _named_rows(found: Breakdown) -> list[int]:
    """The rows that a sentence may be about. Span errors are told apart by their column alone."""
    rows = list(enumerate(found.scheme.rows))
    if found.scheme.number == "4.3":
        return [at for at, row in rows if row.label == (TOTAL,)]
    if found.scheme.shares_only:
        return [0]
    return [at for at, row in rows if row.adds_up and row.label[-1] not in (OTHERS, "Unknown")]


def _predicate(table: str, row: str, column: str) -> str:
    """Say what the errors of a cell have in common."""
    if table == "4.1":
        return f"are {next(kind.plural for kind in ErrorType if kind.label == row)}"
    if table == "4.3":
        return _SPAN_FAULTS[column]
    wording = {"4.5": "are {}s", "4.8": "consist of {}", "4.12": "have {} out of place"}
    return wording[table].format(row.lower())


def recall_by_distance(slices: Slices) -> Text:
    """State the first run's recall in the nearest and the farthest band with enough mentions."""
    run, provenance = next(iter(slices.runs.items()))
    recall = slices.scores[run, PARTS["recall"]][slices.sizes >= _FEWEST_MENTIONS]
    if len(recall) < 2:
        return Text("The gold has too few mentions to tell what distance costs.", "answer")
    return Text(
        f"{marked(run, provenance)} links {recall.iloc[0]:.0%} of the mentions that follow the"
        f" previous one after {recall.index[0]} words, and {recall.iloc[-1]:.0%} after"
        f" {recall.index[-1]} words.",
        "answer",
    )
