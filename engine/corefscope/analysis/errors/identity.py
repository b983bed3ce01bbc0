"""When two errors count as "the same error". There are four levels, each for its own purpose.

| Level | Two errors are the same if they share | Used for |
|---|---|---|
| `error_id` | the type and the first mention | naming an error within one run |
| `comparison_key` | the type and the gold mentions | errors that several runs make |
| `mistake_keys` | the type, the mentions as written, and the wrong partner | tags and notes |
| `card_key` | all that a card shows | one card for several runs |

Two runs that put the same piece into different wrong entities make the same error for a
comparison, but different mistakes for a judge. `error_id` and `mistake_keys` go into links and
stored notes, so neither may change.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from corefscope.analysis.errors.diagnosis import owners
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import Error, ErrorType
from corefscope.documents import Clustering, Span
from corefscope.documents.mentions import mention_id


def error_id(document_key: str, error: Error) -> str:
    """Name an error within its run. Another run's error of the same name may differ from it."""
    return f"{document_key}:{error.type}:{mention_id(error.spans[0])}"


def comparison_key(error: Error) -> tuple[ErrorType, tuple[Span, ...]]:
    """Identify an error in a document by what the run got wrong, whatever it did instead.

    The gold mentions are the mention with the wrong boundaries, the missing mention or entity, or
    the piece that is out of place. An extra mention or entity has none, and goes by its own spans.
    """
    return error.type, error.spans[1:] if error.type is ErrorType.SPAN_ERROR else error.spans


class MistakeKey(NamedTuple):
    """What a person judges: an error together with what the run did instead."""

    type: ErrorType
    spans: tuple[Span, ...]
    """The mentions as the system wrote them."""
    partner: Span | None
    """The first mention of the gold entity that they were wrongly put with, if there is one."""


def mistake_keys(rows: Sequence[ErrorRow], gold: Clustering) -> dict[str, MistakeKey]:
    """Give the mistake behind each of a document's errors, by the error's id.

    A piece that is both conflated and divided is two errors, but one mistake.
    """
    in_gold = owners(gold)
    keys = {}
    for row in rows:
        partner = None
        if row.type in (ErrorType.CONFLATED_ENTITIES, ErrorType.EXTRA_MENTION):
            partner = gold[in_gold[row.anchor]][0] if row.anchor in in_gold else row.anchor
        keys[row.id] = MistakeKey(row.type, row.spans, partner)
    divided = (row for row in rows if row.twin and row.type is ErrorType.DIVIDED_ENTITY)
    return keys | {row.id: keys[row.twin] for row in divided}


def card_key(row: ErrorRow) -> Hashable:
    """Identify the errors that several runs make in just the same way, which share one card."""
    return row.id, row.twin, row.spans, row.anchor, row.explanation
