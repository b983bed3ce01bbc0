"""The score as it would be if the errors tagged “the gold is wrong” did not count."""

from collections.abc import Container, Sequence
from typing import NamedTuple

from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Clustering, Span, clustering, without_singletons
from corefscope.metrics import scores
from corefscope.metrics.corefud import matched_counts
from corefscope.metrics.matching import Matching
from corefscope.notes.judgements import GOLD_IS_WRONG, Judgements
from corefscope.notes.subjects import mistakes

CAVEAT = (
    f"This score is hypothetical and should not be published: the errors tagged “{GOLD_IS_WRONG}”"
    " are treated as if the run had agreed with the gold there. Mistakes that the run shares with"
    " the gold are not detected."
)


class Forgiven(NamedTuple):
    """A run's CoNLL F1 as it is, and without the errors that are the gold's fault."""

    errors: int
    conll_f1: float
    conll_f1_if_forgiven: float


def tagged_as_gold_faults(now: Judgements, judge: str = "") -> frozenset[str]:
    return frozenset(id for id in now.by_subject if GOLD_IS_WRONG in now.of(id, judge).tags)


def forgive(evaluation: Evaluation, ids: Container[str]) -> Forgiven:
    """Score a run as if the mistakes that `ids` name did not count."""
    policy = without_singletons if evaluation.singletons == "drop" else tuple
    matchings, number = dict(evaluation.matchings), 0
    for key, diagnosis in evaluation.diagnoses.items():
        pairs = zip(diagnosis.errors, mistakes(evaluation, key).values(), strict=True)
        if errors := [error for error, mistake in pairs if mistake.id in ids]:
            matchings[key] = Matching(diagnosis.gold, policy(_without(diagnosis, errors)))
            number += len(errors)
    score = float(scores(matched_counts(matchings).totals)["conll"].f1)
    return Forgiven(number, evaluation.conll_f1, score)


def _without(diagnosis: Diagnosis, errors: Sequence[Error]) -> Clustering:
    """The system's entities less these errors, of whatever types, and with all its others."""
    owner, in_gold = owners(diagnosis.repaired), owners(diagnosis.gold)
    numbered = list(enumerate(errors, len(diagnosis.repaired)))

    def of(*kinds: ErrorType) -> list[tuple[int, Error]]:
        return [(spare, error) for spare, error in numbered if error.type in kinds]

    for _, error in of(ErrorType.EXTRA_MENTION, ErrorType.EXTRA_ENTITY):
        for span in error.spans:
            del owner[span]
    for spare, error in of(ErrorType.CONFLATED_ENTITIES):
        owner.update(dict.fromkeys(error.spans, spare))
    # An anchor is never counted as extra. It goes when all that was joined to it has.
    for _, error in of(ErrorType.CONFLATED_ENTITIES, ErrorType.EXTRA_MENTION):
        entity = diagnosis.repaired[error.system_entity]
        left = [span for span in entity if owner.get(span) == error.system_entity]
        if left == [error.anchor] and error.anchor not in in_gold:
            del owner[error.anchor]
    for spare, error in of(ErrorType.DIVIDED_ENTITY):
        home, away = owner.setdefault(error.anchor, spare), owner[error.spans[0]]
        owner.update({span: home for span, number in owner.items() if number == away})
    for spare, error in of(ErrorType.MISSING_MENTION, ErrorType.MISSING_ENTITY):
        mates = (error.anchor, *diagnosis.gold[error.gold_entity])
        home = next((owner[span] for span in mates if span in owner), spare)
        owner.update({span: home for span in error.spans if span not in owner})

    unforgiven = set(diagnosis.errors) - set(errors)
    written = {e.spans[1]: e.spans[0] for e in unforgiven if e.type is ErrorType.SPAN_ERROR}
    entities: dict[int, list[Span]] = {}
    for span, number in owner.items():
        entities.setdefault(number, []).append(written.get(span, span))
    return clustering(entities.values())
