"""`corefscope export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say
from corefscope.cli.inputs import open_evaluations
from corefscope.problems import counted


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
    singletons: options.Singletons = "auto",
    syntax: options.Syntax = "auto",
    system_format: options.Format = None,
    gold_format: options.GoldFormat = None,
    offsets: options.Offsets = "auto",
    lenient: options.Lenient = False,
    runs: options.Runs = None,
) -> None:
    """Write the whole analysis of one or more systems as a report, a workbook, LaTeX or CSV.

    Example: corefscope export sample bert-base roberta-base --out report.html
    """
    from corefscope.report.writers.whole import check_target, export

    check_target(out, overwrite=overwrite)
    evaluations = open_evaluations(
        gold,
        systems or [],
        singletons=singletons,
        syntax=syntax,
        runs=runs,
        system_format=system_format,
        gold_format=gold_format,
        offsets=offsets,
        lenient=lenient,
    )
    written = export(evaluations, out, overwrite=overwrite)
    files = f"{counted(len(written), 'CSV file')} in " if out.is_dir() else ""
    say(f"Wrote {files}{out}\n{evaluations[0].signature}")
