"""Heads from a dependency parse."""

from collections.abc import Sequence

from corefscope.documents import Mention, Span
from corefscope.syntax.english import is_punctuation

_MAX_DEPTH = 200  # Ends the walk up a parse that has a cycle.


def dependency_head(words: Sequence[str], governors: Sequence[int], span: Span) -> int:
    """Find a span's head: of the words governed from outside it, the first nearest the root."""
    exits = _exits(governors, span)
    if len(exits) == 1:
        return exits[0]
    return min(exits, key=lambda word: (is_punctuation(words[word]), len(_path(governors, word))))


def corefud_head(governors: Sequence[int], span: Span) -> int:
    """Find a span's head by CorefUD's rule.

    Of the words governed from outside the span, it is the one that governs the others, or else the
    first.
    """
    exits = _exits(governors, span)
    above_all = set(exits).intersection(*(_path(governors, word) for word in exits))
    return min(above_all or exits)


def _exits(governors: Sequence[int], span: Span) -> list[int]:
    inside: Sequence[int] = range(span.start, span.end + 1)
    if isinstance(span, Mention) and span.parts:
        inside = [word for part in span.parts for word in range(part.start, part.end + 1)]
    return [word for word in inside if governors[word] not in inside] or [inside[-1]]


def _path(governors: Sequence[int], word: int) -> list[int]:
    """From a word up to its root."""
    path = [word]
    while 0 <= governors[path[-1]] < len(governors) and len(path) <= _MAX_DEPTH:
        path.append(governors[path[-1]])
    return path
