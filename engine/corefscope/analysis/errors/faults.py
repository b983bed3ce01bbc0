"""Why one of our own models made an error: the causes, in the order in which a span meets them."""

from collections.abc import Callable

from corefscope import glossary
from corefscope.documents import Detection, Document, Span

TOO_WIDE, PRUNED, NOT_LINKED = "too wide", "pruned", "not linked"
FAULTS = {
    TOO_WIDE: "longer than the detector's limit, or across a sentence boundary",
    PRUNED: "scored too low by the detector to become a candidate",
    NOT_LINKED: "a candidate that the linker did not link",
}
"""Why a mention was missed. A run's candidates are enough to tell these."""

NO_CANDIDATE, NOT_KEPT = "antecedent not proposed", "antecedent not kept"
NARROWLY, CLEARLY, NO_MENTION = "lost narrowly", "lost clearly", "not a mention"
BY_NAME, CUT = "joined by name", "under the threshold"
CAUSES = FAULTS | {
    NO_CANDIDATE: "the detector did not propose any correct antecedent",
    NOT_KEPT: "a right antecedent was a candidate, but not among the linker's five best",
    NARROWLY: "the linker scored the right answer only a little below the one that it chose",
    CLEARLY: "the linker scored the right answer well below the one that it chose",
    CUT: "the linker chose a right antecedent, but the minimum probability cut the link",
    NO_MENTION: "the linker used a span that is not a gold mention",
    BY_NAME: "in a text longer than the linker's window, two entities had the same name",
}
"""The cause of any error. All but the first three need a run's links too."""
DETECTOR_AND_LINKER = f"{glossary.DETECTOR} {glossary.CANDIDATE} {glossary.LINKER}"


def fault_finder(document: Document, detection: Detection | None) -> Callable[[Span], str]:
    """Make a function that says why the run lacks a span.

    It gives "" if the run kept no candidates.
    """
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
