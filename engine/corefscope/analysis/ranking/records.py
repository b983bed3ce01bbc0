"""A ranking, and one run on a suite, as plain values for JSON. Their keys are a promise."""

from statistics import fmean
from typing import Any

from corefscope.analysis.challenge.evaluating import challenges_of
from corefscope.analysis.challenge.ranking import ChallengeStanding
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.ranking.checkpoints import Curve
from corefscope.analysis.ranking.suite_runs import (
    Suite,
    SuiteRun,
    evaluate_on_suite,
    suite_signature,
)
from corefscope.analysis.ranking.systems import Ranking, Standing
from corefscope.analysis.ranking.tallies import type_counts
from corefscope.analysis.records import score_record, scoring_record
from corefscope.metrics.counts import PARTS
from corefscope.options import Scoring
from corefscope.problems import notices_record


def ranking_record(ranking: Ranking) -> dict[str, Any]:
    scored = {name: scoring_record(found) for name, found in ranking.datasets.items()}
    context = {"datasets": scored} if ranking.is_suite else next(iter(scored.values()))
    return {
        "gold": ranking.label,
        "systems": [_system(ranking, system) for system in ranking.systems],
        **ranking.order_record(),
        "hard_cases": type_counts(ranking.hard_cases),
        "curves": list(map(_curve, ranking.curves)),
        **context,
        "documents": ranking.documents,
        "signature": ranking.signature,
        **notices_record(ranking.notices),
    }


def suite_record(suite: Suite, scoring: Scoring, label: str) -> dict[str, Any]:
    """Record the scores of one run on a suite.

    Its figure is the mean over the datasets, as in the shared task.
    """
    (name,) = {run.name for _, runs in suite.values() for run in runs}
    (suite_run,) = evaluate_on_suite(suite, [name], scoring)
    by_dataset = {dataset: score_record(each) for dataset, each in suite_run.evaluations.items()}
    return {
        "gold": label,
        "system": name,
        "macro_conll_f1": fmean(each["conll_f1"] for each in by_dataset.values()),
        "by_dataset": by_dataset,
        "missing_datasets": suite_run.lacks,
        "documents": sum(each["documents"] for each in by_dataset.values()),
        "signature": suite_signature(suite_run.evaluations.values(), scoring),
        **notices_record(suite_run.notices),
    }


def _system(ranking: Ranking, system: Standing) -> dict[str, Any]:
    metrics = [metric for metric in system.suite_runs[0].scores if metric != "conll"]
    record = {
        "name": system.name,
        "runs": system.runs,
        "places": ranking.places(system),
        "conll_f1": system.conll_f1.record() | {"interval": ranking.interval(system)},
        "metrics": {
            metric: {part: system.score(metric, part).record() for part in PARTS}
            for metric in metrics
        },
        "errors": {kind: system.error_count(kind).record() for kind in ErrorType},
        "persistence": {how: type_counts(errors) for how, errors in system.persistence.items()},
    }
    if not ranking.is_suite:
        own = challenges_of(
            [each for run in system.suite_runs for each in run.evaluations.values()]
        )
        return record | ({"challenge": ChallengeStanding(system.name, own).record()} if own else {})
    return record | {
        "macro_conll_f1": system.conll_f1.mean,
        "by_dataset": {
            name: {"conll_f1": system.score("conll", dataset=name).record()}
            for name in ranking.datasets
        },
        "missing_datasets": {each.name: each.lacks for each in system.suite_runs if each.lacks},
    }


def _curve(curve: Curve) -> dict[str, Any]:
    def point(step: float, suite_run: SuiteRun) -> dict[str, Any]:
        lost = {when: type_counts(at[step]) for when, at in curve.lost.items() if step in at}
        return {
            "step": step,
            "run": suite_run.name,
            "conll_f1": suite_run.conll_f1,
            "metrics": {
                metric: dict(zip(PARTS, map(float, score), strict=True))
                for metric, score in suite_run.scores.items()
                if metric != "conll"
            },
            "errors": suite_run.error_counts,
            "right_earlier": lost,
        }

    points = [point(step, suite_run) for step, suite_run in curve.checkpoints.items()]
    return {
        "name": curve.name,
        "best_step": curve.best_step,
        "checkpoints": points,
        "documents": sum(len(each.gold.documents) for each in curve.scored),
        "limits": [limit.record() for limit in curve.limits],
    }
