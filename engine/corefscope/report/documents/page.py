"""The Documents page: the gold and one or two runs, side by side."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import pandas as pd

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.notes.judgements import Judgements
from corefscope.problems import counted
from corefscope.report import viewer
from corefscope.report.documents.tables import (
    ERRORS,
    F1,
    KEY,
    ORDERS,
    document_table,
    entities_table,
)
from corefscope.report.elements.links import Link, here, to
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.errors import agreement
from corefscope.report.errors.facets import describe
from corefscope.report.errors.listing import error_list_table
from corefscope.report.pages.blocks import Block, Files, Text, Wait, Widget, bar
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.report.viewer.cards import document_of, is_named
from corefscope.report.viewer.excerpts import Passage, passage_named

CONTROLS, TEXT = "controls", "text"
"""The widgets, which each get the `Reading`: the line of controls, and the document."""
OF_ONE_DOCUMENT = ("error", "entity", "mention", "passage")
"""The parameters that mean nothing in another document."""


@dataclass(frozen=True, eq=False)
class Reading:
    """The state of the Documents page: which document and runs the address asks for."""

    chosen: Selection
    query: Query
    notes: Judgements
    places: tuple[int, ...]
    """Of the drawn runs among the chosen ones: A, and B unless the address names another."""
    order: str
    as_equals: bool
    """Whether neither side is gold, so that there are differences and no errors."""

    @cached_property
    def evaluations(self) -> list[Evaluation]:
        """The evaluations whose errors are drawn, if any."""
        scored = [] if self.as_equals else self.chosen.evaluations
        return [scored[place] for place in self.places if scored]

    @cached_property
    def table(self) -> Table | None:
        if not self.evaluations:
            return None
        compute = partial(document_table, self.evaluations, self.order)
        return self.chosen.remember(("documents.table", self.places, self.order), compute)

    @cached_property
    def labels(self) -> dict[str, str]:
        """The documents' keys in order, each with what it is sorted by."""
        drawn = (self.places, self.order, self.as_equals)
        compute = partial(_labels, self.chosen, self.table)
        return self.chosen.remember(("documents.labels", drawn), compute)

    @cached_property
    def key(self) -> str:
        """The key of the open document."""
        named = [key for key in self.query.all("document") if key in self.labels]
        of_error = document_of(self.query.one("error"), self.labels)
        return named[0] if named else of_error or next(iter(self.labels))

    @property
    def lists(self) -> bool:
        """Whether the table of all documents takes the place of the text."""
        return self.table is not None and self.query.one("list") == "yes"

    @property
    def tag(self) -> str:
        return self.query.one("tag") if self.query.one("tag") in self.tags else ""

    @cached_property
    def tags(self) -> list[str]:
        """The tags in use on this corpus, by which the errors can be filtered."""
        if not self.evaluations or self.lists:
            return []
        now, texts = self.notes, {document.fingerprint for document in self.chosen.gold.documents}
        used = {tag for s in now.subjects if s.fingerprint in texts for tag in now.of(s.id).tags}
        return [tag for tag in now.tags if tag in used or tag == self.query.one("tag")]

    @cached_property
    def view(self) -> viewer.View:
        if self.as_equals:
            draw = partial(agreement.side_by_side, self.chosen, self.places, self.key)
            return self.chosen.remember(("annotators", self.places, self.key), draw)
        passage = passage_named(self.chosen.gold.by_key[self.key], self.query.one("passage"))
        view = self.view_of(self.key, passage)
        return self._only_tagged(view) if self.tag else view

    def view_of(self, key: str, passage: Passage | None = None) -> viewer.View:
        draw = partial(_view, self.chosen, self.places, key, passage)
        return self.chosen.remember(("documents.view", self.places, key, passage), draw)

    def errors_table(self) -> Table:
        """The open document's errors, as they are filtered."""
        kinds = [kind.value for kind in ErrorType if kind in self.query.one("show").split(",")]
        kept = {"document": [self.key], "type": kinds, "tag": [self.tag] if self.tag else []}
        rows = pd.concat([each.errors(entity_types=False, **kept) for each in self.evaluations])
        which = "; ".join(describe(name, values) for name, values in kept.items() if values)
        return self.chosen.stamp.on(replace(error_list_table(rows), filter=f"{which}."))

    def entities_table(self) -> Table:
        return self.chosen.stamp.on(entities_table(self.evaluations, self.key))

    def _only_tagged(self, view: viewer.View) -> viewer.View:
        """With the errors that have the tag, and the one that the address names."""
        scene = view.payload["scene"]
        cards = [
            card
            for card in scene["cards"]
            if self.tag in self.notes.of(card.get("mistake", "")).tags
            or is_named(card, self.query.one("error"))
        ]
        empty = f"No error in this document has the tag “{self.tag}”."
        narrowed = {**scene, "cards": cards, "empty": empty}
        return viewer.View(view.title, {**view.payload, "scene": narrowed})


