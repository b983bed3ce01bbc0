"""The files that every tool is given: one corpus and one system, repeated."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, chain
from pathlib import Path
from typing import Literal

from corefscope.documents import Clustering, Corpus, Document, Span, clustering
from corefscope.formats import write_corpus
from corefscope.formats.align.keys import name_and_part
from corefscope.problems import CorefscopeError
from corefscope.store import open_inputs

COPIES = 6
_RECURRING = 10
"""In the long document, an entity with so many mentions runs through all the copies."""

Side = Literal["gold", "a", "b"]


class Work:
    """Writes the input files that every tool is timed on."""

    def __init__(self, folder: Path, gold: str, system: str) -> None:
        self.folder = folder
        self.gold, (run,) = open_inputs(gold, [system])
        self.run = run
        if not all(document.tree_bits for document in self.gold.documents):
            raise CorefscopeError(f"{gold} lacks the trees that the Berkeley analyser needs.")
        system_a = [replace(doc, entities=run.entities(doc.key)) for doc in self.gold.documents]
        chance = random.Random(0)
        self._sides: dict[Side, Sequence[Document]] = {
            "gold": self.gold.documents,
            "a": system_a,
            "b": [replace(doc, entities=_worsened(doc.entities, chance)) for doc in system_a],
        }

    def file(self, side: Side, times: int = 1, *, joined: bool = False) -> Path:
        """Write one side in CoNLL-2012 columns. `joined` makes one document of them all."""
        path = self.folder / f"{side}-{times}{'-joined' if joined else ''}.conll"
        if not path.exists():
            documents, copies = self._sides[side], COPIES * times
            written = [_joined(documents, copies)] if joined else _copied(documents, copies)
            write_corpus(Corpus(side, tuple(written)), path, lenient=True)
        return path

    def gold_folder(self) -> Path:
        """A file for each document, for the Berkeley analyser. A `(` would break its trees."""
        square = str.maketrans("()", "[]")
        for copy in _copied(self.gold.documents, COPIES):
            document = replace(copy, words=tuple(word.translate(square) for word in copy.words))
            name = name_and_part(document.key)[0]
            write_corpus(
                Corpus(name, (document,)), self.folder / "gold" / f"{name}.gold_conll", lenient=True
            )
        return self.folder / "gold"


def _copied(documents: Sequence[Document], copies: int) -> Iterable[Document]:
    for copy in range(copies):
        for document in documents:
            yield replace(document, key=f"{document.key.replace('/', '-')}-copy{copy:02d}_0")


def _worsened(entities: Clustering, chance: random.Random) -> Clustering:
    """A second system: one mention in ten is lost, and one in ten goes to another entity."""
    moved: list[list[Span]] = [[] for _ in entities]
    for number, entity in enumerate(entities):
        for span in entity:
            if (draw := chance.random()) >= 0.1:
                moved[number if draw >= 0.2 else chance.randrange(len(moved))].append(span)
    return clustering(entity for entity in moved if len(entity) > 1)


def _joined(documents: Sequence[Document], copies: int) -> Document:
    """As in a longer book, there are more entities, and the main ones have more mentions."""
    parts = list(documents) * copies
    offsets = accumulate((len(part.words) for part in parts), initial=0)
    starts: list[int] = []
    entities: dict[tuple[int, int], list[tuple[int, int]]] = {}
    for index, (part, offset) in enumerate(zip(parts, offsets, strict=False)):
        starts += [offset + start for start in part.sentence_starts]
        for number, entity in enumerate(part.entities):
            home = index % len(documents) if len(entity) >= _RECURRING else index
            spans = entities.setdefault((home, number), [])
            spans += [(offset + start, offset + end) for start, end in entity]
    return Document(
        "joined_0",
        tuple(chain.from_iterable(part.words for part in parts)),
        tuple(starts),
        clustering(entities.values()),
        tags=tuple(chain.from_iterable(part.tags or () for part in parts)),
        tree_bits=tuple(chain.from_iterable(part.tree_bits or () for part in parts)),
    )
