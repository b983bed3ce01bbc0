"""Views of a whole document."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from corefscope.analysis.evaluation import Evaluation
from corefscope.documents import Clustering, Corpus, Document
from corefscope.problems import CorefscopeError, counted
from corefscope.report.viewer.cards import ERROR_KINDS, error_cards, is_named
from corefscope.report.viewer.differences import DIFFERENCE_KINDS, difference_cards
from corefscope.report.viewer.fates import fates, outcome_of, verdict
from corefscope.report.viewer.layout import Column, Layout, against_gold
from corefscope.report.viewer.view import Payload, View
from corefscope.syntax import CorpusSyntax

if TYPE_CHECKING:
    import pandas as pd


def document_view(
    evaluations: Sequence[Evaluation],
    key: str,
    *,
    error: str | None = None,
    slots: Sequence[int] | None = None,
) -> View:
    """The gold beside each run. `error` is an id from the error table, to open at."""
    layout = against_gold(evaluations, key)
    errors = [evaluation.document_errors(key) for evaluation in evaluations]
    notes = [_size(layout.reference)]
    notes += [counted(len(rows), "error") if rows else "no errors" for rows in errors]
    cards = error_cards(layout, errors)
    if error and not any(is_named(card, error) for card in cards):
        raise CorefscopeError(f"{key} has no error {error!r}. Take an id from the error table.")
    return _view(layout, notes, slots, cards, ERROR_KINDS).at(error=error or "")


def entities_view(
    document: Document, clusterings: Mapping[str, Clustering], *, slots: Sequence[int] | None = None
) -> View:
    """Without gold: one clustering, or two with their differences."""
    if len(clusterings) not in (1, 2):
        raise CorefscopeError(f"Without gold, draw one system or two, not {len(clusterings)}.")
    (name, entities), *others = clusterings.items()
    syntax = CorpusSyntax(Corpus("", (document,)), "words")[document.key]
    layout = Layout(document, syntax, name, entities, has_gold=False)
    for name, entities in others:
        layout.add(name, entities, {})
    notes = [_size(column) for column in layout.columns]
    cards, kinds = (difference_cards(layout), DIFFERENCE_KINDS) if others else ([], {})
    return _view(layout, notes, slots, cards, kinds)


def entity_table(evaluations: Sequence[Evaluation], key: str) -> "pd.DataFrame":
    """The entity view as a table: what each run made of each gold entity of a document."""
    import pandas as pd

    layout = against_gold(evaluations, key)
    rows = []
    for label, entity in layout.reference.entities.items():
        for column in layout.columns[1:]:
            outcome = outcome_of(layout, column, label)
            counts = len(outcome.held), len(outcome.missed), outcome.merged, outcome.extra
            about = int(label), layout.name_of(label), len(entity)
            rows.append((*about, column.name, verdict(layout, label, outcome), *counts))
    names = "entity anchor mentions run outcome pieces missed merged_in extra"
    return pd.DataFrame(rows, columns=names.split())


def _view(
    layout: Layout,
    notes: Sequence[str],
    slots: Sequence[int] | None,
    cards: list[Payload],
    kinds: Mapping[str, Mapping[str, str]],
) -> View:
    scene = layout.payload(notes, slots, layout.rows) | {"cards": cards, "fates": fates(layout)}
    payload = {"view": "document", "kinds": kinds, "scene": scene}
    return View(layout.document.key, payload)


def _size(column: Column) -> str:
    return counted(len(column.entities), "entity", "entities")
