"""The `corefscope resolve` command."""

import sys
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from corefscope.cli import model_options, options
from corefscope.cli.console import say, warn
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import CorefscopeError, counted
from corefscope.resolving.settings import MIN_PROBABILITY, Resolving

Mode = Annotated[
    Literal["pronouns", "index"],
    Option(
        help="The mode index also adds the entity's name after its other mentions, for a search"
        " index."
    ),
]
MinProbability = Annotated[
    float,
    Option(
        metavar="P",
        help="Replace a mention only if its link has at least this probability. A run without"
        " probabilities always replaces.",
    ),
]


@options.with_flags(without=["gold_format", "gold_fields"])
def command(
    texts: Annotated[
        str,
        Argument(
            metavar="IN",
            help="A text file, a folder of them, JSON lines with id and text, or a corpus.",
        ),
    ],
    out: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write JSON lines. Without it, print the resolved text."),
    ] = None,
    model: Annotated[
        str, Option(metavar="NAME", help=f"{model_options.KINDS} Default: roberta-base.")
    ] = "",
    run: Annotated[
        str,
        Option(
            "--run",
            "--system",
            metavar="RUN",
            help="Use the entities of this stored run or file instead of running a model.",
        ),
    ] = "",
    mode: Mode = "pronouns",
    min_probability: MinProbability = MIN_PROBABILITY,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file.")] = False,
    flags: model_options.SystemFlags = model_options.DEFAULT_FLAGS,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Replace the pronouns of a text with the names of their entities.

    Each row of --out has id, text, resolved, entities and replacements. Offsets count the
    characters of the untouched text, with the end excluded.

    Example: corefscope resolve story.txt --out story.jsonl
    """
    from corefscope.formats.atomic import write_output
    from corefscope.resolving.replacing import as_json_lines, resolve_run
    from corefscope.store import Store, open_inputs
    from corefscope.store.opening.texts import open_texts
    from corefscope.systems.protocol import run_where_there_are_words

    if model and run:
        raise CorefscopeError("Give either --model or --run.")
    how, store = Resolving(mode, min_probability), Store(runs)
    if out:
        for source in filter(None, (texts, run)):
            model_options.check_writable(out, Path(source), overwrite)
    corpus, ids = open_texts(texts, store, reading)
    if run:
        predicted = open_inputs(corpus, [run], store=store, options=reading)[1][0]
    else:
        (system,) = model_options.open_systems([model or "roberta-base"], store, flags, reading)
        predicted = run_where_there_are_words(corpus, partial(model_options.run_system, system))
    resolutions, notices = resolve_run(corpus, predicted, how)
    warn([*corpus.warnings, *predicted.warnings, *notices])
    if not out:
        _print([each.resolved() for each in resolutions])
        return
    write_output(out, as_json_lines(resolutions, ids))
    made = counted(sum(len(each.replacements) for each in resolutions), "replacement")
    say(f"Made {made} in {counted(len(resolutions), 'text')}. Wrote {out}.")


def _print(texts: list[str]) -> None:
    """Print texts safely on a terminal, and exactly into a file or a pipe."""
    if sys.stdout.isatty():
        say("\n\n".join("\n".join(text.splitlines()) for text in texts))
    else:
        sys.stdout.flush()
        sys.stdout.buffer.write("\n\n".join(texts).encode(errors="replace"))
