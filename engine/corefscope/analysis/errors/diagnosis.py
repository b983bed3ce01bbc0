"""One document's errors and raw operations.

The six types that follow span errors are three mirror pairs, so the same code finds both halves:
only the side that it looks from changes.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import repeat
from typing import NamedTuple

from corefscope.analysis.errors.span_repair import pair_spans
from corefscope.analysis.errors.taxonomy import Error, ErrorType, Operation, OperationType
from corefscope.documents import Clustering, Document, Entity, Span
from corefscope.metrics.matching import Matching
from corefscope.metrics.matching.places import is_placed
from corefscope.metrics.overlaps import Owners
from corefscope.syntax import DocumentSyntax


@dataclass(frozen=True)
class Diagnosis:
    """One document's errors, with the operations that turn the output into the gold."""

    gold: Clustering
    system: Clustering
    """With the gold's mention in place of each that matches it."""
    repaired: Clustering
    """`system`, entity for entity, with the gold's boundaries wherever there is a span error."""
    errors: tuple[Error, ...]
    """In the order of the text."""
    operations: tuple[Operation, ...]
    written: Mapping[Span, Span]
    """What the system wrote for a mention of `repaired`, where that differs."""


class _Direction(NamedTuple):
    """What each finding is called, seen from one side."""

    of_system: bool
    unmatched_entity: ErrorType
    unmatched_mention: ErrorType
    stray_piece: ErrorType
    regroup: OperationType
    drop_or_add: OperationType


_SYSTEM = _Direction(
    True,
    ErrorType.EXTRA_ENTITY,
    ErrorType.EXTRA_MENTION,
    ErrorType.CONFLATED_ENTITIES,
    OperationType.SPLIT,
    OperationType.REMOVE,
)
_GOLD = _Direction(
    False,
    ErrorType.MISSING_ENTITY,
    ErrorType.MISSING_MENTION,
    ErrorType.DIVIDED_ENTITY,
    OperationType.MERGE,
    OperationType.INTRODUCE,
)
_RANK = {kind: rank for rank, kind in enumerate((*ErrorType, *OperationType))}


def owners(entities: Clustering) -> Owners:
    """Map each mention to the index of its entity."""
    return {span: index for index, entity in enumerate(entities) for span in entity}


def anchor_of(entity: Entity, syntax: DocumentSyntax) -> Span:
    """Choose the mention that stands for an entity: its first that is no pronoun, or else its
    first.
    """
    for span in entity:
        if not syntax.is_pronoun(span) and is_placed(span):
            return span
    return next(filter(is_placed, entity), entity[0])


def diagnose(document: Document, syntax: DocumentSyntax, matching: Matching) -> Diagnosis:
    """Find one document's errors, by transforming the system's entities into the gold's."""
    gold, system = matching.gold, matching.matched
    pairs = pair_spans(document.forms, syntax, gold=gold, system=system)
    repaired = tuple(
        entity
        if pairs.keys().isdisjoint(entity)
        else tuple(sorted(pairs.get(s, s) for s in entity))
        for entity in system
    )
    in_gold, in_system = owners(gold), owners(repaired)
    errors = []
    operations = []
    for wrong, right in sorted(pairs.items()):
        anchor = anchor_of(gold[in_gold[right]], syntax)
        errors.append(
            Error(ErrorType.SPAN_ERROR, (wrong, right), in_gold[right], in_system[right], anchor)
        )
        operations.append(Operation(OperationType.ALTER_SPAN, (wrong,), right))
    for direction, entities, other in ((_SYSTEM, repaired, in_gold), (_GOLD, gold, in_system)):
        for index, entity in enumerate(entities):
            homes = list(map(other.get, entity, repeat(-1)))
            if homes[0] >= 0 and homes.count(homes[0]) == len(homes):
                continue
            groups: dict[int, list[Span]] = {}
            for home, span in zip(homes, entity, strict=True):
                groups.setdefault(home, []).append(span)
            unmatched = groups.pop(-1, [])
            pieces = {owner: tuple(piece) for owner, piece in groups.items()}
            parts = _Parts(index, entity, anchor_of(entity, syntax), pieces, tuple(unmatched))
            errors += _errors(parts, direction, syntax)
            operations += _operations(parts, direction)
    errors.sort(key=lambda error: (error.spans[0], _RANK[error.type]))
    operations.sort(key=lambda operation: _RANK[operation.type])
    written = {**matching.written, **{right: wrong for wrong, right in pairs.items()}}
    return Diagnosis(gold, system, repaired, tuple(errors), tuple(operations), written)


class _Parts(NamedTuple):
    """An entity that is not a single piece."""

    number: int
    entity: Entity
    anchor: Span
    pieces: dict[int, Entity]
    """Matched mentions, by the other side's entity."""
    unmatched: Entity


def _errors(parts: _Parts, direction: _Direction, syntax: DocumentSyntax) -> Iterator[Error]:
    def error(kind: ErrorType, spans: Entity, other: int = -1) -> Error:
        gold, system = (other, parts.number) if direction.of_system else (parts.number, other)
        return Error(kind, spans, gold, system, parts.anchor)

    matched = (span for piece in parts.pieces.values() for span in piece)
    if len(parts.entity) == 1 or (
        len(parts.unmatched) > 1 and all(map(syntax.is_pronoun, matched))
    ):
        spans = parts.unmatched if direction.of_system else parts.entity
        yield error(direction.unmatched_entity, spans)
    else:
        for span in parts.unmatched:
            if span != parts.anchor:
                yield error(direction.unmatched_mention, (span,))
    for other, piece in parts.pieces.items():
        if parts.anchor not in piece:
            yield error(direction.stray_piece, piece, other)


def _operations(parts: _Parts, direction: _Direction) -> Iterator[Operation]:
    target = None if direction.of_system else parts.anchor
    for piece in parts.pieces.values():
        yield Operation(direction.regroup, piece, target)
    for span in parts.unmatched:
        yield Operation(direction.regroup, (span,), target)
        yield Operation(direction.drop_or_add, (span,))
