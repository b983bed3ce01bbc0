"""Compare: the errors that only A makes, that only B makes, and that both make."""

from dataclasses import replace

import pandas as pd
import streamlit as st

from corefscope.analysis.compare.same_errors import chosen_errors, overlap_counts, paired_errors
from corefscope.analysis.errors.filters import filter_errors
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.notes.columns import with_notes
from corefscope.report.compare.tables import overlap_columns, overlap_table
from corefscope.report.elements.tables import Cell
from corefscope.report.errors.facets import MENTION_TYPE_LABELS, describe
from corefscope.report.errors.listing import error_list_table
from corefscope_dashboard import address, controls, widgets
from corefscope_dashboard.layout import HIDDEN, ITEM, note
from corefscope_dashboard.tag_bar import choose_tag, current_notes
from corefscope_dashboard.views.compare.parts import Rivals, show_evidence


def render(rivals: Rivals) -> None:
    with st.container(gap=None), st.spinner("Pairing the errors…"):
        paired = rivals.remember("errors", lambda: paired_errors(*rivals.evaluations))
    with st.container(horizontal=True, vertical_alignment="center"):
        note("Click a number to read its errors in the gold, A and B.")
        conditions = _conditions(paired)
        if tag := choose_tag(rivals.chosen.gold):
            conditions["tag"] = [tag]
    paired = filter_errors(with_notes(paired, current_notes()), **conditions)
    narrowed = "".join(f" {describe(name, values)}." for name, values in conditions.items())
    columns = overlap_columns(rivals.pair)
    makers = {label: made for made, label in columns.items()}
    types = {kind.label: kind.value for kind in ErrorType}

    def errors_of_cell(cell: Cell) -> str | None:
        asked = {"made": makers[cell.row], "type": types.get(cell.column), ITEM: None}
        return address.here(**asked) if cell.value else None

    # On its side, the table leaves room for the list.
    table = overlap_table(overlap_counts(paired), rivals.pair)
    table = replace(table, frame=table.frame.T, note=table.note + narrowed)
    widgets.show_table(table, link=errors_of_cell)

    asked = address.read_known("made", columns, "the run that errs")
    kinds = address.read_known("type", types.values(), "the type of error")
    made = asked[0] if asked else "only_a"
    listed = filter_errors(chosen_errors(paired, made), type=kinds)
    title = _title(rivals, made, [ErrorType(kind) for kind in kinds])
    show_evidence(rivals, listed, error_list_table(listed, title), asked=" ".join(asked + kinds))


def _conditions(paired: pd.DataFrame) -> dict[str, list[str]]:
    genres = sorted(set(paired["genre"]) - {""})
    zeros = {"zero": "Zeros only"} if (paired["mention_type"] == "zero").any() else {}
    more = {"clears": (ITEM,), "width": 190, **HIDDEN}
    chosen = {
        "mention_type": controls.select(
            "Mention type",
            "mention_type",
            MENTION_TYPE_LABELS | zeros,
            placeholder="Any mention type",
            **more,
        )
    }
    if genres:
        chosen["genre"] = controls.select("Genre", "genre", genres, placeholder="Any genre", **more)
    # What the score of MUC links to where singletons are kept.
    if address.read("not_entity_size") == "1":
        chosen["not_entity_size"] = "1"
    return {name: [value] for name, value in chosen.items() if value}


def _title(rivals: Rivals, made: str, kinds: list[ErrorType]) -> str:
    what = ", ".join(kind.plural for kind in kinds).capitalize() or "Errors"
    if made == "both":
        return f"{what} that both runs make"
    own, other = rivals.pair[:2] if made.startswith("only_a") else rivals.pair[1::-1]
    title = f"{what} that only {own} makes"
    return f"{title}, where {other} is clear" if made.endswith("clear") else title
