"""The Compare page: run A against run B, and the thesis's own comparison."""

from collections.abc import Callable

import streamlit as st

from corefscope.report.elements.runs import run_label
from corefscope_dashboard import address, controls, selection, widgets
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.views.compare import documents, errors, links, published, result, tasks
from corefscope_dashboard.views.compare.parts import HIDDEN, ITEM, Rivals, style, wants_tables

Sections = dict[str, tuple[str, Callable[[Rivals], None]]]

_WITH_GOLD: Sections = {
    "result": ("Result", result.render),
    "errors": ("Errors", errors.render),
    "links": ("Links", links.render),
    "documents": ("Documents", documents.render),
    "tasks": ("Task fit", tasks.render),
}
_WITHOUT_GOLD: Sections = {"disagreement": ("Disagreement", documents.render_without_gold)}
_KEPT = (*address.CARRIED, "a", "b", "section")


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
    if section == "published":
        with bar:
            st.space("stretch")
            as_table = wants_tables()
        published.render(as_table=as_table)
        return
    rivals = _rivals(selection.require(runs=2, gold=False))
    with bar:
        st.space("stretch")
        _pair_controls(rivals, section)
    sections[section][1](rivals)


def _rivals(chosen: Selection) -> Rivals:
    """Unless the address names them: the first two runs that the gold did not help."""
    names = [run.name for run in chosen.systems]
    order = [run.name for run in sorted(chosen.systems, key=lambda r: bool(r.provenance.oracle))]
    asked_b = address.read_known("b", names, "run B")[:1]
    a = [*address.read_known("a", names, "run A"), *(n for n in order if n not in asked_b)][0]
    b = next(name for name in (*asked_b, *order) if name != a)
    return Rivals(chosen, (names.index(a), names.index(b)))


def _pair_controls(rivals: Rivals, section: str) -> None:
    a, b = rivals.runs
    if len(rivals.chosen.systems) > 2:
        for letter, run in zip("AB", rivals.runs, strict=True):
            labels = {each.name: f"{letter}: {run_label(each)}" for each in rivals.chosen.systems}
            bound = controls.bound(letter.lower(), run.name, clears=(ITEM, "run"))
            show = labels.__getitem__
            st.selectbox(
                f"Run {letter}", list(labels), format_func=show, width=190, **bound, **HIDDEN
            )
    with st.container(width=110):
        href = address.url("compare", section=section, a=b.name, b=a.name)
        widgets.show_html(widgets.link("Swap A and B", href), key="swap")
