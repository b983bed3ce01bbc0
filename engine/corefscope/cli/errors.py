"""`corefscope errors`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, say, warn
from corefscope.cli.inputs import open_evaluations, say_what_was_scored
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError, choose_from, counted

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation


@options.with_flags()
def command(
    gold: options.Gold,
    system: options.SystemOrNone = None,
    scoring: Scoring = DEFAULT_SCORING,
    each: Annotated[bool, Option("--list", help="Also list every error.")] = False,
    tag: Annotated[
        list[str] | None,
        Option(
            "--tag",
            metavar="TAG",
            help='List the errors with this tag; "" for none. May be repeated.',
        ),
    ] = None,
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
    listed = _listed(evaluation, tag or [], runs) if each or tag else []
    if json:
        rows = {"errors": listed} if each or tag else {}
        print_json(errors_record(evaluation) | rows)
        return
    say_what_was_scored(evaluation)
    say(f"{evaluation.syntax.note}\n")
    for row in listed:
        line = f"{row['document']}, sentence {row['sentence']}: {row['type'].label}. "
        tags = f" [{'; '.join(row['tags'])}]" if row["tags"] else ""
        note = f" Note: {' '.join(row['note'].split())}" if row["note"] else ""
        say(f"{line}{row['explanation']}{tags}{note}")
    if tag:
        say(f"\nListed by tag: {counted(len(listed), 'error')}. The counts below are of all.\n")
    elif listed:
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


def _listed(evaluation: "Evaluation", tags: list[str], runs: Path | None) -> list[dict[str, Any]]:
    from corefscope.cli.notes_results import open_notebook
    from corefscope.notes.columns import mistake_ids

    notebook = open_notebook(runs)
    now, unread = (notebook.read(), []) if tags else notebook.read_or_warn()
    warn(unread)
    wanted = {tag.casefold() for tag in tags}
    for tag in wanted - {"", *map(str.casefold, now.tags)}:
        raise CorefscopeError(f"Unknown tag {tag!r}. {choose_from(now.tags, tag)}")
    rows = (row for key in evaluation.gold_entities for row in evaluation.document_errors(key))
    return [
        {**row._asdict(), "mistake": id, "tags": said.tags, "note": said.note}
        for row, id in zip(rows, mistake_ids(evaluation), strict=True)
        for said in [now.of(id)]
        if not wanted or not wanted.isdisjoint(map(str.casefold, said.tags or ("",)))
    ]
