"""The thesis's breakdowns as shaded tables, and its example tables."""

from collections.abc import Hashable

import pandas as pd

from corefscope.analysis.breakdowns.counting import (
    Breakdown,
    Measure,
)
from corefscope.analysis.breakdowns.examples import EXAMPLES
from corefscope.analysis.breakdowns.thesis_tables import TOTAL
from corefscope.analysis.errors.filters import ErrorFilter
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.metrics.counts import DEFINITIONS, METRICS
from corefscope.report.elements.runs import marked
from corefscope.report.elements.tables import Cell, Table

MEASURES: dict[Measure, str] = {"count": "Counts", "share": "Shares", "rate": "Per 1,000 mentions"}
FORMATS: dict[Measure, str] = {"count": ",d", "share": ".1%", "rate": ".1f"}
OCCURRENCES = "In the corpus"
ERROR_TERMS: dict[Hashable, str] = {kind.label: kind.definition for kind in ErrorType}

_CORPUS_TERMS: dict[Hashable, str] = {
    "Mentions": "Stretches of words that refer to something.",
    "Links": "The fewest links that hold every entity together: the number of mentions minus the"
    " number of entities.",
    "Entities": "Sets of mentions that refer to one thing.",
    "Singletons": "Entities with one mention.",
    "Zeros": "Mentions that are understood but not written.",
}
_DOTS = "Dots separate an entity's mentions"
_EXAMPLE_WORDS = {
    "4.2": ("span errors", ""),
    "4.4": ("extra and missing mentions", f"{_DOTS}. The one in error is in brackets."),
    "4.7": ("extra and missing entities", f"{_DOTS}."),
    "4.11": (
        "conflated and divided entities",
        f"{_DOTS}, and a bar separates two entities. The mentions out of place are in brackets.",
    ),
}


def breakdown_table(breakdown: Breakdown, measure: Measure = "count") -> Table:
    scheme = breakdown.scheme
    measure = "share" if scheme.shares_only else measure
    frame = breakdown.table(measure).rename(columns=run_labels(breakdown), level=0)
    if list(scheme.columns) == [""]:
        frame = frame.droplevel(1, axis="columns")
    if breakdown.occurrences:
        frame["", OCCURRENCES] = [breakdown.occurrences.get(row.label[-1]) for row in scheme.rows]
    terms: dict[Hashable, str] = {OCCURRENCES: "How often the word occurs, as a mention or not."}
    terms.update(scheme.glossary.items())
    return Table(
        breakdown_title(breakdown),
        frame,
        note=breakdown_note(breakdown, measure),
        formats={OCCURRENCES: ",d"},
        number_format=FORMATS[measure],
        shading="none" if scheme.shares_only else "table",
        totals=scheme.totals,
        asides={OCCURRENCES: OCCURRENCES},
        explanations=terms,
        missing="",
        name=f"Table {scheme.number}{' shares' if scheme.shares_only else ''}",
        unit=breakdown_unit(breakdown, measure),
    )


def breakdown_title(breakdown: Breakdown) -> str:
    scheme = breakdown.scheme
    return scheme.title if scheme.shares_only else f"{scheme.title} · Table {scheme.number}"


def breakdown_note(breakdown: Breakdown, measure: Measure) -> str:
    kind = "all the run's errors" if breakdown.scheme.number == "4.1" else "the errors of that type"
    unit = {
        "count": "",
        "share": f"As shares of {kind}.",
        "rate": f"Per 1,000 of the {breakdown.gold_mentions:,} gold mentions.",
    }[measure]
    return " ".join(filter(None, (breakdown.scheme.note, unit, breakdown.note)))


def breakdown_unit(breakdown: Breakdown, measure: Measure) -> str:
    whole = "all errors" if breakdown.scheme.number == "4.1" else "the errors of that type"
    rate = "errors per 1,000 gold mentions"
    return {"count": "errors", "share": f"shares of {whole}", "rate": rate}[measure]


def run_labels(breakdown: Breakdown) -> dict[str, str]:
    return {name: marked(name, provenance) for name, provenance in breakdown.runs.items()}


def cell_filter(breakdown: Breakdown, cell: Cell) -> ErrorFilter | None:
    """The filter, run included, that lists the errors of a cell of `breakdown_table`."""
    label, column = cell.column if isinstance(cell.column, tuple) else (cell.column, "")
    if column == OCCURRENCES:
        return None
    run = next(name for name, shown in run_labels(breakdown).items() if shown == label)
    return {"run": [run], **breakdown.conditions(cell.row, column)}


def corpus_table(frame: pd.DataFrame) -> Table:
    return Table(
        "The corpus · Table 3.1",
        frame,
        note="The gold as it is annotated, before any singleton is dropped.",
        totals=(TOTAL,),
        explanations={term: text for term, text in _CORPUS_TERMS.items() if term in frame},
        name="Table 3.1",
    )


def conll_table(frame: pd.DataFrame) -> Table:
    """Make the table of CoNLL scores from the frame of `table_3_2`."""
    metrics = set(frame.columns.get_level_values(0))
    terms: dict[Hashable, str] = {
        "P": "Precision: how much of what the system says is right.",
        "R": "Recall: how much of the gold the system finds.",
        **{label: DEFINITIONS[key] for key, label in METRICS.items() if label in metrics},
    }
    return Table(
        "Scores · Table 3.2",
        100 * frame,
        note="Out of 100.",
        number_format=".2f",
        totals=(METRICS["conll"],),
        explanations=terms,
        name="Table 3.2",
        unit="points out of 100",
    )


def examples_table(frames: dict[str, pd.DataFrame], number: str) -> Table:
    """Make a table of examples from the frames of `examples`, given by the label of their run."""
    frame = pd.concat(frames, names=["Run", None]).droplevel(1).set_index("error", append=True)
    where = [f"{row.document}, sentence {row.sentence}" for row in frame.itertuples()]
    shown = frame[["system", "gold"]].replace("", "–").assign(where=where).rename(columns=str.title)
    numbers = pd.Index(shown.groupby(level=[0, 1]).cumcount() + 1)
    shown = shown.set_index(numbers, append=True).rename_axis(["Run", "Error", "No."])
    origin = f" by {next(iter(frames))}" if len(frames) == 1 else ""
    errors, note = _EXAMPLE_WORDS[number]
    return Table(
        f"Real {errors}{origin} · Table {number}",
        shown.droplevel(0) if len(frames) == 1 else shown,
        note=note,
        explanations={k.label: k.definition for k in EXAMPLES[number] if number != "4.2"},
        name=f"Table {number}",
    )
