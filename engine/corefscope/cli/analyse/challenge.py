"""What `score`, `errors`, `compare` and `rank` print for a challenge set."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from corefscope.analysis.challenge import records
from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluating import evaluate_challenge
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.limits import is_limit
from corefscope.cli.analyse.verdict import print_verdict
from corefscope.cli.console import print_blocks, print_json, say, warn
from corefscope.documents import Corpus, Run
from corefscope.options import Scoring
from corefscope.problems import counted

if TYPE_CHECKING:
    from corefscope.analysis.challenge.ranking import ChallengeRanking


def evaluated(gold: Corpus, runs: Sequence[Run], scoring: Scoring) -> list[ChallengeEvaluation]:
    """Evaluate runs on a challenge set, and print their warnings."""
    evaluations = evaluate_challenge(gold=gold, systems=runs, scoring=scoring)
    warn(notice for each in evaluations for notice in each.notices)
    return evaluations


def score(evaluation: ChallengeEvaluation, *, json: bool) -> None:
    if json:
        print_json(records.score_record(evaluation))
        return
    _say_what_was_scored(evaluation)
    say_measures(evaluation)
    say(f"\n{evaluation.gold.partial_note}\n\n{evaluation.signature}")


def say_measures(evaluation: ChallengeEvaluation) -> None:
    from corefscope.report.challenge.overview import measure_blocks

    say()
    print_blocks(measure_blocks([evaluation]))


def errors(evaluation: ChallengeEvaluation, *, each: bool, json: bool) -> None:
    listed = evaluation.wrong_answers() if each else []
    if json:
        rows = {"errors": [row._asdict() for row in listed]} if each else {}
        print_json(records.errors_record(evaluation) | rows)
        return
    from corefscope.report.challenge.tables import kind_table

    _say_what_was_scored(evaluation)
    say()
    for row in listed:
        right, chosen = (" and ".join(names) or "neither" for names in (row.right, row.chosen))
        taken = "there is no answer" if row.kind == "no_answer" else f"the run chose {chosen}"
        say(f"{row.document}: “{row.pronoun}” is {right}, but {taken}.")
    print_blocks([kind_table([evaluation])], terms=True)
    say(f"\n{evaluation.gold.partial_note}\n\n{evaluation.signature}")


def compare(
    gold: Corpus,
    runs: Sequence[Run],
    scoring: Scoring,
    samples: int,
    seed: int,
    *,
    json: bool,
    markdown: bool,
) -> ChallengeComparison:
    a, b = evaluate_challenge(gold=gold, systems=runs, scoring=scoring)
    comparison = ChallengeComparison(a, b, samples, seed)
    notices = [*comparison.a.notices, *comparison.b.notices]
    # The text has the limits beside the verdict, so that they stay with it in a file or a pipe.
    warn(notice for notice in notices if json or not is_limit(notice))
    if json:
        print_json(records.comparison_record(comparison))
        return comparison
    from corefscope.report.challenge.compare import summary
    from corefscope.report.writers.markdown import markdown_blocks

    if markdown:
        say(markdown_blocks(summary(comparison)).rstrip())
    else:
        print_verdict(summary(comparison), comparison.limits)
    return comparison


def rank(ranking: "ChallengeRanking", *, json: bool, latex: bool) -> None:
    warn(notice for notice in ranking.notices if json or latex or not is_limit(notice))
    if json:
        print_json(ranking.to_dict())
        return
    from corefscope.report.challenge import leaderboard
    from corefscope.report.writers.latex import latex_table

    if latex:
        say(latex_table(leaderboard.paper_table(ranking)).rstrip())
    else:
        print_verdict(leaderboard.page(ranking), ranking.limits)


def _say_what_was_scored(evaluation: ChallengeEvaluation) -> None:
    documents = counted(len(evaluation.gold.documents), "document")
    say(f"{evaluation.run.name} against {evaluation.gold.label}, {documents}")
