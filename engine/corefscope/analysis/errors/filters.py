"""Narrowing the error table. Every count on a page is the length of one such filter's result."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefscope.analysis.errors.faults import FAULTS
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Corpus
from corefscope.problems import CorefscopeError, choose_from
from corefscope.syntax import CorpusSyntax
from corefscope.syntax.phrases import LABELS

if TYPE_CHECKING:
    import pandas as pd

ErrorFilter = Mapping[str, Sequence[str]]
"""Conditions as an address holds them: `{"type": ["conflated_entities"], "names": ["0"]}`."""

CONDITIONS = {
    "id": "Error",
    "run": "Run",
    "type": "Type",
    "document": "Document",
    "genre": "Genre",
    "word": "Word",
    "text": "Text",
    "mention_type": "Mention type",
    "size": "Mentions",
    "names": "Names",
    "nominals": "Nominals",
    "pronouns": "Pronouns",
    "rest_names": "Names in the rest",
    "rest_nominals": "Nominals in the rest",
    "rest_pronouns": "Pronouns in the rest",
    "composition": "Names, nominals, pronouns",
    "pattern": "Piece | rest",
    "match": "Match",
    "entity_type": "Entity type",
    "entity_type_match": "Entity type match",
    "span_text": "Span text",
    "span_label": "Span label",
    "pronoun": "Pronoun",
    "pronoun_link": "Pronoun link error",
    "fault": "Fault",
}
"""Each has a negation: `not_type`."""

TYPES_BEHIND = {
    "precision": ("span_error", "conflated_entities", "extra_mention", "extra_entity"),
    "recall": ("span_error", "divided_entity", "missing_mention", "missing_entity"),
    "f1": (),
}
"""The condition on `type` that lists the errors which lower each part of a score."""

_VALUES: Mapping[str, Collection[str]] = {
    "type": [kind.value for kind in ErrorType],
    "mention_type": ("name", "nominal", "pronoun", "mixed"),
    "match": ("text", "head", "neither"),
    "entity_type_match": ("matches", "differs", "unknown"),
    "span_text": ("extra", "missing", "both"),
    "span_label": LABELS,
    "fault": FAULTS,
}
_COUNT = re.compile(r"([0-9]{1,9})(\+?)")


def filter_errors(table: "pd.DataFrame", /, **conditions: object) -> "pd.DataFrame":
    """The errors that meet every condition. A list of values means any of them.

    Counts take `2` or `"2+"`. `text` is the whole of the first mention, `word` is one or more whole
    words in any mention, and both ignore case. None or an empty list is no condition.
    """
    return table[matching(table, conditions)]


def matching(table: "pd.DataFrame", conditions: Mapping[str, object]) -> NDArray[np.bool_]:
    """For each row, whether `filter_errors` keeps it."""
    kept = np.ones(len(table), dtype=bool)
    for name, wanted in conditions.items():
        column = name.removeprefix("not_")
        if column not in CONDITIONS:
            raise CorefscopeError(f"Unknown filter {name!r}. Choose from: {', '.join(CONDITIONS)}.")
        if values := _listed(wanted):
            kept &= np.asarray(_meets(table, column, values), dtype=bool) == (column == name)
    return kept


def checked(
    conditions: Mapping[str, object], gold: Corpus, syntax: CorpusSyntax
) -> dict[str, list[str]]:
    """The conditions as lists. A misspelt value is refused, or it would read as "no errors"."""
    genres = sorted({document.genre for document in gold.documents} - {""})
    possible = {**_VALUES, "document": gold.by_key, "genre": genres}
    found = {name: _listed(wanted) for name, wanted in conditions.items()}
    if found.get("entity_type") or found.get("not_entity_type"):  # Only then, as it can take spaCy.
        labels = {label for key in gold.by_key for label in syntax.entity_types(key).values()}
        possible["entity_type"] = sorted(labels)
    for name, values in found.items():
        column = name.removeprefix("not_")
        for value in values:
            if value and column in possible and value not in possible[column]:
                advice = choose_from(possible[column], value)
                raise CorefscopeError(f"Unknown {column} {value!r}. {advice}")
    return found


def _listed(wanted: object) -> list[str]:
    if isinstance(wanted, Iterable) and not isinstance(wanted, str):
        return [str(value) for value in wanted]
    return [] if wanted is None else [str(wanted)]


def _meets(table: "pd.DataFrame", column: str, values: list[str]) -> "pd.Series[bool] | list[bool]":
    if column == "word":
        phrases = [f" {' '.join(value.lower().split())} " for value in values]
        joined = ("\n".join(f" {text} " for text in texts).lower() for texts in table["texts"])
        return [any(phrase in text for phrase in phrases) for text in joined]
    cells = table[column]
    if column == "text":
        texts = {value.lower() for value in values}
        return [text.lower() in texts for text in cells.tolist()]
    if cells.dtype.kind == "b":
        return cells.isin([value.lower() in ("true", "1", "yes") for value in values])
    if cells.dtype.kind != "i":
        return cells.isin(values)
    meets = cells < 0
    for value in values:
        if not (count := _COUNT.fullmatch(value.strip())):
            raise CorefscopeError(
                f"The filter {column} takes a count such as 2 or 2+, not {value!r}."
            )
        meets |= cells >= int(count[1]) if count[2] else cells == int(count[1])
    return meets
