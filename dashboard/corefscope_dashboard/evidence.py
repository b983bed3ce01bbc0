"""A list of errors or passages in place, as the evidence for a number."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import streamlit as st

from corefscope.report.viewer import list_view
from corefscope.report.viewer.excerpts import Entry, Items, position_of
from corefscope_dashboard import address, selection
from corefscope_dashboard.tag_bar import tag_bar
from corefscope_dashboard.viewer_component import show_view

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation
    from corefscope_dashboard.tag_bar import Judging


def evidence_list(
    evaluations: Sequence["Evaluation"],
    items: Items,
    *,
    key: str,
    beside: bool = True,
    linked: bool = True,
    opens: Callable[[Entry], str] | None = None,
    height: str = "560px",
    judging: "Judging | None" = None,
) -> None:
    """Draw a list of errors or passages, with the chosen one shown in its text beside the list.

    The address names the chosen one under `key`: clear it when `items` change. Without `beside`,
    an error is drawn in its own run only. Turn `linked` off for runs that are not the chosen ones,
    or give each entry's address with `opens`.
    """
    name = address.read(key)
    if name and position_of(items, name) is None:
        address.reject("the entry of the list to show", name)

    def link(entry: Entry) -> str:
        chosen = selection.current()
        assert chosen
        found = chosen.in_text(entry.document, entry.id, entry.run)
        runs = chosen.runs_to_open(entry.document, (each.run for each in evaluations))
        return address.url(found.page, **{**found.query, **runs})

    view = list_view(
        evaluations,
        items,
        slots=_slots(evaluations),
        page_of=name,
        link=(opens or link) if linked else None,
        beside=beside,
    )
    with st.container(gap="xsmall"):
        if any(item["kind"] != "passage" for item in view.payload["items"]):
            tag_bar(judging)
        show_view(view, key=key, parameters={"error": key}, height=height)


def _slots(evaluations: Sequence["Evaluation"]) -> list[int]:
    chosen = selection.current()
    names = [system.name for system in chosen.systems] if chosen else []
    known = dict(zip(names, chosen.slots if chosen else [], strict=True))
    return [known.get(evaluation.run.name, i) for i, evaluation in enumerate(evaluations)]
