"""The Documents page: the gold and one or two runs, side by side."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from secrets import token_urlsafe

import pandas as pd
import streamlit as st

from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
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
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.errors.facets import describe
from corefscope.report.errors.listing import error_list_table
from corefscope.report.viewer.cards import document_of, is_named
from corefscope.report.viewer.excerpts import Passage, passage_named
from corefscope_dashboard import address, ahead, controls, downloads, selection, widgets
from corefscope_dashboard.evidence import errors_address
from corefscope_dashboard.pair_controls import choose_pair
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.tag_bar import JUDGING_KEYS, choose_tag, only_tagged, tag_bar
from corefscope_dashboard.viewer_component import DOCUMENT_STATE, TO_THE_BOTTOM, show_view
from corefscope_dashboard.views import annotators

_OF_ONE_DOCUMENT = ("error", "entity", "mention", "passage")
_KEYS: list[tuple[Sequence[str], str]] = [(("n", "p"), "Next and previous document")]


def render() -> None:
    chosen = selection.require(runs=0, gold=False)
    if not (chosen.has_gold or chosen.systems):
        selection.require(gold=False)
    st.html(f"<style>{widgets.static('evidence.css')}</style>")
    bar = st.container(horizontal=True, vertical_alignment="center", key="documents-bar")
    notices = st.container(gap=None)
    with notices:
        places = _drawn_runs(chosen)
        order = next(iter(address.read_known("order", ORDERS, "the order")), "corpus")
        as_equals = annotators.asked(chosen)
    evaluations = [chosen.evaluations[p] for p in places if chosen.evaluations and not as_equals]
    table = None
    if evaluations:
        with notices, st.spinner("Finding the errors…"):
            compute = partial(document_table, evaluations, order)
            table = chosen.remember(("documents.table", places, order), compute)
    drawn = (places, order, as_equals)
    labels = chosen.remember(("documents.labels", drawn), partial(_labels, chosen, table))
    with notices:
        key = _open_document(chosen, labels)

    listing = table is not None and address.read("list") == "yes"
    with bar, controls.row("documents-controls"):
        _controls(chosen, labels, key, places, order if table else None, listing)
        tag = choose_tag(chosen.gold) if evaluations and not listing else None
        annotators.switch(chosen, clears=(*_OF_ONE_DOCUMENT, "show", "list"))
    if table and listing:
        widgets.show_table(table, link=partial(_link, evaluations, list(labels)))
        return
    with notices:
        if as_equals:
            view = annotators.side_by_side(chosen, key, places)
        else:
            passage = passage_named(chosen.gold.by_key[key], address.read("passage"))
            view = _kept_view(chosen, places, key, passage)
        _check_error(view)
        view = only_tagged(view, tag) if tag else view
    keys = _KEYS + JUDGING_KEYS if evaluations else _KEYS
    with st.container(gap="xsmall"):
        if evaluations:
            tag_bar(evaluations)
        show_view(
            view,
            key="document",
            parameters=DOCUMENT_STATE,
            height=TO_THE_BOTTOM,
            keys=keys,
            ahead=None if tag or as_equals else _neighbours(chosen, places, list(labels), key),
        )
    with bar:
        _exports(evaluations, key, view, tag)


def _drawn_runs(chosen: Selection) -> tuple[int, ...]:
    """The places, among the chosen runs, of those drawn: A, and B unless a link names another."""
    names = [run.name for run in chosen.systems]
    beside = address.read_known("beside", names[1:], "the run to draw beside A")
    return (0, names.index(beside[0])) if beside else tuple(range(len(names)))[:2]


def _labels(chosen: Selection, table: Table | None) -> dict[str, str]:
    """The documents in order, each with what it is sorted by."""
    if table is None:
        return {d.key: f"{d.key} · {counted(len(d.words), 'word')}" for d in chosen.gold.documents}
    scores, errors = (table.frame.xs(name, axis=1, level=1).to_numpy() for name in (F1, ERRORS))
    return {
        key: f"{key} · F1 {' / '.join('–' if pd.isna(f1) else f'{f1:.1f}' for f1 in f1s)}"
        f" · {''.join(f'{count:,} / ' for count in counts[:-1])}{counted(counts[-1], 'error')}"
        for key, f1s, counts in zip(table.frame[KEY], scores, errors, strict=True)
    }


def _open_document(chosen: Selection, labels: Mapping[str, str]) -> str:
    named = address.read_known("document", labels, "the document")
    return named[0] if named else document_of(address.read("error"), labels) or next(iter(labels))


def _controls(
    chosen: Selection,
    labels: Mapping[str, str],
    key: str,
    places: Sequence[int],
    order: str | None,
    listing: bool,
) -> None:
    choose = partial(controls.dropdown, label_visibility="collapsed")
    clears = (*_OF_ONE_DOCUMENT, "list")
    choose("Document", "document", labels, key, pager=True, clears=clears, width=490)
    if order:
        choose("Order", "order", ORDERS, order, clears=(*_OF_ONE_DOCUMENT, "document"), width=160)
        label = "Back to the text" if listing else "All documents"
        link = widgets.link(label, address.here(list=None if listing else "yes"))
        controls.html(link, key="list")
    choose_pair(chosen, clears=(*_OF_ONE_DOCUMENT, "beside"))


def _address_of(key: str) -> str:
    return address.here(document=key, **dict.fromkeys((*_OF_ONE_DOCUMENT, "list")))


def _kept_view(
    chosen: Selection, places: tuple[int, ...], key: str, passage: Passage | None = None
) -> viewer.View:
    draw = partial(_view, chosen, places, key, passage)
    return chosen.remember(("documents.view", places, key, passage), draw)


def _neighbours(
    chosen: Selection, places: tuple[int, ...], keys: list[str], key: str
) -> dict[str, str]:
    """Where to fetch the next and the previous document, by their keys."""
    place = keys.index(key)
    return {
        other: ahead.offer(
            chosen.remember(("documents.token", places, other), token_urlsafe),
            partial(_kept_view, chosen, places, other),
        )
        for other in (*keys[place + 1 :][:1], *keys[:place][-1:])
    }


def _view(
    chosen: Selection, places: Sequence[int], key: str, passage: Passage | None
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


def _check_error(view: viewer.View) -> None:
    name = address.read("error")
    if name and not any(is_named(card, name) for card in view.payload["scene"]["cards"]):
        address.reject("the error to show", name)


def _link(evaluations: Sequence[Evaluation], keys: Sequence[str], cell: Cell) -> str | None:
    """A count of errors lists them; any other cell opens the document."""
    label, name = cell.column
    types = {kind.label: kind.value for kind in ErrorType}
    if name != ERRORS and name not in types:
        return _address_of(keys[cell.row])
    run = next(e.run.name for e in evaluations if run_label(e.run) == label)
    return (
        errors_address(run, document=keys[cell.row], type=types.get(name)) if cell.value else None
    )


def _exports(
    evaluations: Sequence[Evaluation], key: str, view: viewer.View, tag: str | None
) -> None:
    state = {part: address.read(name) for part, name in DOCUMENT_STATE.items()}

    def errors() -> Table:
        kinds = [kind.value for kind in ErrorType if kind in state["show"].split(",")]
        kept = {"document": [key], "type": kinds, "tag": [tag] if tag else []}
        rows = pd.concat([e.errors(entity_types=False, **kept) for e in evaluations])
        which = "; ".join(describe(name, values) for name, values in kept.items() if values)
        return replace(error_list_table(rows), filter=f"{which}.")

    tables = {
        "errors": ("This document's errors, as filtered", errors),
        "entities": ("What became of each gold entity", lambda: entities_table(evaluations, key)),
    }
    with controls.menu("Export document"):
        for name, (caption, make) in tables.items() if evaluations else ():
            buttons = widgets.export_html(f"{key} {name}", make, key=name)
            controls.html(f'<p class="cs-note">{caption}</p>{buttons}', key=name)
        label = "<b>This view</b> as a page that opens offline"
        page = downloads.button(label, f"{file_stem(key)}.html", view.at(**state).page)
        controls.html(f'<div class="cs-files">{page}</div>', key="page")
