"""Heads from a dependency parse."""

from collections.abc import Sequence

from corefscope.documents import Span
from corefscope.syntax.english import is_punctuation

_MAX_DEPTH = 200  # Ends the walk up a parse that has a cycle.


def dependency_head(words: Sequence[str], governors: Sequence[int], span: Span) -> int:
    """Of the words governed from outside the span, the one nearest the root; then the first."""

    def depth(index: int) -> int:
        steps = 0
        while 0 <= governors[index] < len(governors) and steps < _MAX_DEPTH:
            index, steps = governors[index], steps + 1
        return steps

    inside = range(span.start, span.end + 1)
    exits = [index for index in inside if governors[index] not in inside] or [span.end]
    if len(exits) == 1:
        return exits[0]
    return min(exits, key=lambda index: (is_punctuation(words[index]), depth(index)))
