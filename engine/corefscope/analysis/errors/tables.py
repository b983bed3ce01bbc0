"""An evaluation's errors as data frames."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from corefscope.analysis.errors.filters import checked, filter_errors
from corefscope.analysis.errors.properties import entity_type_properties
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.links.table import confidence_of, score_rank
from corefscope.analysis.scored import ScoredRun
from corefscope.analysis.weak.tables import wrong_mentions
from corefscope.metrics import scores

_ENTITY_TYPE_COLUMNS = ["entity_type", "entity_type_match", "main_type"]


def error_table(
    evaluation: ScoredRun,
    conditions: Mapping[str, object],
    notes: Mapping[str, Sequence[Any]],
    *,
    entity_types: bool,
) -> pd.DataFrame:
    """List the errors that meet the conditions. `notes` are more columns, which can be filtered."""
    wanted = checked(conditions, evaluation.gold, evaluation.syntax)
    table = bare = evaluation.remember("errors.bare", lambda: _bare(evaluation))
    if entity_types or any(
        v and name.removeprefix("not_") in _ENTITY_TYPE_COLUMNS for name, v in wanted.items()
    ):
        table = evaluation.remember("errors.typed", lambda: bare.join(_entity_types(evaluation)))
    if notes:
        table = table.assign(**notes)
    return filter_errors(table, **wanted).copy()


def surest_first(errors: pd.DataFrame) -> pd.DataFrame:
    """The error table by falling `confidence`. Errors that no link made come last."""
    return errors.sort_values("confidence", ascending=False, kind="stable")


def summary_table(evaluation: ScoredRun) -> pd.DataFrame:
    counts, impacts = evaluation.error_counts, evaluation.impacts
    rows = [(kind.value, counts[kind], impacts[kind]) for kind in ErrorType]
    return pd.DataFrame(rows, columns=["type", "count", "impact"])


def operation_table(evaluation: ScoredRun) -> pd.DataFrame:
    rows = [(kind.value, count) for kind, count in evaluation.operation_counts.items()]
    return pd.DataFrame(rows, columns=["operation", "count"])


def document_table(evaluation: ScoredRun) -> pd.DataFrame:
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


def _bare(evaluation: ScoredRun) -> pd.DataFrame:
    rows = [row for key in evaluation.gold_entities for row in evaluation.document_errors(key)]
    table = pd.DataFrame(rows, columns=list(ErrorRow._fields))
    table["type"] = [row.type.value for row in rows]
    kinds = ErrorRow.__annotations__ | {"type": str}
    plain = {name: kind for name, kind in kinds.items() if kind in (int, bool, str)}
    table = table.astype(plain | {"probability": float, "link_score": float})
    kinds_of_mentions = pd.Series(wrong_mentions(evaluation), dtype=object)
    return table.assign(confidence=_confidence(evaluation, table), wrong_mentions=kinds_of_mentions)


def _confidence(evaluation: ScoredRun, table: pd.DataFrame) -> "pd.Series[float]":
    """The link's probability, or the share of the run's links whose raw score is no higher."""
    if confidence_of(evaluation) != "score":
        return table["probability"]
    # The score of "no antecedent" is on no common scale with those of links.
    ranks = [
        score_rank(evaluation, score) if link and link[1] and pd.notna(score) else None
        for link, score in zip(table["link"], table["link_score"], strict=True)
    ]
    return pd.Series(ranks, dtype=float)


def _entity_types(evaluation: ScoredRun) -> pd.DataFrame:
    rows = [
        row
        for key, diagnosis in evaluation.diagnoses.items()
        if diagnosis.errors
        for row in entity_type_properties(diagnosis, evaluation.syntax.entity_types(key))
    ]
    return pd.DataFrame(rows, columns=_ENTITY_TYPE_COLUMNS, dtype=str)
