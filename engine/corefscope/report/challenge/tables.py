"""A challenge set's tables. Scores are in points."""

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from corefscope.analysis.challenge.answers import AnswerRow, Outcome
from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.challenge.measures import Measure
from corefscope.analysis.challenge.ranking import ChallengeStanding
from corefscope.analysis.challenge.slices import SLICINGS
from corefscope.analysis.compare.verdicts import p_number, signed
from corefscope.documents import Corpus
from corefscope.metrics.significance import Difference
from corefscope.report.challenge.runs import kinds_of
from corefscope.report.elements.links import Link, to
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell, Table

_INTERVAL, _ALL = "95% interval", "All"
_HIGHER_IS_BETTER = ("accuracy", "f1", "precision", "recall", "by_subset")
_TONES: Mapping[str, Any] = {"significant": "good", "not significant": "open"}


def measure_table(evaluations: Sequence[ChallengeEvaluation], *, linked: bool = True) -> Table:
    """Make a table with a row for each measure. A number opens the wrong answers that lower it."""
    measures = {measure.label: measure for measure in evaluations[0].measures}
    names = {run_label(each.run): each.run.name for each in evaluations}
    columns: dict[tuple[str, str], list[Any]] = {}
    for label, each in zip(names, evaluations, strict=True):
        columns[label, "Score"] = [m.scale * each.scores[m.key] for m in measures.values()]
        columns[label, _INTERVAL] = [
            interval_text(each.intervals[m.key], m) for m in measures.values()
        ]

    def errors_behind(cell: Cell) -> Link | None:
        wanted = _filter_of(measures[cell.row]) if cell.column[1] == "Score" else None
        return None if wanted is None else to("errors", run=names[cell.column[0]], **wanted)

    return Table(
        "The set's own measures",
        pd.DataFrame(columns, pd.Index(list(measures), name="Measure")),
        formats={m.label: ".3f" for m in measures.values() if m.over},
        number_format=".2f",
        totals=(evaluations[0].headline.label,),
        asides={_INTERVAL: "95%"},
        explanations={label: measure.definition for label, measure in measures.items()},
        name="Challenge measures",
        link=errors_behind if linked else None,
    )


def interval_text(bounds: tuple[float, float] | None, measure: Measure) -> str:
    digits = 2 if measure.over else 1
    return "–".join(f"{measure.scale * bound:.{digits}f}" for bound in bounds or ())


def _filter_of(measure: Measure) -> dict[str, str] | None:
    """The wrong answers that a measure counts. None where it is no count of them."""
    if measure.over or measure.key.startswith("inconsistency"):
        return None
    if measure.key.startswith("by_subset"):
        return {"subset": measure.key.split(".")[1]} if measure.key.endswith("accuracy") else None
    gender = measure.key.partition("_")[2]
    return {"gender": gender} if gender else {}


def gap_table(evaluations: Sequence[ChallengeEvaluation]) -> Table:
    rows = {}
    for each in evaluations:
        for contrast, gap in each.gaps:
            label = f"{contrast.label}: {contrast.second.name} − {contrast.first.name}"
            scores = f"{100 * gap.b:.2f} − {100 * gap.a:.2f}"
            rows[run_label(each.run), label] = {"Scores": scores, **_test(gap, "Gap")}
    together = " The versions of a passage are resampled together." * evaluations[0].has_versions
    note = f"A gap of 0 means no bias. Each gap is tested separately.{together}"
    tones = {**_TONES, "significant": "bad"}
    frame = pd.DataFrame(list(rows.values()), _index(rows, ["Run", "Measure"]))
    return Table("Bias gaps", frame, note, {"Gap": "+.2f"}, asides={_INTERVAL: "95%"}, tones=tones)


def kind_table(evaluations: Sequence[ChallengeEvaluation]) -> Table:
    """Make a table with a row for each kind of wrong answer."""
    names = {run_label(each.run): each.run.name for each in evaluations}
    found = [Counter(answer.outcome for answer in each.answers) for each in evaluations]
    kinds = {
        kind: words
        for kind, words in kinds_of(evaluations[0].gold).items()
        if kind is not Outcome.NO_ANSWER or any(counts[kind] for counts in found)
    }
    values = {label: kind.value for kind, (label, _) in kinds.items()}
    frame = pd.DataFrame(
        [[counts[kind] for counts in found] for kind in kinds], list(values), list(names)
    )
    frame.loc[_ALL] = frame.sum()

    def errors_of(cell: Cell) -> Link | None:
        return (
            to("errors", run=names[cell.column], kind=values.get(cell.row)) if cell.value else None
        )

    return Table(
        "Wrong answers by kind",
        frame.rename_axis("Kind"),
        f"Of {len(evaluations[0].items):,} pronouns.",
        shading="table",
        totals=(_ALL,),
        explanations=dict[Hashable, str](kinds.values()),
        link=errors_of,
    )


