"""An entity's best short name, from the words of its own mentions. The rules are for English."""

import re
from bisect import bisect_left
from collections import Counter
from typing import NamedTuple

from corefscope.documents import Document, Entity, Span
from corefscope.documents.corpus import Original
from corefscope.syntax import DocumentSyntax, english

_SHORT = 5
"""Words. A longer mention is cut down to its core."""
_LONGEST_LIST = 10
_BECOMES_THE = frozenset(
    "the a an another this that these those my our your his her its their".split()
)
_OF_THE_SPEAKER = frozenset({"my", "our", "your"})
_QUANTIFIERS = frozenset("each every any no either neither whose which what".split())
_AND = frozenset({"and", "or", "&"})
_BREAKS = english.RELATIVES | frozenset(", : ; ( [ -lrb- -- — –".split())
_IN_A_NAME = frozenset("of the for de la von van - &".split())
_OF_A_PERSON = frozenset("he him his himself she her hers herself".split())
_NOTHING_OWNED = frozenset("VBD VBZ VBP MD IN . ,".split())
"""The tags of words that cannot begin what a possessor owns."""
_NOUN_TAGS = ("NN", "NOUN", "PROPN")
_PLURAL_TAGS = ("NNS", "NNPS")
_NATIONALITY = re.compile(r"(an|ese|ish|ch|ek|i)$")


class Name(NamedTuple):
    text: str
    """As it is written in the middle of a sentence."""
    words: frozenset[str]
    """In lower case, without an article."""
    is_proper: bool
    is_plural: bool
    """Whether its last word is, which decides the form of its possessive."""
    takes_plural_verb: bool

    def agrees(self, other: "Name") -> bool:
        """Whether one name is a short form of the other, as "Obama" is of "Barack Obama".

        A list of names does not agree with one of its members.
        """
        fewer, more = sorted((self.words, other.words), key=len)
        return fewer <= more and more & _AND <= fewer


