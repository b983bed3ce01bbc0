"""An evaluation's errors as data frames."""

from collections import Counter
from collections.abc import Mapping
from typing import TYPE_CHECKING

import pandas as pd

from corefscope.analysis.errors.filters import checked, filter_errors
from corefscope.analysis.errors.properties import ErrorRow, entity_type_properties
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.metrics import scores

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation

_ENTITY_TYPE_COLUMNS = ["entity_type", "entity_type_match", "main_type"]


def error_table(
    evaluation: "Evaluation", conditions: Mapping[str, object], *, entity_types: bool
) -> pd.DataFrame:
    wanted = checked(conditions, evaluation.gold, evaluation.syntax)
    table = bare = evaluation.remember("errors.bare", lambda: _bare(evaluation))
    if entity_types or any(
        v and name.removeprefix("not_") in _ENTITY_TYPE_COLUMNS for name, v in wanted.items()
    ):
        table = evaluation.remember("errors.typed", lambda: bare.join(_entity_types(evaluation)))
    if evaluation.more_columns:
        table = table.assign(**evaluation.more_columns(evaluation))
    return filter_errors(table, **wanted).copy()


def summary_table(evaluation: "Evaluation") -> pd.DataFrame:
    counts, impacts = evaluation.error_counts, evaluation.impacts
    rows = [(kind.value, counts[kind], impacts[kind]) for kind in ErrorType]
    return pd.DataFrame(rows, columns=["type", "count", "impact"])


def operation_table(evaluation: "Evaluation") -> pd.DataFrame:
    rows = [(kind.value, count) for kind, count in evaluation.operation_counts.items()]
    return pd.DataFrame(rows, columns=["operation", "count"])


def document_table(evaluation: "Evaluation") -> pd.DataFrame:
    documents, gold = evaluation.gold.documents, evaluation.gold_entities.values()
    found = [Counter(error.type for error in d.errors) for d in evaluation.diagnoses.values()]
    columns: dict[str, object] = {
        "document": [document.key for document in documents],
        "genre": [document.genre for document in documents],
        "words": [len(document.words) for document in documents],
        "entities": [len(entities) for entities in gold],
        "mentions": [sum(map(len, entities)) for entities in gold],
        "conll_f1": scores(evaluation.counts.values, undefined=float("nan"))["conll"].f1,
        "errors": [counts.total() for counts in found],
    }
    return pd.DataFrame(columns | {kind.value: [c[kind] for c in found] for kind in ErrorType})


def _bare(evaluation: "Evaluation") -> pd.DataFrame:
    rows = [row for key in evaluation.gold_entities for row in evaluation.document_errors(key)]
    table = pd.DataFrame(rows, columns=list(ErrorRow._fields))
    table["type"] = [row.type.value for row in rows]
    kinds = ErrorRow.__annotations__ | {"type": str}
    return table.astype({name: kind for name, kind in kinds.items() if kind in (int, bool, str)})


def _entity_types(evaluation: "Evaluation") -> pd.DataFrame:
    rows = [
        row
        for key, diagnosis in evaluation.diagnoses.items()
        if diagnosis.errors
        for row in entity_type_properties(diagnosis, evaluation.syntax.entity_types(key))
    ]
    return pd.DataFrame(rows, columns=_ENTITY_TYPE_COLUMNS, dtype=str)
