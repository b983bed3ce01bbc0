"""The controls that say which two runs are shown, where more than two are chosen."""

from collections.abc import Iterable, Sequence

from corefscope.report.elements.runs import run_label, run_letter
from corefscope.report.pages.selection import Selection
from corefscope_dashboard import controls


def choose_pair(chosen: Selection, *, clears: Sequence[str] = ()) -> None:
    """Draw the two lists that choose run A and run B."""
    for side in "ab" if len(chosen.systems) > 2 else ():
        _choose_side(chosen, side, clears)


def choose_drawn(chosen: Selection, places: Sequence[int], *, clears: Sequence[str] = ()) -> None:
    """Draw the lists for run A and the run to show beside it, which keeps its own letter."""
    if len(chosen.systems) <= 2:
        return
    _choose_side(chosen, "a", (*clears, "beside"))
    others = enumerate(chosen.systems[1:], 1)
    controls.dropdown(
        "Run beside A",
        "beside",
        {run.name: f"{run_letter(place)}: {run_label(run)}" for place, run in others},
        chosen.systems[places[1]].name,
        clears=clears,
        width=180,
        label_visibility="collapsed",
    )


def _choose_side(chosen: Selection, side: str, clears: Iterable[str]) -> None:
    pair = {each: run.name for each, run in zip("ab", chosen.systems, strict=False)}

    def swapped(picked: str) -> dict[str, str]:
        """The other side's run is not taken from it unasked: the two change places."""
        return pair | {each: pair[side] for each, name in pair.items() if name == picked}

    controls.dropdown(
        f"Run {side.upper()}",
        side,
        {run.name: f"{side.upper()}: {run_label(run)}" for run in chosen.systems},
        pair[side],
        clears=clears,
        also=swapped,
        width=180,
        label_visibility="collapsed",
    )
