"""Scores and errors as plain values for JSON. Their keys are a promise: add, never rename."""

import math
from dataclasses import asdict
from typing import Any

from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import Grouping, group_totals
from corefscope.metrics import scores
from corefscope.metrics.overlaps import Floats
from corefscope.options import Scoring
from corefscope.problems import notices_record


def score_record(evaluation: Evaluation, by: Grouping | None = None) -> dict[str, Any]:
    record = _scores(evaluation.counts.totals, 0.0) | _context(evaluation)
    if by:
        groups, totals, undefined = group_totals(evaluation.gold, evaluation.counts, by)
        record[f"by_{by}"] = {
            name: _scores(counts, undefined) for name, counts in zip(groups, totals, strict=True)
        }
    return record


def errors_record(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "counts": dict(evaluation.error_counts),
        "operations": dict(evaluation.operation_counts),
        "impact": dict(evaluation.impacts),
        "conll_f1": evaluation.conll_f1,
    } | _context(evaluation)


def scoring_record(scoring: Scoring) -> dict[str, Any]:
    """The key `documents` is their number, so that choice has another name."""
    record = asdict(scoring)
    record["documents_scored"] = record.pop("documents")
    return record


def _scores(totals: Floats, undefined: float) -> dict[str, Any]:
    metrics = {
        metric: {part: None if math.isnan(x) else float(x) for part, x in score._asdict().items()}
        for metric, score in scores(totals, undefined=undefined).items()
    }
    return {"metrics": metrics, "conll_f1": metrics.pop("conll")["f1"]}


def _context(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "gold": evaluation.gold.label,
        "system": evaluation.run.name,
        "documents": len(evaluation.gold.documents),
        **scoring_record(evaluation.scoring),
        "syntax": evaluation.syntax.source,
        "signature": evaluation.signature,
        **notices_record(evaluation.notices),
    }
