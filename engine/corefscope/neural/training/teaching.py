"""The teachers of a training job and the texts that they label. Nothing here needs torch."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from corefscope.documents import Corpus, Document, fingerprint
from corefscope.neural.catalog import WEIGHTS, ModelCard
from corefscope.problems import CorefscopeError, InputError, counted


@dataclass(frozen=True)
class Teaching:
    """Models that label some texts, for another model to learn from."""

    teachers: tuple[ModelCard, ...]
    texts: Corpus
    """Without any gold. Its name lists the corpora that it was gathered from."""

    @property
    def description(self) -> str:
        names = " and ".join(teacher.name for teacher in self.teachers)
        return f"{self.texts.name}, model-labelled by {names}"

    @cached_property
    def signature(self) -> str:
        texts = (document.key for document in self.texts.documents)
        return fingerprint([*map(identity, self.teachers), *texts])


def plan_teaching(
    teachers: Sequence[ModelCard],
    unlabelled: Sequence[Corpus],
    training: Corpus,
    scored: Sequence[Corpus],
) -> Teaching:
    """Gather each distinct text that has no gold in `training`.

    A text that the model will be scored on is refused, even if it is cut into other words.
    """
    for part in scored:
        held_out = _letters(part.documents)
        for corpus in unlabelled:
            if both := [
                key for text, key in _letters(corpus.documents).items() if text in held_out
            ]:
                raise CorefscopeError(
                    f"The unlabelled texts ({corpus.label}) hold {counted(len(both), 'document')}"
                    f" of {part.label}, such as {both[0]}. The model is scored on {part.label}, so"
                    " it must not be taught on them. Take them out."
                )
    annotated = _letters(training.documents)
    texts = {
        (key := _input_key(document)): replace(document, key=key, entities=(), question=None)
        for corpus in unlabelled
        for document in corpus.documents
        if document.words and "".join(document.words) not in annotated
    }
    name = " and ".join(dict.fromkeys(corpus.label for corpus in unlabelled))
    if not texts:
        raise CorefscopeError(
            f"There is no text in {name} that is not in {training.label} already, so a teacher has"
            " nothing to label."
        )
    # In the order of their keys, so that the order of the files changes nothing.
    return Teaching(tuple(teachers), Corpus(name, tuple(texts[key] for key in sorted(texts))))


def identity(teacher: ModelCard) -> str:
    """Hash all that a teacher's labels depend on, since its name can pass to another model."""
    path = teacher.folder / WEIGHTS
    try:
        with path.open("rb") as file:
            weights = hashlib.file_digest(file, "sha256").hexdigest()
    except OSError as error:
        raise InputError(path, None, f"it cannot be read ({error}). Copy it again.") from error
    return fingerprint([weights, teacher.signature, repr(teacher.calibration)])


def _letters(documents: Iterable[Document]) -> dict[str, str]:
    """Each document's key, by its text without spaces."""
    return {"".join(document.words): document.key for document in documents if document.words}


def _input_key(document: Document) -> str:
    """Hash all that a model reads of a document."""
    layers = document.sentence_starts, document.speakers, document.genre
    return fingerprint([document.fingerprint, repr(layers)])
