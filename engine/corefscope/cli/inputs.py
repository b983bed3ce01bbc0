"""From a command's arguments to evaluations, with their warnings printed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from corefscope.cli import options
from corefscope.cli.console import say, warn
from corefscope.problems import CorefscopeError, counted

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation


def open_evaluations(
    gold: str,
    systems: Sequence[str],
    *,
    singletons: options.Singletons = "auto",
    syntax: options.Syntax = "auto",
    runs: Path | None = None,
    system_format: str | None = None,
    gold_format: str | None = None,
    offsets: options.Offsets = "auto",
    lenient: bool = False,
) -> list["Evaluation"]:
    """With no system, `gold` is one file that holds the predictions too."""
    from corefscope.analysis.evaluation import evaluate_runs
    from corefscope.formats import ReadOptions, read_both
    from corefscope.store import Store, open_inputs
    from corefscope.store.names import split_label

    system_options = ReadOptions(system_format, offsets, lenient)
    store = Store(runs)
    if not systems and not os.path.exists(gold) and store.find_corpus(split_label(gold)[0]):  # noqa: PTH110
        names = dict.fromkeys(run.name for run in store.runs(gold) if not run.provenance.oracle)
        known = f" Runs on it: {', '.join(names)}." if names else ""
        raise CorefscopeError(f"Name a system after {gold}: a file, a folder or a run.{known}")
    if systems:
        corpus, opened = open_inputs(
            gold,
            systems,
            store=store,
            gold_options=ReadOptions(gold_format, "auto", lenient),
            system_options=system_options,
        )
    else:
        corpus, run = read_both(gold, system_options)
        opened = [run]
    evaluations = evaluate_runs(gold=corpus, systems=opened, singletons=singletons, syntax=syntax)
    warn(warning for evaluation in evaluations for warning in evaluation.warnings)
    return evaluations


def say_what_was_scored(evaluation: "Evaluation") -> None:
    documents = counted(len(evaluation.gold.documents), "document")
    say(f"{evaluation.run.name} against {evaluation.gold.label}, {documents}")
    say(evaluation.singletons_note)
