"""The row of the error table: one error with all its properties."""

from typing import NamedTuple

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Span


class ErrorRow(NamedTuple):
    """A row of the error table. The *rest* is the error's entity less the error's own mentions."""

    id: str
    run: str
    document: str
    genre: str
    type: ErrorType
    sentence: int
    """Counted from 1. This and the next five describe the first of `spans`."""
    start: int
    end: int
    left: str
    text: str
    right: str
    explanation: str
    spans: tuple[Span, ...]
    texts: tuple[str, ...]
    gold_entity: int
    system_entity: int
    anchor: Span
    size: int
    mention_type: str
    """A `MentionType`, or `mixed`. A span error is described by its gold mention."""
    names: int
    nominals: int
    pronouns: int
    rest_names: int
    rest_nominals: int
    rest_pronouns: int
    composition: str
    """Names, nominals and pronouns up to "3+", as in Table 4.8: "0 1 1". Zeros may follow."""
    pattern: str
    """The same for the piece and the rest, as in Table 4.12: "0 0 1+ | 0 1+ 0"."""
    match: str = ""
    """`text`, `head` or `neither`: with the rest, or within an extra or missing entity."""
    span_text: str = ""
    span_label: str = ""
    pronoun: str = ""
    """Of an extra or missing entity of one pronoun and one other mention (Table 4.10)."""
    twin: str = ""
    """The id of the error by which this piece is also divided, or also conflated."""
    pronoun_link: bool = False
    fault: str = ""
    """The error's cause, one of `CAUSES`. A run without links has only the first of `faults`."""
    faults: tuple[str, ...] = ()
    """For a missing mention or entity, one for each of `spans`; "" where the run has the span."""
    zeros: int = 0
    entity_size: int = 0
    """The error's own mentions and the rest."""
    distances: tuple[int, ...] = ()
    """For each gold mention that it leaves unrecalled, the words since the previous one."""
    link: tuple[Span, Span | None] | None = None
    """The mention and the antecedent, or None for none, of the one link that made the error."""
    link_text: str = ""
    probability: float | None = None
    """The run's probability for that link."""
    link_score: float | None = None
