"""`corefscope convert`: write any format that is read as one that other tools read."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say, warn
from corefscope.problems import CorefscopeError, counted


def command(
    source: Annotated[
        str,
        Argument(metavar="IN", help="A file, a folder, a stored corpus or, with --gold, a run."),
    ],
    out: Annotated[
        Path,
        Option(
            metavar="FILE", help="Ends in .conll, .conllu or .jsonlines; a further .gz packs it."
        ),
    ],
    to: Annotated[
        Literal["conll", "corefud", "jsonlines"] | None,
        Option(help="The format to write. Default: told by the name of --out."),
    ] = None,
    gold: Annotated[
        str | None,
        Option("--gold", metavar="GOLD", help="Write IN's entities on this gold's keys and words."),
    ] = None,
    side: Annotated[
        Literal["gold", "system"] | None,
        Option(
            help="Which to write from a file with both clusters and predicted_clusters. "
            "Default: both in JSON lines, else the system's."
        ),
    ] = None,
    format: Annotated[
        str | None, Option("--format", metavar="NAME", help="IN's format. Default: detected.")
    ] = None,
    gold_format: options.GoldFormat = None,
    offsets: options.Offsets = "auto",
    lenient: options.Lenient = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace FILE if it exists.")] = False,
    runs: options.Runs = None,
) -> None:
    """Convert a file to CoNLL-2012, CorefUD or JSON lines.

    Example: corefscope convert system.jsonlines --gold gold.conll --out system.conll
    """
    from corefscope.formats import FORMATS, ReadOptions, write_corpus
    from corefscope.formats.loading import read_as_it_is
    from corefscope.formats.writing import format_to_write
    from corefscope.store import Store, open_inputs

    written = format_to_write(out, to)
    if out.exists() and not overwrite:
        raise CorefscopeError(f"{out} exists. --overwrite replaces it.")
    if gold is not None and side == "gold":
        raise CorefscopeError("With --gold, IN is read as a system's. Leave out --side gold.")
    reading = ReadOptions(format, offsets, lenient)
    if gold is not None:
        gold_options = ReadOptions(gold_format, lenient=lenient)
        corpus, systems = open_inputs(
            gold, [source], store=Store(runs), gold_options=gold_options, system_options=reading
        )
        run = systems[0] if systems else None
    elif Path(source).exists():
        corpus, run = read_as_it_is(source, reading, side)
        if run and written != "jsonlines":
            warn([f"{source} holds a gold too. Its predictions are written; --side chooses."])
    else:
        corpus, run = open_inputs(source, [], store=Store(runs))[0], None

    warn([*corpus.warnings, *(run.warnings if run else ())])
    warn(write_corpus(corpus, out, run=run, format=written))
    say(f"Wrote {counted(len(corpus.documents), 'document')} to {out} as {FORMATS[written]}.")
