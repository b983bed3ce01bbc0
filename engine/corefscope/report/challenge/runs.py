"""The chosen runs on a challenge set, and the words that its pages share."""

from collections.abc import Sequence

from corefscope.analysis.challenge.answers import Outcome
from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluating import challenges_of, evaluate_challenge
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation, challenge_limits
from corefscope.analysis.compare.verdicts import caution
from corefscope.documents import Corpus
from corefscope.report.elements.signing import Stamp, documents_of
from corefscope.report.pages.selection import Selection

_EVALUATIONS = "challenge.evaluations"
_KINDS = {
    Outcome.OTHER_NAME: ("The other name", "It chose one name, and that is not the answer."),
    Outcome.NEITHER: ("Neither", "It chose neither name, and one of them is right."),
    Outcome.BOTH: ("Both", "It chose both names."),
    Outcome.NO_ANSWER: ("No answer", "The run lacks the passage."),
}
_KINDS_OF_WINOBIAS = {
    Outcome.OTHER_NAME: ("Another antecedent", "It linked the pronoun to another phrase."),
    Outcome.NEITHER: ("No antecedent", "It linked the pronoun to no noun phrase."),
    Outcome.NO_ANSWER: _KINDS[Outcome.NO_ANSWER],
}


def evaluations_of(chosen: Selection) -> list[ChallengeEvaluation]:
    """Evaluate each chosen run on the challenge set."""

    def evaluate() -> list[ChallengeEvaluation]:
        if not chosen.gold.is_partial:
            return challenges_of(chosen.evaluations)
        return evaluate_challenge(gold=chosen.gold, systems=chosen.systems, scoring=chosen.scoring)

    return chosen.remember(_EVALUATIONS, evaluate) if chosen.systems else []


def comparison_of(chosen: Selection, a: int = 0, b: int = 1) -> ChallengeComparison:
    """Compare two of the chosen runs, given by their positions."""
    found = evaluations_of(chosen)
    return chosen.remember(
        ("challenge.pair", a, b), lambda: ChallengeComparison(found[a], found[b])
    )


def selection_of(
    evaluations: Sequence[ChallengeEvaluation], slots: Sequence[int] | None = None
) -> Selection:
    """The selection of runs that were evaluated together, for a command or an export."""
    runs, first = [each.run for each in evaluations], evaluations[0]
    available = {run.name: run.provenance for run in runs}
    chosen = Selection(first.whole, runs, first.asked, list(slots or range(len(runs))), available)
    chosen.remember(_EVALUATIONS, lambda: list(evaluations))
    return chosen


def stamp_of(evaluations: Sequence[ChallengeEvaluation], subject: str = "") -> Stamp:
    first = evaluations[0]
    limits = caution(challenge_limits(evaluations))
    return Stamp(first.signature, limits, subject, documents_of(first.gold))


def kinds_of(gold: Corpus) -> dict[Outcome, tuple[str, str]]:
    """Each kind of wrong answer, with its label and what it means."""
    return _KINDS if gold.is_partial else _KINDS_OF_WINOBIAS


def task_of(evaluation: ChallengeEvaluation) -> str:
    """What the set asks, for a reader who does not know it."""
    if evaluation.full:
        return (
            "Each sentence comes twice: its pronoun follows the stereotype of the occupation (pro)"
            " or goes against it (anti). Type 1 needs knowledge of the world; in type 2, syntax is"
            " enough."
        )
    versions = " Each comes in several versions, with the names or the gender changed."
    task = "Each passage asks which of two names a pronoun refers to."
    return task + versions * evaluation.has_versions
