"""A text with its gold entities, and a corpus of them."""

import hashlib
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from numbers import Integral
from typing import NamedTuple

from corefscope.documents.mentions import (
    Clustering,
    Entity,
    Mention,
    Span,
    mention_id,
    mention_text,
)
from corefscope.documents.questions import Question
from corefscope.problems import CorefscopeError, Notice, counted, worded

ANALYSIS = re.compile(r"(?<=[^#])(?:#[^#]*+){3}\Z")
"""Arabic OntoNotes follows a word with its lemma and two transliterations."""


def fingerprint(words: Iterable[str]) -> str:
    """Hash some words, to identify a text without revealing it."""
    return hashlib.sha256("\x1f".join(words).encode("utf-8", "surrogatepass")).hexdigest()[:16]


class Original(NamedTuple):
    """A document as running text, and where each of its words lies in that text."""

    text: str
    bounds: tuple[tuple[int, int], ...]
    """For each word, its first character and the one after its last."""

    def characters(self, span: Span) -> tuple[int, int]:
        """The span's offsets in characters, with the end excluded, as in a slice."""
        return self.bounds[span.start][0], self.bounds[span.end][1]

    def slice(self, span: Span) -> str:
        start, stop = self.characters(span)
        return self.text[start:stop]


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
    heads: Mapping[Span, int] = field(default_factory=dict)
    """The head word of each mention for which the file names one."""
    language: str = ""
    """An ISO 639 code, such as `cs`, where the file or the user gave one."""
    original: Original | None = None
    """For a plain text, the untouched text that the words were cut from."""
    question: Question | None = None
    """A partial gold. `entities` is then empty, so that no clustering metric takes it as whole."""

    def __repr__(self) -> str:
        words, entities = len(self.words), len(self.entities)
        size = f"{counted(words, 'word')}, {counted(entities, 'entity', 'entities')}"
        return f"<Document {self.key}: {size}>"

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self.words)

    @cached_property
    def letters(self) -> str:
        """The text without case or spaces, so that any tokenisation gives the same."""
        return "".join(self.words).casefold()

    @cached_property
    def fingerprints(self) -> tuple[str, str]:
        """Its fingerprint, and that of its `letters`. A training document is known by either."""
        return self.fingerprint, fingerprint([self.letters])

    @cached_property
    def forms(self) -> tuple[str, ...]:
        """The words as a reader should see them, without any `ANALYSIS`."""
        analysed = sum(map(bool, map(ANALYSIS.search, self.words[:10]))) > len(self.words[:10]) / 2
        return tuple(ANALYSIS.sub("", word) for word in self.words) if analysed else self.words

    @cached_property
    def sentences(self) -> tuple[Span, ...]:
        bounds = pairwise((*self.sentence_starts, len(self.words)))
        return tuple(Span(start, stop - 1) for start, stop in bounds if stop > start)

    def sentence_of(self, word: int) -> int:
        """The 0-based index of the sentence that holds a word."""
        return bisect_right(self.sentence_starts, word) - 1

    def text(self, span: Sequence[int]) -> str:
        """The words of a span, or of any pair of word offsets with the end included."""
        return mention_text(self.forms, span if isinstance(span, Span) else self._span(span))

    def _span(self, pair: object) -> Span:
        match pair:
            case (Integral() as start, Integral() as end):
                if 0 <= int(start) <= int(end) < len(self.words):
                    return Span(int(start), int(end))
        raise CorefscopeError(
            f"{pair!r:.60} is no span of {self.key}. Give its first and its last word, each from"
            f" 0 to {len(self.words) - 1:,}."
        )


@dataclass(frozen=True)
class Corpus:
    """A set of documents, with their gold entities if they have any.

    It has a `name` and `documents`. Each document has a distinct `key`, `words`, `entities` and
    `text(span)`. An entity is a tuple of `(start, end)` spans, which count words from 0 and include
    the end. A mention that is a zero or has a gap also has `zero` and `parts`.
    """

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
    marks_training: bool = field(default=False, repr=False, compare=False)
    """Whether the file that it was just read from marks some documents as `trained_on`."""

    @property
    def warnings(self) -> tuple[str, ...]:
        return worded(self.notices)

    @property
    def label(self) -> str:
        """The corpus's `name`, or `name:split` for one split of it."""
        return f"{self.name}:{self.split}" if self.split else self.name

    @property
    def is_partial(self) -> bool:
        """Whether its gold is a question about each passage, as GAP's is, and not entities."""
        return any(document.question for document in self.documents)

    @property
    def partial_note(self) -> str:
        """The message to show when a partial gold is used where whole entities are needed."""
        return (
            f"{self.label} labels only two names for each pronoun, so it has no CoNLL F1 and no"
            " errors of the seven types: those need a gold with whole entities."
        )

    @cached_property
    def by_key(self) -> Mapping[str, Document]:
        return {document.key: document for document in self.documents}

    @cached_property
    def fingerprint(self) -> str:
        """Identifies the words and the gold entities, whatever the order of the documents."""
        return fingerprint(sorted(map(_with_gold, self.documents)))

    def select(self, split: str) -> "Corpus":
        """The documents of one split."""
        if split not in self.splits:
            known = f"It has: {', '.join(self.splits)}." if self.splits else "It has no splits."
            raise CorefscopeError(f"The corpus {self.name} has no split {split!r}. {known}")
        keys = set(self.splits[split])
        documents = tuple(document for document in self.documents if document.key in keys)
        return replace(self, documents=documents, splits={split: self.splits[split]}, split=split)


def _with_gold(document: Document) -> str:
    if question := document.question:
        return f"{document.fingerprint}{_spelt(question.spans)}{list(question.answer)}"
    return f"{document.fingerprint}[{', '.join(map(_spelt, document.entities))}]"


def _spelt(entity: Entity) -> str:
    """As Python prints a list of pairs, which the signatures that users have noted depend on."""
    spans = [
        repr((mention_id(span), span.zero and span.zero.dependencies))
        if isinstance(span, Mention)
        else f"({span[0]}, {span[1]})"
        for span in entity
    ]
    return f"[{', '.join(spans)}]"
