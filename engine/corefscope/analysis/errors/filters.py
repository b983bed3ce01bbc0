"""Narrowing the error table. Every count on a page is the length of one such filter's result."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from corefscope.analysis.errors.faults import CAUSES
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.weak.kinds import slice_conditions
from corefscope.documents import Corpus
from corefscope.problems import CorefscopeError, choose_from
from corefscope.syntax import MENTION_TYPES, CorpusSyntax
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
    "mention_type": "Mention composition",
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
    "main_type": "Type of the whole entity",
    "entity_size": "Mentions in the entity",
    "distance": "Words since the previous mention",
    "span_text": "Span text",
    "span_label": "Span label",
    "pronoun": "Pronoun",
    "pronoun_link": "Pronoun link error",
    "fault": "Fault",
    "slice": "Kind of mention",
    "tag": "Tag",
    "mistake": "Mistake",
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
    "mention_type": (*MENTION_TYPES, "mixed"),
    "match": ("text", "head", "neither"),
    "entity_type_match": ("matches", "differs", "unknown"),
    "span_text": ("extra", "missing", "both", "neither"),
    "span_label": LABELS,
    "fault": CAUSES,
}
_COUNT = re.compile(r"([0-9]{1,9})(?:(\+)|-([0-9]{1,9}))?")
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")  # A keyboard has only these, and corpora mix them.
_UNSPACED = r"[\u0e00-\u0eff\u3000-\u30ff\u3400-\u9fff\uf900-\ufaff]"  # Slow to compile.


def filter_errors(table: "pd.DataFrame", /, **conditions: object) -> "pd.DataFrame":
    """The errors that meet every condition. A list of values means any of them.

    Counts take `2`, `"2+"` or `"2-5"`. `text` is the whole of the first mention, `word` is one or
    more whole words in any mention, and both ignore case. None or an empty list is no condition.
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
    """Check the conditions, and return each as a list.

    A misspelt value is refused, because it would otherwise look like "no errors".
    """
    genres = sorted({document.genre for document in gold.documents} - {""})
    possible = {**_VALUES, "document": gold.by_key, "genre": genres}
    lists = {name: _listed(wanted) for name, wanted in conditions.items()}
    typed = ("entity_type", "main_type")
    if any(values and name.removeprefix("not_") in typed for name, values in lists.items()):
        # Only then, as it can take spaCy.
        labels = {label for key in gold.by_key for label in syntax.entity_types(key).values()}
        possible |= dict.fromkeys(typed, sorted(labels))
    for name, values in lists.items():
        column = name.removeprefix("not_")
        for value in values:
            if value and column in possible and value not in possible[column]:
                advice = choose_from(possible[column], value)
                raise CorefscopeError(f"Unknown {column} {value!r}. {advice}")
    return lists


def _listed(wanted: object) -> list[str]:
    if isinstance(wanted, Iterable) and not isinstance(wanted, str):
        return [str(value) for value in wanted]
    return [] if wanted is None else [str(wanted)]


def _meets(table: "pd.DataFrame", column: str, values: list[str]) -> "pd.Series[bool] | list[bool]":
    if column in ("tag", "mistake") and "tags" not in table:
        raise CorefscopeError("These errors were opened without their notes, so they have no tags.")
    if column == "tag":  # "" asks for the errors without one.
        asked = {value.casefold() for value in values}
        return [not asked.isdisjoint(map(str.casefold, tags or ("",))) for tags in table["tags"]]
    if column == "word":
        wanted = re.compile(rf"(?<!\S)(?:{'|'.join(map(_as_tokens, values))})(?!\S)")
        return [bool(wanted.search("\n".join(texts).lower())) for texts in table["texts"].tolist()]
    if column == "slice":
        slices = [slice_conditions(value).items() for value in values]
        return [
            any(own <= kind._asdict().items() for kind in kinds for own in slices)
            for kinds in table["wrong_mentions"].tolist()
        ]
    if column == "distance":
        ranges = [_counts(column, value) for value in values]
        lost = table["distances"].tolist()
        return [any(words in each for words in found for each in ranges) for found in lost]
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
        counts = _counts(column, value)
        meets |= (cells >= counts.start) & (cells < counts.stop)
    return meets


def _counts(column: str, value: str) -> range:
    if not (count := _COUNT.fullmatch(value.strip())):
        raise CorefscopeError(
            f"The filter {column} takes a count such as 2, 2+ or 2-5, not {value!r}."
        )
    return range(int(count[1]), 1 << 62 if count[2] else int(count[3] or count[1]) + 1)


def _as_tokens(typed: str) -> str:
    """A pattern for text as it is displayed, however it was cut into tokens.

    A token may end beside any mark, before "n't", and anywhere in a script that has no spaces.
    """
    text = " ".join(typed.lower().translate(_STRAIGHT).split())
    pattern = re.escape(text[:1])
    for at, (before, letter) in enumerate(pairwise(text), 1):
        pair = before + letter
        may_part = not pair.isalnum() or re.search(_UNSPACED, pair) or text.startswith("n't", at)
        pattern += (" ?" if may_part and " " not in pair else "") + re.escape(letter)
    return pattern.replace("'", "['‘’]").replace('"', '["“”]')
