"""The count table, and scores from any sum over its documents."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from corefscope.documents import Clustering
from corefscope.metrics.b_cubed import b_cubed
from corefscope.metrics.blanc import coreference_links, non_coreference_links
from corefscope.metrics.ceaf import ceaf, phi1, phi2, phi3, phi4
from corefscope.metrics.lea import lea
from corefscope.metrics.mentions import mentions
from corefscope.metrics.muc import muc
from corefscope.metrics.overlaps import Floats, Fraction, Overlaps, overlaps

METRICS = {
    "conll": "CoNLL",
    "muc": "MUC",
    "b_cubed": "B³",
    "ceaf_e": "CEAF-e",
    "ceaf_m": "CEAF-m",
    "ceaf_phi1": "CEAF φ1",
    "ceaf_phi2": "CEAF φ2",
    "blanc": "BLANC",
    "lea": "LEA",
    "mentions": "Mentions",
    "mention_overlap": "Mention overlap",
    "zeros": "Zeros",
}
"""Labels. `scores` has the last two only for a table with the `COREFUD_ROWS`."""
PARTS = {"precision": "Precision", "recall": "Recall", "f1": "F1"}
DEFINITIONS = {
    "conll": "The mean of MUC, B³ and CEAF-e: the figure that papers report.",
    "muc": "The share of the links needed to hold each entity together that are right.",
    "b_cubed": "For each mention, the share of its entity that is right; averaged over mentions.",
    "ceaf_e": "Entities paired one to one; every entity counts the same, however small.",
    "ceaf_m": "Entities paired one to one; the share of mentions in the right entity.",
    "ceaf_phi1": "The share of entities that are exactly right.",
    "ceaf_phi2": "Entities paired one to one; the share that have any mention in common with their"
    " partner.",
    "blanc": "The mean score of the pairs that corefer and of the pairs that do not.",
    "lea": "The share of each entity's pairs that are linked, weighted by its size.",
    "mentions": "The share of mentions that match a gold mention, whichever entity they are in.",
    "mention_overlap": "The share of the mentions' words that are right, whichever entity they are"
    " in.",
    "zeros": "The share of unwritten pronouns that are linked to an earlier mention of their"
    " entity.",
}
CONLL = ("muc", "b_cubed", "ceaf_e")

_Counter = Callable[[Overlaps], tuple[Fraction, Fraction]]


def _both_ways(recall: Callable[[Overlaps], Fraction]) -> _Counter:
    return lambda cells: (recall(cells.transposed()), recall(cells))


_COUNTERS: dict[str, _Counter] = {
    "muc": _both_ways(muc),
    "b_cubed": _both_ways(b_cubed),
    "ceaf_e": partial(ceaf, phi=phi4),
    "ceaf_m": partial(ceaf, phi=phi3),
    "ceaf_phi1": partial(ceaf, phi=phi1),
    "ceaf_phi2": partial(ceaf, phi=phi2),
    "blanc_links": _both_ways(coreference_links),
    "blanc_non_links": _both_ways(non_coreference_links),
    "lea": _both_ways(lea),
    "mentions": _both_ways(mentions),
}
ROWS = tuple(_COUNTERS)
COREFUD_ROWS = ("mention_overlap", "zeros")
COLUMNS = ("precision_numerator", "precision_denominator", "recall_numerator", "recall_denominator")


class Score(NamedTuple):
    """Precision, recall and F1 as fractions of 1, shaped like the leading axes of their totals."""

    precision: Floats
    recall: Floats
    f1: Floats


@dataclass(frozen=True, eq=False)
class CountTable:
    """Each metric's numerators and denominators, by document.

    The score of a corpus, a genre or a bootstrap sample comes from a sum over these documents.
    """

    keys: tuple[str, ...]
    values: Floats  # [n_documents, ROWS, COLUMNS]

    @property
    def rows(self) -> tuple[str, ...]:
        return _rows(self.values)

    @property
    def totals(self) -> Floats:
        return np.asarray(self.values.sum(axis=0))


def count_table(*, gold: Mapping[str, Clustering], system: Mapping[str, Clustering]) -> CountTable:
    """Build the count table from both sides' entities, by document key.

    A gold document that the system lacks counts as empty.
    """
    return CountTable(tuple(gold), _count(_overlaps(gold, system), ROWS))


def conll_f1(*, gold: Mapping[str, Clustering], system: Mapping[str, Clustering]) -> float:
    """CoNLL F1 alone, of the entities as they are given."""
    return conll_f1_of(_overlaps(gold, system))


def conll_f1_of(cells: Overlaps) -> float:
    totals = _count(cells, CONLL).sum(axis=0)
    return float(_score(totals, undefined=0.0).f1.mean())


def conll_statistic(totals: Floats) -> Floats:
    """CoNLL F1 alone, from counts shaped [..., ROWS, COLUMNS], or only its first three rows."""
    return np.asarray(_score(totals[..., : len(CONLL), :], undefined=0.0).f1.mean(axis=-1))


def gold_mentions(counts: Floats) -> Floats:
    """Count each document's gold mentions, from counts shaped [n_documents, ROWS, COLUMNS]."""
    return counts[:, ROWS.index("b_cubed"), COLUMNS.index("recall_denominator")]


