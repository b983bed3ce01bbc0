"""Evaluate several runs together on a challenge set, whether its gold is partial or whole."""

from collections.abc import Sequence

from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.coverage import documents_to_score
from corefscope.analysis.evaluation import Evaluation, evaluate_runs
from corefscope.documents import Corpus, Run
from corefscope.options import DEFAULT_SCORING, Scoring


def evaluate_challenge(
    *, gold: Corpus, systems: Sequence[Run], scoring: Scoring = DEFAULT_SCORING
) -> list[ChallengeEvaluation]:
    """Evaluate runs on a challenge set, all on the same documents."""
    if not gold.is_partial:
        return challenges_of(evaluate_runs(gold=gold, systems=systems, scoring=scoring))
    scored, resolved = documents_to_score(gold, systems, scoring)
    return [ChallengeEvaluation(scored, run, resolved, gold, scoring) for run in systems]


def challenges_of(evaluations: Sequence[Evaluation]) -> list[ChallengeEvaluation]:
    """The same runs under WinoBias's own measures. Empty on any other gold."""
    return [each.challenge for each in evaluations if each.challenge]


def on_their_own(evaluations: Sequence[ChallengeEvaluation]) -> list[ChallengeEvaluation]:
    """Evaluate some runs as if the others that were evaluated with them had not been there."""
    first = evaluations[0]
    if first.gold is first.whole:
        return list(evaluations)
    runs = [each.run for each in evaluations]
    return evaluate_challenge(gold=first.whole, systems=runs, scoring=first.asked)
