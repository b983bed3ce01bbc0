"""`corefscope export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say
from corefscope.cli.inputs import open_evaluations
from corefscope.options import DEFAULT_READING, DEFAULT_SCORING, ReadOptions, Scoring
from corefscope.problems import counted


@options.with_flags()
def command(
    gold: options.Gold,
    out: Annotated[
        Path,
        Option(
            metavar="PATH",
            help="By its suffix: .html, a report that opens offline; .xlsx, a workbook; .tex, "
            "LaTeX tables; .zip, or a folder, CSV files.",
        ),
    ],
    systems: Annotated[
        list[str] | None,
        Argument(metavar="SYSTEM", help="Files, folders or the names of runs."),
    ] = None,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace what is there.")] = False,
    scoring: Scoring = DEFAULT_SCORING,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Write the whole analysis of one or more systems as a report, a workbook, LaTeX or CSV.

    Example: corefscope export sample bert-base roberta-base --out report.html
    """
    from corefscope.report.writers.whole import check_target, export

    check_target(out, overwrite=overwrite)
    evaluations = open_evaluations(gold, systems or [], scoring, reading, runs)
    written = export(evaluations, out, overwrite=overwrite)
    files = f"{counted(len(written), 'CSV file')} in " if out.is_dir() else ""
    say(f"Wrote {files}{out}\n{evaluations[0].signature}")
