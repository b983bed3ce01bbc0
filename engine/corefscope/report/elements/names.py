"""Names for files and sheets, made from titles."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence


def file_stem(title: str, limit: int = 60) -> str:
    """Make a safe file name: "Table 4.8: Entities" gives "table-4-8-entities"."""
    return re.sub(r"[\W_]+", "-", title.lower())[:limit].strip("-") or "table"


def distinct(names: Iterable[str], limit: int) -> list[str]:
    """The names, cut to `limit` characters and numbered where they would be the same."""
    taken: dict[str, str] = {}
    for name in names:
        candidate, number = name[:limit], 1
        while candidate.casefold() in taken:
            number += 1
            candidate = f"{name[: limit - len(str(number)) - 1]}-{number}"
        taken[candidate.casefold()] = candidate
    return list(taken.values())


def abbreviations(names: Sequence[str], limit: int) -> dict[str, str]:
    """Each name in `limit` characters: its start, or its end where the starts are alike."""
    starts = Counter(name[:limit].casefold() for name in names)
    cut = (
        name[:limit] if starts[name[:limit].casefold()] == 1 else name[-limit:] for name in names
    )
    return dict(zip(names, distinct(cut, limit), strict=True))
