"""The `corefscope errors` command."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Option

from corefscope.cli import options
from corefscope.cli.console import print_blocks, print_json, print_table, say, warn
from corefscope.cli.inputs import evaluated, open_runs, say_what_was_scored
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
    fault: Annotated[
        list[str] | None,
        Option(
            "--fault", metavar="CAUSE", help="List the errors with this cause. May be repeated."
        ),
    ] = None,
    in_slice: Annotated[
        str | None,
        Option("--slice", metavar="SLICE", help="List the errors in a slice, such as word=that."),
    ] = None,
    order: Annotated[
        Literal["text", "confidence"],
        Option(
            help="List the errors in the order of the text, or start with those that the run was"
            " most confident about."
        ),
    ] = "text",
    slices: Annotated[
        bool, Option("--slices", help="Also find the kinds of mention that the run links worst.")
    ] = False,
    links: Annotated[
        bool, Option("--links", help="Also report how reliable the run's link probabilities are.")
    ] = False,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Count the seven types of error, and the CoNLL F1 that fixing each would gain.

    Example: corefscope errors sample roberta-base --list
    """
    from corefscope.analysis.records import errors_record, why_record

    corpus, opened = open_runs(gold, [] if system is None else [system], reading, runs)
    narrows = bool(fault or in_slice or order != "text")
    if corpus.is_partial:
        if tag or narrows or slices or links:
            raise CorefscopeError(corpus.partial_note, "On this gold, only --list shows more.")
        from corefscope.cli.analyse import challenge

        challenge.errors(challenge.evaluated(corpus, opened, scoring)[0], each=each, json=json)
        return
    (evaluation,) = evaluated(corpus, opened, scoring, summarised=not json)
    lists = bool(each or tag or narrows)
    listed = _listed(evaluation, tag or [], runs) if lists else []
    if narrows:
        listed = _narrowed(evaluation, listed, order, fault=fault, slice=in_slice)
    if json:
        rows = {"errors": listed} if lists else {}
        print_json(errors_record(evaluation) | why_record(evaluation, slices, links) | rows)
        return
    say_what_was_scored(evaluation)
    say(f"{evaluation.syntax.note}\n")
    for row in listed:
        line = f"{row['document']}, sentence {row['sentence']}: {row['type'].label}. "
        tags = f" [{'; '.join(row['tags'])}]" if row["tags"] else ""
        note = f" Note: {' '.join(row['note'].split())}" if row["note"] else ""
        cause = f" {row['cause']}." if row["cause"] else ""
        say(f"{line}{row['explanation']}{cause}{tags}{note}")
    if tag or fault or in_slice:
        by = "tag" if tag else "cause" if fault else "slice"
        say(
            f"\nListed by {by}: {counted(len(listed), 'error')}. The counts below also include"
            " the errors that are not listed.\n"
        )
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
    say(f"\nCoNLL F1 is {100 * evaluation.conll_f1:.2f}. Each gain comes from fixing one type")
    say("alone, so the gains cannot be added up.\n")
    if min(evaluation.impacts.values()) < 0:
        say("A gain can be negative. For example, rejoining a divided entity also")
        say("brings in any wrong mentions that its parts were conflated with.\n")
    say("Raw operations are the edits that turn the run's entities into the gold's.")
    say("The errors above are made by grouping them.\n")
    print_table(
        ["Raw operation", "Count"],
        ([kind.replace("_", " "), f"{n:,}"] for kind, n in evaluation.operation_counts.items()),
    )
    _say_why(evaluation, slices, links)
    say(f"\n{evaluation.signature}")


def _say_why(evaluation: "Evaluation", slices: bool, links: bool) -> None:
    if not (slices or links or any(p.links for p in evaluation.run.predictions.values())):
        return  # Without loading pandas.
    from corefscope.report.links.reliability import reliability_blocks
    from corefscope.report.links.why import cause_blocks, weak_block

    blocks = cause_blocks(evaluation, with_meanings=True)
    blocks += [weak_block(evaluation, with_ids=True)] if slices else []
    blocks += reliability_blocks([evaluation], [0]) if links else []
    if blocks:
        say()
        print_blocks(blocks)


def _narrowed(
    evaluation: "Evaluation", listed: list[dict[str, Any]], order: str, **conditions: object
) -> list[dict[str, Any]]:
    from corefscope.analysis.errors.tables import surest_first

    table = evaluation.errors(entity_types=False, **conditions)
    if order == "confidence" or (conditions["fault"] and table.empty):
        warn(filter(None, [evaluation.links_note]))
    if order == "confidence":
        table = surest_first(table)
    by_id = {row["id"]: row for row in listed}
    return [by_id[id] for id in table["id"] if id in by_id]


def _listed(evaluation: "Evaluation", tags: list[str], runs: Path | None) -> list[dict[str, Any]]:
    from corefscope.analysis.errors.properties import cause_sentence
    from corefscope.cli.judge.notes_results import open_notebook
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
        | {"cause": cause_sentence(row)}
        for row, id in zip(rows, mistake_ids(evaluation), strict=True)
        for said in [now.of(id)]
        if not wanted or not wanted.isdisjoint(map(str.casefold, said.tags or ("",)))
    ]
