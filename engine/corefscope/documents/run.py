"""A system's output, and where it came from."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from corefscope.documents.corpus import Document
from corefscope.documents.links import Links
from corefscope.documents.mentions import Clustering, Span
from corefscope.documents.questions import Choice
from corefscope.problems import Notice, worded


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
    """The candidates that one of our models kept in a document, to explain its missed mentions."""

    candidates: tuple[Candidate, ...]
    max_width: int
    """L, in the model's units."""
    word_units: tuple[int, ...] | None = None
    """Units in each word, for a model that counts subtokens; None where a unit is a word."""


@dataclass(frozen=True)
class Alignment:
    """How a system's text differed from the gold's, in one document."""

    changed: tuple[int, ...] = ()
    """The gold's words that the system changed or skipped, or beside which it put others."""
    unplaced: int = 0
    """Mentions whose place in the gold's words could not be found."""
    stops_at: int | None = None
    """The first gold word that a text which was cut off does not reach."""
    refused: bool = False


@dataclass(frozen=True)
class Prediction:
    """A system's entities for one document, in the gold's word offsets."""

    entities: Clustering
    """In canonical order (see `clustering`), with no span twice."""
    fingerprint: str
    """Of the words that the offsets count."""
    detection: Detection | None = None
    heads: Mapping[Span, int] = field(default_factory=dict)
    """The head word of each mention for which the file names one."""
    alignment: Alignment | None = None
    """None where the text was the gold's."""
    answer: str = field(default="", repr=False)
    """A language model's answer as it came. It holds corpus text, so no run's file has it."""
    links: Links = field(default_factory=dict, repr=False)
    """Empty if the system does not say which antecedents it chose."""
    choice: Choice | None = None
    """The answer to a partial gold's question, from a system that gave only that."""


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
    taught_on: str = ""
    """The unlabelled texts that it learnt from too, and the teachers that labelled them."""
    training_fingerprints: tuple[str, ...] = field(default=(), repr=False)
    """Of the training data's documents, and of those that it was taught on.

    A document may have both of its `fingerprints` here.
    """
    oracle: str = ""
    """For a run that was helped by the gold, how. Never chosen by default, never ranked."""
    command: str = ""
    hardware: str = ""
    version: str = ""
    system: str = ""
    """What it is one run of. Seeds and checkpoints of a system share this name."""
    step: int | None = None
    """For a checkpoint, how far training had come: its epoch or step."""
    credit: str = field(default="", repr=False)
    """For a run that others published: its authors, source and licence."""
    words_per_second: float | None = field(default=None, compare=False)
    """How fast the system read this corpus, apart from loading one of our models."""


@dataclass(frozen=True)
class Run:
    """One system's output on a corpus.

    It holds offsets and no corpus text. It has a `name`, and a `provenance` that says how it was
    made.
    """

    name: str
    predictions: Mapping[str, Prediction] = field(repr=False)
    """By the gold document's key. A gold document that is absent is scored as empty."""
    corpus: str = ""
    split: str | None = None
    provenance: Provenance = field(default_factory=Provenance, repr=False)
    notices: tuple[Notice, ...] = field(default=(), repr=False)
    declares_documents: bool = False
    """Whether it was meant for its own documents only, and so is scored on those."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)

    def was_trained_on(self, document: Document) -> bool:
        """Whether the run's model is known to have been trained on this text."""
        return bool(self._trained_on) and not self._trained_on.isdisjoint(document.fingerprints)

    @cached_property
    def _trained_on(self) -> frozenset[str]:
        return frozenset(self.provenance.training_fingerprints)

    def entities(self, key: str) -> Clustering:
        """Return the run's entities in the document with this key."""
        prediction = self.predictions.get(key)
        return prediction.entities if prediction else ()
