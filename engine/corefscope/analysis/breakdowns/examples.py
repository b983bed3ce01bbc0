"""The thesis's example tables (4.2, 4.4, 4.7 and 4.11), filled from a real run."""

from collections.abc import Container, Sequence

import pandas as pd

from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Document, Entity, Span
from corefscope.problems import CorefscopeError

EXAMPLES = {
    "4.2": (ErrorType.SPAN_ERROR,),
    "4.4": (ErrorType.EXTRA_MENTION, ErrorType.MISSING_MENTION),
    "4.7": (ErrorType.EXTRA_ENTITY, ErrorType.MISSING_ENTITY),
    "4.11": (ErrorType.CONFLATED_ENTITIES, ErrorType.DIVIDED_ENTITY),
}
_SPAN_LABELS = {"extra": "Extra text", "missing": "Missing text"}
_MENTIONS_SHOWN = 5
_IDEAL_WORDS = 6


def examples(evaluation: Evaluation, table: str, *, each: int = 2) -> pd.DataFrame:
    """Pick errors that are easy to read, with the system's and the gold's entities at each.

    A dot parts the mentions of an entity, and a bar parts two entities. Where only some mentions
    are in error, they are in brackets.
    """
    if table not in EXAMPLES:
        raise CorefscopeError(f"Unknown examples {table!r}. Choose from: {', '.join(EXAMPLES)}.")
    groups: dict[str, list[ErrorRow]] = {}
    for kind in EXAMPLES[table]:
        for key in evaluation.gold_entities:
            for row in evaluation.document_errors(key):
                if row.type is kind:
                    groups.setdefault(_SPAN_LABELS.get(row.span_text, kind.label), []).append(row)
    if len(groups) > 1:
        groups.pop(ErrorType.SPAN_ERROR.label, None)  # Those that are neither read less well.
    rows = [
        (label, *_describe(evaluation, row), row.document, row.sentence, row.id)
        for label in sorted(groups)
        for row in _clearest(evaluation, groups[label], each)
    ]
    return pd.DataFrame(rows, columns=["error", "system", "gold", "document", "sentence", "id"])


def _entities(evaluation: Evaluation, row: ErrorRow) -> list[list[Entity]]:
    """The system's entities in question, and the gold's."""
    if row.type is ErrorType.SPAN_ERROR:
        return [[(span,)] for span in row.spans]
    diagnosis = evaluation.diagnosis(row.document)
    involved = {row.anchor, *row.spans}
    return [
        [entity for entity in side if not involved.isdisjoint(entity)]
        for side in (diagnosis.repaired, diagnosis.gold)
    ]


def _clearest(evaluation: Evaluation, rows: Sequence[ErrorRow], number: int) -> list[ErrorRow]:
    def clutter(row: ErrorRow) -> tuple[bool, int, int, int]:
        """Other errors in the same entities, and then distance from a line that reads well."""
        system, gold = _entities(evaluation, row)
        # A piece reads as conflated or divided only beside the entity that it should leave or join.
        alone = row.type in EXAMPLES["4.11"] and len(system) == len(gold)
        in_system, in_gold = ({span for e in side for span in e} for side in (system, gold))
        strays = len((in_system ^ in_gold).difference(row.spans))
        words = sum(span.width for span in in_system | in_gold)
        return alone, strays, abs(len(system) - len(gold)), abs(words - _IDEAL_WORDS)

    # Small entities first, so that a book's thousands of errors need not all be looked at.
    small = sorted(rows, key=lambda r: r.size + r.rest_names + r.rest_nominals + r.rest_pronouns)
    return sorted(small[:100], key=clutter)[:number]


def _describe(evaluation: Evaluation, row: ErrorRow) -> list[str]:
    document = evaluation.gold.by_key[row.document]
    if row.span_text == "neither":  # Both sides may have the same words.
        return [row.explanation, document.text(row.spans[1])]
    marked = set(row.spans if row.type in (*EXAMPLES["4.4"], *EXAMPLES["4.11"]) else ())
    return [
        "  |  ".join(_entity_text(document, entity, marked) for entity in side)
        for side in _entities(evaluation, row)
    ]


def _entity_text(document: Document, entity: Entity, marked: Container[Span]) -> str:
    shown = sorted(sorted(entity, key=lambda span: span not in marked)[:_MENTIONS_SHOWN])
    texts = (f"[{document.text(s)}]" if s in marked else document.text(s) for s in shown)
    more = f" (and {len(entity) - len(shown):,} more)" if len(entity) > len(shown) else ""
    return " · ".join(texts) + more
