"""The bar above a view of errors, which tags the chosen one and takes its note."""

from collections.abc import Sequence
from typing import NamedTuple

from corefscope.notes.judgements import STARTING_TAGS, Judgements, SavedSample
from corefscope.notes.notebook import NAME_CHARACTERS, NOTE_CHARACTERS
from corefscope_dashboard.messages import show_warnings
from corefscope_dashboard.saving import notebook as notebook
from corefscope_dashboard.saving import notes_for_browser
from corefscope_dashboard.scripts import mount, static

JUDGING_KEYS: list[tuple[Sequence[str], str]] = [
    (("1", "2", "…"), "Tag the error and move on; hold Shift to stay on it"),
    (("t", "w"), "A new tag; write a note"),
    (("u",), "Undo"),
]


class Judging(NamedTuple):
    """What the Errors page adds to the bar."""

    judge: str = ""
    """If set, no other judge's tags are shown beside the owner's."""
    sample: SavedSample | None = None
    names: Sequence[str] = ()
    """How the address names each error of the sample."""


def current_notes() -> Judgements:
    """Read the tags and notes. If they cannot be read, return none; the tag bar then says why."""
    return notebook().read_or_warn()[0]


def tag_bar(judging: Judging | None = None) -> None:
    """Draw the tag bar, which takes no room until someone starts judging.

    `saving` stores its changes.
    """
    judge, sample, names = judging or Judging()
    if unread := notebook().read_or_warn()[1]:
        show_warnings(unread)
        return
    data = {
        "notes": notes_for_browser(),
        "judge": judge,
        "meanings": list(STARTING_TAGS.items()),
        "sample": sample,
        "names": names,
        "longest": {"tag": NAME_CHARACTERS, "note": NOTE_CHARACTERS},
    }
    mount("tag-bar", data, key="tag-bar", css=static("tag-bar.css"))