def scores(totals: Floats, *, undefined: float = 0.0) -> dict[str, Score]:
    """Every metric from counts shaped [..., ROWS, COLUMNS].

    0/0 reads `undefined`: 0 as in the reference scorer, or NaN for a single document. F1 is
    undefined only when precision and recall both are, so a system that is silent scores 0.
    """
    rows = {row: totals[..., index, :] for index, row in enumerate(_rows(totals))}
    by_metric = {row: _score(rows[row], undefined) for row in rows if row in METRICS}
    kinds = rows["blanc_links"], rows["blanc_non_links"]
    by_metric["blanc"] = _blanc(kinds, undefined, as_corefud="zeros" in rows)
    by_metric["conll"] = Score(*np.mean([by_metric[metric] for metric in CONLL], axis=0))
    return {metric: by_metric[metric] for metric in METRICS if metric in by_metric}


def metrics_to_show(totals: Floats) -> list[str]:
    """The metrics of a table. The score of zeros says nothing of a gold without zeros to link."""
    rows = _rows(totals)
    has_zeros = "zeros" in rows and totals[rows.index("zeros"), COLUMNS.index("recall_denominator")]
    return [metric for metric in scores(totals) if metric != "zeros" or has_zeros]


def metrics_record(totals: Floats, undefined: float = 0.0) -> dict[str, Any]:
    """`metrics` and `conll_f1` as plain values. NaN is None."""
    metrics = {
        metric: {part: None if math.isnan(x) else float(x) for part, x in score._asdict().items()}
        for metric, score in scores(totals, undefined=undefined).items()
    }
    return {"metrics": metrics, "conll_f1": metrics.pop("conll")["f1"]}


def conll_by_group(cells: Overlaps) -> Score:
    """Compute the CoNLL scores of each group of entities, where `cells` has groups for documents.

    A metric that has nothing to count there, as MUC among singletons, is left out of the mean.
    """
    found = np.array(_score(_count(cells, CONLL), np.nan))  # [PARTS, n_groups, CONLL]
    defined = (~np.isnan(found)).sum(axis=-1).astype(float)
    return Score(*_ratio(np.nansum(found, axis=-1), defined, np.nan))


def _rows(counts: Floats) -> tuple[str, ...]:
    return (*ROWS, *COREFUD_ROWS)[: counts.shape[-2]]


def _overlaps(gold: Mapping[str, Clustering], system: Mapping[str, Clustering]) -> Overlaps:
    return overlaps(gold=gold.values(), system=(system.get(key, ()) for key in gold))


def _count(cells: Overlaps, rows: Sequence[str]) -> Floats:
    counted = np.array([_COUNTERS[row](cells) for row in rows])
    return np.ascontiguousarray(counted.reshape(len(rows), 4, cells.n_documents).transpose(2, 0, 1))


def _ratio(numerator: Floats, denominator: Floats, otherwise: float) -> Floats:
    result = np.full(np.shape(numerator), otherwise)
    np.divide(numerator, denominator, out=result, where=denominator != 0)
    return result


def _score(counts: Floats, undefined: float) -> Score:
    precision = _ratio(counts[..., 0], counts[..., 1], undefined)
    recall = _ratio(counts[..., 2], counts[..., 3], undefined)
    f1 = np.nan_to_num(_ratio(2 * precision * recall, precision + recall, 0.0))
    return Score(precision, recall, np.where(counts[..., 1] + counts[..., 3] == 0, undefined, f1))


def _blanc(both: Sequence[Floats], undefined: float, *, as_corefud: bool) -> Score:
    """The reference scorer leaves out a kind of link that the gold lacks; CorefUD's, if both do."""
    kinds = [
        (np.array(_score(counts, 0.0)), counts[..., [1, 3] if as_corefud else [3]].any(axis=-1))
        for counts in both
    ]
    total = sum(score * present for score, present in kinds)
    n_kinds = sum(present.astype(float) for _, present in kinds)
    return Score(*_ratio(np.asarray(total), np.asarray(n_kinds), undefined))
