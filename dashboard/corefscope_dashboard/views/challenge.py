"""The pages of a challenge set, in place of those that need whole entities."""

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from corefscope.analysis.challenge.versions import is_challenge, is_winobias
from corefscope_dashboard import address, selection

if TYPE_CHECKING:
    from corefscope.report.pages.blocks import Block
    from corefscope.report.pages.query import Query

_VIEW, _ENTITIES = "view", "entities"
_OF_EVERY_SET = ("overview", "errors", "documents")
_OF_A_PARTIAL_GOLD = ("breakdowns", "leaderboard")


def has_own_form(chosen: selection.Selection) -> bool:
    """Whether the open page is a challenge set's own, which needs no syntax."""
    if chosen.gold.is_partial:
        return address.page() in (*_OF_EVERY_SET, *_OF_A_PARTIAL_GOLD)
    by_pronoun = address.page() in _OF_EVERY_SET and address.read(_VIEW) != _ENTITIES
    return by_pronoun and is_winobias(chosen.gold)


def render() -> bool:
    """Draw the open page, if the chosen corpus has its own form of it.

    WinoBias has whole entities too, so its usual pages are one link away, and link to each other.
    """
    chosen, page = selection.current(), address.page()
    if chosen is None or not is_challenge(chosen.gold):
        return False
    from corefscope.report.elements.links import to
    from corefscope.report.pages.blocks import Text
    from corefscope_dashboard.blocks import show_page

    if has_own_form(chosen):
        if page not in ("documents", *_OF_A_PARTIAL_GOLD):
            selection.require(gold=False)
        show_page(partial(_blocks, page, chosen))
        return True
    if page in _OF_EVERY_SET:
        back = to(page).named("Show the results by pronoun and subset")
        show_page(
            lambda _: [
                Text("This page counts all of WinoBias's subsets together.", "hint", links=[back])
            ]
        )
    if not chosen.gold.is_partial:
        address.carry(**address.carried(), **{_VIEW: _ENTITIES})
    return False


def _blocks(page: str, chosen: selection.Selection, query: "Query") -> Iterator["Block"]:
    from corefscope.analysis.challenge.ranking import ChallengeRanking
    from corefscope.report.challenge import documents, errors, leaderboard, overview
    from corefscope.report.elements.links import to
    from corefscope.report.pages.blocks import Text, Wait

    yield Wait("Scoring…")
    if page == "breakdowns":
        instead = to("errors").named("Its wrong answers, by kind, gender and pronoun")
        yield Text(chosen.gold.partial_note, links=[instead])
    elif page == "leaderboard":
        every = selection.select(chosen.source, list(chosen.available), chosen.scoring)
        rank = partial(ChallengeRanking, every.gold, every.systems, every.scoring)
        yield from leaderboard.page(every.remember("challenge.ranking", rank))
    else:
        pages = {"overview": overview.page, "errors": errors.page, "documents": documents.page}
        yield from pages[page](chosen, query)
        if not chosen.gold.is_partial:
            usual = to(page, **{_VIEW: _ENTITIES}).named("The usual page, with every mention")
            yield Text("", "hint", links=[usual])
