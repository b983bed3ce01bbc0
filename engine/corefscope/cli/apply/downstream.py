"""The `corefscope downstream` command."""

import sys
from contextlib import redirect_stdout
from typing import Annotated

from typer import Argument, Option

from corefscope.cli import model_options, options
from corefscope.cli.apply.resolve import MinProbability, Mode
from corefscope.cli.console import print_blocks, print_json, say, warn
from corefscope.downstream.defaults import EMBEDDING, FOR_RETRIEVAL
from corefscope.options import DEFAULT_READING, ReadOptions
from corefscope.problems import notices_record
from corefscope.resolving.settings import Resolving


@options.with_flags(
    without=["format", "offsets", "fields", "gold_format", "gold_fields", "encoder"]
)
def command(
    questions: Annotated[
        str, Argument(metavar="QUESTIONS", help="A file in SQuAD's format, or xquad once fetched.")
    ],
    model: Annotated[
        list[str] | None,
        Option(
            metavar="NAME", help=f"{model_options.KINDS} May be repeated. Default: roberta-base."
        ),
    ] = None,
    embedding: Annotated[
        str, Option(metavar="NAME|DIR", help="A sentence encoder, or none for BM25 alone.")
    ] = EMBEDDING,
    mode: Mode = FOR_RETRIEVAL.mode,
    min_probability: MinProbability = FOR_RETRIEVAL.min_probability,
    json: options.Json = False,
    flags: model_options.SystemFlags = model_options.DEFAULT_FLAGS,
    reading: ReadOptions = DEFAULT_READING,
    runs: options.Runs = None,
) -> None:
    """Measure whether resolving a text helps to retrieve the sentence that answers a question.

    It needs no coreference gold. The result is stored for the dashboard's Task fit.

    Example: corefscope downstream xquad --model roberta-base --model bert-base
    """
    from corefscope.downstream.questions import open_questions
    from corefscope.downstream.task import Task
    from corefscope.report.own_text.retrieval import stamp_of, summary
    from corefscope.report.pages.blocks import signed
    from corefscope.store import Store

    how, store = Resolving(mode, min_probability), Store(runs)
    systems = model_options.open_systems(
        list(dict.fromkeys(model or ["roberta-base"])), store, flags, reading
    )
    asked = open_questions(questions, store, reading)
    with model_options.progress_bar() as progress, redirect_stdout(sys.stderr):
        task = Task(asked, "" if embedding == "none" else embedding, flags.device, progress)
        study = task.study(systems, how, store)
    warn(task.notices)
    if json:
        print_json(study.record() | notices_record(task.notices))
        return
    print_blocks(signed(summary(study), stamp_of(study)))
    say("Task fit, on the dashboard's Compare page, has the questions that were won and lost.")
