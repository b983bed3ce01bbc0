"""Results on a challenge set as plain values for JSON. Keys are a promise: add, never rename."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from corefscope.analysis.challenge.answers import Outcome
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.plain_values import difference_record, known, runs_record
from corefscope.problems import notices_record

if TYPE_CHECKING:
    from corefscope.analysis.challenge.comparison import ChallengeComparison


def challenge_record(evaluation: ChallengeEvaluation) -> dict[str, Any]:
    """What `score --json` has under `challenge`."""
    return nested(evaluation.scores) | {
        "headline": evaluation.headline.key,
        "pronouns": len(evaluation.items),
        "passages": len(evaluation.counts),
        "intervals": nested(evaluation.intervals),
        "gaps": {
            contrast.key: {"a_side": contrast.first.name, "b_side": contrast.second.name}
            | difference_record(gap)
            for contrast, gap in evaluation.gaps
        },
        "wrong": _wrong_counts(evaluation),
    }


def score_record(evaluation: ChallengeEvaluation) -> dict[str, Any]:
    """Give what `score --json` prints for a partial gold, which has no other scores."""
    return {"challenge": challenge_record(evaluation)} | _context(evaluation)


def errors_record(evaluation: ChallengeEvaluation) -> dict[str, Any]:
    return {"counts": _wrong_counts(evaluation)} | _context(evaluation)


def differences_record(comparison: "ChallengeComparison") -> dict[str, Any]:
    """What `compare --json` gains on any challenge set."""
    differences = nested({key: difference_record(d) for key, d in comparison.differences.items()})
    slices: dict[str, Any] = {}
    for each in comparison.slices:
        more = {"pronouns": each.pronouns, "p_holm": known(each.difference.p_holm)}
        slices.setdefault(each.slicing, {})[each.value] = difference_record(each.difference) | more
    right_in = Counter(comparison.right_in)
    return {
        **{key: differences[key] for key in ("accuracy", "f1") if key in differences},
        "challenge": differences
        | {
            "headline": comparison.a.headline.key,
            "passages": len(comparison.a.counts),
            "accuracy_by": slices,
            "right_in": {who: right_in[who] for who in ("both", "a", "b", "neither")},
        },
    }


def comparison_record(comparison: "ChallengeComparison") -> dict[str, Any]:
    """Give what `compare --json` prints for a partial gold."""
    a, b = comparison.a, comparison.b
    return {
        "verdict": comparison.verdict.record(),
        **differences_record(comparison),
        "b_is_worse": comparison.b_is_worse,
        "gold": a.gold.label,
        **runs_record(a.run, b.run),
        "samples": comparison.samples,
        "seed": comparison.seed,
        **scoring_record([a, b]),
        **notices_record((*a.notices, *b.notices)),
    }


def scoring_record(evaluations: Sequence[ChallengeEvaluation]) -> dict[str, Any]:
    """Record the gold and the documents on which the runs were scored."""
    first = evaluations[0]
    return {
        "documents": len(first.gold.documents),
        "documents_scored": first.scoring.documents.replace("auto", "all"),
        "documents_left_out": len(first.whole.documents) - len(first.gold.documents),
        "documents_lacking": {
            each.run.name: {"documents": len(lacking.keys), "keys": lacking.keys}
            for each in evaluations
            if (lacking := each.shortfall)
        },
        "signature": first.signature,
    }


def nested(by_key: Mapping[str, Any]) -> dict[str, Any]:
    """Turn dotted keys into nested dictionaries, so that `a.b` becomes `b` inside `a`."""
    record: dict[str, Any] = {}
    for key, value in by_key.items():
        *path, last = key.split(".")
        inner = record
        for step in path:
            inner = inner.setdefault(step, {})
        inner[last] = known(value) if isinstance(value, float) else value
    return record


def _context(evaluation: ChallengeEvaluation) -> dict[str, Any]:
    names = {"gold": evaluation.gold.label, "system": evaluation.run.name}
    return names | scoring_record([evaluation]) | notices_record(evaluation.notices)


def _wrong_counts(evaluation: ChallengeEvaluation) -> dict[str, int]:
    found = Counter(answer.outcome for answer in evaluation.answers)
    return {kind.value: found[kind] for kind in Outcome if kind is not Outcome.RIGHT}
