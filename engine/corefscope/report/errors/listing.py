"""Rows of the error table as a table to export: each error in its context, with its properties."""

import pandas as pd

from corefscope.analysis.errors.filters import CONDITIONS
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.report.elements.tables import Table

_LEADING = {
    "run": "Run",
    "document": "Document",
    "sentence": "Sentence",
    "type": "Type",
    "left": "Before",
    "text": "Mention",
    "right": "After",
    "explanation": "Explanation",
}
_FILTERED = (
    "genre mention_type names nominals pronouns rest_names rest_nominals rest_pronouns match"
    " entity_type entity_type_match span_text span_label pronoun pronoun_link fault"
).split()
_PROPERTIES = {
    "texts": "All mentions",
    "spans": "Word offsets",
    **{key: CONDITIONS[key] for key in _FILTERED},
    "twin": "Twin",
    "id": "Id",
    "zeros": "Zeros",
    "entity_size": "Mentions in the entity",
    "distances": "Words back to each lost antecedent",
    "link_text": "Link",
    "probability": "Link probability",
    "link_score": "Raw link score",
    "tags": "Tags",
    "note": "Note",
    "mistake": "Mistake",
}


def error_list_table(errors: pd.DataFrame, title: str = "Errors") -> Table:
    """Make a table of errors to export.

    `errors` is what `Evaluation.errors` returns, of one run or of several.
    """
    columns = {key: label for key, label in (_LEADING | _PROPERTIES).items() if key in errors}
    frame = errors.assign(
        type=[ErrorType(kind).label for kind in errors["type"]],
        spans=errors["spans"].map(lambda spans: [f"{start}–{end}" for start, end in spans]),
    )
    return Table(
        title,
        frame[list(columns)].rename(columns=columns).reset_index(drop=True),
        note="Sentences count from 1. Word offsets count from 0 and include the end.",
        formats={"Link probability": ".3f", "Raw link score": "g"},
        number_format="d",
        printed=tuple(_LEADING.values()),
        name="Errors",
    )
