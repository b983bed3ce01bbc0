"""A against B as tables. Their frames come from `analysis`, computed or as published."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from corefscope.analysis.breakdowns.thesis_tables import TOTAL, TYPE_TERMS
from corefscope.analysis.compare.antecedents import (
    Criterion,
    LinkGrouping,
    link_differences,
)
from corefscope.analysis.compare.basis import settings
from corefscope.analysis.compare.comparison import Comparison, difference_frame
from corefscope.analysis.compare.disagreement import DEFINITION, Disagreement
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Run
from corefscope.metrics.counts import CONLL, DEFINITIONS, METRICS, PARTS, metrics_to_show
from corefscope.metrics.significance import FEWEST_TO_TELL, Difference
from corefscope.report.breakdowns.tables import ERROR_TERMS
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.tables import Table

_COMPARED = ("a", "b", "difference")
_CLEAR = "Other run is clear"
_RIGHT_WHEN: dict[Criterion, str] = {
    "entity": "The share of mentions that a run puts in their gold entity or links to it.",
    "antecedent": "The share of mentions that are linked correctly. A mention counts if the"
    " previous mention in the run's entity belongs to the same gold entity.",
}
_LINK_NAMES: dict[Criterion, tuple[str, str]] = {
    "entity": ("in the right entity", "Right entity by"),
    "antecedent": ("with the right antecedent", "By"),
}
"""For a table's title, and for its file."""
_SAME = {
    "exact": "with exactly the same words.",
    "partial": "B's mentions lying within A's and covering their heads.",
    "head": "with the same heads.",
}
_TEST_TERMS: dict[Hashable, str] = {
    "95% interval": "The range of true differences that the test cannot rule out. It includes 0"
    " when the difference is not significant (p ≥ 0.05).",
    "p": "How often a difference at least this large appears when the two runs' outputs are swapped"
    " on randomly chosen documents.",
    "Holm's p": "The p-value, raised to allow for testing all of these rows at once.",
}


@dataclass(frozen=True, eq=False)
class Differences:
    """A frame of differences, with the words that its table and its chart share."""

    title: str
    note: str
    frame: pd.DataFrame
    """In the units shown, with `label` beside the columns of a `Difference`."""
    heading: str
    unit: str
    digits: int = 2
    lower_is_better: bool = False
    sizes: str = ""
    """A column that says how much each row rests on."""
    terms: Mapping[Hashable, str] = field(default_factory=dict)
    name: str = ""
    """For files and sheets, where the title is too long."""


def shown_metrics(comparison: Comparison) -> pd.DataFrame:
    """`Comparison.metric_differences`, less the metrics that have nothing to count on this gold."""
    frame, shown = comparison.metric_differences(), metrics_to_show(comparison.a.counts.totals)
    return frame[frame.index.get_level_values("metric").isin(shown)]


def metric_differences(frame: pd.DataFrame, part: str | None = "f1") -> Differences:
    """Give every metric's difference in precision, recall or F1, or with None in all three."""
    chosen = frame if part is None else frame[frame.index.get_level_values("part") == part]
    labels = [METRICS[key] + ("" if part else f" {PARTS[each]}") for key, each in chosen.index]
    what = "score" if part is None else {"f1": "F1"}.get(part, part)
    return Differences(
        f"Difference in {what}",
        "Scores are out of 100. CoNLL is the mean of MUC, B³ and CEAF-e.",
        _in_points(chosen).assign(label=labels),
        "Metric",
        "points",
        terms={METRICS[key]: DEFINITIONS[key] for key, _ in chosen.index if part},
    )


def weighted_differences(
    comparison: Comparison, weights: Mapping[str, float], weighted: Difference
) -> Differences:
    """Give the differences in a weighted F1.

    `weighted` is `Comparison.weighted_f1` at these weights.
    """
    found = {f"{METRICS[m]} × {weights[m]:g}": comparison.metrics[m, "f1"] for m in CONLL}
    frame = _in_points(difference_frame(found | {"Weighted F1": weighted}, ["metric"]))
    note = "The weighted mean of the three F1 scores."
    return Differences(
        "Difference in weighted F1", note, frame.assign(label=frame.index), "Metric", "points"
    )


def error_differences(frame: pd.DataFrame) -> Differences:
    return Differences(
        "Difference in errors",
        "Fewer is better.",
        frame.assign(label=[ErrorType(kind).label for kind in frame.index]),
        "Error",
        "errors",
        digits=0,
        lower_is_better=True,
        terms=ERROR_TERMS,
    )


def genre_differences(comparison: Comparison) -> Differences:
    frame = comparison.by_genre().sort_values("difference", ascending=False, kind="stable")
    note = "Scores are out of 100."
    if frame["p_value"].isna().any():
        note += f" A genre with fewer than {FEWEST_TO_TELL} documents is too small to test."
    shown = _in_points(frame).assign(label=frame.index)
    return Differences(
        "Difference in CoNLL F1, by genre",
        note,
        shown,
        "Genre",
        "points",
        1,
        sizes="documents",
        name="By genre",
    )


