"""Tracing each error to the one decision that made it, and saying why that decision went wrong."""

import math
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from corefscope.analysis.errors import faults
from corefscope.analysis.errors.diagnosis import Diagnosis, owners
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.documents import Document, Link, Prediction, Span

_NARROW = math.log(3)
"""Our models' scores are logarithms of weights, so this margin is a factor of three."""


class Cause(NamedTuple):
    """Why an error was made, and the mention whose link made it."""

    fault: str = ""
    """One of `faults.CAUSES`, or "" for a run that did not keep its candidates."""
    mention: Span | None = None
    """The mention whose link made the error, as the run wrote it. None if no link did."""


class Decisions:
    """One document's linking decisions, judged against the gold.

    Spans are as the run wrote them.
    """

    def __init__(self, document: Document, diagnosis: Diagnosis, prediction: Prediction) -> None:
        self._document, self._diagnosis = document, diagnosis
        self.links, self._detection = prediction.links, prediction.detection
        self._as_gold = {written: span for span, written in diagnosis.written.items()}
        # With its singletons, which are mentions even where the scores leave them out.
        self._in_gold = owners(document.entities)
        self._found = owners(diagnosis.repaired)
        self._miss = faults.fault_finder(document, prediction.detection)

    def as_gold(self, span: Span) -> Span:
        """The gold mention that a span stands for, if its boundaries are wrong; else itself."""
        return self._as_gold.get(span, span)

    def is_right(self, span: Span, answer: Link) -> bool:
        """Whether an answer is a right antecedent for a span.

        A span with the wrong boundaries counts as the gold mention that it stands for.
        """
        if answer.antecedent is None:
            return not self.gold_antecedents(span)
        entity = self._entity(span)
        return entity is not None and entity == self._entity(answer.antecedent)

    def gold_antecedents(self, span: Span) -> tuple[Span, ...]:
        """The earlier mentions of its gold entity."""
        if (number := self._entity(span)) is None:
            return ()
        entity = self._document.entities[number]
        return entity[: entity.index(self.as_gold(span))]

    def is_mention(self, span: Span) -> bool:
        return self._entity(span) is not None

    def cause(self, error: Error) -> Cause:
        match error.type:
            case ErrorType.CONFLATED_ENTITIES:
                span = self._joining_link(error)
                cause = self._of_link(span) if span else Cause(faults.BY_NAME)
            case ErrorType.EXTRA_MENTION | ErrorType.EXTRA_ENTITY:
                cause = self._of_extra(error.spans)
            case ErrorType.SPAN_ERROR:
                cause = self._of_span_error(error.spans[1])
            case ErrorType.DIVIDED_ENTITY:
                cause = self._of_division(error)
            case _:
                cause = self._of_miss(error)
        return cause if self._detection else cause._replace(fault="")

    def _entity(self, span: Span) -> int | None:
        return self._in_gold.get(self.as_gold(span))

    def _written(self, span: Span) -> Span:
        return self._diagnosis.written.get(span, span)

    def _antecedent(self, span: Span) -> Span | None:
        return self.links[span].antecedent if span in self.links else None

    def detector_fault(self, span: Span) -> str:
        """Why a span is no candidate, or "" if it is one."""
        fault = self._miss(span)
        return "" if fault == faults.NOT_LINKED else fault

    @cached_property
    def _first_follower(self) -> dict[Span | None, Span]:
        """The first mention that links to each antecedent."""
        spans = sorted(map(self._written, self._found), reverse=True)
        return {self._antecedent(span): span for span in spans}

    def _of_link(self, span: Span | None) -> Cause:
        """Why the answer that the run chose for this mention beat the right one."""
        if span is None or span not in self.links:
            return Cause(faults.NOT_LINKED)
        if not self.is_mention(span):
            return Cause(faults.NO_MENTION, span)
        answers = (self.links[span], *self.links[span].alternatives)
        # A threshold turns the linker's own choice into an alternative, which keeps its score.
        chosen = max(answers, key=lambda each: each.score or 0)
        if chosen is not answers[0] and chosen.antecedent and self.is_right(span, chosen):
            return Cause(faults.CUT, span)
        right = next((each for each in answers[1:] if self.is_right(span, each)), None)
        if right is None:
            earlier = map(self._written, self.gold_antecedents(span))
            lost = all(map(self.detector_fault, earlier))
            return Cause(faults.NO_CANDIDATE if lost else faults.NOT_KEPT, span)
        margin = (chosen.score or 0) - (right.score or 0)
        return Cause(faults.NARROWLY if margin <= _NARROW else faults.CLEARLY, span)

    def _joining_link(self, error: Error) -> Span | None:
        """The mention whose link is the first step on the way from the piece to the anchor."""
        piece = set(map(self._written, error.spans))
        for span, antecedent in self._chain(self._written(error.anchor)):
            if antecedent in piece:
                return span
        chain = self._chain(self._written(error.spans[0]))
        return next((span for span, antecedent in chain if antecedent not in piece), None)

    def _chain(self, span: Span) -> Iterator[tuple[Span, Span]]:
        """The links from a mention back to its entity's first. A file's links may form a loop."""
        seen = set()
        while span not in seen and (antecedent := self._antecedent(span)):
            seen.add(span)
            yield span, antecedent
            span = antecedent

    def _link_at(self, span: Span) -> Span | None:
        """The mention whose link brought a span into its entity: itself, or its first follower."""
        return span if self._antecedent(span) else self._first_follower.get(span)

    def _of_extra(self, spans: Iterable[Span]) -> Cause:
        written = list(map(self._written, spans))
        if stray := next((span for span in written if not self.is_mention(span)), None):
            return Cause(faults.NO_MENTION, self._link_at(stray))
        return self._of_link(self._link_at(written[0]))

    def _of_span_error(self, gold: Span) -> Cause:
        if fault := self.detector_fault(gold):
            return Cause(fault)
        return Cause(faults.NO_MENTION, self._link_at(self._written(gold)))

    def _of_division(self, error: Error) -> Cause:
        """Of the piece and the anchor's piece, the later one failed to link to the earlier."""
        entity = self._diagnosis.gold[error.gold_entity]
        first = error.spans[0]
        if first == entity[0]:
            home = self._found.get(error.anchor, -1)
            first = next((s for s in entity if self._found.get(s) == home), error.anchor)
        fault = self.detector_fault(self._written(first))
        return Cause(fault) if fault else self._of_link(self._written(first))

    def _of_miss(self, error: Error) -> Cause:
        missed = [span for span in error.spans if span not in self._found]
        of_detector = set(map(self.detector_fault, missed))
        if fault := next((each for each in faults.FAULTS if each in of_detector), ""):
            return Cause(fault)
        # An entity's first mention has no antecedent to find: a later one failed to find it.
        entity = self._diagnosis.gold[error.gold_entity]
        later = map(self._written, entity[max(1, entity.index(missed[0])) :])
        return self._of_link(next((span for span in later if span in self.links), None))