def page(
    chosen: Selection, query: Query, notes: Callable[[], Judgements] = lambda: Judgements([], [])
) -> Iterator[Block]:
    yield Wait("Finding the errors…")
    names = [run.name for run in chosen.systems]
    beside = query.known("beside", names[1:], "the run to draw beside A")
    places = (0, names.index(beside[0])) if beside else tuple(range(len(names)))[:2]
    order = [*query.known("order", ORDERS, "the order"), "corpus"][0]
    as_equals = bool(chosen.evaluations) and query.one("annotators") == "yes"
    reading = Reading(chosen, query, notes(), places, order, as_equals)
    query.known("document", reading.labels, "the document")
    error = "" if reading.lists else query.one("error")
    if error and not any(is_named(card, error) for card in reading.view.payload["scene"]["cards"]):
        query.rejected.append(("the error to show", [error]))
    yield Widget(CONTROLS, {"reading": reading})
    if reading.table and reading.lists:
        link = partial(_link, chosen, list(reading.labels))
        yield chosen.stamp.on(replace(reading.table, link=link))
        return
    if as_equals:
        found = agreement.agreement_of(chosen, places)
        sentence = Text(agreement.agreement_sentence(found), "note")
        yield bar(sentence, Files(agreement.agreement_table(found)))
    yield Widget(TEXT, {"reading": reading})


def _labels(chosen: Selection, table: Table | None) -> dict[str, str]:
    if table is None:
        return {d.key: f"{d.key} · {counted(len(d.words), 'word')}" for d in chosen.gold.documents}
    scores, errors = (table.frame.xs(name, axis=1, level=1).to_numpy() for name in (F1, ERRORS))
    return {
        key: f"{key} · F1 {' / '.join('–' if pd.isna(f1) else f'{f1:.1f}' for f1 in f1s)}"
        f" · {''.join(f'{count:,} / ' for count in counts[:-1])}{counted(counts[-1], 'error')}"
        for key, f1s, counts in zip(table.frame[KEY], scores, errors, strict=True)
    }


def _view(
    chosen: Selection, places: tuple[int, ...], key: str, passage: Passage | None
) -> viewer.View:
    slots = [chosen.slots[place] for place in places]
    if chosen.evaluations:
        evaluations = [chosen.evaluations[place] for place in places]
        return viewer.document_view(evaluations, key, slots=slots, places=places, passage=passage)
    document = chosen.gold.by_key[key]
    runs = {chosen.systems[p].name: chosen.systems[p].entities(key) for p in places}
    oracles = [run.name for run in chosen.systems if run.provenance.oracle]
    drawn = runs or {"Gold": document.entities}
    return viewer.entities_view(document, drawn, slots=slots, places=places, oracles=oracles)


def _link(chosen: Selection, keys: list[str], cell: Cell) -> Link | None:
    """A count of errors lists them; any other cell opens the document."""
    (label, name), key = cell.column, keys[cell.row]
    types = {kind.label: kind.value for kind in ErrorType}
    if name != ERRORS and name not in types:
        return here(document=key, **dict.fromkeys((*OF_ONE_DOCUMENT, "list")))
    run = chosen.names[label]
    return to("errors", run=run, document=key, type=types.get(name)) if cell.value else None
