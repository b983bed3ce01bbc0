"""Runs a model over documents of any length. The gold entities are never read."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from corefscope.documents import Corpus, Document, Prediction, Run, without_singletons
from corefscope.metrics import conll_f1
from corefscope.neural.batching import best_links
from corefscope.neural.catalog import ModelCard
from corefscope.neural.coarse_to_fine.network import Oracle
from corefscope.neural.devices import memory_advice
from corefscope.neural.model import TO_PREDICT_IN_LESS_MEMORY, Model
from corefscope.neural.weighing import Weighing
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.syntax.names import join_by_name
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
    """Run a model on a corpus.

    With `cache`, a frozen encoder's features are taken from disk, or put there.

    Under a launch of several processes each takes a share, and all get the whole run.
    """
    empty = [document.key for document in corpus.documents if not document.words]
    if len(empty) == len(corpus.documents):
        raise CorefscopeError(f"{corpus.label} has no words to predict on. Give it some text.")
    runtime = model.runtime
    own = corpus.documents[runtime.rank :: runtime.n_processes]
    bias = float(model.head.link_bias)
    # Probabilities that were fitted to the detector's candidates do not hold for an oracle's.
    calibration = model.card.calibration if oracle is None else None
    done = []
    n_words, words_done = sum(len(document.words) for document in own), 0

    def advance(words: int) -> None:
        nonlocal words_done
        words_done += words
        progress("Words read", words_done, n_words)

    with memory_advice(*TO_PREDICT_IN_LESS_MEMORY):
        for key, found in best_links(model, own, oracle=oracle, cache=cache, advance=advance):
            document = corpus.by_key[key]
            prediction = Weighing(document, found, bias).prediction(calibration)
            if oracle is None and _outgrows_the_window(model, document, prediction):
                prediction = replace(
                    prediction, entities=join_by_name(document, prediction.entities)
                )
            done.append((key, prediction))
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


def _outgrows_the_window(model: Model, document: Document, prediction: Prediction) -> bool:
    """Whether the linker could not look from the document's end back to its start."""
    units = prediction.detection and prediction.detection.word_units
    settings = model.head.settings
    return (
        sum(units) if units else len(document.words)
    ) > settings.window / settings.spans_per_word


def _notices(card: ModelCard, empty: Sequence[str]) -> Iterator[Notice]:
    if card.unfinished:
        yield Notice(
            "unfinished_model",
            f"{card.name} has been trained for only {len(card.history)} of its"
            f" {card.recipe.training.epochs} epochs.",
            flags="To finish it, run its train command again.",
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
