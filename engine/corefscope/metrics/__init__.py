"""Coreference metrics, as numerators and denominators that add up over documents."""

from corefscope.metrics.ceaf import align_entities
from corefscope.metrics.counts import METRICS, CountTable, Score, conll_f1, count_table, scores

__all__ = ["METRICS", "CountTable", "Score", "align_entities", "conll_f1", "count_table", "scores"]
