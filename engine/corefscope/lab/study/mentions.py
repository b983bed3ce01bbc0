"""The two sets of gold mentions that a detector is scored against: anaphoric, and all."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from corefscope.analysis.defaults import annotates_singletons
from corefscope.documents import Corpus, Document, Span
from corefscope.problems import CorefscopeError
from corefscope.syntax import english, spacy_parser

Target = Literal["anaphoric", "all"]
MentionSource = Literal["annotated", "trees", "dependencies"]
TARGETS: tuple[Target, ...] = ("anaphoric", "all")
SOURCES: dict[MentionSource, str] = {
    "annotated": "annotated",
    "trees": "derived from the constituency trees",
    "dependencies": "derived from dependencies",
}

# Wu and Gardner, appendix B.
_PHRASES = frozenset({"NP", "NML"})
_WORD_TAGS = frozenset(
    {"PRP", "PRP$", "WP", "WDT", "WRB", "NNP", "VB", "VBD", "VBN", "VBG", "VBZ", "VBP"}
)
_UNIVERSAL_WORD_TAGS = frozenset({"PRON", "PROPN", "VERB", "AUX"})
_NOUN_TAGS = frozenset({"NN", "NNS", "NNP", "NNPS", "PRP", "CD", "NOUN", "PROPN", "PRON", "NUM"})
_NOT_IN_A_NOUN_PHRASE = frozenset({"IN", "TO", "CC", "ADP", "SCONJ", "CCONJ"})
_OPENING = re.compile(r"\(([^(*=-]*)")


class GoldMentions(NamedTuple):
    """One document's gold mentions.

    Every mention that is not a singleton counts as *anaphoric*, even an entity's first.
    """

    anaphoric: frozenset[Span]
    all: frozenset[Span]

    def of(self, target: Target) -> frozenset[Span]:
        return self.all if target == "all" else self.anaphoric

    def only(self, keeps: Callable[[Span], bool]) -> "GoldMentions":
        return GoldMentions(*(frozenset(filter(keeps, spans)) for spans in self))

    @property
    def singletons(self) -> frozenset[Span]:
        return self.all - self.anaphoric


def mention_source(corpus: Corpus) -> MentionSource:
    """Where the corpus's singletons come from."""
    if annotates_singletons(corpus):
        return "annotated"
    return "trees" if all(map(_has_trees, corpus.documents)) else "dependencies"


def gold_mentions(corpus: Corpus, source: MentionSource) -> Mapping[str, GoldMentions]:
    found = {}
    for document in corpus.documents:
        anaphoric = {span for entity in document.entities if len(entity) > 1 for span in entity}
        every = {span for entity in document.entities for span in entity}
        if source != "annotated":
            every |= syntactic_mentions(document)
        found[document.key] = GoldMentions(frozenset(anaphoric), frozenset(every))
    return found


def syntactic_mentions(document: Document) -> set[Span]:
    """Whatever the syntax allows to be a mention: noun phrases, pronouns, proper nouns, verbs."""
    if _has_trees(document):
        phrases = _tree_phrases(document.tree_bits or ())
    else:
        document = _with_dependencies(document)
        phrases = _dependency_phrases(document)
    tags = document.tags or document.universal_tags or ()
    wanted = _WORD_TAGS | _UNIVERSAL_WORD_TAGS
    return {*phrases, *(Span(word, word) for word, tag in enumerate(tags) if tag in wanted)}


def _has_trees(document: Document) -> bool:
    return bool(document.tags and any("(" in bit for bit in document.tree_bits or ()))


def _tree_phrases(bits: Sequence[str]) -> Iterator[Span]:
    opened: list[tuple[str, int]] = []
    for word, bit in enumerate(bits):
        opened += [(label, word) for label in _OPENING.findall(bit)]
        for _ in range(min(bit.count(")"), len(opened))):
            label, start = opened.pop()
            if label in _PHRASES:
                yield Span(start, word)


def _with_dependencies(document: Document) -> Document:
    if document.governors and (document.tags or document.universal_tags):
        return document
    if spacy_parser.model_version() is None:
        raise CorefscopeError(
            f"The document {document.key} has neither singletons nor syntax to derive them from.",
            f"Install spaCy's parser: {spacy_parser.INSTALL}",
        )
    return spacy_parser.parse(document)


def _dependency_phrases(document: Document) -> Iterator[Span]:
    """Each noun with all that depends on it, and the same without what follows the noun."""
    governors, words = document.governors or (), document.words
    tags = document.tags or document.universal_tags or ()
    first, last = list(range(len(words))), list(range(len(words)))
    for word in range(len(words)):
        above, seen = governors[word], {word}
        while above >= 0 and above not in seen:
            seen.add(above)
            first[above], last[above] = min(first[above], word), max(last[above], word)
            above = governors[above]
    for noun in (word for word, tag in enumerate(tags) if tag in _NOUN_TAGS):
        start, end = first[noun], last[noun]
        # Universal Dependencies hang a preposition or a conjunction on the noun after it.
        while start < noun and (
            tags[start] in _NOT_IN_A_NOUN_PHRASE or english.is_punctuation(words[start])
        ):
            start += 1
        while end > noun and english.is_punctuation(words[end]):
            end -= 1
        yield from (Span(start, end), Span(start, noun))