def linked_differences(
    comparison: Comparison, by: LinkGrouping, criterion: Criterion, paired: pd.DataFrame
) -> Differences:
    """Give the differences in the share of right links.

    `paired` is `paired_links` under that criterion.
    """
    frame = link_differences(comparison, by, paired)
    heading = {"mention_type": "Mention type", "distance": "Distance to the antecedent"}[by]
    note = _RIGHT_WHEN[criterion]
    right, short = _LINK_NAMES[criterion]
    if by == "distance":
        note += " Distance is measured back to the previous mention of the gold entity."
    elif caveat := comparison.a.syntax.caveat:
        note += f" {caveat}"
    return Differences(
        f"Mentions {right}, by {heading.lower()}",
        note,
        _in_points(frame).assign(label=[label.capitalize() for label in frame.index]),
        heading,
        "points",
        1,
        sizes="mentions",
        terms=dict(TYPE_TERMS.items()),
        name=f"{short} {heading.lower()}",
    )


def difference_table(differences: Differences, pair: Pair, method: str = "") -> Table:
    """Make the table of differences. `method` says how they were tested, as a paper must."""
    frame, digits = differences.frame, differences.digits
    names = {
        differences.sizes: ("", differences.sizes.capitalize()),
        **{key: ("", heading) for key, heading in zip(_COMPARED, pair.headings, strict=True)},
        "low": ("95% interval", "From"),
        "high": ("95% interval", "To"),
        "p_value": ("", "p"),
        "p_holm": ("", "Holm's p"),
    }
    shown = {name: frame[key] for key, name in names.items() if key and frame[key].notna().any()}
    table = pd.DataFrame(shown).set_axis(pd.Index(frame["label"], name=differences.heading))
    formats: dict[Hashable, str] = {
        **{names[key]: f"+,.{digits}f" for key in ("difference", "low", "high")},
        **{names[key]: ".4f" for key in ("p_value", "p_holm")},
        names[differences.sizes]: ",d",
    }
    labels = {part for column in shown for part in column}
    return Table(
        differences.title,
        table,
        note=f"{differences.note} {method}".strip(),
        formats=formats,
        number_format=f",.{digits}f",
        explanations={**differences.terms, **{k: v for k, v in _TEST_TERMS.items() if k in labels}},
        unit=differences.unit,
        name=differences.name,
    )


def settings_table(a: Run, b: Run, pair: Pair) -> Table:
    rows = settings(a, b)
    frame = pd.DataFrame(
        [(row.a or "not recorded", row.b or "not recorded", row.status) for row in rows],
        pd.Index([row.name for row in rows], name="Setting"),
        [*pair.headings[:2], "Same or not"],
    )
    note = "Any setting that differs could explain a difference in the results."
    return Table("What else differs", frame, note=note)


def overlap_columns(pair: Pair) -> dict[str, tuple[str, str]]:
    """The headings of `overlap_table`, by the columns of `overlap_counts`."""
    return {
        "only_a": (f"Only {pair.a}", "All"),
        "only_a_clear": (f"Only {pair.a}", _CLEAR),
        "both": ("Both", "All"),
        "only_b": (f"Only {pair.b}", "All"),
        "only_b_clear": (f"Only {pair.b}", _CLEAR),
    }


def overlap_table(counts: pd.DataFrame, pair: Pair) -> Table:
    """Make the table of errors that one run or both make, from `overlap_counts`."""
    columns = overlap_columns(pair)
    frame = counts[list(columns)].rename(index=lambda kind: ErrorType(kind).label)
    frame.loc[TOTAL] = frame.sum()
    frame.columns = pd.MultiIndex.from_tuples(list(columns.values()))
    clear = (
        "The other run makes no error of any type on these mentions. In the remaining cases, it"
        " makes a different error there."
    )
    return Table(
        "Errors that one run makes, or both",
        frame.rename_axis("Error"),
        note="Two errors are the same when they have the same type and the same gold mentions."
        " Extra mentions and entities are not in the gold, so their own spans are compared. The"
        " other run is clear if it makes no error on those mentions.",
        shading="table",
        totals=(TOTAL,),
        explanations={**ERROR_TERMS, _CLEAR: clear},
        name="Shared errors",
        unit="errors",
    )


def document_table(frame: pd.DataFrame, pair: Pair) -> Table:
    """Make the table of documents from the frame of `Comparison.by_document`.

    The largest differences come first.
    """
    ranked = frame.sort_values("difference", key=abs, ascending=False, kind="stable")
    scores = dict(zip(pair.headings, _COMPARED, strict=True))
    columns = {"Words": ranked["words"], **{k: 100 * ranked[v] for k, v in scores.items()}}
    return Table(
        "CoNLL F1 of each document",
        pd.DataFrame(columns).rename_axis("Document"),
        note="The largest differences come first.",
        formats={pair.headings[2]: "+.1f"},
        missing="undefined",
        name="Difference by document",
        unit="CoNLL F1 out of 100",
    )


def disagreement_table(disagreement: Disagreement) -> Table:
    pair, frame = Pair.of(disagreement.a, disagreement.b), disagreement.documents()
    frame["agreement"] *= 100
    sides = [
        (what, who) for what in ("Entities", "Mentions") for who in ("Both", "Only A", "Only B")
    ]
    frame.columns = pd.MultiIndex.from_tuples([("", "Words"), ("", "Agreement"), *sides])
    return Table(
        "Documents, from most disagreement to least",
        frame.rename_axis("Document"),
        note=f"A is {pair.a} and B is {pair.b}. {DEFINITION}",
        explanations={"Both": "Both runs have it, " + _SAME[disagreement.match]},
        name="Disagreement",
        signature=disagreement.signature,
        caution=disagreement.left_out,
    )


def _in_points(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.assign(
        **{key: 100 * frame[key] for key in ("a", "b", "difference", "low", "high")}
    )