class Namer:
    """Names the entities of one document."""

    def __init__(self, document: Document, original: Original, syntax: DocumentSyntax) -> None:
        self._words = document.forms
        self._lower = [word.lower() for word in document.forms]
        self._in_lower_case = {word for word in document.forms if word.islower()}
        self._openings = set(document.sentence_starts)
        self._quotation_marks = [at for at, w in enumerate(self._words) if w in ('"', "“", "”")]
        self._original = original
        self._syntax = syntax

    def name(self, entity: Entity) -> tuple[Name, list[Span]] | None:
        """The entity's best name and the mentions that bear it, or None if it has no name.

        A proper name beats a description. Then the name that most mentions bear wins, so that one
        stray mention cannot rename the entity; and then the earliest, which tends to be fullest.
        """
        with_ending = self._ends_in_apostrophe_s(entity)
        names = {span: name for span in entity if (name := self._short_name(span, with_ending))}
        counts = Counter(names.values())
        proper = [name for name in counts if name.is_proper]

        def support(name: Name) -> int:
            return sum(count for other, count in counts.items() if name.agrees(other))

        if not (best := max(proper or counts, key=support, default=None)):
            return None
        return best, [span for span, name in names.items() if best.agrees(name)]

    def _ends_in_apostrophe_s(self, entity: Entity) -> bool:
        """Whether the ending is part of the name, as in "McDonald's closed a shop".

        It is if a mention has it without owning anything, and the entity is no "he" or "she".
        """
        if any(span.width == 1 and self._lower[span.start] in _OF_A_PERSON for span in entity):
            return False
        following = (span.end + 1 for span in entity if self._words[span.end] in ("'s", "’s"))
        return any(
            word == len(self._words) or self._syntax.tag(word) in _NOTHING_OWNED
            for word in following
        )

    def _short_name(self, mention: Span, with_ending: bool = False) -> Name | None:
        start, end = mention
        while end > start and (
            self._words[end] in english.POSSESSIVE_MARKERS or self._words[end] in ",.;:"
        ):
            end -= 1
        head = self._syntax.head(Span(start, end))
        tag = self._syntax.tag(head)
        is_noun = tag.startswith(_NOUN_TAGS) and not self._syntax.is_pronoun(Span(start, end))
        if not is_noun or self._lower[start] in _QUANTIFIERS:
            return None  # A pronoun, a verb or a number, or "every child", which names nobody.
        is_proper = self._syntax.mention(Span(start, end)).type == "name"
        if not is_proper and (apposed := self._apposed_name(head, end)):
            return self._short_name(apposed)
        the = self._lower[start] in _BECOMES_THE and start < head
        if not (core := self._core(Span(start + the, end), head, is_proper)):
            return None
        if with_ending and is_proper and core.end + 1 == mention.end:
            core = Span(core.start, core.end + (self._words[mention.end] in ("'s", "’s")))
        words = self._lower[core.start : core.end + 1]
        if any(self._is_pronoun(word) for word in range(core.start, core.end + 1)):
            return None
        text = " ".join(self._original.slice(core).split())
        if any(text.count(mark) % 2 for mark in '"*_`') or any(
            text.count(opening) != text.count(closing) for opening, closing in ("()", "[]", "“”")
        ):
            return None
        if core.start > start + the:  # Words before the core were dropped.
            the = not is_proper or self._lower[core.start - 1] == "the"
        if the and self._lower[start] in _OF_THE_SPEAKER and not self._is_quoted(start):
            text = f"{self._lower[start]} {text}"
        elif the:
            keeps_capital = self._words[start] == "The" and not self._opens(start)
            text = f"{'The' if keeps_capital else 'the'} {text}"
        elif self._capital_only_opens(core.start):
            text = text[0].lower() + text[1:]
        plural = self._syntax.tag(core.end) in _PLURAL_TAGS
        plural_verb = tag in _PLURAL_TAGS or "and" in words
        return Name(text, frozenset(words), is_proper, plural, plural_verb)

    def _apposed_name(self, head: int, end: int) -> Span | None:
        """The name that ends "the mayor, Ada Lind" or "her brother James"."""
        start = head + 1 + (self._words[head + 1 : head + 2] == (",",))
        tags = [self._syntax.tag(word) for word in range(start, end + 1)]
        if not tags or not all(tag.startswith(("NNP", "PROPN")) for tag in tags):
            return None
        name = Span(start, end)
        return name if self._syntax.mention(name).type == "name" else None

    def _core(self, span: Span, head: int, is_proper: bool) -> Span | None:
        """The mention without what only describes it. A list of things is kept whole."""
        start, end = span
        after = self._lower[head + 1 : end + 1]
        ends = (
            i for i, word in enumerate(after) if word in english.PREPOSITIONS | english.RELATIVES
        )
        if not _AND.isdisjoint(after[: next(ends, None)]):
            return span if span.width <= _LONGEST_LIST else None
        stop = next((head + i for i, word in enumerate(after) if word in _BREAKS), end)
        if stop - start >= _SHORT or (stop > head and not is_proper and after[0] != "of"):
            stop = self._name_reaches(head, stop) if is_proper else head
        while stop > head and self._lower[stop] in english.PREPOSITIONS | english.DETERMINERS:
            stop -= 1
        if stop - start < _SHORT:
            return Span(start, stop)
        first = head
        while first > start and (
            self._syntax.tag(first - 1).startswith("NNP" if is_proper else _NOUN_TAGS)
            or "-" in self._words[first - 1 : first + 1]
        ):
            first -= 1
        return Span(first, stop)

    def _name_reaches(self, head: int, end: int) -> int:
        """The last word of "University of Chicago" or "Super Bowl 50", from its head."""
        last = head
        for index in range(head + 1, end + 1):
            word = self._words[index]
            if word[:1].isupper() or word.isdigit():
                last = index
            elif word not in _IN_A_NAME:
                break
        return last

    def _is_pronoun(self, word: int) -> bool:
        personal = (english.FIRST_PERSON, english.SECOND_PERSON, english.THIRD_PERSON)
        if self._syntax.tag(word).startswith("NNP") and self._words[word].isupper():
            return False  # "US", or the "I" of "Charles I".
        return any(self._lower[word] in words for words in personal)

    def _is_quoted(self, word: int) -> bool:
        """Whether a quotation is open there, whose "my father" is not the narrator's."""
        return bisect_left(self._quotation_marks, word) % 2 == 1

    def _opens(self, word: int) -> bool:
        return word in self._openings or english.is_punctuation(self._words[word - 1])

    def _capital_only_opens(self, word: int) -> bool:
        """Whether the word has its capital only because it opens a sentence."""
        tag, form = self._syntax.tag(word), self._words[word]
        if not (self._opens(word) and form.istitle()) or tag.startswith(("NNP", "PROPN")):
            return False
        return form.lower() in self._in_lower_case or not (
            tag == "JJ" and _NATIONALITY.search(form)
        )
