"""Runs teachers over unlabelled texts, and keeps their labels so that no text is read twice."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from corefscope.documents import Clustering, Corpus, Document, Prediction, Run, fingerprint
from corefscope.folders import cache_folder
from corefscope.formats.atomic import write_atomic
from corefscope.neural.catalog import ModelCard
from corefscope.neural.encoding.encoder import Encoder
from corefscope.neural.model import load_model
from corefscope.neural.prediction import Progress, predict_run
from corefscope.neural.training.teaching import Teaching
from corefscope.problems import CorefscopeError
from corefscope.store.files.run_file import encode_run, read_run_file

_WORDS_BETWEEN_SAVES = 5000


class TaughtText(NamedTuple):
    """An unlabelled text, with the entities that each teacher finds in it."""

    document: Document
    entities: Sequence[Clustering]


def labelled_texts(teaching: Teaching, student: Encoder, progress: Progress) -> list[TaughtText]:
    """Label every text with every teacher, on the student's device and in its precision."""
    documents = teaching.texts.documents
    opinions = [
        _labels(teacher, identity, documents, student, progress)
        for teacher, identity in zip(teaching.teachers, teaching.identities, strict=True)
    ]
    return [TaughtText(d, [labels[d.key] for labels in opinions]) for d in documents]


def _labels(
    teacher: ModelCard,
    identity: str,
    documents: Sequence[Document],
    student: Encoder,
    progress: Progress,
) -> dict[str, Clustering]:
    """Find one teacher's entities in each document, or read them from the cache.

    They are cached as a run's file, which holds none of the document's text.
    """
    runtime = student.runtime
    folder = cache_folder("labels") / fingerprint([identity, runtime.precision])
    labels = {}
    for document in documents:
        with suppress(CorefscopeError, KeyError):  # A missing or damaged file is made anew.
            run = read_run_file(folder / f"{document.key}.json")
            labels[document.key] = run.predictions[document.key].entities
    if not (missing := [document for document in documents if document.key not in labels]):
        return labels

    model = load_model(teacher.folder, device=str(runtime.device), precision=runtime.precision)
    shares_encoder = teacher.recipe.encoder == student.settings  # Then one reading serves both.
    for part in _parts(missing, _WORDS_BETWEEN_SAVES * runtime.n_processes):
        progress(f"Labelling with {teacher.name}", len(labels), len(documents))
        run = predict_run(model, Corpus("texts", part), cache=shares_encoder)
        for key, prediction in run.predictions.items():
            labels[key] = prediction.entities
            if runtime.rank == 0:
                alone = Run(
                    run.name, {key: Prediction(prediction.entities, prediction.fingerprint)}
                )
                write_atomic(folder / f"{key}.json", encode_run(alone))
    return labels


def _parts(documents: Sequence[Document], n_words: int) -> Iterator[tuple[Document, ...]]:
    start = words = 0
    for stop, document in enumerate(documents, start=1):
        words += len(document.words)
        if words >= n_words or stop == len(documents):
            yield tuple(documents[start:stop])
            start, words = stop, 0
