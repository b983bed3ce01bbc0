"""The plain conditions that describe a mention, and the slices that they make."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from corefscope.documents import Document, Span
from corefscope.problems import CorefscopeError, choose_from
from corefscope.syntax import MENTION_TYPES, DocumentSyntax

_DISTANCES = {0: "0", 1: "1", 2: "2-3", 4: "4-9", 10: "10+"}
_SIZES = {0: "2", 3: "3-5", 6: "6-10", 11: "11+"}
_TYPES = [each for each in MENTION_TYPES if each != "unknown"]
_VALUES: dict[str, Sequence[str]] = {
    "mention_type": _TYPES,
    "antecedent_type": _TYPES,
    "distance": [*_DISTANCES.values()],
    "entity_size": [*_SIZES.values()],
    "quoted": ["yes"],
}
"""The values of the conditions that have only a few."""
_OPENING, _CLOSING = frozenset({"“", "``", "«", "„", "「"}), frozenset({"”", "''", "»", "」"})
_LONGEST_QUOTATION = 300
"""Words. A mark that is not closed by then is taken to be a stray one."""
_AND = " & "
_ANTECEDENT_IS = "whose antecedent is"


class MentionKind(NamedTuple):
    """A mention's value for each condition. "" belongs to no slice."""

    mention_type: str
    antecedent_type: str
    distance: str
    """Sentences back to the antecedent."""
    entity_size: str
    quoted: str
    genre: str
    word: str
    """The head word, in lower case."""


_NEXT_CONDITION = re.compile(rf" & (?=\w+=)| ?& ?(?=(?:{'|'.join(MentionKind._fields)})=)")
"""Any other ampersand is part of a word, such as a URL."""


def mention_kind(
    document: Document,
    syntax: DocumentSyntax,
    span: Span,
    antecedent: Span,
    entity_size: int,
    quoted: set[int],
) -> MentionKind:
    own, other = syntax.mention(span), syntax.mention(antecedent)
    distance = document.sentence_of(span.start) - document.sentence_of(antecedent.start)
    return MentionKind(
        "" if own.type == "unknown" else own.type,
        "" if other.type == "unknown" else other.type,
        _band(_DISTANCES, distance),
        _band(_SIZES, entity_size),
        "yes" if span.start in quoted else "",
        document.genre,
        own.head_word,
    )


def _band(bands: dict[int, str], count: int) -> str:
    return [*bands.values()][bisect_right([*bands], count) - 1]


def quoted_words(document: Document) -> set[int]:
    """The offsets of the words between quotation marks."""
    quoted: set[int] = set()
    opened = None
    for index, word in enumerate(document.words):
        if opened is not None and index - opened > _LONGEST_QUOTATION:
            opened = None
        if opened is None:
            opened = index if word == '"' or word in _OPENING else None
        elif word == '"' or word in _CLOSING or (word, document.words[opened]) == ("“", "„"):
            quoted.update(range(opened + 1, index))
            opened = None
    return quoted


def slice_id(conditions: dict[str, str]) -> str:
    """Name a slice by its conditions, as in `mention_type=pronoun & distance=10+`."""
    return _AND.join(f"{name}={value}" for name, value in conditions.items())


def slice_conditions(id: str) -> dict[str, str]:
    """The conditions of a `slice_id`."""
    conditions: dict[str, str] = {}
    parts = _NEXT_CONDITION.split(id)
    for name, _, value in (part.partition("=") for part in parts):
        if name not in MentionKind._fields or name in conditions or not value or parts[2:]:
            advice = choose_from([f"{field}=" for field in MentionKind._fields], name)
            raise CorefscopeError(f"Unknown slice {id!r}. Give one or two conditions. {advice}")
        if name in _VALUES and value not in _VALUES[name]:
            advice = choose_from(_VALUES[name], value)
            raise CorefscopeError(f"Unknown {name} {value!r} in a slice. {advice}")
        conditions[name] = value.lower() if name == "word" else value
    return conditions


def slice_label(id: str) -> str:
    """A slice in plain words: "Pronouns whose antecedent is 10+ sentences back"."""
    conditions = slice_conditions(id)
    word, kind = conditions.pop("word", ""), conditions.pop("mention_type", "")
    subject = f"{kind or 'mention'}s".capitalize()
    if word:
        subject = f"The {kind or 'word'} “{word}”"
    phrases = [_phrase(name, value) for name, value in conditions.items()]
    if conditions.keys() == {"antecedent_type", "distance"}:
        phrases = [" ".join(phrases).replace(f" {_ANTECEDENT_IS}", "")]
    return f"{subject} {', '.join(phrases)}".rstrip()


def _phrase(name: str, value: str) -> str:
    count = value.replace("-", "–")
    back = {"0": "in the same sentence", "1": "one sentence back"}.get(value)
    return {
        "antecedent_type": f"{_ANTECEDENT_IS} a {value}",
        "distance": f"{_ANTECEDENT_IS} {back or f'{count} sentences back'}",
        "entity_size": f"in entities of {count} mentions",
        "quoted": "in quoted speech",
        "genre": f"in the genre {value}",
    }[name]
