"""Feeds documents to the network in batches, so that neither a GPU nor a CPU waits long."""

from bisect import insort
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from corefscope.documents import Candidate, Detection, Document, Span
from corefscope.metrics.overlaps import Floats
from corefscope.neural.coarse_to_fine.network import Oracle, Pass
from corefscope.neural.devices import send
from corefscope.neural.encoding.features import cached_features
from corefscope.neural.encoding.passage import TokenisedPassage, blocks
from corefscope.neural.model import Model
from corefscope.neural.weighing import Scored

_GPU_UNITS, _INT8_UNITS = 2**14, 768
_SORTED_TOGETHER = 2000
"""Short documents that are tokenised ahead, to be put in the order of their lengths."""


class PassageBlock(NamedTuple):
    """A document, or a part of a long one. Its antecedents are in it or in the block before."""

    passage: TokenisedPassage
    whole: TokenisedPassage
    segments: range
    cached: Tensor | None


def best_links(
    model: Model,
    documents: Sequence[Document],
    *,
    oracle: Oracle | None = None,
    cache: bool = False,
    advance: Callable[[int], object] = lambda words: None,
) -> Iterator[tuple[str, Scored]]:
    """Each document's candidates with their scored antecedents, by key and in no set order."""
    for document in documents:
        if not document.words:
            yield document.key, _scored(model, model.passage(document), [], [np.zeros((0, 3))])
    spans: list[Span] = []
    tables: list[Floats] = []
    first = 0  # The place in the document of the first candidate that a block could link to.
    for batch, found, table in _passes(model, documents, oracle, cache, advance):
        divided = found.encoded.batch.divide(found.spans)
        for block, (passage, rows, own) in zip(batch, divided, strict=True):
            tables.append(table[rows].numpy().astype(float))
            tables[-1][:, 1::2] += first - rows.start
            first = len(spans)
            spans += passage.in_words(own)
            if block.segments.stop == len(block.whole.segments):
                yield block.whole.key, _scored(model, block.whole, spans, tables)
                spans, tables, first = [], [], 0


def _scored(
    model: Model, whole: TokenisedPassage, spans: Sequence[Span], tables: Sequence[Floats]
) -> Scored:
    """Join the `_table`s of a document's blocks, with each candidate's best antecedent first."""
    width = max(part.shape[1] for part in tables)
    table = np.concatenate(
        [np.pad(t, ((0, 0), (0, width - t.shape[1])), constant_values=-np.inf) for t in tables]
    )
    order = np.argsort(-table[:, 2::2], axis=1, kind="stable")
    scores = np.take_along_axis(table[:, 2::2], order, 1)
    places = np.take_along_axis(table[:, 1::2], order, 1)
    antecedents = np.where(np.isfinite(scores), places, -1).astype(np.int64)
    best = (column[:, 0].tolist() for column in (table, antecedents, scores))
    units = chain.from_iterable(segment.word_lengths for segment in whole.segments)
    detection = Detection(
        tuple(map(Candidate, spans, *best)),
        model.head.settings.max_width,
        None if model.frozen else tuple(units),
    )
    return Scored(detection, antecedents, scores)


def _passes(
    model: Model,
    documents: Iterable[Document],
    oracle: Oracle | None,
    cache: bool,
    advance: Callable[[int], object],
) -> Iterator[tuple[list[PassageBlock], Pass, Tensor]]:
    """A batch is tokenised while the one before is linked, and decoded while the next is read."""
    last: tuple[list[PassageBlock], Pass] | None = None
    for batch in _batches(model, documents, cache):
        done = [(*last, _table(last[1]))] if last else []
        features = _features(model, batch)
        yield from done
        earlier = last[1] if last and batch[0].segments.start else None
        with torch.inference_mode(), model.runtime.autocast():
            last = batch, model.head([b.passage for b in batch], features, oracle, earlier=earlier)
        advance(sum(len(segment.words) for block in batch for segment in block.passage.segments))
    if last:
        yield *last, _table(last[1])


def _table(forward_pass: Pass) -> Tensor:
    """A row per candidate, on the CPU: its mention score, then each antecedent and its score."""
    pairs = torch.stack(
        [forward_pass.links.antecedents.float(), forward_pass.links.scores.float()], dim=2
    )
    return torch.cat([forward_pass.scores[:, None], pairs.flatten(1)], dim=1).cpu()


def span_scores(
    model: Model, documents: Sequence[Document], *, cache: bool = False
) -> Iterator[dict[Span, float]]:
    """The detector alone: the score of every span of up to L units, for each document."""
    for document in documents:
        scores: dict[Span, float] = {}
        for (block,) in _batches(model, [document], cache):
            features = _features(model, [block])
            with torch.inference_mode(), model.runtime.autocast():
                encoded = model.head.read([block.passage], features)
                table = model.head.detector.scan(encoded, model.head.settings.max_width).cpu()
            cells = table.isfinite()
            spans = block.passage.in_words(cells.nonzero().cumsum(1))
            for span, score in zip(spans, table[cells].tolist(), strict=True):
                scores[span] = max(score, scores.get(span, score))
        yield scores


def _batches(
    model: Model, documents: Iterable[Document], cache: bool
) -> Iterator[list[PassageBlock]]:
    """Whole documents share a batch. Each block of a long one has a batch to itself.

    On a CPU each document is alone, so that no neighbour can round its features, except in int8.
    """
    settings = model.head.settings
    passages: Iterable[TokenisedPassage] = (model.passage(d) for d in documents if d.words)
    limit = 0 if model.runtime.device.type == "cpu" else _GPU_UNITS
    if model.encoder.batches_equal_lengths:
        passages, limit = _by_length(passages), _INT8_UNITS
    batch: list[PassageBlock] = []
    for whole in passages:
        runs = blocks(whole, int(settings.window / settings.spans_per_word))
        if batch and (runs[1:] or len(whole) + sum(len(block.passage) for block in batch) > limit):
            yield batch
            batch = []
        cached = cached_features(model.encoder, whole) if cache and model.frozen else None
        for run in runs:
            own = None if cached is None else cached[whole.units(run.start, run.stop)]
            batch.append(PassageBlock(whole.part(run.start, run.stop), whole, run, own))
            if runs[1:]:
                yield batch
                batch = []
    if batch:
        yield batch


def _by_length(passages: Iterable[TokenisedPassage]) -> Iterator[TokenisedPassage]:
    """Hold back the passages of one segment, and give those of equal length together."""
    short: list[TokenisedPassage] = []
    for passage in passages:
        if passage.segments[1:]:
            yield passage
        else:
            insort(short, passage, key=lambda each: len(each.segments[0].ids))
        if len(short) == _SORTED_TOGETHER:
            yield from short
            short = []
    yield from short


def _features(model: Model, batch: Sequence[PassageBlock]) -> Tensor:
    if cached := [block.cached for block in batch if block.cached is not None]:
        return send(torch.cat(cached), model.runtime.device)
    return model.encoder.features(s for block in batch for s in block.passage.segments)
