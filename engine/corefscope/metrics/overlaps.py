"""The sparse matrix of mentions shared by gold and system entities, for many documents at once."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from corefscope.documents import Clustering

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Fraction = tuple[Floats, Floats]
"""Numerators and denominators, each [n_documents]."""


@dataclass(frozen=True)
class Axis:
    """The gold's or the system's entities, numbered through all the documents."""

    sizes: Floats  # [n_entities]
    documents: Indices  # [n_entities]
    cells: Indices  # [n_cells], this side's entity in each cell


@dataclass(frozen=True)
class Overlaps:
    """One cell for each pair of entities that share a mention.

    Every metric is written for recall. Its precision is its recall on `transposed()`.
    """

    n_documents: int
    gold: Axis
    system: Axis
    shared: Floats  # [n_cells]

    @property
    def cell_documents(self) -> Indices:
        return self.gold.documents[self.gold.cells]

    def transposed(self) -> "Overlaps":
        return Overlaps(self.n_documents, gold=self.system, system=self.gold, shared=self.shared)

    def regrouped(self, gold: Indices, system: Indices) -> "Overlaps":
        """With each entity's group, [n_entities] on each side, in place of its document."""
        sides = replace(self.gold, documents=gold), replace(self.system, documents=system)
        return Overlaps(int(max(gold.max(), system.max(initial=0))) + 1, *sides, self.shared)

    def sum_cells(self, values: Floats) -> Floats:
        """[n_cells] to [n_documents]."""
        return np.bincount(self.cell_documents, values, self.n_documents).astype(float)

    def sum_gold(self, values: Floats) -> Floats:
        """[n_gold_entities] to [n_documents]."""
        return np.bincount(self.gold.documents, values, self.n_documents).astype(float)


def overlaps(*, gold: Iterable[Clustering], system: Iterable[Clustering]) -> Overlaps:
    """`gold` and `system` each have one clustering per document, in the same order."""
    gold, system = list(gold), list(system)
    cells: Counter[tuple[int, int]] = Counter()
    n_gold = n_system = 0
    for gold_entities, system_entities in zip(gold, system, strict=True):
        owner = {span: i for i, entity in enumerate(gold_entities, n_gold) for span in entity}
        cells.update(
            (owner[span], j)
            for j, entity in enumerate(system_entities, n_system)
            for span in entity
            if span in owner
        )
        n_gold += len(gold_entities)
        n_system += len(system_entities)
    pairs = np.array(list(cells), dtype=np.intp).reshape(-1, 2)
    shared = np.array(list(cells.values()), dtype=float)
    return Overlaps(len(gold), _axis(gold, pairs[:, 0]), _axis(system, pairs[:, 1]), shared)


def _axis(clusterings: list[Clustering], cells: Indices) -> Axis:
    sizes = np.array([len(entity) for entities in clusterings for entity in entities], dtype=float)
    lengths = np.array([len(entities) for entities in clusterings], dtype=np.intp)
    return Axis(sizes, np.repeat(np.arange(len(clusterings)), lengths), cells)


def links(mentions: Floats) -> Floats:
    """The number of pairs among so many mentions."""
    return mentions * (mentions - 1) / 2
