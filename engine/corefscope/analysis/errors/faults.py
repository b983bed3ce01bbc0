"""Whose fault a missed mention is, for a run of our own engine."""

from collections.abc import Callable

from corefscope.documents import Detection, Document, Span

TOO_WIDE, PRUNED, NOT_LINKED = "too wide", "pruned", "not linked"
FAULTS = {
    TOO_WIDE: "longer than the detector's limit, or across a sentence boundary",
    PRUNED: "scored too low by the detector to become a candidate",
    NOT_LINKED: "a candidate that the linker left alone",
}
"""In the order in which a span meets them."""
DETECTOR_AND_LINKER = "The detector proposes candidate mentions, and the linker joins them."


def fault_finder(document: Document, detection: Detection | None) -> Callable[[Span], str]:
    """Gives the fault for a span that the run lacks, or "" where the run kept no candidates."""
    if detection is None:
        return lambda span: ""
    candidates = {candidate.span for candidate in detection.candidates}
    units = detection.word_units

    def fault(span: Span) -> str:
        if span in candidates:
            return NOT_LINKED
        width = sum(units[span.start : span.end + 1]) if units else span.width
        one_sentence = document.sentence_of(span.start) == document.sentence_of(span.end)
        return PRUNED if width <= detection.max_width and one_sentence else TOO_WIDE

    return fault
