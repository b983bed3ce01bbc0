"""Choosing each document's source of syntax, and describing mentions from it."""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from itertools import chain, islice
from typing import Literal, NamedTuple

from corefscope.documents import Corpus, Document, Span
from corefscope.options import SyntaxChoice
from corefscope.problems import CorefscopeError
from corefscope.syntax import english, phrases, spacy_parser
from corefscope.syntax.dependencies import dependency_head
from corefscope.syntax.trees import Trees

MentionType = Literal["name", "nominal", "pronoun"]
SyntaxSource = Literal["trees", "dependencies", "spacy", "words"]

_DESCRIPTIONS: dict[SyntaxSource, str] = {
    "trees": "the corpus's constituency trees",
    "dependencies": "the corpus's dependencies and tags",
    "spacy": f"spaCy's {spacy_parser.MODEL}",
    "words": "English word lists and capitalisation",
}
_PRONOUN_TAGS = frozenset({"PRP", "PRP$", "WP", "WP$", "WDT", "WRB", "DT", "PRON", "DET"})
_NAME_TAGS = frozenset({"NNP", "NNPS", "PROPN"})
_PENN_TELLTALES = frozenset({"NN", "NNS", "NNP", "PRP", "DT"})
_LANGUAGE_SAMPLE = 5000


class MentionSyntax(NamedTuple):
    head: int
    """An offset into the document."""
    type: MentionType
    text: str
    head_word: str
    """In lower case, and never a possessive marker, which would say nothing."""


class DocumentSyntax:
    """One document's mentions, described as they are asked for."""

    def __init__(self, document: Document, source: SyntaxSource, *, in_english: bool) -> None:
        self.source = source
        self._document = spacy_parser.parse(document) if source == "spacy" else document
        penn, universal = self._document.tags, self._document.universal_tags
        if not penn or _PENN_TELLTALES.isdisjoint(penn) or (universal and not in_english):
            penn = None
        self._tags = penn or universal or english.guess_tags(document)
        # French "me" and Czech "my" are no English pronouns: with UD tags, the tags decide alone.
        self._pronouns = english.PRONOUNS if in_english or not universal else frozenset()
        bits = document.tree_bits if source == "trees" else None
        self._trees = Trees(bits, self._tags) if bits else None
        self._mentions: dict[Span, MentionSyntax] = {}

    def is_pronoun(self, span: Span) -> bool:
        return span.start == span.end and (
            self._tags[span.start] in _PRONOUN_TAGS
            or self._document.words[span.start].lower() in self._pronouns
        )

    def head(self, span: Span) -> int:
        if span.start == span.end:
            return span.start
        if self._trees:
            return self._trees.head(span)
        if self.source != "words" and self._document.governors:
            return dependency_head(self._document.words, self._document.governors, span)
        return english.guess_head(self._document.words, span)

    def mention(self, span: Span) -> MentionSyntax:
        if span not in self._mentions:
            head = self.head(span)
            kind: MentionType = "name" if self._tags[head] in _NAME_TAGS else "nominal"
            possessive = self._tags[head] == "POS" and head > span.start
            word = self.head(Span(span.start, head - 1)) if possessive else head
            self._mentions[span] = MentionSyntax(
                head,
                "pronoun" if self.is_pronoun(span) else kind,
                self._document.text(span),
                self._document.words[word].lower(),
            )
        return self._mentions[span]

    def phrase_label(self, span: Span) -> str:
        """One of `phrases.LABELS`."""
        if self._trees:
            return phrases.label_from_tree(self._trees.label(span))
        words = slice(span.start, span.end + 1)
        return phrases.label_from_tags(self._document.words[words], self._tags[words])


class CorpusSyntax:
    """Syntax by document key. Nothing is parsed, nor spaCy imported, until a document is used."""

    def __init__(self, corpus: Corpus, choice: SyntaxChoice = "auto") -> None:
        self._corpus = corpus
        self._choice = choice
        self._documents: dict[str, DocumentSyntax] = {}
        self._entity_types: dict[str, Mapping[Span, str]] = {}
        words = chain.from_iterable(document.words for document in corpus.documents)
        self.in_english = english.is_english(list(islice(words, _LANGUAGE_SAMPLE)))
        self._sources = {document.key: self._choose(document) for document in corpus.documents}

    def __getitem__(self, key: str) -> DocumentSyntax:
        if key not in self._documents:
            self._documents[key] = DocumentSyntax(
                self._corpus.by_key[key], self._sources[key], in_english=self.in_english
            )
        return self._documents[key]

    @cached_property
    def _used(self) -> list[SyntaxSource]:
        return [source for source, _ in Counter(self._sources.values()).most_common()]

    @property
    def source(self) -> str:
        """`trees`, `dependencies`, `spacy` or `words`; joined by `+` where documents differ."""
        return "+".join(self._used)

    @property
    def note(self) -> str:
        sources = " or, for some documents, ".join(_DESCRIPTIONS[source] for source in self._used)
        note = f"Heads and mention types come from {sources}."
        if "words" not in self._used or self._choice == "words":
            return note
        if self.in_english:
            return f"{note} spaCy would do better: {spacy_parser.INSTALL}"
        return f"{note} The text does not look English: supply CoNLL-U with UD tags to trust them."

    @cached_property
    def entity_type_source(self) -> Literal["corpus", "spacy", "none"]:
        if any(document.named_entities for document in self._corpus.documents):
            return "corpus"
        usable = self._choice != "words" and self.in_english and spacy_parser.model_version()
        return "spacy" if usable else "none"

    @property
    def entity_type_note(self) -> str:
        return {
            "corpus": "Entity types are the corpus's own.",
            "spacy": f"The corpus has no entity types; these come from {_DESCRIPTIONS['spacy']}.",
            "none": "The corpus has no entity types and spaCy is not in use, so all are unknown.",
        }[self.entity_type_source]

    def entity_types(self, key: str) -> Mapping[Span, str]:
        """Named-entity labels by exact span."""
        document = self._corpus.by_key[key]
        if self.entity_type_source != "spacy":
            return document.named_entities
        if key not in self._entity_types:
            self._entity_types[key] = spacy_parser.named_entities(document)
        return self._entity_types[key]

    def _choose(self, document: Document) -> SyntaxSource:
        has_model = spacy_parser.model_version() is not None
        at_hand: dict[SyntaxSource, bool] = {
            "trees": bool(document.tags and any("(" in bit for bit in document.tree_bits or ())),
            "dependencies": bool(document.governors),
            "spacy": has_model and (self.in_english or self._choice == "spacy"),
            "words": True,
        }
        if self._choice == "auto":
            return next(source for source, there in at_hand.items() if there)
        if at_hand[self._choice]:
            return self._choice
        if self._choice == "spacy":
            raise CorefscopeError(f"spaCy's model is not installed. Run: {spacy_parser.INSTALL}")
        raise CorefscopeError(
            f"The document {document.key} of {self._corpus.label} has no {self._choice}."
            " Leave the syntax source on auto to use the best that there is."
        )
