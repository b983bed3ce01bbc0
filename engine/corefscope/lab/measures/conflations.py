"""Kinds of conflation (Wu and Gardner, Table 6). The paper sorted by hand; these are rules."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Detection, Entity, Span
from corefscope.lab.study.results import Conflation, ConflationsRow
from corefscope.metrics.overlaps import Floats
from corefscope.syntax import DocumentSyntax, english


class Kind(NamedTuple):
    """A kind of conflation, and the rule that recognises it."""

    label: str
    rule: str


KINDS = {
    "pronoun_nominal": Kind(
        "Pronoun with a nominal",
        "One mention is a pronoun or a deictic word (here, there, today), and the other is not.",
    ),
    "third_person": Kind(
        "Two third-person pronouns", "Both are pronouns, and neither is first or second person."
    ),
    "first_second_person": Kind(
        "First or second person", "Both are pronouns, and one at least is first or second person."
    ),
    "exact_match": Kind("Exact match", "The two texts are equal, ignoring case."),
    "head_match": Kind("Head match", "The two head words are equal, ignoring case."),
    "other_match": Kind(
        "Other shared word",
        "They share a word that is not a determiner, preposition, conjunction, pronoun or"
        " punctuation.",
    ),
    "semantic_proximity": Kind(
        "Semantic proximity",
        "The head words' vectors are closer than those of 95% of the pairs of different head words"
        " of different entities in the document.",
    ),
    "other": Kind("Other", "None of the above."),
}
"""In the order in which they are tried."""
PRONOUN_KINDS = tuple(KINDS)[:3]

_DEICTICS = frozenset({"here", "there", "now", "then", "today", "tonight", "tomorrow", "yesterday"})
_SPEAKERS = english.FIRST_PERSON | english.SECOND_PERSON
_FUNCTION_WORDS = (
    english.DETERMINERS
    | english.PREPOSITIONS
    | english.PRONOUNS
    | english.POSSESSIVE_MARKERS
    | {"and", "or", "but"}
)
_CLOSER_THAN = 0.95
_MOST_HEADS = 2000  # The pairs of a whole book's mentions would not fit in memory.

Closeness = Callable[[Span, Span], bool]


def conflations_row(
    name: str, evaluation: Evaluation, vectors: Mapping[str, Floats] | None = None
) -> ConflationsRow:
    """Sort a run's conflations into kinds, counting one for each conflated piece.

    `vectors` has a row for each word of a document.
    """
    conflations = []
    for key, diagnosis in evaluation.diagnoses.items():
        errors = [e for e in diagnosis.errors if e.type is ErrorType.CONFLATED_ENTITIES]
        if not errors:
            continue
        syntax = evaluation.syntax[key]
        close = None if vectors is None else closeness(vectors[key], syntax, diagnosis.gold)
        detection = evaluation.run.predictions[key].detection
        for error in errors:
            pair = wrong_link(error, diagnosis.repaired[error.system_entity], detection)
            conflations.append(Conflation(conflation_kind(*pair, syntax, close), key, *pair))
    counts = Counter(conflation.kind for conflation in conflations)
    by_kind = {kind: counts[kind] for kind in KINDS}
    return ConflationsRow(name, by_kind, vectors is not None, tuple(conflations))


def wrong_link(error: Error, entity: Entity, detection: Detection | None) -> tuple[Span, Span]:
    """The link by which a piece came to its entity, earlier mention first.

    Where the run does not say which links it chose, each mention is taken to link to the last.
    """
    piece, members = set(error.spans), set(entity)
    candidates = detection.candidates if detection else ()
    chosen = [(candidates[c.antecedent].span, c.span) for c in candidates if c.antecedent >= 0]
    for links in (chosen, list(pairwise(entity))):
        across = [(a, b) for a, b in links if {a, b} <= members and (a in piece) != (b in piece)]
        if across:
            return next((link for link in across if link[1] in piece), across[0])
    raise AssertionError("a conflated piece is never its whole entity")


def conflation_kind(a: Span, b: Span, syntax: DocumentSyntax, close: Closeness | None) -> str:
    mentions = syntax.mention(a), syntax.mention(b)
    texts = [mention.text.lower() for mention in mentions]
    pronouns = sum(m.type == "pronoun" or m.text.lower() in _DEICTICS for m in mentions)
    if pronouns == 1:
        return "pronoun_nominal"
    if pronouns == 2:
        return "third_person" if _SPEAKERS.isdisjoint(texts) else "first_second_person"
    if texts[0] == texts[1]:
        return "exact_match"
    if mentions[0].head_word == mentions[1].head_word:
        return "head_match"
    shared = set(texts[0].split()) & set(texts[1].split()) - _FUNCTION_WORDS
    if not all(map(english.is_punctuation, shared)):
        return "other_match"
    return "semantic_proximity" if close and close(a, b) else "other"


def closeness(vectors: Floats, syntax: DocumentSyntax, gold: tuple[Entity, ...]) -> Closeness:
    """Make the test of whether two mentions are close in meaning.

    The document sets the threshold, because cosines differ between encoders.
    """
    directions = vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(min=1e-9)

    def head(span: Span) -> int:
        mention = syntax.mention(span)
        is_marker = mention.text.split()[-1] in english.POSSESSIVE_MARKERS and span.width > 1
        return syntax.head(Span(span.start, span.end - 1)) if is_marker else mention.head

    named = [
        (number, syntax.mention(span).head_word, head(span))
        for number, entity in enumerate(gold)
        for span in entity
        if not syntax.is_pronoun(span)
    ][:_MOST_HEADS]
    entities, words, heads = (np.array([row[column] for row in named]) for column in range(3))
    unrelated = (entities[:, None] != entities) & (words[:, None] != words)
    if not unrelated.any():
        return lambda a, b: False
    bar = np.quantile((directions[heads] @ directions[heads].T)[unrelated], _CLOSER_THAN)
    return lambda a, b: bool(directions[head(a)] @ directions[head(b)] > bar)
