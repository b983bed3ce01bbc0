"""Spans, documents, corpora and runs: frozen, plain and free of I/O.

Offsets count a document's words from 0, and include the end. Readers, writers and the encoder
convert to and from anything else.
"""

import hashlib
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from corefscope.problems import CorefscopeError, Notice, counted, worded


class Span(NamedTuple):
    """Words `start` to `end` of a document, both included. Spans sort earliest first."""

    start: int
    end: int

    @property
    def width(self) -> int:
        return self.end - self.start + 1


Entity = tuple[Span, ...]
Clustering = tuple[Entity, ...]


def clustering(entities: Iterable[Iterable[Sequence[int]]]) -> Clustering:
    """Entities in canonical order: mentions earliest first, entities by their first mention."""
    ordered = (tuple(sorted(Span(start, end) for start, end in entity)) for entity in entities)
    return tuple(sorted(entity for entity in ordered if entity))


def without_singletons(entities: Clustering) -> Clustering:
    return tuple(entity for entity in entities if len(entity) > 1)


def fingerprint(words: Iterable[str]) -> str:
    """Identifies a text without revealing it."""
    return hashlib.sha256("\x1f".join(words).encode("utf-8", "surrogatepass")).hexdigest()[:16]


@dataclass(frozen=True)
class Document:
    """A text with its gold entities. Each optional layer has one value per word, or is None."""

    key: str
    words: tuple[str, ...]
    sentence_starts: tuple[int, ...] = (0,)
    entities: Clustering = ()
    """In canonical order (see `clustering`), with no span twice."""
    genre: str = ""
    speakers: tuple[str, ...] | None = None
    tags: tuple[str, ...] | None = None
    """Part-of-speech tags of the treebank's own set: Penn tags for English."""
    universal_tags: tuple[str, ...] | None = None
    tree_bits: tuple[str, ...] | None = None
    """Constituency trees as in the CoNLL-2012 parse column: `(TOP(S(NP*`, `*)`."""
    governors: tuple[int, ...] | None = None
    """Each word's dependency head as an offset into the document; -1 for a root."""
    relations: tuple[str, ...] | None = None
    named_entities: Mapping[Span, str] = field(default_factory=dict)
    """Named-entity labels, or the corpus's own entity types, by span."""

    def __repr__(self) -> str:
        words, entities = len(self.words), len(self.entities)
        size = f"{counted(words, 'word')}, {counted(entities, 'entity', 'entities')}"
        return f"<Document {self.key}: {size}>"

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.words)

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        bounds = pairwise((*self.sentence_starts, len(self.words)))
        return tuple(Span(start, stop - 1) for start, stop in bounds if stop > start)

    def sentence_of(self, word: int) -> int:
        """The 0-based index of the sentence that holds a word."""
        return bisect_right(self.sentence_starts, word) - 1

    def text(self, span: Span) -> str:
        return " ".join(self.words[span.start : span.end + 1])


@dataclass(frozen=True)
class Corpus:
    """Documents with distinct keys. Plain text is a corpus with no entities."""

    name: str
    documents: tuple[Document, ...] = field(repr=False)
    splits: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    """Document keys by split name."""
    split: str | None = None
    """The split that `documents` was narrowed to."""
    format: str = ""
    """The format that it was read from."""
    conventions: str = ""
    """The annotation scheme, where known: `ontonotes`, `gum`, `litbank`."""
    credit: str = field(default="", repr=False)
    origin: str = field(default="", repr=False)
    """The repository and commit that it was fetched from."""
    notices: tuple[Notice, ...] = field(default=(), repr=False)
    holds_predictions: bool = field(default=False, repr=False, compare=False)
    """Whether the file that it was just read from has a system's entities too."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)

    @property
    def label(self) -> str:
        """`name`, or `name:split`."""
        return f"{self.name}:{self.split}" if self.split else self.name

    @cached_property
    def by_key(self) -> Mapping[str, Document]:
        return {document.key: document for document in self.documents}

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the words and the gold entities, whatever the order of the documents."""
        return fingerprint(
            sorted(
                f"{doc.fingerprint}{[[(start, end) for start, end in e] for e in doc.entities]}"
                for doc in self.documents
            )
        )

    def select(self, split: str) -> "Corpus":
        """The documents of one split."""
        if split not in self.splits:
            known = f"It has: {', '.join(self.splits)}." if self.splits else "It has no splits."
            raise CorefscopeError(f"The corpus {self.name} has no split {split!r}. {known}")
        keys = set(self.splits[split])
        documents = tuple(document for document in self.documents if document.key in keys)
        return replace(self, documents=documents, splits={split: self.splits[split]}, split=split)


class Candidate(NamedTuple):
    """A span that the detector kept, and what the linker did with it."""

    span: Span
    mention_score: float
    antecedent: int
    """An index into the same document's candidates; -1 for the dummy."""
    link_score: float
    """The score of the best real antecedent, chosen or not; 0 where there is none."""


@dataclass(frozen=True)
class Detection:
    """What our own engine saw in one document: enough to say whose fault a missed mention is."""

    candidates: tuple[Candidate, ...]
    max_width: int
    """L, in the model's units."""
    word_units: tuple[int, ...] | None = None
    """Units in each word, for a model that counts subtokens; None where a unit is a word."""


@dataclass(frozen=True)
class Prediction:
    """A system's entities for one document, in the gold's word offsets."""

    entities: Clustering
    """In canonical order (see `clustering`), with no span twice."""
    fingerprint: str
    """Of the words that the offsets count."""
    detection: Detection | None = None


@dataclass(frozen=True)
class Provenance:
    """Where a run came from. What is unknown stays empty."""

    source: str = ""
    """The name of the imported file, without its folder."""
    model: str = ""
    encoder: str = ""
    encoder_parameters: int | None = None
    frozen: bool | None = None
    segment_length: int | None = None
    recipe: str = ""
    seed: int | None = None
    training_data: str = ""
    training_conventions: str = ""
    training_fingerprints: tuple[str, ...] = field(default=(), repr=False)
    oracle: str = ""
    """For a run that was helped by the gold, how. Never chosen by default, never ranked."""
    command: str = ""
    hardware: str = ""
    version: str = ""


@dataclass(frozen=True)
class Run:
    """One system's output, stand-off: it holds no corpus text."""

    name: str
    predictions: Mapping[str, Prediction] = field(repr=False)
    """By the gold document's key. A gold document that is absent is scored as empty."""
    corpus: str = ""
    split: str | None = None
    provenance: Provenance = field(default_factory=Provenance, repr=False)
    notices: tuple[Notice, ...] = field(default=(), repr=False)

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)

    def entities(self, key: str) -> Clustering:
        prediction = self.predictions.get(key)
        return prediction.entities if prediction else ()
