"""Runs a model over documents of any length. The gold entities are never read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, tee

import torch
from torch import Tensor

from corefscope.documents import (
    Candidate,
    Corpus,
    Detection,
    Document,
    Prediction,
    Run,
    Span,
    without_singletons,
)
from corefscope.metrics import conll_f1
from corefscope.neural.catalog import ModelCard
from corefscope.neural.coarse_to_fine.decoding import decide, entities_of
from corefscope.neural.coarse_to_fine.network import Oracle
from corefscope.neural.coarse_to_fine.spans import Reading
from corefscope.neural.devices import memory_advice
from corefscope.neural.encoding.features import cached_features
from corefscope.neural.encoding.passage import Passage, blocks
from corefscope.neural.model import TO_PREDICT_IN_LESS_MEMORY, Model
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.version import VERSION

Progress = Callable[[str, int, int], object]
"""Given the stage, how much of it is done, and its total."""
Advance = Callable[[int], object]
"""Told how many more words are done."""


def predict_run(
    model: Model,
    corpus: Corpus,
    *,
    name: str | None = None,
    oracle: Oracle | None = None,
    cache: bool = False,
    progress: Progress | None = None,
) -> Run:
    """With `cache`, a frozen encoder's features are taken from disk, or put there.

    Under a launch of several processes each takes a share, and all get the whole run.
    """
    empty = [document.key for document in corpus.documents if not document.words]
    if len(empty) == len(corpus.documents):
        raise CorefscopeError(f"{corpus.label} has no words to predict on. Give it some text.")
    runtime = model.runtime
    own = corpus.documents[runtime.rank :: runtime.n_processes]
    bias = float(model.head.link_bias)
    done = []
    n_words, words_done = sum(len(document.words) for document in own), 0

    def advance(words: int) -> None:
        nonlocal words_done
        words_done += words
        if progress:
            progress("Words read", words_done, n_words)

    with memory_advice(TO_PREDICT_IN_LESS_MEMORY):
        found = best_links(model, own, oracle=oracle, cache=cache, advance=advance)
        for document, detection in zip(own, found, strict=True):
            detection = replace(detection, candidates=decide(detection.candidates, bias))
            entities = entities_of(detection.candidates)
            done.append((document.key, Prediction(entities, document.fingerprint, detection)))
    by_key = dict(runtime.gather(done))

    provenance = replace(
        model.card.provenance, model=model.card.name, hardware=runtime.hardware(), version=VERSION
    )
    return Run(
        name or model.card.name,
        {document.key: by_key[document.key] for document in corpus.documents},
        corpus.name,
        corpus.split,
        provenance,
        tuple(_notices(model.card, empty)),
    )


def _notices(card: ModelCard, empty: Sequence[str]) -> Iterator[Notice]:
    if card.unfinished:
        yield Notice(
            "unfinished_model",
            f"{card.name} has had {len(card.history)} of its {card.recipe.training.epochs} epochs. "
            "To finish it, run its train command again.",
        )
    if empty:
        yield Notice(
            "empty_document",
            f"No words in {counted(len(empty), 'document')} ({', '.join(empty[:3])}), so no "
            "entities. Check that the text is there.",
            len(empty),
            empty[0],
        )


def run_f1(run: Run, corpus: Corpus) -> float:
    """CoNLL F1 as a fraction. The model finds no singletons, so the gold's are dropped."""
    gold = {document.key: without_singletons(document.entities) for document in corpus.documents}
    return float(conll_f1(gold=gold, system={key: run.entities(key) for key in gold}))


def best_links(
    model: Model,
    documents: Sequence[Document],
    *,
    oracle: Oracle | None = None,
    cache: bool = False,
    advance: Advance | None = None,
) -> Iterator[Detection]:
    """Each document's candidates with their best antecedents, before the dummy has its say."""
    for passage, features in _with_features(model, documents, cache):
        with torch.inference_mode(), model.runtime.autocast():
            candidates = _link_in_windows(model, passage, features, oracle, advance)
        lengths = tuple(n for segment in passage.segments for n in segment.word_lengths)
        yield Detection(
            candidates, model.head.settings.max_width, None if model.frozen else lengths
        )


def span_scores(
    model: Model, documents: Sequence[Document], *, cache: bool = False
) -> Iterator[dict[Span, float]]:
    """The detector alone: the score of every span of up to L units, for each document."""
    for passage, features in _with_features(model, documents, cache):
        scores: dict[Span, float] = {}
        with torch.inference_mode(), model.runtime.autocast():
            for _, reading in _read_blocks(model, passage, features):
                table = model.head.detector.scan(reading, model.head.settings.max_width)
                cells = table.isfinite()
                spans = reading.passage.in_words(cells.nonzero().cumsum(1))
                for span, score in zip(spans, table[cells].tolist(), strict=True):
                    scores[span] = max(score, scores.get(span, score))
        yield scores


def _with_features(
    model: Model, documents: Iterable[Document], cache: bool
) -> Iterator[tuple[Passage, Iterator[Tensor]]]:
    """Each document with its segments' features, which must be used up before the next."""
    passages = map(model.passage, documents)
    if cache and model.frozen:
        for passage in passages:
            parts = (
                torch.split(cached_features(model.encoder, passage), [*passage.sizes])
                if passage
                else ()
            )
            yield passage, iter(parts)
        return
    ahead, behind = tee(passages)
    stream = model.encoder.stream(segment for passage in ahead for segment in passage.segments)
    for passage in behind:
        yield passage, islice(stream, len(passage.segments))


def _read_blocks(
    model: Model, passage: Passage, features: Iterator[Tensor]
) -> Iterator[tuple[range, Reading]]:
    settings, device = model.head.settings, model.runtime.device
    for block in blocks(passage, int(settings.window / settings.spans_per_word)):
        part = passage.part(block.start, block.stop, device)
        yield block, model.head.read(part, torch.cat([*islice(features, len(block))]).to(device))


def _link_in_windows(
    model: Model,
    passage: Passage,
    features: Iterator[Tensor],
    oracle: Oracle | None,
    advance: Advance | None,
) -> tuple[Candidate, ...]:
    """A long document comes in blocks. A block's antecedents are in it or in the block before."""
    head = model.head
    found: list[Candidate] = []
    before: tuple[range, Reading, Tensor] | None = None
    for block, reading in _read_blocks(model, passage, features):
        spans = head.select(reading, oracle)
        window, window_spans = reading, spans
        if before is not None:
            earlier_block, earlier, earlier_spans = before
            both = passage.part(earlier_block.start, block.stop, model.runtime.device)
            window = earlier.joined(reading, both)
            window_spans = torch.cat([earlier_spans, spans + len(earlier.passage)])
        before = block, reading, spans

        skip = len(window_spans) - len(spans)
        candidates = head.detector(window, window_spans)
        links = head.link(window, candidates, skip)
        scores, choices = links.scores.max(1)
        antecedents = links.antecedents.gather(1, choices[:, None])[:, 0] + len(found) - skip
        found += map(
            Candidate,
            reading.passage.in_words(spans),
            candidates.scores[skip:].tolist(),
            antecedents.masked_fill(scores.isinf(), -1).tolist(),
            scores.tolist(),
        )
        if advance:
            advance(sum(len(segment.words) for segment in reading.passage.segments))
    return tuple(found)
