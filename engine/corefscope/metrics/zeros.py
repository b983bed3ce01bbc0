"""The anaphor-decomposable score of zeros (Tuggener 2014), as the CorefUD scorer counts it.

A zero that does not open its entity is right if the system puts it with an earlier mention of it.
"""

from functools import cache

from corefscope.documents import Span
from corefscope.documents.mentions import zeros_among
from corefscope.metrics.matching import Matching
from corefscope.metrics.matching.places import extent


def zeros(matching: Matching) -> tuple[int, int, int, int]:
    """Count the four `COLUMNS` for one document's zeros.

    A wrong link counts against both precision and recall.
    """
    gold_zeros, system_zeros = (set(zeros_among(side)) for side in matching.mentions)
    if not gold_zeros and not system_zeros:
        return 0, 0, 0, 0
    owner = {span: index for index, entity in enumerate(matching.system) for span in entity}
    first_of = cache(lambda index: min(matching.system[index], key=extent))

    def opens_its_entity(span: Span) -> bool:
        return span == first_of(owner[span])

    right = wrong = missed = 0
    for entity in matching.gold:
        earlier: set[int] = set()
        ordered = () if gold_zeros.isdisjoint(entity) else sorted(entity, key=extent)
        for position, span in enumerate(ordered):
            # That scorer takes a zero at the same place before the one that was matched.
            system_span = span if span in owner else matching.written.get(span)
            if position and span in gold_zeros:
                system_zeros.discard(system_span or span)
                if system_span is None or opens_its_entity(system_span):
                    missed += 1
                elif owner[system_span] in earlier:
                    right += 1
                else:
                    wrong += 1
            if system_span is not None:
                earlier.add(owner[system_span])
    extra = sum(not opens_its_entity(span) for span in system_zeros)
    return right, right + wrong + extra, right, right + wrong + missed
