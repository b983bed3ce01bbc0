"""Joining the entities that go by the same name, which a linker with a short memory keeps apart."""

from collections import Counter, defaultdict
from collections.abc import Container

from corefscope.documents import Clustering, Document, Entity, Mention, Span, clustering
from corefscope.syntax import english

_LONGEST_NAME = 5
_STRAY = 0.25
"""A name that is rarer than this, beside the entity's commonest, may be a wrong link's."""
_INSIDE_A_NAME = frozenset("of the de la le du von van der al bin - . &".split())
_GENDERS = {
    **dict.fromkeys(("he", "him", "his", "himself"), "he"),
    **dict.fromkeys(("she", "her", "hers", "herself"), "she"),
}


def join_by_name(document: Document, entities: Clustering) -> Clustering:
    """Join each entity to a larger one of the same name, unless one is "he" and the other "she".

    A name is told by its capitals, as in English, and counts only whole: "Mr. Darcy" is not "Miss
    Darcy". An entity joins at most one other, so a wrong link cannot chain two people together.
    """
    common = {word for word in document.words if word.islower()}
    openings = set(document.sentence_starts)
    joined: list[list[Span]] = []
    genders: list[str] = []
    bearers: defaultdict[str, list[int]] = defaultdict(list)
    for entity in sorted(entities, key=len, reverse=True):
        counts = Counter(filter(None, (_name(document, s, common, openings) for s in entity)))
        names = [name for name, n in counts.most_common() if n >= _STRAY * max(counts.values())]
        gender = _gender(document, entity)
        same_name = (other for name in names for other in bearers[name])
        fitting = (other for other in same_name if {gender, genders[other]} != {"he", "she"})
        if (home := next(fitting, len(joined))) == len(joined):
            joined.append([])
            genders.append("")
        joined[home] += entity
        genders[home] = genders[home] or gender
        for name in names:
            if home not in bearers[name]:
                bearers[name].append(home)
    return clustering(joined)


def _name(document: Document, span: Span, common: Container[str], openings: Container[int]) -> str:
    """The mention in lower case, without "the" or a possessive marker, if it is a bare name."""
    if isinstance(span, Mention) or span.width > _LONGEST_NAME + 2:
        return ""
    words = list(document.words[span.start : span.end + 1])
    if words[-1] in english.POSSESSIVE_MARKERS:
        words.pop()
    if opens_with_the := bool(words) and words[0].lower() == "the":
        del words[0]
    if not words or not (words[0][:1].isupper() and words[-1][:1].isupper()):
        return ""
    first = words[0].lower()
    if first in english.PRONOUNS or first in english.DETERMINERS:
        return ""
    if not all(word[:1].isupper() or word in _INSIDE_A_NAME for word in words):
        return ""
    after_a_mark = span.start in openings or english.is_punctuation(document.words[span.start - 1])
    if len(words) == 1 and after_a_mark and not opens_with_the and first in common:
        return ""  # Its capital may only open a sentence.
    return " ".join(words).lower()


def _gender(document: Document, entity: Entity) -> str:
    pronouns = (document.words[start].lower() for start, end in entity if start == end)
    genders = Counter(_GENDERS[word] for word in pronouns if word in _GENDERS)
    return genders.most_common(1)[0][0] if genders else ""
