"""How far back each mention's previous mention is, and which error loses the link to it."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.documents import Span


class LaterMention(NamedTuple):
    """A gold mention that is not its entity's first."""

    entity: int
    previous: Span
    span: Span
    recalled: bool
    """Whether the system puts it with any earlier mention of its entity."""

    @property
    def distance(self) -> int:
        """The number of words between the mention and the previous one of its entity."""
        return max(0, self.span.start - self.previous.end - 1)


def later_mentions(diagnosis: Diagnosis) -> Iterator[LaterMention]:
    in_system = owners(diagnosis.system)
    for number, entity in enumerate(diagnosis.gold):
        earlier: set[int] = set()
        for previous, span in pairwise(entity):
            if previous in in_system:
                earlier.add(in_system[previous])
            yield LaterMention(number, previous, span, in_system.get(span) in earlier)


def lost_distances(diagnosis: Diagnosis) -> dict[int, list[int]]:
    """Attribute each missed link to the one error that caused the miss.

    That is the mention's own error, or else its previous mention's, or else its entity's first.
    The result has the distances of the missed links, by the error's index.
    """
    of_span: dict[Span, int] = {}
    of_entity: dict[int, int] = {}
    for index, error in enumerate(diagnosis.errors):
        if not error.in_system_entity:
            of_entity.setdefault(error.gold_entity, index)
            for span in _gold_spans(error):
                if span not in of_span or error.type is not ErrorType.MISSING_ENTITY:
                    of_span[span] = index
    lost = defaultdict(list)
    for each in later_mentions(diagnosis):
        if not each.recalled:
            index = of_span.get(each.span, of_span.get(each.previous, of_entity[each.entity]))
            lost[index].append(each.distance)
    return lost


def _gold_spans(error: Error) -> tuple[Span, ...]:
    return error.spans[1:] if error.type is ErrorType.SPAN_ERROR else error.spans
