"""Writing names into a text. Every character outside a replacement stays as it was."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from corefscope.documents import Clustering, Corpus, Document, Entity, Mention, Run, Span
from corefscope.documents.corpus import Original
from corefscope.documents.links import Link
from corefscope.formats.plain_text import running_text
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.resolving.naming import Name, Namer
from corefscope.resolving.settings import Resolving
from corefscope.syntax import CorpusSyntax, DocumentSyntax, english
from corefscope.syntax.language import languages
from corefscope.syntax.names import join_by_name

_POSSESSIVE = frozenset("his hers its their theirs".split())
_REPLACED = _POSSESSIVE | frozenset("he him she her it they them".split())
"""A name for "I" or "you" would need another verb, and one for "herself" says something else."""
_AFTER_AN_OBJECT = (
    english.PREPOSITIONS
    | english.DETERMINERS - {"every"}
    | english.PRONOUNS
    | frozenset("and but or so if because again away back down off out too up".split())
)
_PLURAL_VERBS = frozenset("are were have do 're 've ’re ’ve".split())
_SINGULAR_VERBS = frozenset("is was has does 's ’s".split())
_ONLY_AFTER_A_PRONOUN = frozenset("'re 've ’re ’ve".split())
_GIVING = re.compile(r"giv(?:e[sn]?|ing)|gave|(?:offer|hand|show)(?:s|ed|ing)?|sen[dt]s?|brought")
"""Verbs after which "her" may be the receiver or the owner, as in "gave her flowers"."""
_NOT = ("n't", "n’t")
_NO_PLACE_FOR_A_NAME = re.compile(
    r"""
      ^[ ]*(?P<fence>```|~~~)(?s:.*?)^[ ]*(?P=fence)  # A block of code in Markdown.
    | (?<!`)`(?![`\s])[^`\n]+`(?![`\w])               # Code in a line, but no `old quotation'.
    | \b(?:s?he|him|his|hers?)(?:/|[ ]or[ ])(?:s?he|him|his|hers?|they|them|their)\b
    | \b(?:s?he|it)-(?=\w)                            # As in "she-wolf".
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


class Replacement(NamedTuple):
    start: int
    end: int
    """Characters of the untouched text. They are equal where a name is only added."""
    replacement: str
    entity: int
    probability: float | None
    """That the mention and the name corefer, or None from a system without probabilities."""
    mention: Span
    source: Span
    """The mention that bears the name and is most surely linked to this one."""


class Piece(NamedTuple):
    """A stretch of text, and what replaced it, if anything did."""

    text: str
    replacement: str = ""
    probability: float | None = None


@dataclass(frozen=True)
class Resolution:
    """One text, its entities, and the replacements in the order of the text. None overlap."""

    document: Document
    original: Original
    entities: Clustering
    replacements: tuple[Replacement, ...]

    def pieces(self, span: Span | None = None) -> list[Piece]:
        """The whole text, or some of its words, cut at the edges of the replacements."""
        text = self.original.text
        done, stop = self.original.characters(span) if span else (0, len(text))
        pieces = []
        for change in self.replacements:
            if span is None or span.start <= change.mention.end <= span.end:
                old = text[change.start : change.end]
                pieces.append(Piece(text[done : change.start]))
                pieces.append(Piece(old, change.replacement, change.probability))
                done = change.end
        return [*pieces, Piece(text[done:stop])]

    def resolved(self, span: Span | None = None) -> str:
        return "".join(piece.replacement or piece.text for piece in self.pieces(span))

    def record(self, ids: Mapping[str, int] | None = None) -> dict[str, Any]:
        """A row of `corefscope resolve`. Offsets count characters, with the end excluded."""
        characters = self.original.characters
        return {
            "id": (ids or {}).get(self.document.key, self.document.key),
            "text": self.original.text,
            "resolved": self.resolved(),
            "entities": [[list(characters(span)) for span in entity] for entity in self.entities],
            "replacements": [
                {
                    "start": change.start,
                    "end": change.end,
                    "text": self.original.text[change.start : change.end],
                    "replacement": change.replacement,
                    "entity": change.entity,
                    "probability": change.probability and round(change.probability, 4),
                }
                for change in self.replacements
            ],
        }


def resolve_run(
    corpus: Corpus, run: Run, how: Resolving | None = None
) -> tuple[list[Resolution], list[Notice]]:
    """Each document as the run resolves it, and warnings about those that were left as they are."""
    how = how or Resolving()
    if any(each.choice and not each.entities for each in run.predictions.values()):
        raise CorefscopeError(
            f"{run.name} has GAP's answers but no entities, so it resolves nothing."
        )
    foreign = [key for key, code in languages(corpus.documents).items() if code not in ("", "en")]
    in_english = (replace(document, language="en") for document in corpus.documents)
    syntax = CorpusSyntax(replace(corpus, documents=tuple(in_english)))
    resolutions, skipped = [], set(foreign)
    for document in corpus.documents:
        original, entities = running_text(document), _written(run.entities(document.key))
        replacements: Sequence[Replacement] = ()
        if entities and document.key not in skipped:
            entities = join_by_name(document, entities)
            replacer = _Replacer(document, original, syntax[document.key], how)
            replacements = replacer.replacements(entities, run.predictions[document.key].links)
        resolutions.append(Resolution(document, original, entities, tuple(replacements)))
    unresolved = {
        "not_english": (foreign, "replacing has rules only for English"),
        "missing_documents": (
            [
                key
                for key in corpus.by_key
                if key not in run.predictions and corpus.by_key[key].words
            ],
            f"{run.name} has no prediction there",
        ),
    }
    notices = [
        Notice(
            code,
            f"Nothing is replaced in {counted(len(keys), 'text')}: {cause}.",
            len(keys),
            keys[0],
            cited=True,
        )
        for code, (keys, cause) in unresolved.items()
        if keys
    ]
    return resolutions, notices


def as_json_lines(resolutions: Iterable[Resolution], ids: Mapping[str, int] | None = None) -> bytes:
    """Write resolutions as JSON lines.

    Everything beyond ASCII is escaped, since readers of lines disagree on which characters end one.
    """
    return "".join(json.dumps(each.record(ids)) + "\n" for each in resolutions).encode()


def _written(entities: Clustering) -> Clustering:
    """Without zeros and the other mentions that are no run of the text's characters."""
    plain = (tuple(span for span in entity if not isinstance(span, Mention)) for entity in entities)
    return tuple(filter(None, plain))


class _Replacer:
    def __init__(
        self, document: Document, original: Original, syntax: DocumentSyntax, how: Resolving
    ) -> None:
        self._words = document.forms
        self._original = original
        self._syntax = syntax
        self._how = how
        self._namer = Namer(document, original, syntax)
        self._apostrophe = "’" if original.text.count("’") > original.text.count("'") else "'"
        self._protected = {
            character
            for stretch in _NO_PLACE_FOR_A_NAME.finditer(original.text)
            for character in range(*stretch.span())
        }

    def replacements(self, entities: Clustering, links: Mapping[Span, Link]) -> list[Replacement]:
        """Where several mentions end at one word, only the innermost gets a name."""
        weighed = any(link.probability is not None for link in links.values())
        each = (self._of_entity(n, e, links if weighed else None) for n, e in enumerate(entities))
        by_last_word: dict[int, Replacement] = {}
        for change in sorted(chain(*each), key=lambda c: (c.mention.end, c.mention.width)):
            by_last_word.setdefault(change.mention.end, change)
        return list(by_last_word.values())

    def _of_entity(
        self, number: int, entity: Entity, links: Mapping[Span, Link] | None
    ) -> Iterator[Replacement]:
        if len(entity) < 2 or not (named := self._namer.name(entity)):
            return
        name, bearers = named
        paths = _surest_paths(entity, bearers, links) if links else {}
        if links and self._how.mode == "index":
            # "Lind" bears the name "Ada Lind", but is only as sure to be her as its own links.
            in_full = [span for span in bearers if not self._lacks(name, span)]
            to_full = _surest_paths(entity, in_full, links)
            paths |= {span: to_full[span] for span in bearers if span in to_full}
        for mention in entity:
            probability, source = paths.get(mention, (0.0 if links else None, bearers[0]))
            if probability is not None and probability < self._how.min_probability:
                continue
            start, end = self._original.characters(mention)
            if mention.width == 1 and self._words[mention.start].lower() in _REPLACED:
                if self._how.mode == "pronouns" and (
                    start in self._protected
                    or self._verb_disagrees(name, mention.start)
                    or self._has_no_sure_form(mention.start)
                ):
                    continue
                words = self._for_pronoun(name, mention.start)
                if self._original.text.startswith(".", end):
                    words = words.removesuffix(".")  # "Apple Inc." at a sentence's end.
                yield Replacement(start, end, words, number, probability, mention, source)
            elif self._how.mode == "index" and self._lacks(name, mention):
                yield Replacement(end, end, f" ({name.text})", number, probability, mention, source)

    def _lacks(self, name: Name, mention: Span) -> bool:
        words = {word.lower() for word in self._words[mention.start : mention.end + 1]}
        return not name.words <= words

    def _verb_disagrees(self, name: Name, word: int) -> bool:
        """Whether the name would not fit the pronoun's verb, as in "the company are"."""
        pronoun = self._words[word].lower()
        if pronoun == "they" and not name.takes_plural_verb:
            tag, verbs = "VBP", _PLURAL_VERBS
        elif pronoun == "it" and name.takes_plural_verb and not name.is_proper:
            tag, verbs = "VBZ", _SINGULAR_VERBS
        else:
            return False  # A name such as "General Motors" or "the United States" goes with "is".
        following = (
            at
            for at in range(word + 1, len(self._words))
            if not self._syntax.tag(at).startswith(("RB", "DT"))  # "They all still are"
        )
        verb = next(following, word)
        before = [each for each in self._words[max(0, word - 2) : word] if each not in _NOT]
        inverted = before[-1].lower() if before else ""  # "Don't they"
        return self._syntax.tag(verb) == tag or not verbs.isdisjoint(
            (self._words[verb].lower(), inverted)
        )

    def _has_no_sure_form(self, word: int) -> bool:
        """Whether a name could not take the pronoun's ending, or its case is ambiguous."""
        if not _ONLY_AFTER_A_PRONOUN.isdisjoint(self._words[word + 1 : word + 2]):
            return True
        after_giving = word > 0 and _GIVING.fullmatch(self._words[word - 1].lower())
        return bool(after_giving) and self._words[word] == "her" and self._is_possessive(word)

    def _for_pronoun(self, name: Name, word: int) -> str:
        """The name in the pronoun's case, and with its capitals."""
        pronoun, text = self._words[word], name.text
        if self._is_possessive(word) and not text.endswith(("'s", "’s")):
            plural = name.is_plural or pronoun.lower().startswith("their")
            text += self._apostrophe + ("" if plural and text.endswith("s") else "s")
        if pronoun.isupper():
            return text.upper()
        has_own_capitals = not text.split()[0].islower()  # "iPhone"
        return text[0].upper() + text[1:] if pronoun.istitle() and not has_own_capitals else text

    def _is_possessive(self, word: int) -> bool:
        if (pronoun := self._words[word].lower()) != "her":
            return pronoun in _POSSESSIVE
        following = self._words[word + 1].lower() if word + 1 < len(self._words) else "."
        if (tag := self._syntax.tag(word)).startswith("PRP"):
            return tag == "PRP$" and following not in ".,;:!?"
        return not (english.is_punctuation(following) or following in _AFTER_AN_OBJECT)


def _surest_paths(
    entity: Entity, bearers: Collection[Span], links: Mapping[Span, Link]
) -> dict[Span, tuple[float, Span]]:
    """For each mention, the best product of probabilities along links to a bearer of the name.

    Each link points back, so they form trees: one pass towards the roots and one away find all.
    """
    own = set(entity)
    edges = [
        (span, link.antecedent, link.probability or 0.0)
        for span in entity
        if (link := links.get(span)) and link.antecedent in own
    ]
    best = {span: (1.0, span) for span in bearers}
    towards_roots = ((span, earlier, p) for span, earlier, p in reversed(edges))
    away = ((earlier, span, p) for span, earlier, p in edges)
    for known, other, probability in chain(towards_roots, away):
        if known in best and best[known][0] * probability > best.get(other, (0.0,))[0]:
            best[other] = (best[known][0] * probability, best[known][1])
    return best
