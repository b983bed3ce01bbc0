"""The controls that say which runs are A and B."""

from collections.abc import Iterable
from functools import partial

import streamlit as st

from corefscope.report.elements.runs import run_label
from corefscope_dashboard import controls
from corefscope_dashboard.selection import Selection


def choose_pair(chosen: Selection, *, clears: Iterable[str] = ()) -> None:
    """A list for A and one for B, where more than two runs are chosen."""
    if len(chosen.systems) <= 2:
        return
    pair = {side: run.name for side, run in zip("ab", chosen.systems, strict=False)}

    def swapped(side: str, picked: str) -> dict[str, str]:
        """The other side's run is not taken from it unasked: the two change places."""
        return pair | {each: pair[side] for each, name in pair.items() if name == picked}

    for side, name in pair.items():
        labels = {run.name: f"{side.upper()}: {run_label(run)}" for run in chosen.systems}
        st.selectbox(
            f"Run {side.upper()}",
            list(labels),
            format_func=labels.__getitem__,
            **controls.bound(side, name, clears=clears, labels=labels, also=partial(swapped, side)),
            width=180,
            label_visibility="collapsed",
        )
