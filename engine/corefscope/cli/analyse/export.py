"""The `corefscope export` command."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say, warn
from corefscope.cli.inputs import evaluated, open_runs
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import counted


@options.with_flags()
def command(
    gold: options.Gold,
    out: Annotated[
        Path,
        Option(
            metavar="PATH",
            help="The file to write. Its suffix chooses the format: .html for a report that opens"
            " offline, .xlsx for a workbook, .tex for LaTeX tables, and .zip or a folder for CSV"
            " files.",
        ),
    ],
    systems: Annotated[
        list[str] | None,
        Argument(metavar="SYSTEM", help="Files, folders or the names of runs."),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace what is there.")] = False,
    weight: Annotated[
        float,
        Option(
            min=0, max=10, help="For task fit: how many missing links are as bad as one wrong link."
        ),
    ] = 1.0,
    metric_weights: Annotated[
        tuple[float, float, float],
        Option(metavar="MUC B3 CEAF", help="Also compare the runs on this weighted mean."),
    ] = (1, 1, 1),
    scoring: Scoring = DEFAULT_SCORING,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Write the whole analysis of one or more systems as a report, a workbook, LaTeX or CSV.

    Example: corefscope export sample bert-base roberta-base --out report.html
    """
    from corefscope.analysis.compare.task_fit import Weights
    from corefscope.cli.analyse import challenge
    from corefscope.downstream.results import load_results
    from corefscope.notes.columns import StoredNotes
    from corefscope.report.writers.contents import Exported
    from corefscope.report.writers.parts import Focus
    from corefscope.report.writers.whole import check_target, export
    from corefscope.store import Store

    check_target(out, overwrite=overwrite)
    corpus, opened = open_runs(gold, systems or [], reading, runs)
    evaluations: Exported
    if corpus.is_partial:
        evaluations = challenge.evaluated(corpus, opened, scoring)
    else:
        evaluations = evaluated(corpus, opened, scoring, StoredNotes(Store(runs).home, warn))
    results, problems = load_results(Store(runs))
    warn(problem.message for problem in problems)
    focus = Focus(Weights(weight, *metric_weights), retrieval=results)
    written = export(evaluations, out, overwrite=overwrite, focus=focus)
    files = f"{counted(len(written), 'CSV file')} in " if out.is_dir() else ""
    say(f"Wrote {files}{out}\n{evaluations[0].signature}")
