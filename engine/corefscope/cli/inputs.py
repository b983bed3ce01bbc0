"""From a command's arguments to evaluations, with their warnings printed."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from corefscope.cli.console import say, warn
from corefscope.options import ReadOptions, Scoring
from corefscope.problems import CorefscopeError, InputError, counted

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation
    from corefscope.analysis.scored import NoteSource
    from corefscope.documents import Corpus, Run


def open_evaluations(
    gold: str, systems: Sequence[str], scoring: Scoring, reading: ReadOptions, runs: Path | None
) -> list["Evaluation"]:
    return evaluated(*open_runs(gold, systems, reading, runs), scoring)


def open_runs(
    gold: str, systems: Sequence[str], reading: ReadOptions, runs: Path | None
) -> tuple["Corpus", list["Run"]]:
    """Open the gold and the systems that a command names.

    With no system, `gold` is one file that holds the predictions too.
    """
    from corefscope.store import Store, open_inputs

    store = Store(runs)
    corpus, opened = open_inputs(gold, systems, store=store, options=reading)
    if not opened and os.path.exists(gold) and not corpus.is_partial:  # noqa: PTH110
        cause = (
            "this is the gold, so name the system's file after it. One file is enough only if it"
            " holds both “clusters” and “predicted_clusters”."
        )
        raise InputError(gold, None, cause)
    if not opened:
        names = dict.fromkeys(run.name for run in store.runs(gold) if run.is_system)
        known = f" Runs on it: {', '.join(names)}." if names else ""
        raise CorefscopeError(f"Name a system after {gold}: a file, a folder or a run.{known}")
    return corpus, opened


def evaluated(
    gold: "Corpus",
    runs: Sequence["Run"],
    scoring: Scoring,
    notes: "NoteSource | None" = None,
    *,
    summarised: bool = False,
) -> list["Evaluation"]:
    """Evaluate the runs, and print their warnings.

    Pass `summarised` if `say_what_was_scored` follows, since it reports the unplaced mentions.
    """
    from corefscope.analysis.evaluation import evaluate_runs

    evaluations = evaluate_runs(gold=gold, systems=runs, scoring=scoring, notes=notes)
    notices = (notice for evaluation in evaluations for notice in evaluation.notices)
    warn(notice for notice in notices if not (summarised and notice.code == "unplaced_mention"))
    return evaluations


def say_what_was_scored(evaluation: "Evaluation") -> None:
    from corefscope.analysis.alignment import form_summary

    documents = counted(len(evaluation.gold.documents), "document")
    say(f"{evaluation.run.name} against {evaluation.gold.label}, {documents}")
    say(f"{evaluation.singletons_note} {evaluation.match_note}".rstrip())
    if summary := form_summary(evaluation):
        say(summary)
