"""The sparse matrix of mentions shared by gold and system entities, for many documents at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, repeat

import numpy as np
from numpy.typing import NDArray

from corefscope.documents import Clustering, Span

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]
Fraction = tuple[Floats, Floats]
"""Numerators and denominators, each [n_documents]."""
_NO_CELLS: Indices = np.zeros(0, dtype=np.intp)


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
        """Group the entities in another way than by document, given [n_entities] for each side."""
        sides = replace(self.gold, documents=gold), replace(self.system, documents=system)
        return Overlaps(int(max(gold.max(), system.max(initial=0))) + 1, *sides, self.shared)

    def sum_cells(self, values: Floats) -> Floats:
        """Sum a value for each cell, [n_cells], by document, giving [n_documents]."""
        return np.bincount(self.cell_documents, values, self.n_documents).astype(float)

    def sum_gold(self, values: Floats) -> Floats:
        """Sum a value for each gold entity, [n_gold_entities], by document."""
        return np.bincount(self.gold.documents, values, self.n_documents).astype(float)


Owners = dict[Span, int]
"""The number of each mention's entity, in one document."""


def overlaps(*, gold: Iterable[Clustering], system: Iterable[Clustering]) -> Overlaps:
    """Build the table of shared mentions.

    `gold` and `system` each have one clustering per document, in the same order.
    """
    gold, system = list(gold), list(system)
    rows: list[int] = []
    n_gold = 0
    for gold_entities, system_entities in zip(gold, system, strict=True):
        owner = {span: i for i, entity in enumerate(gold_entities, n_gold) for span in entity}
        rows += map(owner.get, chain.from_iterable(system_entities), repeat(-1))
        n_gold += len(gold_entities)
    sides = _axis(gold), _axis(system)
    columns = np.repeat(np.arange(len(sides[1].sizes)), sides[1].sizes.astype(np.intp))
    return _overlaps(len(gold), *sides, np.array(rows, dtype=np.intp), columns)


def variants(gold: Sequence[Clustering]) -> Callable[[Sequence[Owners]], Overlaps]:
    """Make a function that builds the overlaps of one system after another with the same gold."""
    axis = _axis(gold)
    starts = accumulate(map(len, gold), initial=0)
    in_gold = [
        {span: i for i, entity in enumerate(entities, start) for span in entity}
        for entities, start in zip(gold, starts, strict=False)
    ]

    def of(system: Sequence[Owners]) -> Overlaps:
        found = (map(a.get, b, repeat(-1)) for a, b in zip(in_gold, system, strict=True))
        rows = np.fromiter(chain.from_iterable(found), np.intp)
        numbers = np.fromiter(chain.from_iterable(each.values() for each in system), np.intp)
        documents = np.repeat(np.arange(len(system)), list(map(len, system)))
        room = numbers.max(initial=0) + 1
        entities, columns, sizes = np.unique(
            documents * room + numbers, return_inverse=True, return_counts=True
        )
        side = Axis(sizes.astype(float), entities // room, _NO_CELLS)
        return _overlaps(len(gold), axis, side, rows, columns)

    return of


def _overlaps(
    n_documents: int, gold: Axis, system: Axis, rows: Indices, columns: Indices
) -> Overlaps:
    """For each system mention, `rows` has its gold entity or -1, and `columns` its own."""
    room = max(1, len(system.sizes))
    cells, firsts, shared = np.unique(
        (rows * room + columns)[rows >= 0], return_index=True, return_counts=True
    )
    order = np.argsort(firsts)  # The order of the text decides between equally good pairings.
    in_gold, in_system = np.divmod(cells[order], room)
    sides = replace(gold, cells=in_gold), replace(system, cells=in_system)
    return Overlaps(n_documents, *sides, shared[order].astype(float))


def _axis(clusterings: Sequence[Clustering]) -> Axis:
    sizes = np.fromiter(map(len, chain.from_iterable(clusterings)), float)
    lengths = np.fromiter(map(len, clusterings), np.intp)
    return Axis(sizes, np.repeat(np.arange(len(clusterings)), lengths), _NO_CELLS)


def links(mentions: Floats) -> Floats:
    """The number of pairs among so many mentions."""
    return mentions * (mentions - 1) / 2
