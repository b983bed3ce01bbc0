"""The `corefscope notes` commands that need a corpus and its runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import print_json, print_table, say, warn
from corefscope.cli.inputs import open_evaluations
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError, counted, notices_record

if TYPE_CHECKING:
    from corefscope.notes.notebook import Notebook
    from corefscope.report.elements.tables import Table

Overwrite = Annotated[bool, Option("--overwrite", help="Replace FILE if it exists.")]
Systems = Annotated[list[str], Argument(metavar="SYSTEM...", help="Files, folders or runs' names.")]
Judge = Annotated[str, Option(metavar="NAME", help="Only this judge's tags. Default: everyone's.")]
Seed = Annotated[int, Option(min=0, help="The sample's, as on the page.")]


def open_notebook(runs: Path | None) -> "Notebook":
    from corefscope.notes.notebook import Notebook
    from corefscope.store import Store

    return Notebook(Store(runs).home)


def write_new(file: Path, data: bytes, *, overwrite: bool) -> None:
    from corefscope.formats.atomic import write_output

    if file.exists() and not overwrite:
        raise CorefscopeError(f"{file} exists.", "Use --overwrite to replace it.")
    write_output(file, data)


@options.with_flags()
def shares(
    gold: options.Gold,
    systems: Systems,
    where: Annotated[
        list[str] | None,
        Option(metavar="NAME=VALUE", help="A filter of the Errors page. May be repeated."),
    ] = None,
    sample: Annotated[int | None, Option(min=1, help="Of a random sample of this size.")] = None,
    seed: Seed = 0,
    judge: Judge = "",
    scoring: Scoring = DEFAULT_SCORING,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Give each tag's share, and the score if the gold's faults were forgiven.

    Example: corefscope notes shares sample roberta-base --where type=conflated_entities
    """
    from corefscope.analysis.errors.filters import checked, filter_errors
    from corefscope.notes import columns, forgiving, tallies
    from corefscope.report.errors import judged

    evaluations = open_evaluations(gold, systems, scoring, reading, runs)
    conditions: dict[str, list[str]] = {}
    for name, _, value in (each.partition("=") for each in where or ()):
        conditions.setdefault(name, []).append(value)
    checked(conditions, evaluations[0].gold, evaluations[0].syntax)
    now = open_notebook(runs).read()
    typed = any(
        name.endswith(("entity_type", "entity_type_match", "main_type")) for name in conditions
    )
    table = columns.with_notes(columns.errors_of(evaluations, typed=typed), now, now.known(judge))
    by_tag = {name: conditions.pop(name, []) for name in ("tag", "not_tag")}
    errors = columns.distinct_mistakes(filter_errors(table, **conditions))
    errors = filter_errors(columns.sample_of(errors, sample, seed) if sample else errors, **by_tag)
    faults = forgiving.tagged_as_gold_faults(now, judge)
    scores = [forgiving.forgive(evaluation, faults) for evaluation in evaluations]
    if json:
        by_run = {e.run.name: found._asdict() for e, found in zip(evaluations, scores, strict=True)}
        record = {
            "mistakes": len(errors),
            "judged": sum(map(bool, errors["tags"])),
            "shares": [share._asdict() for share in tallies.shares(errors["tags"])],
            "forgiven": by_run,
            "signature": evaluations[0].signature,
        }
        print_json(record | notices_record(n for e in evaluations for n in e.notices))
        return
    scope = f"A sample with seed {seed}" if sample else "These errors"
    _print(judged.share_table(errors, scope, sampled=bool(sample)))
    _print(judged.forgiven_table(evaluations, scores))
    say(evaluations[0].signature)


@options.with_flags()
def corrections(
    gold: options.Gold,
    systems: Systems,
    file: Annotated[Path, Option("--out", metavar="FILE", help="The CSV file to write.")],
    judge: Judge = "",
    overwrite: Overwrite = False,
    scoring: Scoring = DEFAULT_SCORING,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Write the errors tagged "the gold is wrong" as corrections for the corpus's keepers.

    Example: corefscope notes corrections sample roberta-base --out corrections.csv
    """
    from dataclasses import replace

    from corefscope.notes.columns import errors_of, with_notes
    from corefscope.report.errors.judged import corrections_table
    from corefscope.report.writers.delimited import csv_bytes

    evaluations = open_evaluations(gold, systems, scoring, reading, runs)
    now = open_notebook(runs).read()
    errors = with_notes(errors_of(evaluations, typed=False), now, now.known(judge))
    table = corrections_table(errors, evaluations[0].gold, now)
    signed = replace(table, signature=evaluations[0].signature)
    write_new(file, csv_bytes(signed), overwrite=overwrite)
    say(f"Wrote {counted(len(table.frame), 'correction')} to {file}.")


@options.with_flags()
def verdict(
    text: Annotated[str, Argument(metavar="TEXT", help="The corpus, which needs no gold.")],
    a: Annotated[str, Argument(metavar="A", help="A file, a folder or a run's name.")],
    b: Annotated[str, Argument(metavar="B", help="Another.")],
    seed: Seed = 0,
    simulate: Annotated[
        bool, Option("--simulate", help="Let TEXT's gold answer, in 1,000 trials.")
    ] = False,
    scoring: Scoring = DEFAULT_SCORING,
    json: options.Json = False,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Say which run links better, by the answers given on the Compare page.

    Example: corefscope notes verdict sample bert-base roberta-base --simulate
    """
    from corefscope.analysis.compare.disagreement import Disagreement
    from corefscope.notes import disputes, simulation
    from corefscope.notes.verdict import verdict_on, verdict_record
    from corefscope.report.errors import choosing
    from corefscope.store import Store, open_inputs
    from corefscope.store.opening.texts import open_words

    if simulate:
        first, second = open_evaluations(text, [a, b], scoring, reading, runs)
        sides = Disagreement(first.gold, first.run, second.run, scoring)
        tried = simulation.simulate(sides, second.conll_f1 - first.conll_f1, seed=seed)
        names = [first.run.name, second.run.name]
        record: dict[str, object] = {"simulation": tried._asdict()}
        table = choosing.simulation_table(tried, names)
    else:
        store = Store(runs)
        corpus, pair = open_inputs(
            open_words(text, store, reading), [a, b], store=store, options=reading
        )
        warn(notice for run in pair for notice in run.notices)
        sides, names = Disagreement(corpus, pair[0], pair[1], scoring), [run.name for run in pair]
        order = disputes.shuffled(disputes.disputes(sides), seed)
        found = verdict_on(order, open_notebook(runs).read())
        record, table = verdict_record(found), choosing.verdict_table(found, names)
        if not json:
            say(". ".join(choosing.verdict_sentences(found, names)) + "\n")
    if json:
        print_json({"a": names[0], "b": names[1], **record, "signature": sides.signature})
    else:
        _print(table)
        say(sides.signature)


def _print(table: "Table") -> None:
    say(f"{table.title}\n")
    columns = range(len(table.column_labels))
    rows = (
        [*map(str, labels), *(table.text(row, column) for column in columns)]
        for row, labels in enumerate(table.row_labels)
    )
    print_table(table.header(), rows)
    say(f"\n{table.note}\n")
