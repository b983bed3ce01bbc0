"""Runs a model over documents of any length. The gold entities are never read."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, tee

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
from corefscope.neural.coarse_to_fine.network import Oracle, Pass
from corefscope.neural.devices import memory_advice
from corefscope.neural.encoding.features import cached_features
from corefscope.neural.encoding.passage import Passage, blocks
from corefscope.neural.model import TO_PREDICT_IN_LESS_MEMORY, Model
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.version import VERSION

Progress = Callable[[str, int, int], object]
"""Given the stage, how much of it is done, and its total."""


def ignore(*_: object) -> None:
    pass


def predict_run(
    model: Model,
    corpus: Corpus,
    *,
    name: str | None = None,
    oracle: Oracle | None = None,
    cache: bool = False,
    progress: Progress = ignore,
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
    advance: Callable[[int], object] = ignore,
) -> Iterator[Detection]:
    """Each document's candidates with their best antecedents, before the dummy has its say."""
    for passage, parts in _in_blocks(model, documents, cache):
        candidates: tuple[Candidate, ...] = ()
        found: Pass | None = None
        with torch.inference_mode(), model.runtime.autocast():
            for part, block in parts:
                first = len(candidates) - (len(found.spans) if found else 0)
                found = model.head(part, block, oracle, earlier=found)
                candidates += _with_best_links(found, first)
                advance(sum(len(segment.words) for segment in part.segments))
        lengths = tuple(n for segment in passage.segments for n in segment.word_lengths)
        yield Detection(
            candidates, model.head.settings.max_width, None if model.frozen else lengths
        )


def _with_best_links(found: Pass, first: int) -> tuple[Candidate, ...]:
    """`first` is the place in the document of the earliest candidate that could be linked to."""
    scores, choices = found.links.scores.max(1)
    antecedents = found.links.antecedents.gather(1, choices[:, None])[:, 0] + first
    columns = (found.scores, antecedents.masked_fill(scores.isinf(), -1), scores)
    spans = found.encoded.passage.in_words(found.spans)
    return tuple(map(Candidate, spans, *(column.tolist() for column in columns)))


def span_scores(
    model: Model, documents: Sequence[Document], *, cache: bool = False
) -> Iterator[dict[Span, float]]:
    """The detector alone: the score of every span of up to L units, for each document."""
    for _, parts in _in_blocks(model, documents, cache):
        scores: dict[Span, float] = {}
        with torch.inference_mode(), model.runtime.autocast():
            for part, block in parts:
                encoded = model.head.read(part, block)
                table = model.head.detector.scan(encoded, model.head.settings.max_width)
                cells = table.isfinite()
                spans = part.in_words(cells.nonzero().cumsum(1))
                for span, score in zip(spans, table[cells].tolist(), strict=True):
                    scores[span] = max(score, scores.get(span, score))
        yield scores


def _in_blocks(
    model: Model, documents: Iterable[Document], cache: bool
) -> Iterator[tuple[Passage, Iterator[tuple[Passage, Tensor]]]]:
    """Each document with its blocks and their features, to be used up before the next document."""
    settings, device = model.head.settings, model.runtime.device
    ahead, behind = tee(map(model.passage, documents))
    stream = model.encoder.stream(segment for passage in ahead for segment in passage.segments)
    if cache and model.frozen:
        wholes = (torch.split(cached_features(model.encoder, p), [*p.sizes]) for p in ahead if p)
        stream = chain.from_iterable(wholes)
    for passage in behind:
        runs = blocks(passage, int(settings.window / settings.spans_per_word))
        parts = (passage.part(run.start, run.stop, device) for run in runs)
        yield passage, ((p, torch.cat([*islice(stream, len(p.sizes))]).to(device)) for p in parts)
