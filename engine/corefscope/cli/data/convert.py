"""`corefscope convert`: write any format that is read as one that other tools read."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corefscope.cli import options
from corefscope.cli.console import say, warn
from corefscope.documents import Corpus
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import CorefscopeError, counted


@options.with_flags(without=["format"])
def command(
    source: Annotated[
        str,
        Argument(metavar="IN", help="A file, a folder, a stored corpus or, with --gold, a run."),
    ],
    out: Annotated[
        Path,
        Option(
            metavar="FILE",
            help="The file to write, ending in .conll, .conllu, .jsonlines, .txt, .json or .md. Add"
            " .gz to compress it.",
        ),
    ],
    to: Annotated[
        Literal["conll", "corefud", "jsonlines", "crac-text", "crac-json", "markdown"] | None,
        Option(help="The format to write. Default: chosen by the suffix of --out."),
    ] = None,
    gold: Annotated[
        str | None,
        Option(
            "--gold",
            metavar="GOLD",
            help="Align IN to this gold, and write its entities with the gold's document keys and"
            " words.",
        ),
    ] = None,
    side: Annotated[
        Literal["gold", "system"] | None,
        Option(
            help="Which to write from a file with both clusters and predicted_clusters. "
            "Default: both in JSON lines, else the system's."
        ),
    ] = None,
    blind: Annotated[
        bool, Option("--blind", help="Write the text without its entities, as for a prompt.")
    ] = False,
    format: Annotated[
        str | None, Option("--format", metavar="NAME", help="IN's format. Default: detected.")
    ] = None,
    reading: ReadOptions = DEFAULT_READING,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace FILE if it exists.")] = False,
    runs: options.Runs = None,
) -> None:
    """Convert a file to CoNLL-2012, CorefUD, JSON lines or marked text.

    Example: corefscope convert system.jsonlines --gold gold.conll --out system.conll
    """
    from corefscope.formats import FORMATS, read_corpus, read_run, write_corpus
    from corefscope.formats.writing import documents_to_write, format_to_write
    from corefscope.store import Store, open_inputs

    written = format_to_write(out, to)
    if out.exists() and not overwrite:
        raise CorefscopeError(f"{out} exists. --overwrite replaces it.")
    if gold is not None and side == "gold":
        raise CorefscopeError("With --gold, IN is read as a system's. Leave out --side gold.")
    reading = replace(reading, format=format)
    run = None
    if gold is not None:
        corpus, (run,) = open_inputs(gold, [source], store=Store(runs), options=reading)
    elif Path(source).exists():
        corpus = read_corpus(source, reading, side=side or "gold", unannotated=True)
        if corpus.holds_predictions and not side:
            run = read_run(source, gold=corpus, options=reading)
        elif corpus.marks_training and side != "gold":  # Only a run can carry the marks on.
            run = read_run(source, gold=corpus, options=reading)
            corpus = _without_entities(corpus)
        if corpus.holds_predictions and not side and written != "jsonlines":
            warn(
                [
                    f"{source} holds a gold too. Its predictions are written. Use --side to choose"
                    " which."
                ]
            )
    else:
        corpus = open_inputs(source, store=Store(runs))[0]

    warn([*corpus.warnings, *(run.warnings if run else ())])
    if blind:
        corpus, run = _without_entities(corpus), None
    warn(write_corpus(corpus, out, run=run, format=written, lenient=reading.lenient))
    size = counted(len(documents_to_write(corpus, run, written).documents), "document")
    say(f"Wrote {size} to {out} as {FORMATS[written]}.")


def _without_entities(corpus: Corpus) -> Corpus:
    documents = (replace(d, entities=(), heads={}, named_entities={}) for d in corpus.documents)
    return replace(corpus, documents=tuple(documents))
