"""The answers that training aims at: the gold's, which are certain, or a teacher's."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import count
from typing import NamedTuple

from corefscope.documents import Clustering, Document, Link, Prediction, Span

NO_ENTITY = -1
_NEGLIGIBLE = 0.02


class Target(NamedTuple):
    """What is wanted of one span. Entities are numbered within their document."""

    entity: int
    mention: float
    """The probability that the span is a mention."""
    answers: tuple[tuple[int, float], ...]
    """Each entity that it may continue, or `NO_ENTITY`, with probabilities that add up to 1."""


Targets = Mapping[Span, Target]
NO_MENTION = Target(NO_ENTITY, 0.0, ((NO_ENTITY, 1.0),))
"""The target of every span that `Targets` leaves out."""


class LabelledText(NamedTuple):
    """A document with the targets of its gold, or of each of its teachers."""

    document: Document
    targets: tuple[Targets, ...]


def certain_targets(entities: Clustering) -> Targets:
    return {
        span: Target(number, 1.0, ((number, 1.0),))
        for number, entity in enumerate(entities)
        for span in entity
    }


def teacher_targets(prediction: Prediction) -> Targets:
    """Turn a teacher's link probabilities into targets, so that its doubts are learnt too.

    The entities of a teacher that has no probabilities are taken as certain.
    """
    links = dict(prediction.links)
    if any(link.probability is None for link in links.values()):
        return certain_targets(prediction.entities)
    # A span in none of the teacher's entities can still be a runner-up, as an entity of its own.
    entity_of: dict[Span, int] = defaultdict(count(len(prediction.entities)).__next__)
    entity_of |= {span: n for n, entity in enumerate(prediction.entities) for span in entity}
    as_antecedent: dict[Span | None, float] = defaultdict(float)
    for link in links.values():
        for answer in (link, *link.alternatives):
            surest = max(as_antecedent[answer.antecedent], answer.probability or 0)
            as_antecedent[answer.antecedent] = surest

    targets = {}
    for span, link in links.items():
        answers = _by_entity(link, entity_of)
        mention = max(1 - answers.get(NO_ENTITY, 0), as_antecedent[span])
        if mention >= _NEGLIGIBLE:
            targets[span] = Target(entity_of[span], mention, tuple(answers.items()))
    return targets


def _by_entity(link: Link, entity_of: Mapping[Span, int]) -> dict[int, float]:
    """Antecedents in one entity are right or wrong together, so the surest stands for them all."""
    surest: dict[int, float] = defaultdict(float)
    for answer in (link, *link.alternatives):
        entity = entity_of[answer.antecedent] if answer.antecedent else NO_ENTITY
        surest[entity] = max(surest[entity], answer.probability or 0)
    least = _NEGLIGIBLE * max(surest.values())
    likely = {entity: chance for entity, chance in surest.items() if chance >= least}
    return {entity: chance / sum(likely.values()) for entity, chance in likely.items()}
