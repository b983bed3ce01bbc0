"""Scores and errors as plain values for JSON. Their keys are a promise: add, never rename."""

import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import Grouping, group_totals
from corefscope.metrics import scores
from corefscope.metrics.overlaps import Floats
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


def scoring_record(evaluations: Sequence[Evaluation]) -> dict[str, Any]:
    """How runs that were evaluated together were scored, and on what."""
    first = evaluations[0]
    options = asdict(first.scoring)
    return options | {
        "documents": len(first.gold.documents),
        "documents_scored": "common" if options["documents"] == "common" else "all",
        "documents_left_out": len(first.whole.documents) - len(first.gold.documents),
        "documents_lacking": {
            each.run.name: {
                "documents": len(lacking.keys),
                "keys": lacking.keys,
                "conll_f1_as_empty": lacking.as_empty,
                "conll_f1_on_its_own": lacking.on_its_own,
            }
            for each in evaluations
            if (lacking := each.shortfall)
        },
        "syntax": first.syntax.source,
        "signature": first.signature,
    }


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
        **scoring_record([evaluation]),
        **notices_record(evaluation.notices),
    }
