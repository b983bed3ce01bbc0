"""On the Documents page: run A and the corpus's own annotation as equals, with no errors."""

from collections.abc import Iterable
from functools import partial
from html import escape
from itertools import count

import streamlit as st

from corefscope.notes.annotators import ALPHA, Agreement
from corefscope.report.errors.judged import agreement_sentence, agreement_table
from corefscope.report.viewer import View, entities_view
from corefscope_dashboard import address, controls, widgets
from corefscope_dashboard.selection import Selection

_PARAMETER = "annotators"


def asked(chosen: Selection) -> bool:
    return bool(chosen.evaluations) and address.read(_PARAMETER) == "yes"


def switch(chosen: Selection, clears: Iterable[str]) -> None:
    if chosen.evaluations:
        meaning = "Run A is a second annotation of the corpus. Step through their differences."
        controls.toggle("Neither is gold", _PARAMETER, clears=clears, help=meaning)


def side_by_side(chosen: Selection, key: str) -> View:
    """Says how far the two agree in all, and returns one document's view."""
    run = chosen.systems[0]
    slots = [chosen.slots[0], next(slot for slot in count() if slot not in chosen.slots)]
    agreement = chosen.remember(
        "annotators", partial(Agreement.between, chosen.gold, run, chosen.scoring)
    )
    with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        sentence = escape(agreement_sentence(agreement))
        st.html(f'<p class="cs-note" title="{escape(ALPHA)}">{sentence}</p>')
        widgets.export_buttons(agreement_table(agreement), key="agreement")

    def draw() -> View:
        first = agreement.sides.a
        entities = agreement.sides.entities(key)[::-1]
        columns = dict(zip((run.name, first.name), entities, strict=True))
        places = 0, len(chosen.systems)  # The corpus takes the first letter that no run has.
        return entities_view(chosen.gold.by_key[key], columns, slots=slots, places=places)

    return chosen.remember(("annotators", key), draw)
