"""Mentions and entities. Nearly every mention is a plain `Span`."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import NamedTuple


class Span(NamedTuple):
    """Words `start` to `end` of a document, both included. Spans sort earliest first."""

    start: int
    end: int

    @property
    def width(self) -> int:
        return self.end - self.start + 1


@dataclass(frozen=True, order=True)
class EmptyNode:
    """A word that is understood and not written: CoNLL-U's `5.1`. They sort in reading order."""

    word: int
    """The word that it follows, or that it precedes if it opens a sentence."""
    follows: bool = True
    number: int = 1
    """Among the empty nodes at that place: the 1 of `5.1`."""
    form: str = field(default="", compare=False)
    dependencies: tuple[tuple["int | EmptyNode", str], ...] = field(default=(), compare=False)
    """DEPS: each governor with its relation. A word is an offset, and a root is -1."""


_PLACE = attrgetter("word", "follows", "number")


class Mention(Span):
    """A mention that a plain `Span` cannot describe, such as a zero or one with a gap.

    As a pair, it is the words that it lies among.

    It equals no plain `Span`, so make one only where a `Span` would not do.
    """

    parts: tuple[Span, ...]
    """Its written words. Several for a discontinuous mention, and none for a bare zero."""
    nodes: tuple[EmptyNode, ...]
    """The empty nodes that it covers."""
    zero: EmptyNode | None
    """Its head, if that is an empty node."""
    unplaced: int
    """From 1, for a system's mention that is nowhere in the gold's text. It matches nothing."""
    unmatched: bool
    """Set by matching, on a system's mention that has a gold mention's words and yet is not it."""

    _identity: tuple[object, ...]

    __hash__ = tuple.__hash__

    def __new__(
        cls,
        start: int,
        end: int,
        parts: tuple[Span, ...] = (),
        nodes: tuple[EmptyNode, ...] = (),
        zero: EmptyNode | None = None,
        unplaced: int = 0,
        unmatched: bool = False,
    ) -> "Mention":
        self = tuple.__new__(cls, (start, end))
        self.parts, self.nodes, self.zero, self.unplaced = parts, nodes, zero, unplaced
        self.unmatched = unmatched
        places = tuple(map(_PLACE, nodes))
        self._identity = (start, end, parts, places, unplaced, unmatched)
        return self

    def __repr__(self) -> str:
        shown = {name: value for name, value in vars(self).items() if value and name[0] != "_"}
        more = "".join(f", {name}={value!r}" for name, value in shown.items())
        return f"Mention({self.start}, {self.end}{more})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Mention) and self._identity == other._identity

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __lt__(self, other: tuple[int, ...]) -> bool:
        return self._identity < getattr(other, "_identity", other)

    def __gt__(self, other: tuple[int, ...]) -> bool:
        return self._identity > getattr(other, "_identity", other)


def parts_of(span: Span) -> tuple[Span, ...]:
    """Give the stretches of written words that a mention consists of."""
    return span.parts if isinstance(span, Mention) else (span,)


def zero_of(span: Span) -> EmptyNode | None:
    return span.zero if isinstance(span, Mention) else None


def zeros_among(spans: Iterable[Span]) -> list[Span]:
    return [span for span in spans if isinstance(span, Mention) and span.zero]


def mention_id(span: Span) -> str:
    """Name a mention as `START-END`, plus whatever tells it from others with those ends.

    Stored notes depend on this name.
    """
    parts = [f"{span.start}-{span.end}"]
    if isinstance(span, Mention):
        parts += [f"w{part.start}-{part.end}" for part in span.parts]
        parts += [f"{'a' if n.follows else 'b'}{n.word}.{n.number}" for n in span.nodes]
        parts += [f"u{span.unplaced}"] if span.unplaced else ["x"] if span.unmatched else []
    return "_".join(parts)


def mention_text(words: Sequence[str], span: Span) -> str:
    """Give a mention's text.

    A zero shows as ∅ with any form it has, a gap as …, and an unplaced mention as ?.
    """
    if not isinstance(span, Mention):
        return " ".join(words[span.start : span.end + 1])
    if span.unplaced:
        return "?"
    written = " … ".join(mention_text(words, part) for part in span.parts)
    if span.zero is None:
        return written
    zero = "∅" if span.zero.form in ("", "_") else f"∅{span.zero.form}"
    last = span.parts and (span.zero.word, span.zero.follows) >= (span.parts[-1].end, True)
    return " ".join(filter(None, (written, zero) if last else (zero, written)))


Entity = tuple[Span, ...]
Clustering = tuple[Entity, ...]


def clustering(entities: Iterable[Iterable[Sequence[int]]]) -> Clustering:
    """Entities in canonical order: mentions earliest first, entities by their first mention."""
    ordered = (
        tuple(sorted(s if isinstance(s, Span) else Span(*s) for s in entity)) for entity in entities
    )
    return tuple(sorted(entity for entity in ordered if entity))


def without_singletons(entities: Clustering) -> Clustering:
    return tuple(entity for entity in entities if len(entity) > 1)
