"""Naming why a file's mentions are seldom the gold's, which would otherwise just score badly."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice

from corefscope.documents import Corpus, Mention, Prediction, Span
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
_RARELY = 0.1
"""Under this share of mentions that are the gold's, a score needs a reason."""
_HOW = "--format and --offsets say how it is read."

_Sample = Sequence[tuple[str, Span]]


def mismatch_notice(predictions: Mapping[str, Prediction], gold: Corpus) -> Notice | None:
    """If one shift would put far more of the mentions on the gold's, or almost none is there."""
    listed = ((key, span) for key, p in predictions.items() for e in p.entities for span in e)
    sample = list(islice(listed, _SAMPLE))
    marked = {
        key: {(span.start, span.end) for entity in gold.by_key[key].entities for span in entity}
        for key in {key for key, _ in sample}
    }
    placed = [(key, s) for key, s in sample if not (isinstance(s, Mention) and s.unplaced)]

    def matches(shift: tuple[int, int]) -> int:
        return sum(
            (start + shift[0], end + shift[1]) in marked[key] for key, (start, end) in placed
        )

    as_given, size = matches((0, 0)), len(sample)
    if 2 * as_given >= size:
        return None
    best = max(_SHIFTS, key=matches)
    shifted = matches(best)
    if shifted >= max(_FEWEST, 2 * as_given, size / 3):
        return Notice(
            "shifted_offsets",
            f"the offsets look off by one: {as_given / size:.0%} of the mentions are the "
            f"gold's, and {shifted / size:.0%} would be if they {_SHIFTS[best]}. They are "
            "scored as they stand; check how the file was written.",
            flags=_HOW,
        )
    # A system that marks every phrase finds a sparse gold's few mentions among its many.
    fewer = min(size, sum(map(len, marked.values())))
    if size < _FEWEST or as_given >= _RARELY * fewer:
        return None
    if 2 * len(placed) < size:
        cause, flags = "Most are not in the gold's text: it may be for other documents.", ""
    else:
        answers = any(prediction.answer for prediction in predictions.values())
        cause, flags = _likely_cause(placed, marked, gold, answers=answers)
    text = f"only {as_given / size:.0%} of the mentions are the gold's. {cause}"
    return Notice("mentions_rarely_match", text, size - as_given, flags=flags)


def _likely_cause(
    sample: _Sample, marked: Mapping[str, set[tuple[int, int]]], gold: Corpus, *, answers: bool
) -> tuple[str, str]:
    """A sentence, and the flag that may help."""

    def mostly(found: Iterable[bool]) -> bool:
        return sum(found) >= 0.7 * len(sample)

    starts = {(key, start) for key, spans in marked.items() for start, _ in spans}
    ends = {(key, end) for key, spans in marked.items() for _, end in spans}
    inside = {(key, w) for key, spans in marked.items() for a, b in spans for w in range(a, b + 1)}
    if mostly(span.width == 1 and (key, span.start) in inside for key, span in sample):
        cause = "Most are one word inside a gold mention, so they are likely head words."
        return cause, "--match head scores them as such."
    if mostly((key, span.start) in starts or (key, span.end) in ends for key, span in sample):
        cause = (
            "Most share one end with a gold mention: the file likely draws boundaries otherwise."
        )
        return cause, "--match head or --match partial forgives that."
    if answers:
        return "The answers likely mark something other than this gold's mentions.", ""
    longest = {key: max(s.width for s in gold.by_key[key].sentences) for key in marked}
    long = all(len(gold.by_key[key].words) > 2 * words for key, words in longest.items())
    if long and all(span.end < longest[key] for key, span in sample):
        return "All lie at the start of their document, so offsets likely count by sentence.", _HOW
    return (
        "The offsets likely count something other than the gold's words: characters, subtokens, "
        "or the words of another tokenisation or another document.",
        _HOW,
    )
