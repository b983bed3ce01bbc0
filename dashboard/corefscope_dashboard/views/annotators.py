"""On the Documents page: two annotations as equals, with their differences in place of errors."""

from collections.abc import Iterable
from functools import partial

from corefscope.report.errors import agreement
from corefscope.report.pages.blocks import Files, Text, bar
from corefscope.report.viewer import View
from corefscope_dashboard import address, controls
from corefscope_dashboard.blocks import show_page
from corefscope_dashboard.selection import Selection

_PARAMETER = "annotators"


def asked(chosen: Selection) -> bool:
    return bool(chosen.evaluations) and address.read(_PARAMETER) == "yes"


def switch(chosen: Selection, clears: Iterable[str]) -> None:
    if chosen.evaluations:
        sides = "The two runs" if len(chosen.systems) > 1 else "The run and the corpus"
        meaning = f"{sides} are two annotations of one text. Step through their differences."
        controls.toggle("Neither is gold", _PARAMETER, clears=clears, help=meaning)


def side_by_side(chosen: Selection, key: str, places: tuple[int, ...] = (0, 1)) -> View:
    """Says how far the runs at `places` agree in all, and returns one document's view."""
    places = places[: len(chosen.systems)]
    found = agreement.agreement_of(chosen, places)
    sentence = Text(agreement.agreement_sentence(found), "note")
    show_page(lambda _: [bar(sentence, Files(agreement.agreement_table(found)))])
    draw = partial(agreement.side_by_side, chosen, places, key)
    return chosen.remember(("annotators", places, key), draw)
