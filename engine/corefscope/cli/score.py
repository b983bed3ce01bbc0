"""`corefscope score`."""

from typing import Annotated, Literal

from typer import Option

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, say
from corefscope.cli.inputs import open_evaluations, say_what_was_scored
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring


@options.with_flags()
def command(
    gold: options.Gold,
    system: options.SystemOrNone = None,
    scoring: Scoring = DEFAULT_SCORING,
    by: Annotated[
        Literal["document", "genre", "length"] | None, Option(help="Also score each group.")
    ] = None,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Print precision, recall and F1 of every metric.

    Example: corefscope score sample roberta-base --by genre
    """
    from corefscope.analysis.records import score_record
    from corefscope.metrics import METRICS

    (evaluation,) = open_evaluations(
        gold, [] if system is None else [system], scoring, reading, runs
    )
    record = score_record(evaluation, by)
    if json:
        print_json(record)
        return
    say_what_was_scored(evaluation)
    say()
    metrics = record["metrics"]
    rows = [[METRICS[key], *map(_percent, score.values())] for key, score in metrics.items()]
    rows.append(["CoNLL F1", "", "", _percent(record["conll_f1"])])
    print_table(["Metric", "Precision", "Recall", "F1"], rows)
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
