"""The count table as the CorefUD scorer would fill it."""

from collections.abc import Mapping

import numpy as np

from corefscope.metrics.counts import ROWS, CountTable, count_table
from corefscope.metrics.matching import Matching
from corefscope.metrics.matching.crossed import crossed
from corefscope.metrics.mention_overlap import mention_overlap
from corefscope.metrics.zeros import zeros

_FROM_EACH_SIDE = [ROWS.index(row) for row in ("muc", "b_cubed", "lea")]
_FROM_THE_GOLD = [ROWS.index(row) for row in ("ceaf_e", "ceaf_m", "blanc_links", "blanc_non_links")]


def matched_counts(matchings: Mapping[str, Matching]) -> CountTable:
    """Build the count table from each document's matching, given by the document's key."""
    table = count_table(
        gold={key: matching.gold for key, matching in matchings.items()},
        system={key: matching.matched for key, matching in matchings.items()},
    )
    crossings = {key: each for key, matching in matchings.items() if (each := crossed(matching))}
    if crossings:
        from_gold = count_table(
            gold={key: matchings[key].system for key in crossings},
            system={key: each.gold for key, each in crossings.items()},
        ).values[..., [2, 3, 0, 1]]
        from_system = count_table(
            gold={key: matchings[key].gold for key in crossings},
            system={key: each.system for key, each in crossings.items()},
        ).values
        from_gold[:, _FROM_EACH_SIDE, :2] = from_system[:, _FROM_EACH_SIDE, :2]
        documents = np.flatnonzero([key in crossings for key in matchings])
        rows = np.array(_FROM_EACH_SIDE + _FROM_THE_GOLD)
        table.values[np.ix_(documents, rows)] = from_gold[:, rows]
    return table


def corefud_counts(matchings: Mapping[str, Matching]) -> CountTable:
    """Build the count table of `matched_counts`, with the `COREFUD_ROWS` added."""
    table, each = matched_counts(matchings), list(matchings.values())
    more = np.stack([mention_overlap(each), np.array(list(map(zeros, each)))], axis=1)
    return CountTable(table.keys, np.concatenate([table.values, more], axis=1))
