"""Tags and notes as columns of the error table, and samples of its rows."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.scored import ScoredRun
from corefscope.notes.judgements import Judgements
from corefscope.notes.notebook import Notebook
from corefscope.notes.subjects import in_random_order, mistakes
from corefscope.problems import CorefscopeError, CorefscopeWarning, worded

if TYPE_CHECKING:
    import pandas as pd


def _warn_in_python(texts: Iterable[str]) -> None:
    for text in texts:
        warnings.warn(text, CorefscopeWarning, stacklevel=4)  # At the call of `errors()`.


class StoredNotes:
    """The store's tags and notes, as the columns `mistake`, `tags` and `note` of an error table.

    They are read anew for each table. While they cannot be read, the last two columns are left out,
    because empty cells would mean "not judged".
    """

    def __init__(self, home: Path, warn: Callable[[Iterable[str]], None] = _warn_in_python) -> None:
        self._notebook = Notebook(home)
        self._warn = warn
        self._warned: set[str] = set()

    def columns(self, scored: ScoredRun) -> dict[str, Sequence[object]]:
        ids, (judgements, unread) = mistake_ids(scored), self._notebook.read_or_warn()
        self._warn(set(worded(unread)) - self._warned)
        self._warned.update(worded(unread))
        return {"mistake": ids, **({} if unread else note_columns(ids, judgements))}


def mistake_ids(evaluation: ScoredRun) -> list[str]:
    """Give the id of the mistake behind each row of the error table."""
    return [m.id for key in evaluation.gold_entities for m in mistakes(evaluation, key).values()]


def note_columns(
    ids: Iterable[str], judgements: Judgements, judge: str = ""
) -> dict[str, Sequence[object]]:
    found = [judgements.of(id, judge) for id in ids]
    return {"tags": [each.tags for each in found], "note": [each.note for each in found]}


def errors_of(evaluations: Sequence[Evaluation], *, typed: bool) -> "pd.DataFrame":
    """Every run's errors with their `mistake`, in the order of the text."""
    import pandas as pd

    tables = (e.errors(entity_types=typed).assign(mistake=mistake_ids(e)) for e in evaluations)
    table = pd.concat(tables)
    places = {document.key: place for place, document in enumerate(evaluations[0].gold.documents)}
    placed = table.assign(place=table["document"].map(places))
    order = placed.sort_values(["place", "start"], kind="stable", ignore_index=True)
    return order.drop(columns="place")


def with_notes(errors: "pd.DataFrame", judgements: Judgements, judge: str = "") -> "pd.DataFrame":
    columns: dict[str, Any] = note_columns(errors["mistake"].tolist(), judgements, judge)
    return errors.assign(**columns)


def distinct_mistakes(errors: "pd.DataFrame") -> "pd.DataFrame":
    """Keep one row for each mistake, even if several runs make it or it counts as two errors."""
    return errors.drop_duplicates("mistake")


def sample_of(errors: "pd.DataFrame", size: int, seed: int = 0) -> "pd.DataFrame":
    """Sample distinct mistakes in random order, so that any first part is a random sample too."""
    if size < 1:
        raise CorefscopeError(f"A sample needs at least one error, not {size}.")
    distinct = distinct_mistakes(errors)
    places = {id: place for place, id in enumerate(distinct["mistake"])}
    return distinct.iloc[[places[id] for id in in_random_order(places, seed)[:size]]]
