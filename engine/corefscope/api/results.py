"""Evaluations as tables, pictures and files."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from corefscope.analysis.breakdowns import counting
from corefscope.analysis.breakdowns.examples import EXAMPLES, examples
from corefscope.analysis.breakdowns.slices import SLICINGS
from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import Weights
from corefscope.analysis.evaluation import Evaluation
from corefscope.api.inputs import Location, open_store, warn
from corefscope.documents import Corpus, Document, Run
from corefscope.downstream.results import load_results
from corefscope.problems import CorefscopeError, choose_from
from corefscope.report import viewer
from corefscope.report.challenge.export import PassageView
from corefscope.report.elements.names import distinct
from corefscope.report.viewer.cards import document_of
from corefscope.report.writers import contents, whole
from corefscope.report.writers.contents import Exported, are_whole
from corefscope.report.writers.parts import Focus

Evaluated = Evaluation | Comparison | ChallengeEvaluation | ChallengeComparison | Exported

_THESIS_TABLES = ("3.1", "3.2", *EXAMPLES, *counting.BREAKDOWNS, *SLICINGS)


def breakdown(
    evaluated: Evaluated, table: str, measure: counting.Measure = "count"
) -> pd.DataFrame:
    """Break the errors down as a table of Pani (2021) does, with the runs side by side.

    `evaluated` is an evaluation, a list of them or a comparison. `table` is a table's number, such
    as `"4.8"`, or one of `"distance"`, `"entity-type"` and `"entity-size"`. `measure` is `"count"`,
    `"share"` or `"rate"`.
    """
    evaluations = _together(evaluated)
    if not are_whole(evaluations):
        raise CorefscopeError(evaluations[0].gold.partial_note)
    if table not in _THESIS_TABLES:
        choices = ", ".join(map(repr, sorted(_THESIS_TABLES, key=lambda n: (len(n), n))))
        raise CorefscopeError(f"Unknown table {table!r}. Choose from: {choices}.")
    if table == "3.1":
        return counting.table_3_1(evaluations[0].gold)
    if table == "3.2":
        return counting.table_3_2(evaluations)
    if table in EXAMPLES:
        found = [examples(each, table).assign(run=each.run.name) for each in evaluations]
        return pd.concat(found, ignore_index=True)
    if table in SLICINGS:
        return SLICINGS[table](evaluations).table()
    return counting.breakdown(evaluations, table).table(measure)


def tables(
    evaluated: Evaluated, *, store: Location | None = None, **weights: float
) -> dict[str, pd.DataFrame]:
    """Return the tables of the dashboard and the exports, as DataFrames by name.

    Scores are in points out of 100, as the pages show them. The tables of the Data page and of the
    lab are not included. Tests use 10,000 samples and seed 0. `store` and `weights` are those of
    `export`.
    """
    evaluations = _together(evaluated)
    found = [
        *contents.every_table(evaluations, _focus(store, weights)),
        *contents.page_tables(evaluations),
    ]
    names = distinct((table.name or table.title for table in found), 200)
    return {name: table.frame for name, table in zip(names, found, strict=True)}


def show(
    evaluated: Evaluated,
    document: str | Document | None = None,
    *,
    error: "str | pd.Series[Any] | None" = None,
) -> viewer.View | PassageView:
    """Draw one document, with the gold beside each run.

    The result displays itself in a notebook, and its `save(path)` writes an offline page.
    `document` is a document's key. `error` is a row of the error table, or its `id`, to open at.
    The default document is that error's, or else the first.
    """
    evaluations = _together(evaluated)
    if not are_whole(evaluations):
        asked: Any = getattr(error, "document", error) if document is None else document
        return PassageView.of(evaluations, _document(evaluations[0].gold, asked).key)
    gold, name = evaluations[0].gold, _error_name(error)
    if name and document is None:
        document = document_of(name, gold.by_key)
        if document is None:
            raise CorefscopeError(f"There is no error {name!r}. Take an id from the error table.")
    return viewer.document_view(evaluations, _document(gold, document).key, error=name)


def show_entities(
    corpus: Corpus, *runs: Run, document: str | Document | None = None
) -> viewer.View:
    """Draw one run's entities, or the differences between two runs, without a gold.

    If no run is given, the corpus's own entities are drawn.
    """
    if not isinstance(corpus, Corpus) or not all(isinstance(run, Run) for run in runs):
        raise CorefscopeError(
            "Give a Corpus and Runs: what `load_corpus` and `predict` returned, or an evaluation's"
            " `gold` and `run`."
        )
    shown = _document(corpus, document)
    for run in runs:
        prediction = run.predictions.get(shown.key)
        if prediction is None or prediction.fingerprint != shown.fingerprint:
            raise CorefscopeError(f"The run {run.name} was not made on the text of {shown.key}.")
    names = distinct((run.name for run in runs), 200)
    columns = {name: run.entities(shown.key) for name, run in zip(names, runs, strict=True)}
    return viewer.entities_view(shown, columns or {corpus.name: shown.entities})


def export(
    evaluated: Evaluated,
    path: Location,
    *,
    overwrite: bool = False,
    store: Location | None = None,
    **weights: float,
) -> list[Path]:
    """Write the whole analysis as `corefscope export` does, and return the paths written.

    `path` ends in `.html`, `.xlsx`, `.tex` or `.zip`, or is a folder for CSV files. Tests use
    10,000 samples and seed 0. `weights` are those of task fit: `weight` for a wrong link, and
    `muc`, `b_cubed` and `ceaf_e` for the metrics. Task fit's results of retrieval are read from
    `store`.
    """
    target, focus = Path(path).expanduser(), _focus(store, weights)
    return whole.export(_together(evaluated), target, overwrite=overwrite, focus=focus)


def _focus(store: Location | None, weights: dict[str, float]) -> Focus:
    results, problems = load_results(open_store(store))
    warn(problem.message for problem in problems)
    return Focus(Weights(**weights), retrieval=results)


def _document(corpus: Corpus, document: str | Document | None) -> Document:
    if document is None:
        return corpus.documents[0]
    key = document.key if isinstance(document, Document) else document
    if not isinstance(key, str):
        raise CorefscopeError(f"Name a document by its key, such as {corpus.documents[0].key!r}.")
    if key in corpus.by_key:
        return corpus.by_key[key]
    is_error = document_of(key, corpus.by_key)
    advice = "Give an error's id as `error=`." if is_error else choose_from(corpus.by_key, key)
    raise CorefscopeError(f"{corpus.label} has no document {key!r}. {advice}")


def _error_name(error: object) -> str | None:
    """A row names its run too, since two runs' errors can have one id."""
    if error is None or isinstance(error, str):
        return error
    id, run = getattr(error, "id", None), getattr(error, "run", None)
    if not isinstance(id, str):
        raise CorefscopeError("`error` takes one row of the error table, or its `id`.")
    return f"{id}@{run}" if isinstance(run, str) else id


def _together(evaluated: Evaluated) -> Exported:
    listed: list[Any] = list(evaluated) if isinstance(evaluated, Sequence) else [evaluated]
    if isinstance(evaluated, Comparison | ChallengeComparison):
        listed = [evaluated.a, evaluated.b]
    if set(map(type, listed)) not in ({Evaluation}, {ChallengeEvaluation}):
        raise CorefscopeError("Give what `evaluate`, `evaluate_all` or `compare` returned.")
    if len({(each.signature, tuple(each.gold.by_key)) for each in listed}) > 1:
        raise CorefscopeError(
            "These runs were not scored alike. Evaluate them together with `evaluate_all`, so that"
            " they share the gold, the singleton policy and the syntax."
        )
    counting.runs_by_name(listed)
    return listed
