"""Scores for a training loop: clusters in, figures out. It needs only NumPy."""

from collections.abc import Hashable, Iterable, Mapping
from typing import Any, cast

import numpy as np

from corefscope.documents import Clustering
from corefscope.metrics.counts import COLUMNS, ROWS, count_table, metrics_record
from corefscope.problems import CorefscopeError

Clusters = Iterable[Iterable[Any]]


class Scorer:
    """A running score for a training loop, updated one document at a time.

    Scorers can be added together and pickled. Singletons count, as in the reference scorer, unless
    you give `singletons="drop"`.
    """

    def __init__(self, *, singletons: str = "keep") -> None:
        if singletons not in ("keep", "drop"):
            raise CorefscopeError(f"Unknown singleton policy {singletons!r}. Choose keep or drop.")
        self.singletons = singletons
        self.documents = 0
        self._totals = np.zeros((len(ROWS), len(COLUMNS)))

    def __repr__(self) -> str:
        return (
            f"<Scorer of {self.documents:,} documents: {100 * self.compute()['conll_f1']:.2f} F1>"
        )

    def update(self, *, gold: Clusters, system: Clusters) -> None:
        """Add one document's gold and system clusters.

        A mention is anything hashable, or a list or array of such values.
        """
        self._totals = (
            self._totals
            + count_table(
                gold={"": self._entities(gold, "gold")},
                system={"": self._entities(system, "system")},
            ).totals
        )
        self.documents += 1

    def compute(self) -> dict[str, Any]:
        """Return `conll_f1` and `metrics` so far, in the form of `score --json`."""
        return metrics_record(self._totals) | {"documents": self.documents}

    def __add__(self, other: "Scorer") -> "Scorer":
        if not isinstance(other, Scorer):
            return NotImplemented
        if other.singletons != self.singletons:
            raise CorefscopeError("One of these scorers keeps singletons, and the other does not.")
        both = Scorer(singletons=self.singletons)
        both.documents, both._totals = (
            self.documents + other.documents,
            self._totals + other._totals,
        )
        return both

    def __radd__(self, other: int) -> "Scorer":
        """So that `sum` works."""
        return self + Scorer(singletons=self.singletons) if other == 0 else NotImplemented

    def _entities(self, clusters: Clusters, side: str) -> Clustering:
        owners: dict[Hashable, int] = {}
        entities = []
        for number, cluster in enumerate(_listed(clusters, side)):
            entity = tuple(dict.fromkeys(map(_hashable, _listed(cluster, side))))
            for mention in entity:
                if owners.setdefault(mention, number) != number:
                    raise CorefscopeError(
                        f"The {side} has the mention {mention!r} in two clusters:"
                        f" {owners[mention]} and {number}."
                    )
            if len(entity) > (1 if self.singletons == "drop" else 0):
                entities.append(entity)
        return cast(Clustering, tuple(entities))


def _listed(values: object, side: str) -> Iterable[Any]:
    """A mapping would give its keys and a string its letters, and either would score."""
    if isinstance(values, Mapping | str) or not isinstance(values, Iterable):
        raise CorefscopeError(
            f"`{side}` takes one document's clusters, each a list of mentions."
            f" Found {type(values).__name__} in place of a list."
        )
    return values


def _hashable(mention: Any) -> Hashable:
    """A tensor hashes by its identity, so that it would match nothing."""
    value = mention.tolist() if hasattr(mention, "tolist") else mention
    return tuple(map(_hashable, value)) if type(value) in (list, tuple) else cast(Hashable, value)
