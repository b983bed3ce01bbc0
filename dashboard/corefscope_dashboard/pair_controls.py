"""The controls that say which runs are A and B."""

from collections.abc import Iterable
from functools import partial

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
        controls.dropdown(
            f"Run {side.upper()}",
            side,
            labels,
            name,
            clears=clears,
            also=partial(swapped, side),
            width=180,
            label_visibility="collapsed",
        )
