"""The filters on offer for a list of errors, with the number of errors behind each choice."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain
from typing import NamedTuple

import pandas as pd

from corefscope.analysis.errors.faults import CAUSES
from corefscope.analysis.errors.filters import CONDITIONS, ErrorFilter, filter_errors, matching
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.weak.kinds import slice_label

MENTION_TYPE_LABELS = {
    "name": "Names only",
    "nominal": "Nominals only",
    "pronoun": "Pronouns only",
    "mixed": "Mixed",
}
_RARE_MENTION_TYPES = {"zero": "Zeros only", "unknown": "Unknown"}
"""Offered only where some error has them."""
_COUNTS = ("0", "1", "2+")
_LABELS: Mapping[str, Mapping[str, str]] = {
    "type": {kind.value: kind.label for kind in ErrorType},
    "mention_type": MENTION_TYPE_LABELS | _RARE_MENTION_TYPES,
    "tag": {"": "No tag yet"},
    "match": {"text": "Same text", "head": "Same head only", "neither": "Neither"},
    "span_text": {"extra": "Extra text", "missing": "Missing text", "both": "Both"},
    "entity_type_match": {"matches": "Matches", "differs": "Differs", "unknown": "Unknown"},
    "fault": {fault: fault.capitalize() for fault in CAUSES},
}
_MEANINGS: Mapping[str, Mapping[str, str]] = {
    "type": {kind.value: kind.definition for kind in ErrorType},
    "mention_type": {
        "name": "“Mara Lind”",
        "nominal": "“the harbour master”",
        "pronoun": "“she”, “this”",
    },
    "fault": CAUSES,
}


class Choice(NamedTuple):
    """One value of a filter, with the number of errors that have it."""

    value: str
    label: str
    errors: int
    """How many are listed with this value in place of the condition's present ones."""
    meaning: str


def choices(table: pd.DataFrame, conditions: ErrorFilter, name: str) -> list[Choice]:
    """The values that the condition `name` can take, under all the other conditions."""
    others = {other: values for other, values in conditions.items() if other != name}
    cells = table[name][matching(table, others)] if others else table[name]
    numeric = cells.dtype.kind == "i"
    found: Counter[str] = Counter()
    counts = cells.value_counts(sort=False)
    for cell, count in zip(counts.index.tolist(), counts.tolist(), strict=True):
        found[_COUNTS[min(cell, 2)] if numeric else cell] += count
    commonest = [value for value, _ in found.most_common() if value]
    offered = list(_COUNTS if numeric else _LABELS.get(name, commonest))
    if name == "mention_type":
        offered = [value for value in offered if value in MENTION_TYPE_LABELS or found[value]]
    if name == "fault":  # Which causes a run can have depends on what it kept.
        offered = list(filter(set(table[name].unique()).__contains__, offered))
    for value in conditions.get(name, ()):
        if value not in offered:
            offered.append(value)
            found[value] = len(filter_errors(cells.to_frame(), **{name: value}))
    meanings = _MEANINGS.get(name, {})
    return [Choice(v, _label(name, v), found[v], meanings.get(v, "")) for v in offered]


def tag_choices(errors: pd.DataFrame, chosen: Sequence[str]) -> list[Choice]:
    """List the tags that the errors can be filtered by.

    An error may have several tags. The empty value is for those with none.
    """
    cells = errors["tags"].tolist()
    found = Counter(chain.from_iterable(cells)) + Counter({"": cells.count(())})
    used = [tag for tag, _ in found.most_common() if tag]
    return [Choice(v, _label("tag", v), found[v], "") for v in dict.fromkeys([*used, *chosen, ""])]


def describe(name: str, values: list[str]) -> str:
    """A condition in words: "Type: not Span error"."""
    column = name.removeprefix("not_")
    labels = [_label(column, value) for value in values]
    shown = " or ".join(labels) if len(labels) <= 3 else f"any of {len(labels):,}"
    return f"{CONDITIONS[column]}: {'' if column == name else 'not '}{shown}"


def _label(name: str, value: str) -> str:
    if name == "slice":
        return slice_label(value)
    return _LABELS.get(name, {}).get(value, value or "none")
