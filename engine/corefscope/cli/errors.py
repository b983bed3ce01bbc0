"""`corefscope errors`."""

from typing import Annotated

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
    each: Annotated[bool, Option("--list", help="Also list every error.")] = False,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Count the seven types of error, and the CoNLL F1 that fixing each would gain.

    Example: corefscope errors sample roberta-base --list
    """
    from corefscope.analysis.records import errors_record

    (evaluation,) = open_evaluations(
        gold, [] if system is None else [system], scoring, reading, runs
    )
    keys = evaluation.gold_entities if each else ()
    listed = [row for key in keys for row in evaluation.document_errors(key)]
    if json:
        rows = {"errors": [row._asdict() for row in listed]} if each else {}
        print_json(errors_record(evaluation) | rows)
        return
    say_what_was_scored(evaluation)
    say(f"{evaluation.syntax.note}\n")
    for row in listed:
        say(f"{row.document}, sentence {row.sentence}: {row.type.label}. {row.explanation}")
    if listed:
        say()
    counts = evaluation.error_counts
    print_table(
        ["Error", "Count", "F1 to gain"],
        [
            *(
                [k.label, f"{n:,}", f"{100 * evaluation.impacts[k]:+.2f}"]
                for k, n in counts.items()
            ),
            ["All", f"{sum(counts.values()):,}", ""],
        ],
    )
    say(f"\nCoNLL F1 is {100 * evaluation.conll_f1:.2f}. Each gain is for that type alone;")
    say("they do not add up.\n")
    print_table(
        ["Raw operation", "Count"],
        ([kind.replace("_", " "), f"{n:,}"] for kind, n in evaluation.operation_counts.items()),
    )
    say(f"\n{evaluation.signature}")
