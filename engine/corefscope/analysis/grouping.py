"""Documents in groups: each alone, by genre or by length."""

from typing import Literal, get_args

import numpy as np

from corefscope.documents import Corpus
from corefscope.metrics import CountTable
from corefscope.metrics.overlaps import Floats
from corefscope.problems import CorefscopeError

Grouping = Literal["document", "genre", "length"]

_LENGTH_GROUPS = 4


def group_totals(
    gold: Corpus, counts: CountTable, by: Grouping | None
) -> tuple[dict[str, list[int]], Floats, float]:
    """Group the documents, and sum each group's counts.

    The third result is the value to use for 0/0, which is NaN for single documents.
    """
    groups = document_groups(gold, by)
    totals = np.array([counts.values[members].sum(axis=0) for members in groups.values()])
    return groups, totals, np.nan if by == "document" else 0.0


def document_groups(gold: Corpus, by: Grouping | None) -> dict[str, list[int]]:
    """Indices into `gold.documents`, by the name of their group."""
    documents = gold.documents
    if by is None:
        return {"all": list(range(len(documents)))}
    if by not in get_args(Grouping):
        choices = ", ".join(get_args(Grouping))
        raise CorefscopeError(f"Scores cannot be grouped by {by!r}. Choose from: {choices}.")
    if by == "document":
        return {document.key: [index] for index, document in enumerate(documents)}
    if by == "length":
        return _length_quartiles(np.array([len(document.words) for document in documents]))
    genres: dict[str, list[int]] = {}
    for index, document in enumerate(documents):
        genres.setdefault(document.genre or "unknown", []).append(index)
    return dict(sorted(genres.items()))


def _length_quartiles(lengths: Floats) -> dict[str, list[int]]:
    cuts = np.quantile(lengths, np.arange(1, _LENGTH_GROUPS) / _LENGTH_GROUPS)
    quartile = np.searchsorted(cuts, lengths)
    groups = {}
    for number in np.unique(quartile):
        members = np.flatnonzero(quartile == number)
        low, high = lengths[members].min(), lengths[members].max()
        groups[f"{low:,}–{high:,} words" if low < high else f"{low:,} words"] = members.tolist()
    return groups
