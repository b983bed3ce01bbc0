"""The part of the Errors page that imports and exports notes."""

from functools import partial

import streamlit as st

from corefscope.formats import limits
from corefscope.formats.source import open_bytes
from corefscope.notes.exchange import import_notes, notes_csv, notes_rows
from corefscope.notes.judgements import Judgements
from corefscope.problems import CorefscopeError
from corefscope_dashboard import controls, widgets
from corefscope_dashboard.messages import markdown_text, problems_shown
from corefscope_dashboard.selection import Selection
from corefscope_dashboard.tag_bar import notebook

_SAID = "tags.said"


def show_exchange(chosen: Selection, now: Judgements) -> None:
    widgets.heading(
        "Share your notes",
        "The file holds every judgement on this corpus, each with its judge's name. Imported"
        " judgements are kept beside yours and do not replace them.",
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
