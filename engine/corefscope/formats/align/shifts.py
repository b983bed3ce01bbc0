"""Noticing a file whose offsets are all off by one, which would otherwise just score badly."""

from collections.abc import Mapping
from itertools import islice

from corefscope.documents import Corpus, Prediction
from corefscope.problems import Notice

_SAMPLE = 2000
_FEWEST = 5
# What would repair each mention's start and end, and what it says of the file.
_SHIFTS = {
    (0, -1): "ended one word earlier",
    (0, 1): "ended one word later",
    (-1, -1): "were one word earlier",
    (1, 1): "were one word later",
    (-1, -2): "started one word earlier and ended two earlier",
}


def shift_notice(predictions: Mapping[str, Prediction], gold: Corpus) -> Notice | None:
    """If one shift would put far more of the mentions on the gold's."""
    listed = ((key, span) for key, p in predictions.items() for e in p.entities for span in e)
    sample = list(islice(listed, _SAMPLE))
    marked = {
        key: {span for entity in gold.by_key[key].entities for span in entity}
        for key in {key for key, _ in sample}
    }

    def matches(shift: tuple[int, int]) -> int:
        return sum(
            (start + shift[0], end + shift[1]) in marked[key] for key, (start, end) in sample
        )

    as_given = matches((0, 0))
    if 2 * as_given >= len(sample):
        return None
    best = max(_SHIFTS, key=matches)
    shifted = matches(best)
    if shifted < max(_FEWEST, 2 * as_given, len(sample) / 3):
        return None
    return Notice(
        "shifted_offsets",
        f"the offsets look off by one: {as_given / len(sample):.0%} of the mentions are the "
        f"gold's, and {shifted / len(sample):.0%} would be if they {_SHIFTS[best]}. They are "
        "scored as they stand; check how the file was written.",
        flags="--format and --offsets say how it is read.",
    )
