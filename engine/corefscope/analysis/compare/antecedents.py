"""How often a run gets a gold mention right, by its type and by how far back its antecedent is.

Its *antecedent* is right when the mention before it in the run's entity is in its gold entity. Its
*entity* is right then too, and also when a stray mention is all that stands before it.
Span errors are repaired first. The first mention of a gold entity has no antecedent to find.
"""

from collections import Counter
from itertools import pairwise
from typing import Literal

import numpy as np
import pandas as pd

from corefscope.analysis.compare.comparison import Comparison, difference_frame
from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Span
from corefscope.metrics import align_entities
from corefscope.metrics.overlaps import Floats
from corefscope.metrics.significance import corrected

LinkGrouping = Literal["mention_type", "distance"]
Criterion = Literal["entity", "antecedent"]

_DISTANCES = {
    0: "Same sentence",
    1: "1 sentence back",
    2: "2–3 sentences back",
    4: "4–9 sentences back",
    10: "10 or more back",
}
GROUPS = {
    "mention_type": ("name", "nominal", "pronoun", "zero", "unknown"),
    "distance": tuple(_DISTANCES.values()),
}


def links(evaluation: Evaluation, criterion: Criterion = "antecedent") -> pd.DataFrame:
    """One row per gold mention that has an antecedent, in the same order for every run."""
    rows = []
    for key, diagnosis in evaluation.diagnoses.items():
        document, syntax = evaluation.gold.by_key[key], evaluation.syntax[key]
        in_gold = owners(diagnosis.gold)
        in_place = _in_place(diagnosis) if criterion == "entity" else set()
        chosen = {span: last for entity in diagnosis.repaired for last, span in pairwise(entity)}
        pairs = sorted((span, last) for entity in diagnosis.gold for last, span in pairwise(entity))
        for span, antecedent in pairs:
            gap = document.sentence_of(span.start) - document.sentence_of(antecedent.start)
            distance = _DISTANCES[max(start for start in _DISTANCES if start <= gap)]
            linked = chosen.get(span)
            right = span in in_place or (
                linked is not None and in_gold.get(linked) == in_gold[span]
            )
            rows.append((key, span, syntax.mention(span).type, distance, antecedent, linked, right))
    columns = ["document", "span", "mention_type", "distance", "antecedent", "linked_to", "right"]
    return pd.DataFrame(rows, columns=columns).astype({"right": bool})


def _in_place(diagnosis: Diagnosis) -> set[Span]:
    """The gold mentions that the document view draws in their entity, or that no error names.

    Each has another mention of its gold entity with it.
    """
    gold, system = diagnosis.gold, diagnosis.repaired
    aligned = align_entities(gold=gold, system=system) if gold and system else {}
    in_gold = owners(gold)
    blamed = {s for e in diagnosis.errors if e.type is not ErrorType.SPAN_ERROR for s in e.spans}
    found = set()
    for number, entity in enumerate(system):
        shared = Counter(in_gold[span] for span in entity if span in in_gold)
        together = (span for span in entity if shared[in_gold.get(span, -1)] > 1)
        found |= {s for s in together if aligned.get(number) == in_gold[s] or s not in blamed}
    return found


def paired_links(comparison: Comparison, criterion: Criterion = "antecedent") -> pd.DataFrame:
    """Join both runs' `links`, with `linked_to_a`, `right_a`, `linked_to_b` and `right_b`."""
    of_a, of_b = (links(side, criterion) for side in (comparison.a, comparison.b))
    of_b = of_b[["linked_to", "right"]]
    return of_a.merge(of_b, left_index=True, right_index=True, suffixes=("_a", "_b"))


def link_differences(
    comparison: Comparison, by: LinkGrouping, paired: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Test each group's difference in the share of right links, corrected for multiple tests."""
    paired = paired_links(comparison) if paired is None else paired
    groups = [group for group in GROUPS[by] if (paired[by] == group).any()]
    keys = comparison.a.counts.keys
    axes = (keys, paired["document"]), (groups, paired[by])
    cells = tuple(pd.Index(labels).get_indexer(pd.Index(values)) for labels, values in axes)

    def tally(chosen: "pd.Series[bool] | bool") -> Floats:
        counts = np.zeros((len(keys), len(groups)))
        np.add.at(counts, cells, np.asarray(chosen, dtype=float))
        return counts

    a, b, all_ = paired["right_a"], paired["right_b"], tally(True)
    found = comparison.test(
        np.stack([tally(a), all_], axis=-1),
        np.stack([tally(b), all_], axis=-1),
        lambda totals: totals[..., 0] / np.maximum(totals[..., 1], 1),
        all_,
    )
    sizes = {"mentions": all_, "only_a": tally(a & ~b), "only_b": tally(b & ~a)}
    frame = difference_frame(dict(zip(groups, corrected(found), strict=True)), [by])
    return frame.assign(**{name: counts.sum(axis=0).astype(int) for name, counts in sizes.items()})
