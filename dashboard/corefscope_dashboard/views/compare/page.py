"""The Compare page: run A against run B, and the thesis's own comparison."""

from collections.abc import Callable

import streamlit as st

from corefscope.analysis.compare.basis import credits_of
from corefscope.analysis.compare.verdicts import caution
from corefscope.report.elements.signing import Stamp
from corefscope.store.public.corpora import SPANBERT
from corefscope_dashboard import address, controls, selection, widgets
from corefscope_dashboard.fetching import offer_spanbert
from corefscope_dashboard.layout import HIDDEN, ITEM, note, style
from corefscope_dashboard.pair_controls import choose_pair
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.views.compare import (
    choosing,
    documents,
    errors,
    links,
    published,
    result,
    tasks,
)
from corefscope_dashboard.views.compare.parts import Rivals, show_limits, wants_tables

Sections = dict[str, tuple[str, Callable[[Rivals], None]]]

_WITH_GOLD: Sections = {
    "result": ("Result", result.render),
    "errors": ("Errors", errors.render),
    "links": ("Links", links.render),
    "documents": ("Documents", documents.render),
    "tasks": ("Task fit", tasks.render),
    "choose": ("Choose without gold", choosing.render),
}
_WITHOUT_GOLD: Sections = {
    "disagreement": ("Disagreement", documents.render_without_gold),
    "choose": _WITH_GOLD["choose"],
}
_KEPT = (*address.CARRIED, "section", "task", "form", "part", "criterion")
"""What a change of section keeps."""
_MIRRORED = {"made": ("only_a", "only_b", "only_a_clear", "only_b_clear"), "right": ("a", "b")}
"""Values that name a run by its letter, in pairs."""


def render() -> None:
    style()
    chosen = selection.current()
    sections = _WITHOUT_GOLD if chosen and not chosen.has_gold else _WITH_GOLD
    labels = {name: label for name, (label, _) in sections.items()}
    labels["published"] = "Published: BERT and SpanBERT"
    bar = st.container(horizontal=True, vertical_alignment="center", key="sections")
    with bar:
        stale = [name for name in st.query_params if name not in _KEPT]
        section = controls.segments("Section", "section", labels, clears=stale, **HIDDEN)
        st.space("stretch")
        if section == "published" or _has_room_for_offer(chosen):
            offer_spanbert()
    if section == "published":
        with bar:
            as_table = wants_tables()
        published.render(as_table=as_table)
        return
    rivals = Rivals(selection.require(runs=2, gold=False))
    with bar:
        choose_pair(rivals.chosen, clears=(ITEM, "run"))
        with st.container(width=100):
            widgets.show_html(widgets.link("Swap A and B", _swapped(rivals)), key="swap")
    widgets.stamp_with(_stamp(rivals))
    if not rivals.chosen.has_gold and rivals.disagreement.left_out:
        note(rivals.disagreement.left_out)
    elif rivals.chosen.has_gold and section != "result":
        show_limits(rivals)
    sections[section][1](rivals)
    for credit in credits_of(rivals.runs):
        note(credit)


def _has_room_for_offer(chosen: Selection | None) -> bool:
    """Not where it is taken up already, nor beside the lists of A and B."""
    names = [run.name for run in chosen.systems] if chosen else []
    return len(names) <= 2 and SPANBERT.name not in names


def _swapped(rivals: Rivals) -> str:
    """The same view, of the same runs' errors."""
    a, b = (run.name for run in rivals.runs)
    mirrored = {
        name: values[values.index(value) ^ 1]
        for name, values in _MIRRORED.items()
        if (value := address.read(name)) in values
    }
    # An error that both runs make is listed as A's.
    stale = {ITEM: None} if address.read("made") == "both" else {}
    return address.here(a=b, b=a, **mirrored, **stale)


def _stamp(rivals: Rivals) -> Stamp:
    subject = " vs ".join(run.name for run in rivals.runs)
    if rivals.chosen.has_gold:
        return Stamp(rivals.comparison.a.signature, caution(rivals.comparison.limits), subject)
    return Stamp(rivals.disagreement.signature, rivals.disagreement.left_out, subject)
