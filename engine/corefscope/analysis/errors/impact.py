"""The CoNLL F1 gained by fixing one type of error. The gains do not add up: never stack them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import chain

from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.documents import Clustering, Span
from corefscope.metrics.counts import conll_f1_of
from corefscope.metrics.overlaps import Owners, variants

# Each fix edits a map from mention to entity number. A new entity takes a number past the old.
_Fix = Callable[[Owners, Sequence[Error], Diagnosis], None]


def impacts(diagnoses: Mapping[str, Diagnosis]) -> dict[ErrorType, float]:
    """Compute the CoNLL F1 gained by fixing each type of error alone.

    Span errors are fixed in the output as it is, and each other type after the span errors.
    """
    each = list(diagnoses.values())
    against_gold = variants([diagnosis.gold for diagnosis in each])
    repaired = [owners(diagnosis.repaired) for diagnosis in each]

    def score(system: Iterable[Owners]) -> float:
        return conll_f1_of(against_gold(list(system)))

    base = score(repaired)
    gains = {kind: score(map(partial(_fixed, kind), each, repaired)) - base for kind in _FIXES}
    gains[ErrorType.SPAN_ERROR] = base - score(owners(diagnosis.system) for diagnosis in each)
    return {kind: gains[kind] for kind in ErrorType}


def fixed(diagnosis: Diagnosis, kind: ErrorType) -> Clustering:
    """The system's entities with the span errors and one other type fixed. Singletons stay."""
    entities: dict[int, list[Span]] = {}
    for span, number in _fixed(kind, diagnosis, owners(diagnosis.repaired)).items():
        entities.setdefault(number, []).append(span)
    return tuple(map(tuple, entities.values()))


def _fixed(kind: ErrorType, diagnosis: Diagnosis, repaired: Owners) -> Owners:
    owner = repaired.copy()
    if kind in _FIXES and (errors := [error for error in diagnosis.errors if error.type is kind]):
        _FIXES[kind](owner, errors, diagnosis)
    return owner


def _make_entities(owner: Owners, errors: Sequence[Error], diagnosis: Diagnosis) -> None:
    for number, error in enumerate(errors, len(diagnosis.repaired)):
        owner.update(dict.fromkeys(error.spans, number))


def _split_off(owner: Owners, errors: Sequence[Error], diagnosis: Diagnosis) -> None:
    _make_entities(owner, errors, diagnosis)
    in_gold = set(chain.from_iterable(diagnosis.gold))
    for error in errors:
        leaves_only_anchor = len(diagnosis.repaired[error.system_entity]) == len(error.spans) + 1
        if leaves_only_anchor and error.anchor not in in_gold:
            del owner[error.anchor]


def _remove(owner: Owners, errors: Sequence[Error], diagnosis: Diagnosis) -> None:
    for error in errors:
        for span in error.spans:
            del owner[span]


def _merge(owner: Owners, errors: Sequence[Error], diagnosis: Diagnosis) -> None:
    parent = list(range(len(diagnosis.repaired) + len(errors)))

    def root(number: int) -> int:
        while parent[number] != number:
            parent[number] = parent[parent[number]]
            number = parent[number]
        return number

    for spare, error in enumerate(errors, len(diagnosis.repaired)):
        parent[root(error.system_entity)] = root(owner.setdefault(error.anchor, spare))
    roots = list(map(root, range(len(parent))))
    owner.update(zip(owner, [roots[number] for number in owner.values()], strict=True))


def _add_to_earliest_mate(owner: Owners, errors: Sequence[Error], diagnosis: Diagnosis) -> None:
    homes = {
        number: next(owner[span] for span in diagnosis.gold[number] if span in owner)
        for number in {error.gold_entity for error in errors}
    }
    for error in errors:
        owner[error.spans[0]] = homes[error.gold_entity]


_FIXES: dict[ErrorType, _Fix] = {
    ErrorType.CONFLATED_ENTITIES: _split_off,
    ErrorType.EXTRA_MENTION: _remove,
    ErrorType.EXTRA_ENTITY: _remove,
    ErrorType.DIVIDED_ENTITY: _merge,
    ErrorType.MISSING_MENTION: _add_to_earliest_mate,
    ErrorType.MISSING_ENTITY: _make_entities,
}
