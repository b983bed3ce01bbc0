"""Task fit's real task: the stored results of retrieval, and a button to run one again."""

import streamlit as st

from corefscope.downstream.questions import open_questions
from corefscope.downstream.results import Result, load_results
from corefscope.downstream.task import Task
from corefscope.options import DEFAULT_READING
from corefscope.store.fetch import fetch
from corefscope.store.public.questions import xquad_path
from corefscope.systems import Progress
from corefscope_dashboard import layout, running, selection
from corefscope_dashboard.messages import notice

_JOB = ("downstream",)


def results() -> list[Result]:
    found, problems = load_results(selection.store())
    for problem in problems:
        notice(problem.message)
    return found


def offer_to_run(result: Result) -> None:
    """Draw a button that runs a shipped result's task again, because that result has no text."""
    store = selection.store()
    if running.show_status(_JOB):
        return
    if result.system not in running.available_systems(store):
        layout.note("That needs torch. The page Your text says how to install it.")
        return

    def run(progress: Progress) -> None:
        fetch(result.questions, store=store)
        asked = open_questions(xquad_path(store.home), store, DEFAULT_READING)
        task = Task(asked, result.embedding, progress=progress)
        task.study([running.system_named(result.system, store)], result.how, store)

    st.button(
        "Fetch XQuAD and run the task",
        help="It takes a few minutes, and downloads the encoders if they are not here yet.",
        on_click=running.start,
        args=(_JOB, [(result.system, run)]),
    )
