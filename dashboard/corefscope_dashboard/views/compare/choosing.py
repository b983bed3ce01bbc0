"""Compare, without gold: a person says which antecedent is right, not knowing whose it is."""

from dataclasses import replace
from html import escape

import streamlit as st

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.documents import Document
from corefscope.notes.disputes import Antecedent, Dispute, answer_that, disputes, shuffled
from corefscope.notes.simulation import simulate
from corefscope.notes.verdict import Verdict, verdict_on
from corefscope.problems import CorefscopeError
from corefscope.report.elements.runs import run_label
from corefscope.report.errors import choosing
from corefscope_dashboard import controls, widgets
from corefscope_dashboard.judged_errors import read_count
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.tag_bar import notebook
from corefscope_dashboard.views.compare.parts import Rivals

_FAILURE = "choosing.failure"
_LABEL_CHARACTERS = 70


def render(rivals: Rivals) -> None:
    st.html(f"<style>{widgets.static('choosing.css')}</style>")
    chosen, (a, b), seed = rivals.chosen, rivals.runs, read_count("seed", "the seed")
    sides = Disagreement(chosen.gold, a, b, chosen.scoring)
    order = rivals.remember(("disputes", seed), lambda: shuffled(disputes(sides), seed))
    found, names = verdict_on(order, notebook().read()), [run_label(a), run_label(b)]
    done = len(found.outcomes)
    left, right = st.columns([3, 2], gap="large")
    with left:
        if done < len(order):
            dispute = order[done]
            _ask(chosen.gold.by_key[dispute.subject.document], dispute, done + 1)
        if done:
            st.button(
                "Undo", on_click=_undo, args=(order[done - 1],), shortcut="u", type="tertiary"
            )
        if failure := st.session_state.pop(_FAILURE, ""):
            st.error(markdown_text(f"Not saved. {failure}"), icon=":material/error:")
    with right:
        _standing(found, names, f"{sides.signature}|seed:{seed}")
        if order and chosen.has_gold and controls.toggle("Simulate it with the gold", "simulate"):
            first, second = rivals.evaluations
            gap = second.conll_f1 - first.conll_f1
            with st.spinner("Letting the gold answer…"):
                tried = rivals.remember("simulation", lambda: simulate(sides, gap))
            widgets.show_table(choosing.simulation_table(tried, names))


def _ask(document: Document, dispute: Dispute, number: int) -> None:
    def words(antecedent: Antecedent) -> str:
        if antecedent is None:
            return "Nothing earlier"
        text = document.text(antecedent)
        return f"“{text[:_LABEL_CHARACTERS]}{'…' if text[_LABEL_CHARACTERS:] else ''}”"

    st.html(
        f'<div class="cs-question"><h2>What does <bdi>{escape(words(dispute.mention))}</bdi> refer'
        f" back to?</h2><span>Link {number:,} · {escape(document.key)}</span></div>"
    )
    first, second = dispute.options
    answers = [(words(first), [first]), (words(second), [second])]
    # The key names the link, so that a second press of a key cannot answer the next one unseen.
    with st.container(horizontal=True, key="answers"):
        for key, (label, right) in enumerate(
            [*answers, ("Both", [first, second]), ("Neither", [])], 1
        ):
            st.button(
                markdown_text(label),
                key=f"answer-{key}-{dispute.subject.id}",
                on_click=_answer,
                args=(dispute, answer_that(right)),
                shortcut=str(key),
                disabled=len(right) == 2 and second is None,
            )
    st.html(choosing.dispute_html(document, dispute))


def _standing(found: Verdict, names: list[str], signature: str) -> None:
    headline, advice = choosing.verdict_sentences(found, names)
    goal = found.next_checkpoint
    bar = f'<progress max="{goal}" value="{len(found.outcomes)}"></progress>' if goal else ""
    count = f"{len(found.outcomes):,}{f' of {goal:,}' if goal else ''} answered"
    st.html(
        f'<div class="cs-standing" role="status"><h2>{escape(headline)}</h2><p>{escape(advice)}</p>'
        f"<div>{bar}<b>{count}</b></div></div>"
    )
    caution = "While they are shown, each answer reveals which run chose what."
    live = len(found.outcomes) > found.checkpoint and controls.toggle(
        "Show the shares as they stand now", "live", help=caution
    )
    if live or found.checkpoint:
        table = choosing.verdict_table(found, names, None if live else found.checkpoint)
        widgets.show_table(replace(table, signature=signature))


def _answer(dispute: Dispute, answer: str) -> None:
    try:
        notebook().answer(dispute.subject, answer)
    except CorefscopeError as error:
        st.session_state[_FAILURE] = error.message


def _undo(dispute: Dispute) -> None:
    _answer(dispute, "")
