"""Distinct names for runs whose files have one name."""

import os
from collections.abc import Sequence
from itertools import takewhile, zip_longest
from pathlib import Path


def names_apart(
    names: Sequence[str], sources: Sequence[object], groups: Sequence[str] = ()
) -> list[str]:
    """Tell equal names apart by their folders.

    `a/out.conll` and `b/out.conll` become `a-out` and `b-out`, with as many folders as it takes.

    The files of one group, or else of one folder, are named alike, and keep each folder in which
    they differ: it may be the seed or the step. Twins that no folder tells apart get a number.
    """
    folders = list(map(_folders, sources))
    kin = [group or own for own, group in zip_longest(folders, groups)]
    depths: dict[object, int] = {}
    for name, family in zip(names, kin, strict=True):
        twins = {each for other, each in zip(names, folders, strict=True) if other == name and each}
        depth = depths.get(family, 0)
        while len({each[:depth] for each in twins}) < len(twins):
            depth += 1
        theirs = [own[::-1] for own, of in zip(folders, kin, strict=True) if own and of == family]
        levels = map(set, zip(*theirs, strict=False))
        shared = len(list(takewhile(lambda level: len(level) == 1, levels)))
        depths[family] = max([depth, *(len(own) - shared for own in theirs)])
    found: dict[str, None] = {}
    for name, own, family in zip(names, folders, kin, strict=True):
        distinct = base = "-".join([*reversed(own[: depths[family]]), name])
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
