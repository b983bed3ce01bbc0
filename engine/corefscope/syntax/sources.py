"""Choosing each document's source of syntax, by what it has and by its language."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Literal

from corefscope.documents import Corpus, Document, Span
from corefscope.options import SyntaxChoice
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.syntax import english, spacy_parser, tag_sets
from corefscope.syntax.language import language_name, languages
from corefscope.syntax.mentions import HEAD_RULES, DocumentSyntax, SyntaxSource

_DESCRIPTIONS = {
    "trees": "the corpus's constituency trees",
    "dependencies": "the corpus's dependencies and tags",
    "words": "English word lists and capitalisation",
}
_PENN_TELLTALES = frozenset({"NN", "NNS", "NNP", "PRP", "DT"})


class CorpusSyntax:
    """Syntax by document key. Nothing is parsed, nor spaCy imported, until a document is used."""

    def __init__(self, corpus: Corpus, choice: SyntaxChoice = "auto") -> None:
        self._corpus = corpus
        self._choice = choice
        self._documents: dict[str, DocumentSyntax] = {}
        self._entity_types: dict[str, Mapping[Span, str]] = {}
        self._sources = {document.key: self._choose(document) for document in corpus.documents}

    def __getitem__(self, key: str) -> DocumentSyntax:
        if key not in self._documents:
            self._documents[key] = self._describe(self._corpus.by_key[key], None)
        return self._documents[key]

    def prepare(
        self, progress: Callable[[int, int], object], *, entity_types: bool = False
    ) -> None:
        """Run spaCy wherever it will be needed, reporting the words done and the words in all."""
        documents = self._corpus.documents
        to_parse = [d for d in documents if d.key not in self._documents and self._is_parsed(d)]
        untyped = [d for d in documents if d.key not in self._entity_types and self._model(d)]
        to_type = untyped if entity_types and self.entity_type_source == "spacy" else []
        total, done = sum(len(document.words) for document in (*to_parse, *to_type)), 0

        def advance(words: int) -> None:
            nonlocal done
            done += words
            progress(done, total)

        for document in to_parse:
            self._documents[document.key] = self._describe(document, advance)
        for document in to_type:
            found = spacy_parser.named_entities(document, self._model(document), advance)
            self._entity_types[document.key] = found

    @cached_property
    def _languages(self) -> Mapping[str, str]:
        """A score on a gold with UD's layers never asks."""
        return languages(self._corpus.documents)

    def language(self, key: str) -> str:
        """Give a document's language as an ISO 639 code, or "" if it is too short to tell."""
        return self._languages[key]

    @property
    def languages(self) -> list[str]:
        """The corpus's languages, commonest first."""
        return _commonest(filter(None, self._languages.values()))

    def source_of(self, key: str) -> SyntaxSource:
        return self._sources[key]

    @cached_property
    def source(self) -> str:
        """Where the syntax came from: a `SyntaxSource`, or several joined by `+`."""
        return "+".join(_commonest(self._sources.values()))

    def described(self, source: str) -> str:
        """A `SyntaxSource` in words."""
        parsed = (d for d in self._corpus.documents if self._sources[d.key] == "spacy")
        return self._spacy(parsed) if source == "spacy" else _DESCRIPTIONS[source]

    @cached_property
    def note(self) -> str:
        used = [source for source in self.source.split("+") if source != "none"]
        sources = " or, for some documents, ".join(map(self.described, used))
        notes = [f"Heads and mention types come from {sources}."] if used else []
        if "words" in used and self._choice != "words":
            untold = any(not self._languages[k] for k, s in self._sources.items() if s == "words")
            notes.append(
                "The text is too short to tell its language."
                if untold
                else f"spaCy would be more accurate: {spacy_parser.INSTALL}"
            )
        return " ".join(filter(None, [*notes, self.caveat]))

    @property
    def knows_types(self) -> bool:
        """Whether any document's mentions have types."""
        return any(map(self._has_types, self._corpus.documents))

    @property
    def caveat(self) -> str:
        """A caution for figures that use mention types, if some types are unknown."""
        return " ".join(notice.message for notice in self.notices)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        documents = self._corpus.documents
        unknown = [d.key for d in documents if not self._has_types(d)]
        if not unknown:
            return ()
        codes = _commonest(self._languages[key] for key in unknown)
        named = " and ".join(map(language_name, codes[:3]))
        headless = any(self._sources[key] == "none" for key in unknown)
        share = f"{len(unknown):,} of {counted(len(documents), 'document')}"
        text = (
            f"Mention types{' and heads' if headless else ''} are unknown in {share}: the text is"
            f" {named}, and there are no readable part-of-speech tags and no spaCy model for it. No"
            " mention there counts as a name, a nominal or a pronoun."
        )
        flags = (
            "Give CoNLL-U with UD tags, or install spaCy's model for the language."
            " If the language is wrong, set --language."
        )
        return (Notice("unknown_mention_types", text, len(unknown), unknown[0], flags=flags),)

    @cached_property
    def entity_type_source(self) -> Literal["corpus", "spacy", "none"]:
        if any(document.named_entities for document in self._corpus.documents):
            return "corpus"
        return "spacy" if any(map(self._model, self._corpus.documents)) else "none"

    @property
    def entity_type_note(self) -> str:
        spacy = self._spacy(self._corpus.documents)
        return {
            "corpus": "Entity types are the corpus's own.",
            "spacy": f"The corpus has no entity types; these come from {spacy}.",
            "none": "The corpus has no entity types and spaCy is not in use, so all are unknown.",
        }[self.entity_type_source]

    def entity_types(self, key: str) -> Mapping[Span, str]:
        """Named-entity labels by exact span."""
        document = self._corpus.by_key[key]
        if self.entity_type_source != "spacy" or not self._model(document):
            return document.named_entities
        if key not in self._entity_types:
            self._entity_types[key] = spacy_parser.named_entities(document, self._model(document))
        return self._entity_types[key]

    def _rules(self, document: Document) -> str:
        """Whose rules apply. A text too short to tell, with no UD tags, gets English's."""
        return self._languages[document.key] or ("" if document.universal_tags else "en")

    def _model(self, document: Document) -> str:
        """The spaCy model that may read it, or ""."""
        language = self._languages[document.key] or ("en" if self._choice == "spacy" else "")
        return "" if self._choice == "words" else spacy_parser.installed_model(language)

    def _spacy(self, documents: Iterable[Document]) -> str:
        return f"spaCy's {' and '.join(_commonest(filter(None, map(self._model, documents))))}"

    def _own_tags(self, document: Document) -> tuple[str, ...] | None:
        language, tags = self._rules(document), document.tags or ()
        if language == "en" and not _PENN_TELLTALES.isdisjoint(tags):
            return tags
        return document.universal_tags or tag_sets.as_universal(tags, language)

    def _has_types(self, document: Document) -> bool:
        if document.universal_tags or self._rules(document) == "en":
            return True
        return bool(self._own_tags(document) or self._model(document))

    def _is_parsed(self, document: Document) -> bool:
        if self._sources[document.key] == "spacy":
            return True
        untagged = self._rules(document) != "en" and not self._own_tags(document)
        return untagged and bool(self._model(document))

    def _describe(self, document: Document, progress: spacy_parser.Progress) -> DocumentSyntax:
        source, language, tagged = self._sources[document.key], self._rules(document), document
        if self._is_parsed(document):
            tagged = spacy_parser.parse(document, self._model(document), progress)
        tags = self._own_tags(tagged) or (
            english.guess_tags(document) if language == "en" else None
        )
        return DocumentSyntax(tagged if source == "spacy" else document, source, language, tags)

    def _choose(self, document: Document) -> SyntaxSource:
        has_trees = document.tags and any("(" in bit for bit in document.tree_bits or ())
        at_hand: dict[SyntaxSource, Callable[[], object]] = {
            "trees": lambda: has_trees and self._rules(document) in HEAD_RULES,
            "dependencies": lambda: document.governors,
            "spacy": lambda: self._model(document),
        }
        for source, is_there in at_hand.items():
            if self._choice in ("auto", source) and is_there():
                return source
        language = self._rules(document)
        if self._choice in ("auto", "words"):
            return "words" if language == "en" else "none"
        name = language_name(language)
        if self._choice == "spacy":
            advice = f"Run: {spacy_parser.INSTALL}" if language == "en" else "See spacy.io/models."
            raise CorefscopeError(f"spaCy's model for {name} is not installed. {advice}")
        lack = f"is {name}, whose trees cannot be read"
        raise CorefscopeError(
            f"The document {document.key} of {self._corpus.label}"
            f" {lack if has_trees and self._choice == 'trees' else f'has no {self._choice}'}."
            " Leave the syntax source on auto to use the best that there is."
        )


def _commonest(values: Iterable[str]) -> list[str]:
    return [value for value, _ in Counter(values).most_common()]
