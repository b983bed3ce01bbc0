"""Blind judging: a person picks the right antecedent without knowing which run chose it.

Any page with two runs can show it. `static/blind.js` asks the questions, and `saving` stores the
answers.
"""

from collections.abc import Sequence
from html import escape

import streamlit as st

from corefscope.analysis.compare.disagreement import Disagreement
from corefscope.documents import Corpus, Document
from corefscope.notes.disputes import Antecedent, Dispute, answer_that, disputes, shuffled
from corefscope.notes.simulation import simulate
from corefscope.notes.verdict import Verdict, verdict_on
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.signing import Stamp, documents_of
from corefscope.report.errors import choosing
from corefscope.report.pages.query import Query
from corefscope_dashboard import address, controls, widgets
from corefscope_dashboard.saving import notebook, notes_for_browser
from corefscope_dashboard.scripts import mount, static
from corefscope_dashboard.selection import Selection

_LABEL_CHARACTERS = 70
_BEHIND, _AHEAD = 3, 10
"""How many questions the browser holds on each side of the open one, so that no key waits."""


def render(chosen: Selection) -> None:
    """Draw the blind judging of the first two chosen runs, which needs no gold.

    The address may give a `seed`.
    """
    st.html(f"<style>{static('choosing.css')}</style>")
    (a, b), query = chosen.systems[:2], Query(address.parameters())
    seed = query.count("seed", "the seed")
    for what, values in query.rejected:
        address.reject(what, *values)
    sides = Disagreement(chosen.gold, a, b, chosen.scoring)
    order = chosen.remember(("blind.disputes", seed), lambda: shuffled(disputes(sides), seed))
    found, names = verdict_on(order, notebook().read()), [run_label(a), run_label(b)]
    left, right = st.columns([3, 2], gap="large")
    with left:
        _ask(chosen.gold, order, len(found.outcomes))
    with right:
        signature = f"{sides.signature}|seed:{seed}"
        _standing(found, names, Stamp(signature, documents=documents_of(sides.corpus)))
        if order and chosen.has_gold and controls.toggle("Simulate it with the gold", "simulate"):
            first, second = chosen.evaluations[:2]
            gap = second.conll_f1 - first.conll_f1
            with st.spinner("Letting the gold answer…"):
                tried = chosen.remember("blind.simulation", lambda: simulate(sides, gap))
            widgets.show_table(chosen.stamp.on(choosing.simulation_table(tried, names)))


def _ask(corpus: Corpus, order: Sequence[Dispute], done: int) -> None:
    first = max(0, done - _BEHIND)
    questions = [
        _question(corpus.by_key[dispute.subject.document], dispute, number)
        for number, dispute in enumerate(order[first : done + _AHEAD], first + 1)
    ]
    data = {"questions": questions, "isLast": done + _AHEAD >= len(order)}
    mount("blind", {**data, "notes": notes_for_browser()}, key="blind")


def _question(document: Document, dispute: Dispute, number: int) -> dict[str, object]:
    def words(antecedent: Antecedent) -> str:
        if antecedent is None:
            return "Nothing earlier"
        text = document.text(antecedent)
        return f"“{text[:_LABEL_CHARACTERS]}{'…' if text[_LABEL_CHARACTERS:] else ''}”"

    first, second = dispute.options
    return {
        "subject": dispute.subject,
        "mention": words(dispute.mention),
        "place": f"Link {number:,} · {document.key}",
        "answers": [
            (words(first), answer_that([first])),
            (words(second), answer_that([second])),
            ("Both", None if second is None else answer_that([first, second])),
            ("Neither", answer_that([])),
        ],
        "html": choosing.dispute_html(document, dispute),
    }


def _standing(decision: Verdict, names: list[str], stamp: Stamp) -> None:
    headline, advice = choosing.verdict_sentences(decision, names)
    goal = decision.next_checkpoint
    bar = f'<progress max="{goal}" value="{len(decision.outcomes)}"></progress>' if goal else ""
    count = f"{len(decision.outcomes):,}{f' of {goal:,}' if goal else ''} answered"
    st.html(
        f'<div class="cs-standing" role="status"><h2>{escape(headline)}</h2><p>{escape(advice)}</p>'
        f"<div>{bar}<b>{count}</b></div></div>"
    )
    caution = "While the shares are shown, each of your answers reveals which run chose what."
    live = len(decision.outcomes) > decision.checkpoint and controls.toggle(
        "Show the shares as they stand now", "live", help=caution
    )
    if live or decision.checkpoint:
        table = choosing.verdict_table(decision, names, None if live else decision.checkpoint)
        widgets.show_table(stamp.on(table))
