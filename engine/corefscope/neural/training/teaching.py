"""The teachers of a training job and the texts that they label. Nothing here needs torch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from corefscope.documents import Corpus, Document, fingerprint
from corefscope.neural.catalog import ModelCard, weights_digest
from corefscope.problems import CorefscopeError

_STRETCH = 100
"""Letters. Copies are looked for in stretches of this length, so that edits do not hide them."""
_SHORTEST = 30
"""A sentence of fewer letters may stand in another text by chance."""
_COPIED_SHARE = 0.2
"""Of a document's letters. Fewer may be a quotation or a licence that two texts share."""


@dataclass(frozen=True)
class Teaching:
    """Models that label some texts, for another model to learn from."""

    teachers: tuple[ModelCard, ...]
    texts: Corpus
    """Without any gold. Its name lists the corpora that it was gathered from."""

    @property
    def description(self) -> str:
        names = " and ".join(teacher.name for teacher in self.teachers)
        return f"{self.texts.name} (model-labelled by {names})"

    @cached_property
    def identities(self) -> list[str]:
        """For each teacher, a hash of all that its labels depend on."""
        return [
            fingerprint([weights_digest(teacher), teacher.signature, repr(teacher.calibration)])
            for teacher in self.teachers
        ]

    @cached_property
    def signature(self) -> str:
        texts = (document.key for document in self.texts.documents)
        return fingerprint([*self.identities, *texts])


def plan_teaching(
    teachers: Sequence[ModelCard],
    unlabelled: Sequence[Corpus],
    training: Corpus,
    scored: Sequence[Corpus],
) -> Teaching:
    """Gather each distinct text that has no gold in `training`, and refuse any that is `scored`."""
    for corpus in unlabelled:
        _check_unseen(corpus, scored)
    name = ", ".join(dict.fromkeys(corpus.label for corpus in unlabelled))
    given = [document for corpus in unlabelled for document in corpus.documents if document.words]
    annotated = {document.letters for document in training.documents}
    texts = {
        (key := _input_key(document)): replace(document, key=key, entities=(), question=None)
        for document in given
        if document.letters not in annotated
    }
    if not texts:
        cause = f"is in {training.label} already" if given else "is empty"
        raise CorefscopeError(f"Every text of {name} {cause}, so a teacher has nothing to label.")
    # In the order of their keys, so that the order of the files changes nothing.
    return Teaching(tuple(teachers), Corpus(name, tuple(texts[key] for key in sorted(texts))))


def _check_unseen(unlabelled: Corpus, scored: Sequence[Corpus]) -> None:
    """Refuse texts that hold all or much of a document that the model will be scored on."""
    texts = {document.letters: document.key for document in unlabelled.documents}
    together = " ".join(texts)
    for part in scored:
        for document in (each for each in part.documents if each.words):
            letters, copied = document.letters, _copied_parts(document, together)
            too_many = max(2 * _STRETCH, _COPIED_SHARE * len(letters))
            if letters in texts or sum(map(len, copied)) >= too_many:
                key = texts.get(letters) or next(texts[t] for t in texts if copied[0] in t)
                raise CorefscopeError(
                    f"The text {key} of {unlabelled.label} holds all or part of the document"
                    f" {document.key} of {part.label}. The model is scored on {part.label}, so it"
                    " must not be taught on any of its documents. Take them out of the unlabelled"
                    " texts."
                )


def _copied_parts(document: Document, texts: str) -> list[str]:
    """The parts of a document that stand in `texts`: its stretches, or else its sentences."""
    letters = document.letters
    stretches = (letters[at : at + _STRETCH] for at in range(0, len(letters), _STRETCH))
    sentences = ("".join(document.words[a : b + 1]).casefold() for a, b in document.sentences)
    found = (
        [part for part in parts if len(part) >= _SHORTEST and part in texts]
        for parts in (stretches, sentences)
    )
    return max(found, key=lambda parts: sum(map(len, parts)))


def _input_key(document: Document) -> str:
    """Hash all that a model reads of a document."""
    layers = document.sentence_starts, document.speakers, document.genre
    return fingerprint([document.fingerprint, repr(layers)])
