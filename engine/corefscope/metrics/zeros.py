"""The anaphor-decomposable score of zeros (Tuggener 2014), as the CorefUD scorer counts it.

A zero that does not open its entity is right if the system puts it with an earlier mention of it.
"""

from itertools import chain

from corefscope.documents.mentions import zero_of
from corefscope.metrics.matching import Matching
from corefscope.metrics.matching.places import extent


def zeros(matching: Matching) -> tuple[int, int, int, int]:
    """The four `COLUMNS`. A wrong link counts against both precision and recall."""
    owner = {span: index for index, entity in enumerate(matching.system) for span in entity}
    system_zeros = set(filter(zero_of, owner))
    if not system_zeros and not any(map(zero_of, chain.from_iterable(matching.gold))):
        return 0, 0, 0, 0
    firsts = {min(entity, key=extent) for entity in matching.system if len(entity) > 1}
    firsts.update(entity[0] for entity in matching.system if len(entity) == 1)
    right = wrong = missed = 0
    for entity in matching.gold:
        earlier: set[int] = set()
        ordered = sorted(entity, key=extent) if any(map(zero_of, entity)) else ()
        for position, span in enumerate(ordered):
            # That scorer takes a zero at the same place before the one that was matched.
            found = span if span in owner else matching.written.get(span)
            if position and zero_of(span):
                system_zeros.discard(found or span)
                if found is None or found in firsts:
                    missed += 1
                elif owner[found] in earlier:
                    right += 1
                else:
                    wrong += 1
            if found is not None:
                earlier.add(owner[found])
    return right, right + wrong + len(system_zeros - firsts), right, right + wrong + missed