def difference_table(comparison: ChallengeComparison) -> Table:
    """Make the table of differences in each measure.

    Only the headline has a verdict. The other rows say where its difference comes from.
    """
    measures = comparison.a.measures
    rows = [_compared(comparison, comparison.differences[m.key], m.scale) for m in measures]
    frame = pd.DataFrame(rows, pd.Index([m.label for m in measures], name="Measure"))
    return Table(
        "Differences in the set's own measures",
        frame.drop(columns="Test", errors="ignore"),
        comparison.method,
        {"B − A": "+.2f"},
        ".2f",
        totals=(measures[0].label,),
        asides={_INTERVAL: "95%"},
        explanations={measure.label: measure.definition for measure in measures},
        name="Challenge differences",
    )


def slice_table(comparison: ChallengeComparison) -> Table:
    rows = {
        (SLICINGS[each.slicing].label, each.label): {"Pronouns": each.pronouns}
        | _compared(comparison, each.difference)
        for each in comparison.slices
    }
    corrected = "The p-values are corrected for the number of rows, by Holm's method."
    return Table(
        "Accuracy by kind of pronoun",
        pd.DataFrame(list(rows.values()), _index(rows, ["By", "Pronouns that are"])),
        comparison.method if comparison.verdict.withheld else corrected,
        {"B − A": "+.2f", "Pronouns": ",d"},
        ".2f",
        asides={_INTERVAL: "95%"},
        tones=_TONES,
    )


def means_table(systems: Sequence[ChallengeStanding], *, bold: bool) -> Table:
    """Make a table with a row for each system, and a column for each of the set's own measures."""
    measures = systems[0].evaluations[0].measures
    frame = pd.DataFrame(
        {m.label: [m.scale * system.score(m.key).mean for system in systems] for m in measures},
        pd.Index([system.name for system in systems], name="System"),
    )
    main = measures[: 5 if systems[0].evaluations[0].has_versions else 6]  # What fits on paper.
    best = [
        (row, column)
        for column, measure in enumerate(main)
        if bold and len(systems) > 1 and measure.key.startswith(_HIGHER_IS_BETTER)
        for row, value in enumerate(frame[measure.label])
        if value == frame[measure.label].max()
    ]
    has_seeds = any(len(system.runs) > 1 for system in systems)
    return Table(
        "The set's own measures, by system",
        frame,
        "Means over each system's runs." * has_seeds,
        {m.label: ".3f" for m in measures if m.over},
        ".2f",
        best=best,
        printed=tuple(measure.label for measure in main),
        explanations={measure.label: measure.definition for measure in measures},
        name="Challenge measures",
    )


def answer_table(title: str, rows: Iterable[AnswerRow], gold: Corpus, filter: str = "") -> Table:
    frame = pd.DataFrame(list(rows), columns=[name.capitalize() for name in AnswerRow._fields])
    labels = {kind.value: label for kind, (label, _) in kinds_of(gold).items()} | {"right": "Right"}
    return Table(title, frame.assign(Kind=frame["Kind"].map(labels)), filter=filter)


def _compared(
    comparison: ChallengeComparison, difference: Difference, scale: int = 100
) -> dict[str, Any]:
    a, b = run_label(comparison.a.run), run_label(comparison.b.run)
    scores = {f"A: {a}": scale * difference.a, f"B: {b}": scale * difference.b}
    if comparison.verdict.withheld:
        return scores | {"B − A": scale * difference.difference}
    return scores | _test(difference, "B − A", scale)


def _test(difference: Difference, heading: str, scale: int = 100) -> dict[str, Any]:
    tested = not math.isnan(difference.p_value)
    bounds = [signed(scale * x, 2) for x in (difference.low, difference.high) if not math.isnan(x)]
    outcome = "significant" if difference.significant else "not significant"
    return {
        heading: scale * difference.difference,
        _INTERVAL: " to ".join(bounds),
        "p": p_number(difference.deciding_p) if tested else None,
        "Test": outcome if tested else "not tested",
    }


def _index(labels: Iterable[tuple[str, str]], names: list[str]) -> pd.MultiIndex:
    return pd.MultiIndex.from_tuples(list(labels), names=names)
