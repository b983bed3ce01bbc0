"""Names for files and sheets, made from titles."""

import re
from collections.abc import Iterable


def file_stem(title: str) -> str:
    """Safe on every platform: "Table 4.8: Entities" gives "table-4-8-entities"."""
    return re.sub(r"[\W_]+", "-", title.lower())[:60].strip("-") or "table"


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
