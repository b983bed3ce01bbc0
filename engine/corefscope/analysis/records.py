"""Scores and errors as plain values for JSON. Their keys are a promise: add, never rename."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from corefscope.analysis.alignment import alignment_record
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.grouping import Grouping, group_totals
from corefscope.metrics.counts import metrics_record
from corefscope.problems import notices_record


def score_record(evaluation: Evaluation, by: Grouping | None = None) -> dict[str, Any]:
    record = figures_record(evaluation, by) | _context(evaluation)
    if evaluation.challenge:
        from corefscope.analysis.challenge.records import challenge_record

        record = {"challenge": challenge_record(evaluation.challenge)} | record
    if evaluation.lacks_singletons:
        record["conll_f1_without_singletons"] = evaluation.conll_f1_without_singletons
    return record


def figures_record(evaluation: Evaluation, by: Grouping | None = None) -> dict[str, Any]:
    """The scores alone, without how they were made."""
    record = metrics_record(evaluation.counts.totals)
    if by:
        groups, totals, undefined = group_totals(evaluation.gold, evaluation.counts, by)
        record[f"by_{by}"] = {
            name: metrics_record(counts, undefined)
            for name, counts in zip(groups, totals, strict=True)
        }
    return record


def errors_record(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "counts": dict(evaluation.error_counts),
        "operations": dict(evaluation.operation_counts),
        "impact": dict(evaluation.impacts),
        "conll_f1": evaluation.conll_f1,
    } | _context(evaluation)


def why_record(evaluation: Evaluation, slices: bool, links: bool) -> dict[str, Any]:
    """The causes of a run that has them, and on request its weak slices and its links' figures."""
    record: dict[str, Any] = {}
    if any(found.links for found in evaluation.run.predictions.values()):
        record["causes"] = evaluation.causes().to_dict("records")
    if slices:
        record["slices"] = evaluation.weak_slices().to_dict("records")
    if links:
        record["links"] = evaluation.reliability and evaluation.reliability.record()
    return record


def scoring_record(evaluations: Sequence[Evaluation]) -> dict[str, Any]:
    """How runs that were evaluated together were scored, and on what."""
    first = evaluations[0]
    options = asdict(first.scoring)
    return options | {
        "documents": len(first.gold.documents),
        "documents_scored": "all" if options["documents"] == "auto" else options["documents"],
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
        "languages": first.syntax.languages,
        "signature": first.signature,
    }


def _context(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "gold": evaluation.gold.label,
        "system": evaluation.run.name,
        **scoring_record([evaluation]),
        "heads": evaluation.head_sources,
        "alignment": alignment_record(evaluation),
        **notices_record(evaluation.notices),
    }
