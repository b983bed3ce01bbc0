"""Compare, document by document: against the gold, or without one."""

from dataclasses import replace

import streamlit as st

from corefscope.report.compare.cards import settings_card
from corefscope.report.compare.charts import document_chart
from corefscope.report.compare.tables import disagreement_table, document_table, genre_differences
from corefscope.report.viewer import View, entities_view
from corefscope_dashboard import address, widgets
from corefscope_dashboard.layout import halves, note, revealed, title
from corefscope_dashboard.viewer_component import DOCUMENT_STATE, REST_OF_WINDOW, show_view
from corefscope_dashboard.views.compare.parts import Rivals, show_differences, wants_tables


def render(rivals: Rivals) -> None:
    comparison, pair = rivals.comparison, rivals.pair
    genres = {document.genre for document in comparison.a.gold.documents}
    with st.container(horizontal=True, vertical_alignment="center"):
        advice = ", or a genre for the errors in it" if len(genres) > 1 else ""
        note(f"Click a document to read it in the gold, A and B{advice}.")
        as_table = wants_tables()

    def opened(key: str) -> str:
        return address.url("documents", document=key)

    frame = rivals.remember("documents", comparison.by_document)
    left, right = halves(stacked=as_table)
    if not as_table:
        with left:
            widgets.show_chart(document_chart(frame, pair), link=opened)
    if as_table or len(genres) == 1:
        with left if as_table else right:
            table = document_table(frame, pair)
            widgets.show_table(table, link=lambda cell: opened(cell.row), height=420)
    with right:
        if len(genres) > 1:
            found = rivals.remember("genres", lambda: genre_differences(comparison))

            def errors_in(genre: str) -> str | None:
                made = "only_b" if found.frame["difference"][genre] < 0 else "only_a"
                errors = address.url("compare", section="errors", genre=genre, made=made)
                return errors if genre in genres else None

            show_differences(found, rivals, errors_in, as_table=as_table)


def render_without_gold(rivals: Rivals) -> None:
    found, pair, (a, b) = rivals.disagreement, rivals.pair, rivals.runs
    corpus = found.corpus
    widgets.show_html(settings_card(a, b, pair), key="settings")
    table = rivals.remember("no gold table", lambda: disagreement_table(found))
    stale = dict.fromkeys(DOCUMENT_STATE)
    widgets.show_table(
        replace(table, note=f"{table.note} Click a number to read its document."),
        link=lambda cell: address.here(document=cell.row, **stale),
        height=262,
    )
    asked = address.read_known("document", corpus.by_key, "the document")
    key = asked[0] if asked else found.ranked[0].document

    def side_by_side() -> View:
        sides = dict(zip((a.name, b.name), found.entities(key), strict=True))
        oracles = [run.name for run in (a, b) if run.provenance.oracle]
        return entities_view(corpus.by_key[key], sides, slots=pair.slots, oracles=oracles)

    with revealed(key if asked else ""):
        title(key)
        view = rivals.remember(("no gold", key), side_by_side)
        show_view(view, key="disagreement", parameters=DOCUMENT_STATE, height=REST_OF_WINDOW)
