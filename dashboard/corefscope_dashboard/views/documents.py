"""The Documents page: its line of controls, and the document with its tag bar."""

from functools import partial
from secrets import token_urlsafe

import streamlit as st

from corefscope.report.documents.page import CONTROLS, OF_ONE_DOCUMENT, TEXT, Reading, page
from corefscope.report.documents.tables import ORDERS
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.signing import Stamp
from corefscope_dashboard import address, ahead, controls, downloads, selection, widgets
from corefscope_dashboard.blocks import show_page
from corefscope_dashboard.pair_controls import choose_drawn
from corefscope_dashboard.tag_bar import JUDGING_KEYS, current_notes, tag_bar
from corefscope_dashboard.viewer_component import DOCUMENT_STATE, TO_THE_BOTTOM, show_view

blocks = page


def render() -> None:
    chosen = selection.require(runs=0, gold=False)
    if not (chosen.has_gold or chosen.systems):
        selection.require(gold=False)
    show_page(partial(blocks, chosen, notes=current_notes), {CONTROLS: _controls, TEXT: _text})


def _controls(reading: Reading) -> None:
    chosen, of_text = reading.chosen, (*OF_ONE_DOCUMENT, "list")
    if not address.read("document") and reading.key != next(iter(reading.labels)):
        address.update(document=reading.key)  # Only the error names it, and that may be let go.
    choose = partial(controls.dropdown, label_visibility="collapsed")
    with controls.row("documents-controls"):
        labels, key = reading.labels, reading.key
        choose("Document", "document", labels, key, pager=True, clears=of_text, width=490)
        if reading.table:
            stale = (*OF_ONE_DOCUMENT, "document")
            choose("Order", "order", ORDERS, reading.order, clears=stale, width=160)
            label = "Back to the text" if reading.lists else "All documents"
            link = widgets.link(label, address.here(list=None if reading.lists else "yes"))
            controls.html(link, key="list")
        choose_drawn(chosen, reading.places, clears=OF_ONE_DOCUMENT)
        if reading.tags:
            controls.select(
                "Tag",
                "tag",
                reading.tags,
                clears=("error",),
                placeholder="Any tag",
                label_visibility="collapsed",
                width=150,
            )
        if chosen.evaluations:
            sides = "The two runs" if len(chosen.systems) > 1 else "The run and the corpus"
            meaning = f"{sides} are two annotations of one text. Step through their differences."
            of_errors = (*of_text, "show")
            controls.toggle("Neither is gold", "annotators", clears=of_errors, help=meaning)
        if not reading.lists:
            _exports(reading, chosen.stamp)


def _exports(reading: Reading, stamp: Stamp) -> None:
    state = {part: address.read(name) for part, name in DOCUMENT_STATE.items()}
    tables = {
        "errors": ("This document's errors, as filtered", lambda: stamp.on(reading.errors_table())),
        "entities": ("What became of each gold entity", lambda: stamp.on(reading.entities_table())),
    }
    with controls.menu("Export document"):
        for name, (caption, make) in tables.items() if reading.evaluations else ():
            buttons = widgets.export_html(f"{reading.key} {name}", make, key=name)
            controls.html(f'<p class="cs-note">{caption}</p>{buttons}', key=name)
        label, name = "<b>This view</b> as a page that opens offline", file_stem(reading.key)
        button = downloads.button(label, f"{name}.html", lambda: reading.view.at(**state).page())
        controls.html(f'<div class="cs-files">{button}</div>', key="page")


def _text(reading: Reading) -> None:
    keys = [(("n", "p"), "Next and previous document")]
    with st.container(gap="xsmall"):
        if reading.evaluations:
            tag_bar()
        show_view(
            reading.view,
            key="document",
            parameters=DOCUMENT_STATE,
            height=TO_THE_BOTTOM,
            keys=[*keys, *JUDGING_KEYS] if reading.evaluations else keys,
            ahead=None if reading.tag or reading.as_equals else _neighbours(reading),
        )


def _neighbours(reading: Reading) -> dict[str, str]:
    """Where to fetch the next and the previous document, by their keys."""
    keys = list(reading.labels)
    place = keys.index(reading.key)
    return {
        key: ahead.offer(
            reading.chosen.remember(("documents.token", reading.places, key), token_urlsafe),
            partial(reading.view_of, key),
        )
        for key in (*keys[place + 1 :][:1], *keys[:place][-1:])
    }
