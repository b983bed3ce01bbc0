"""The `corefscope notes` commands that need a corpus and its runs."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import print_blocks, print_json, say, warn
from corefscope.cli.inputs import open_evaluations
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import CorefscopeError, counted, notices_record

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation
    from corefscope.notes.notebook import Notebook
    from corefscope.report.errors.listed import ListedErrors

Overwrite = Annotated[bool, Option("--overwrite", help="Replace FILE if it exists.")]
Systems = Annotated[list[str], Argument(metavar="SYSTEM...", help="Files, folders or runs' names.")]
Judge = Annotated[str, Option(metavar="NAME", help="Only this judge's tags. Default: everyone's.")]
Seed = Annotated[int, Option(min=0, help="The seed of the random sample, as on the Errors page.")]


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
    sample: Annotated[
        int | None, Option(min=1, help="Use a random sample of this many errors.")
    ] = None,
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
    from corefscope.notes import columns, tallies
    from corefscope.report.errors import tags
    from corefscope.report.pages.blocks import signed
    from corefscope.report.pages.selection import Selection

    evaluations = open_evaluations(gold, systems, scoring, reading, runs)
    conditions: dict[str, list[str]] = {}
    for name, _, value in (each.partition("=") for each in where or ()):
        conditions.setdefault(name, []).append(value)
    chosen = Selection.of(evaluations)
    listed = replace(_listed(evaluations, conditions, judge, runs), size=sample or 0, seed=seed)
    if json:
        errors, scores = columns.distinct_mistakes(listed.listed), tags.forgiven(chosen, listed)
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
    blocks = [tags.shares(listed), tags.gold_faults(chosen, listed)]
    print_blocks(signed(blocks, chosen.stamp))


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
    """Write the errors tagged "the gold is wrong" as corrections for the corpus's maintainers.

    Example: corefscope notes corrections sample roberta-base --out corrections.csv
    """
    from corefscope.report.errors import tags
    from corefscope.report.pages.selection import Selection
    from corefscope.report.writers.delimited import csv_bytes

    chosen = Selection.of(open_evaluations(gold, systems, scoring, reading, runs))
    table = tags.corrections(chosen, _listed(chosen.evaluations, {}, judge, runs))
    write_new(file, csv_bytes(chosen.stamp.on(table)), overwrite=overwrite)
    say(f"Wrote {counted(len(table.frame), 'correction')} to {file}.")


@options.with_flags()
def verdict(
    text: Annotated[str, Argument(metavar="TEXT", help="The corpus, which needs no gold.")],
    a: Annotated[str, Argument(metavar="A", help="A file, a folder or a run's name.")],
    b: Annotated[str, Argument(metavar="B", help="Another.")],
    seed: Seed = 0,
    simulate: Annotated[
        bool,
        Option(
            "--simulate",
            help="Simulate the judging 1,000 times, with the gold of TEXT giving the answers.",
        ),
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
        decision = verdict_on(order, open_notebook(runs).read())
        record, table = verdict_record(decision), choosing.verdict_table(decision, names)
        if not json:
            say(". ".join(choosing.verdict_sentences(decision, names)) + "\n")
    if json:
        print_json({"a": names[0], "b": names[1], **record, "signature": sides.signature})
    else:
        print_blocks([replace(table, signature=sides.signature)])


def _listed(
    evaluations: list["Evaluation"], conditions: dict[str, list[str]], judge: str, runs: Path | None
) -> "ListedErrors":
    """The errors as the Errors page would list them. A condition that makes no sense is refused."""
    from corefscope.analysis.errors.filters import checked
    from corefscope.notes.columns import errors_of, with_notes
    from corefscope.report.errors.listed import ListedErrors, need_entity_types

    checked(conditions, evaluations[0].gold, evaluations[0].syntax)
    now = open_notebook(runs).read()
    errors, judge = errors_of(evaluations, typed=need_entity_types(conditions)), now.known(judge)
    return ListedErrors(with_notes(errors, now, judge), conditions, now, judge)
