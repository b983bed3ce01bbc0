"""Distinct names for runs whose files have one name."""

import os
from collections.abc import Sequence
from pathlib import Path


def names_apart(names: Sequence[str], sources: Sequence[object]) -> list[str]:
    """`a/out.conll` and `b/out.conll` become `a-out` and `b-out`, with as many folders as it takes.

    Twins that no folder tells apart get a number.
    """
    folders = list(map(_folders, sources))
    found: dict[str, None] = {}
    for name, own in zip(names, folders, strict=True):
        twins = {each for other, each in zip(names, folders, strict=True) if other == name and each}
        depth = 0
        while len({each[:depth] for each in twins}) < len(twins):
            depth += 1
        distinct = base = "-".join([*reversed(own[:depth]), name])
        number = 1
        while distinct in found:
            number += 1
            distinct = f"{base}-{number}"
        found[distinct] = None
    return list(found)


def _folders(source: object) -> tuple[str, ...]:
    """Innermost first, as the user named them: a link is not followed. None for a stored name."""
    if isinstance(source, str | Path) and os.path.exists(source):  # noqa: PTH110
        return Path(os.path.abspath(source)).parent.parts[:0:-1]  # noqa: PTH100
    return ()
