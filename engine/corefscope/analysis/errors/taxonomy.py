"""The seven error types of Kummerfeld and Klein (2013), and the raw operations behind them."""

from enum import StrEnum
from typing import NamedTuple

from corefscope.documents import Span


class ErrorType(StrEnum):
    SPAN_ERROR = "span_error"
    CONFLATED_ENTITIES = "conflated_entities"
    EXTRA_MENTION = "extra_mention"
    EXTRA_ENTITY = "extra_entity"
    DIVIDED_ENTITY = "divided_entity"
    MISSING_MENTION = "missing_mention"
    MISSING_ENTITY = "missing_entity"

    @property
    def label(self) -> str:
        return self.replace("_", " ").capitalize()

    @property
    def plural(self) -> str:
        """The type's name in the plural, for running text: "missing entities"."""
        words = self.replace("_", " ")
        return words if words.endswith("s") else f"{words}s".replace("entitys", "entities")

    @property
    def definition(self) -> str:
        return _DEFINITIONS[self]


_DEFINITIONS = {
    ErrorType.SPAN_ERROR: "A mention was found, but with too many or too few words.",
    ErrorType.CONFLATED_ENTITIES: "Mentions of different things were joined as one.",
    ErrorType.EXTRA_MENTION: "Words that the gold does not mark were added to an entity.",
    ErrorType.EXTRA_ENTITY: "Words that the gold does not mark were made an entity of their own.",
    ErrorType.DIVIDED_ENTITY: "Mentions of one thing were split into separate entities.",
    ErrorType.MISSING_MENTION: "An entity was found, but one of its mentions was left out.",
    ErrorType.MISSING_ENTITY: "Something that the text refers to was not found at all.",
}


class Error(NamedTuple):
    type: ErrorType
    spans: tuple[Span, ...]
    """The error's own mentions, earliest first. For a span error: the system's, then the gold's."""
    gold_entity: int
    """An index into the gold's entities; -1 for an extra mention or entity."""
    system_entity: int
    """An index into the system's entities; -1 for a missing mention or entity."""
    anchor: Span
    """Of the system's entity for extra and conflated, and of the gold's otherwise."""

    @property
    def in_system_entity(self) -> bool:
        """Whether "the entity" of this error is the system's rather than the gold's."""
        return self.type in _OF_THE_SYSTEM


_OF_THE_SYSTEM = {ErrorType.CONFLATED_ENTITIES, ErrorType.EXTRA_MENTION, ErrorType.EXTRA_ENTITY}


class OperationType(StrEnum):
    ALTER_SPAN = "alter_span"
    SPLIT = "split"
    REMOVE = "remove"
    INTRODUCE = "introduce"
    MERGE = "merge"


class Operation(NamedTuple):
    """One step from the system's entities to the gold's. They apply in the order of their types."""

    type: OperationType
    spans: tuple[Span, ...]
    target: Span | None = None
    """The span that an altered one becomes, or the anchor that merged mentions join."""
