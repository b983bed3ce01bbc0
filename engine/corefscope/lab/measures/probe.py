"""Watches a linker at work, for what a run does not keep: every pair's score, and word vectors."""

from typing import Any

import numpy as np
from torch import Tensor, nn

from corefscope.analysis.errors.diagnosis import owners
from corefscope.documents import Corpus
from corefscope.metrics.overlaps import Floats
from corefscope.neural.coarse_to_fine.linker import Links
from corefscope.neural.coarse_to_fine.spans import Encoded


class Mean:
    def __init__(self) -> None:
        self._sum, self._count = 0.0, 0

    def add(self, values: Tensor) -> None:
        self._sum += float(values.double().sum())
        self._count += values.numel()

    @property
    def value(self) -> float | None:
        return self._sum / self._count if self._count else None


class Probe:
    """A forward hook for `Linker`."""

    def __init__(self, gold: Corpus, *, keeps_vectors: bool = False) -> None:
        self._gold = gold
        self._keeps_vectors = keeps_vectors
        self.scores, self.correct_scores = Mean(), Mean()
        self.vectors: dict[str, Floats] = {}
        """[n_words, size] by document: a frozen encoder's lowest layer, a fine-tuned one's last."""

    def __call__(self, linker: nn.Module, inputs: tuple[Any, ...], links: Links) -> None:
        encoded, candidates = inputs[:2]
        numbers = []
        for passage, _, spans in encoded.batch.divide(candidates.spans):
            entity_of = owners(self._gold.by_key[passage.key].entities)
            numbers += [entity_of.get(span, -1) for span in passage.in_words(spans)]
        entities = links.antecedents.new_tensor(numbers)
        own = entities[len(entities) - len(links.scores) :, None]  # A window's first have no row.
        scored = links.scores.isfinite()
        self.scores.add(links.scores[scored])
        correct = scored & (own >= 0) & (entities[links.antecedents] == own)
        self.correct_scores.add(links.scores[correct])
        if self._keeps_vectors:
            self._keep_vectors(encoded)

    def _keep_vectors(self, encoded: Encoded) -> None:
        units = encoded.vectors if encoded.layers is None else encoded.layers[:, 0]
        parts = np.split(units.float().cpu().numpy(), encoded.batch.offsets[1:])
        for passage, own in zip(encoded.batch.passages, parts, strict=True):
            shape = len(self._gold.by_key[passage.key].words), own.shape[1]
            words = self.vectors.setdefault(passage.key, np.zeros(shape, dtype=np.float32))
            np.add.at(words, passage.word.numpy(), own)
