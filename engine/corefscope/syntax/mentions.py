"""One document's mentions: their heads and types."""

from collections.abc import Sequence
from typing import Literal, NamedTuple, get_args

from corefscope.documents import Document, Mention, Span
from corefscope.documents.mentions import parts_of
from corefscope.syntax import english, phrases, tag_sets
from corefscope.syntax.collins import head_child
from corefscope.syntax.dependencies import corefud_head, dependency_head
from corefscope.syntax.trees import Trees

MentionType = Literal["name", "nominal", "pronoun", "zero", "unknown"]
MENTION_TYPES: tuple[MentionType, ...] = get_args(MentionType)
SyntaxSource = Literal["trees", "dependencies", "spacy", "words", "none"]

HEAD_RULES = {"en": head_child, "zh": tag_sets.chinese_head, "ar": tag_sets.arabic_head}
_PRONOUN_TAGS = frozenset({"PRP", "PRP$", "WP", "WP$", "WDT", "WRB", "DT", "PRON", "DET"})
_NAME_TAGS = frozenset({"NNP", "NNPS", "PROPN"})


class MentionSyntax(NamedTuple):
    head: int
    """An offset into the document."""
    type: MentionType
    text: str
    head_word: str
    """In lower case, and never a possessive marker, which would say nothing.

    Where the head is no word or is unknown, it is the whole text.
    """


class DocumentSyntax:
    """The heads and types of one document's mentions, computed when asked for.

    `tags` are Penn's in English, and otherwise UD's.
    """

    def __init__(
        self, document: Document, source: SyntaxSource, language: str, tags: Sequence[str] | None
    ) -> None:
        self.source = source
        self.in_english = language == "en"
        self._document = document
        self._typed = tags is not None
        self._tags = tags or ("",) * len(document.words)
        # French "me" and Czech "my" are no English pronouns.
        self._pronouns = english.PRONOUNS if self.in_english else frozenset()
        self._head_first = language == "ar"
        bits = document.tree_bits if source == "trees" else None
        self._trees = Trees(bits, self._tags, HEAD_RULES[language]) if bits else None
        self._governors = document.governors if source in ("dependencies", "spacy") else None
        self._mentions: dict[Span, MentionSyntax] = {}

    def tag(self, word: int) -> str:
        return self._tags[word]

    def is_pronoun(self, span: Span) -> bool:
        """Whether a mention is a pronoun. A zero counts as one."""
        start, end = span
        if isinstance(span, Mention) and (span.zero or span.unplaced):
            return span.zero is not None
        return start == end and (
            self._tags[start] in _PRONOUN_TAGS
            or self._document.words[start].lower() in self._pronouns
        )

    def head(self, span: Span) -> int:
        """Find a mention's head word. With no source of syntax, it is the first word."""
        if span.start == span.end or self.source == "none":
            return span.start
        if self._governors:
            return dependency_head(self._document.words, self._governors, span)
        if isinstance(span, Mention) and span.parts:
            span = span.parts[0]
        if self._trees:
            head = self._trees.head(span)
            return head if head is not None else span.start if self._head_first else span.end
        return english.guess_head(self._document.words, span)

    def head_to_match(self, span: Span) -> int:
        """The head that a file would name. For scores, a possessive marker is no head."""
        if self._governors:
            return corefud_head(self._governors, span)
        return self._head_word(span, self.head(span))

    def mention(self, span: Span) -> MentionSyntax:
        if (known := self._mentions.get(span)) is None:
            head, text = self.head(span), self._document.text(span)
            kind = self._type(span, head)
            worded = kind != "zero" and self.source != "none" and parts_of(span)
            word = self._document.forms[self._head_word(span, head)] if worded else text
            known = self._mentions[span] = MentionSyntax(head, kind, text, word.lower())
        return known

    def phrase_label(self, span: Span) -> str:
        """Give a span's kind of phrase, which is one of `phrases.LABELS`."""
        if self._trees:
            return phrases.label_from_tree(self._trees.label(span))
        words = slice(span.start, span.end + 1)
        return phrases.label_from_tags(
            self._document.forms[words], self._tags[words], in_english=self.in_english
        )

    def _head_word(self, span: Span, head: int) -> int:
        possessive = self._tags[head] == "POS" and head > span.start
        return self.head(Span(span.start, head - 1)) if possessive else head

    def _type(self, span: Span, head: int) -> MentionType:
        if isinstance(span, Mention) and (span.zero or span.unplaced):
            return "zero" if span.zero else "unknown"
        if not self._typed:
            return "unknown"
        if self.is_pronoun(span):
            return "pronoun"
        return "name" if self._tags[head] in _NAME_TAGS else "nominal"
