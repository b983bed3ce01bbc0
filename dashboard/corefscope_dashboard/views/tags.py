"""On the Errors page: what the tags come to, and the way in and out for notes."""

from functools import partial

import streamlit as st

from corefscope.formats import limits
from corefscope.formats.source import open_bytes
from corefscope.notes.exchange import import_notes, notes_csv, notes_rows
from corefscope.notes.forgiving import forgive, tagged_as_gold_faults
from corefscope.notes.judgements import GOLD_IS_WRONG
from corefscope.notes.tallies import JudgePair, judge_pairs
from corefscope.problems import CorefscopeError
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell
from corefscope.report.errors import judged
from corefscope_dashboard import address, controls, widgets
from corefscope_dashboard.evidence import errors_address
from corefscope_dashboard.judged_errors import JudgedErrors
from corefscope_dashboard.messages import markdown_text, problems_shown
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.tag_bar import notebook

_SAID = "tags.said"


def render(chosen: Selection, errors: JudgedErrors) -> None:
    left, right = st.columns(2, gap="large")
    with left:
        _shares(errors)
    with right:
        _gold_faults(chosen, errors)
    corrections = judged.corrections_table(errors.table, chosen.gold, errors.judgements)
    if len(corrections.frame):
        widgets.show_table(corrections, height=320, key="corrections")
    for number, pair in enumerate(judge_pairs(errors.judgements, errors.drawn["mistake"])):
        _judges(pair, errors, number)
    _exchange(chosen, errors)


def _shares(errors: JudgedErrors) -> None:
    table = judged.share_table(errors.drawn, sampled=bool(errors.size))
    if table.frame.empty:
        advice = "In the list, a number key tags the chosen error and moves on to the next."
        back = {"Back to the list": address.here(show=None)}
        widgets.empty_state("None of these errors has a tag yet", advice, back)
        return
    stale = dict.fromkeys(("show", "error", "not_tag"))
    once = None if errors.size else "yes"
    widgets.show_table(table, link=lambda cell: address.here(tag=cell.row, once=once, **stale))


def _gold_faults(chosen: Selection, errors: JudgedErrors) -> None:
    ids = tagged_as_gold_faults(errors.judgements, errors.judge)
    with st.spinner("Scoring…"):
        found = chosen.remember(
            ("forgiven", ids), lambda: [forgive(each, ids) for each in chosen.evaluations]
        )
    names = {run_label(run): run.name for run in chosen.systems}

    def link(cell: Cell) -> str | None:
        if cell.column != "Errors forgiven" or not cell.value:
            return None
        return errors_address(names[cell.row], tag=GOLD_IS_WRONG, judge=errors.judge or None)

    widgets.show_table(judged.forgiven_table(chosen.evaluations, found), link=link)


def _judges(pair: JudgePair, errors: JudgedErrors, number: int) -> None:
    left, right = st.columns([1, 2], gap="large")
    with left:
        widgets.show_table(judged.kappa_table(pair), key=f"kappa {number}")
    if pair.differences:
        with right:
            widgets.show_table(
                judged.differences_table(pair, errors.table, errors.judgements),
                link=lambda cell: errors_address(mistake=pair.differences[cell.row], once="yes"),
                height=320,
                key=f"differences {number}",
            )


def _exchange(chosen: Selection, errors: JudgedErrors) -> None:
    now = errors.judgements
    widgets.heading(
        "Share your notes",
        "The file holds every judgement on this corpus, each with its judge's name. Imported ones"
        " stand beside yours.",
    )
    left, right = st.columns(2, gap="large")
    with left:
        with st.container(horizontal=True):
            st.session_state["judge-name"] = now.owner
            st.text_input("Your name", key="judge-name", on_change=_rename, width=220)
            if len(now.judges) > 1:
                judges = {name: name for name in now.judges}
                controls.select(
                    "Count the tags of", "judge", judges, placeholder="Everyone", width=220
                )
        with st.container(horizontal=True, vertical_alignment="center"):
            texts = {document.fingerprint: document for document in chosen.gold.documents}
            rows = list(notes_rows(now, (s for s in now.subjects if s.fingerprint in texts)))
            button = st.container(width="content")
            quoted = texts if st.checkbox("With each mention in its context") else None
            save = partial(notes_csv, rows, quoted)
            with button:
                widgets.download("Export notes", "notes.csv", save)
    with right:
        st.file_uploader("Another person's notes", key="notes-file")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.text_input("Under the name", key="notes-judge", placeholder="As in the file")
            st.button("Import notes", on_click=_import, disabled=not st.session_state["notes-file"])
            st.button("Undo the last change", on_click=_undo)
    show, text = st.session_state.pop(_SAID, (None, ""))
    if show:
        show(markdown_text(text))


def _rename() -> None:
    try:
        notebook().rename_owner(st.session_state["judge-name"])
    except CorefscopeError as error:
        st.session_state[_SAID] = st.error, error.message


def _import() -> None:
    file, judge = st.session_state["notes-file"], st.session_state["notes-judge"].strip()
    try:
        done = import_notes(
            notebook(), open_bytes(file.name, file.getvalue(), limits.FILE_BYTES), judge
        )
    except CorefscopeError as error:
        st.session_state[_SAID] = st.error, error.message
    else:
        text = " ".join([str(done), *(notice.message for notice in done.notices)])
        st.session_state[_SAID] = st.warning if done.notices else st.success, text


def _undo() -> None:
    with problems_shown():
        st.session_state[_SAID] = st.success, notebook().undo()
