"""Each error as a sentence in plain words."""

from collections.abc import Container, Sequence
from functools import partial

from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.documents import Document, Mention, Span
from corefscope.documents.mentions import parts_of, zero_of
from corefscope.metrics.matching.places import is_placed, places

_MAX_WORDS = 9
_MAX_LISTED = 3


def quoted(document: Document, span: Span) -> str:
    """Put a mention in quotation marks, leaving out the middle of a long one."""
    words: Sequence[str] = document.forms[span.start : span.end + 1]
    if isinstance(span, Mention):
        words = document.text(span).split(" ")
    shown = words if len(words) <= _MAX_WORDS else (*words[:5], "…", *words[-2:])
    return f"“{' '.join(shown)}”"


def explain(
    document: Document, error: Error, twin: Error | None, system_mentions: Container[Span]
) -> str:
    """Describe an error in one sentence.

    `twin` is the conflation of a divided piece, or the division of a conflated one.

    `system_mentions` holds the system's mentions.
    """

    quote = partial(quoted, document)

    def listed(spans: Sequence[Span]) -> str:
        wordings: dict[str, Span] = {}
        for span in spans:
            wordings.setdefault(document.text(span).casefold(), span)
        shown = [quote(span) for span in [*wordings.values()][:_MAX_LISTED]]
        if len(wordings) == 1 < len(spans):
            return f"{len(spans):,} mentions of {shown[0]}"
        if len(spans) > len(shown):
            shown.append(f"{len(spans) - len(shown):,} more")
        return " and ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))

    own, anchor, one = listed(error.spans), quote(error.anchor), len(error.spans) == 1
    was = "was" if one else "were"
    if not all(map(is_placed, error.spans)):
        return _unplaced(error, listed([s for s in error.spans if is_placed(s)] or [error.anchor]))
    if twin:
        wrong, right = (error, twin) if error.in_system_entity else (twin, error)
        home, host = quote(right.anchor), quote(wrong.anchor)
        host = f"another {host}" if host == home else host
        return f"{own} {'belongs' if one else 'belong'} with {home}, but {was} joined to {host}."
    match error.type:
        case ErrorType.SPAN_ERROR:
            wrong_span, right_span = error.spans
            unseen = _unseen_difference(document, wrong_span, right_span)
            return f"{quote(wrong_span)} {unseen or f'should be {quote(right_span)}'}."
        case ErrorType.CONFLATED_ENTITIES:
            return f"{own} {was} joined to {anchor}, which the gold keeps apart."
        case ErrorType.DIVIDED_ENTITY:
            return f"{own} {was} cut off from {anchor}."
        case ErrorType.EXTRA_MENTION:
            return f"{own} was added to {anchor}, but the gold does not mark it."
        case ErrorType.MISSING_MENTION:
            return f"{own} belongs with {anchor}, but was left out."
        case ErrorType.EXTRA_ENTITY if one:
            return f"{own} was marked, but the gold does not mark it."
        case ErrorType.EXTRA_ENTITY:
            return f"{own} were linked, but the gold does not mark them."
        case ErrorType.MISSING_ENTITY if one:
            return f"{own} was not marked."
        case ErrorType.MISSING_ENTITY if any(span in system_mentions for span in error.spans):
            missed = listed([span for span in error.spans if span not in system_mentions])
            return f"{missed} were missed, and only pronouns of their entity were found."
        case ErrorType.MISSING_ENTITY:
            return f"{own} refer to one thing, which was not found."


def _unplaced(error: Error, others: str) -> str:
    number = sum(not is_placed(span) for span in error.spans)
    own = "A mention that has" if number == 1 else f"{number:,} mentions that have"
    did = f"linked with {others}" if is_placed(error.anchor) else "marked"
    return f"{own} no place in the gold's text {'was' if number == 1 else 'were'} {did}."


def _unseen_difference(document: Document, system: Span, gold: Span) -> str:
    """What a span error is, where quoting both mentions would not show it."""
    if set(places(system)) == set(places(gold)):
        return "depends on another word in the gold" if zero_of(gold) else "has the wrong head"
    if parts_of(system) == parts_of(gold):
        if zero_of(system) and zero_of(gold):
            return "stands at another place in the gold"
        return "differs from the gold's mention by an unwritten word"
    same = document.text(system).split() == document.text(gold).split()
    return "differs from the gold's mention only by white space" if same else ""
