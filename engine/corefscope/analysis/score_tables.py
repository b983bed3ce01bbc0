"""The count table as scores: in all, or by document, genre or length."""

import numpy as np
import pandas as pd

from corefscope.analysis.challenge.versions import by_passage
from corefscope.analysis.grouping import Grouping, group_totals
from corefscope.documents import Corpus
from corefscope.metrics import CountTable, scores
from corefscope.metrics.counts import COLUMNS
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import score_interval

_PARTS = ("precision", "recall", "f1")


def score_table(
    gold: Corpus, counts: CountTable, by: Grouping | None, *, intervals: bool
) -> pd.DataFrame:
    """One row per metric, or per group and metric. A single document's 0/0 is NaN."""
    groups, totals, undefined = group_totals(gold, counts, by)
    values = _flat_scores(totals, undefined)
    table = pd.DataFrame(values.reshape(-1, len(_PARTS)), columns=list(_PARTS))
    metrics = list(scores(counts.totals))
    table.insert(0, "metric", metrics * len(groups))
    if by:
        table.insert(0, by, [name for name in groups for _ in metrics])
        table["documents"] = [len(members) for members in groups.values() for _ in metrics]
    if intervals:
        units = (by_passage(gold, counts.values, members) for members in groups.values())
        # [n_groups, 2, n_metrics * n_parts]
        bounds = np.array([score_interval(each, _flat_scores) for each in units])
        for index, part in enumerate(_PARTS):
            table[f"{part}_low"] = bounds[:, 0, index :: len(_PARTS)].ravel()
            table[f"{part}_high"] = bounds[:, 1, index :: len(_PARTS)].ravel()
    return table


def count_frame(counts: CountTable) -> pd.DataFrame:
    index = pd.MultiIndex.from_product([counts.keys, counts.rows], names=["document", "metric"])
    return pd.DataFrame(counts.values.reshape(-1, 4), index, list(COLUMNS)).reset_index()


def _flat_scores(totals: Floats, undefined: float = 0.0) -> Floats:
    """[..., n_metrics * n_parts]"""
    found = scores(totals, undefined=undefined)
    return np.stack([part for score in found.values() for part in score], axis=-1)
