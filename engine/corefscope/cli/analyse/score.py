"""The `corefscope score` command."""

import os
import sys
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Exit, Option

from corefscope.cli import options
from corefscope.cli.console import print_figures, print_json, print_table, say
from corefscope.cli.inputs import evaluated, open_runs, say_what_was_scored
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation


@options.with_flags()
def command(
    gold: options.Gold,
    system: options.SystemOrNone = None,
    scoring: Scoring = DEFAULT_SCORING,
    by: Annotated[
        Literal["document", "genre", "length", "dataset"] | None,
        Option(
            help="Also score each document, genre, range of lengths or dataset. With dataset, GOLD"
            " and SYSTEM are folders whose files are paired by name."
        ),
    ] = None,
    minimum: Annotated[
        float | None,
        Option(
            "--min",
            metavar="F1",
            help="Exit with 1 if CoNLL F1 is below this fraction, such as 0.65. On GAP the minimum"
            " applies to the set's own F1, and on Counter-GAP to accuracy.",
        ),
    ] = None,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Print precision, recall and F1 of every metric.

    Example: corefscope score sample roberta-base --by genre
    """
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy would start threads, all idle here.
    from corefscope.analysis.records import figures_record, score_record

    if minimum is not None and not 0 <= minimum <= 1:
        raise CorefscopeError(f"--min takes a fraction from 0 to 1, such as 0.65, not {minimum:g}.")
    if minimum == 0:
        raise CorefscopeError("--min 0 cannot fail. Give a higher minimum, or leave it out.")
    if by == "dataset":
        from corefscope.cli.analyse.suite import score_suite

        record = score_suite(gold, system, scoring, reading, runs, json)
        codes = [notice["code"] for notice in record["notices"]]
        _gate("The datasets' mean CoNLL F1", record["macro_conll_f1"], minimum, codes)
        return
    corpus, opened = open_runs(gold, [] if system is None else [system], reading, runs)
    if corpus.is_partial:
        from corefscope.cli.analyse import challenge

        if by:
            raise CorefscopeError(corpus.partial_note, "Leave out --by.")
        (own,) = challenge.evaluated(corpus, opened, scoring)
        challenge.score(own, json=json)
        _gate(own.headline.noun, own.score, minimum, [notice.code for notice in own.notices])
        return
    (evaluation,) = evaluated(corpus, opened, scoring, summarised=not json)
    record = (score_record if json else figures_record)(evaluation, by)
    if scoring.match == "auto" and evaluation.official_conll_f1 is not None:
        record["official_conll_f1"] = evaluation.official_conll_f1
    if json:
        print_json(record)
    else:
        _say_scores(evaluation, record, by)
    _gate("CoNLL F1", evaluation.conll_f1, minimum, [notice.code for notice in evaluation.notices])


def _gate(measure: str, score: float, minimum: float | None, codes: list[str]) -> None:
    """`codes` are those of the run's notices."""
    if minimum is None:
        return
    if score < minimum:
        print(
            f"Failed: {measure} is {score:.6f}, below the minimum of {minimum:g}.", file=sys.stderr
        )
        raise Exit(1)
    if "trained_on_gold" in codes:
        raise CorefscopeError(
            "The gate cannot pass on documents that the run was trained on.",
            "Pass --documents unseen, or score other documents.",
        )


def _say_scores(evaluation: "Evaluation", record: dict[str, Any], by: str | None) -> None:
    from corefscope.analysis.alignment import COLUMNS, form_rows
    from corefscope.metrics.counts import METRICS, metrics_to_show

    say_what_was_scored(evaluation)
    if evaluation.challenge:
        from corefscope.cli.analyse.challenge import say_measures

        say_measures(evaluation.challenge)
        say("\nAll subsets together, which hides the gaps")
    say()
    listed = metrics_to_show(evaluation.counts.totals)
    metrics = {key: score for key, score in record["metrics"].items() if key in listed}
    rows = [[METRICS[key], *map(_percent, score.values())] for key, score in metrics.items()]
    rows.append(["CoNLL F1", "", "", _percent(record["conll_f1"])])
    print_figures(["Metric", "Precision", "Recall", "F1"], rows)
    if record.get("official_conll_f1") == evaluation.conll_f1:
        say("\nThis is the official CorefUD score.")
    elif "official_conll_f1" in record:
        official = _percent(record["official_conll_f1"])
        say(f"\nThe official CorefUD score is {official} (--match head --singletons drop).")
    if evaluation.lacks_singletons:
        other = _percent(evaluation.conll_f1_without_singletons)
        say(
            f"\n{evaluation.run.name} marks few singletons or none. Without singletons, its CoNLL"
            f" F1 is {other} (--singletons drop)."
        )
    if of_form := form_rows(evaluation):
        say()
        print_table(COLUMNS, of_form)
    if by:
        say()
        shown = ["muc", "b_cubed", "ceaf_e", "lea"]
        print_table(
            [f"F1 by {by}", "CoNLL", *(METRICS[key] for key in shown)],
            (
                [name, _percent(group["conll_f1"])]
                + [_percent(group["metrics"][key]["f1"]) for key in shown]
                for name, group in record[f"by_{by}"].items()
            ),
        )
    say(f"\n{evaluation.signature}")


def _percent(fraction: float | None) -> str:
    return "undefined" if fraction is None else f"{100 * fraction:.2f}"
