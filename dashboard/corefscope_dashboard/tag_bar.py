"""The bar above a view of errors, which tags the chosen one and takes its note."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from corefscope.documents import Corpus
from corefscope.notes.judgements import STARTING_TAGS, Judgements, SavedSample
from corefscope.notes.notebook import NAME_CHARACTERS, NOTE_CHARACTERS
from corefscope.report.viewer import View
from corefscope.report.viewer.cards import is_named
from corefscope_dashboard import address, controls
from corefscope_dashboard.messages import show_warnings
from corefscope_dashboard.saving import notebook as notebook
from corefscope_dashboard.saving import notes_for_browser
from corefscope_dashboard.scripts import mount, static

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation

JUDGING_KEYS: list[tuple[Sequence[str], str]] = [
    (("1", "2", "…"), "Tag it and move on; with Shift, stay"),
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
    """None of them if they cannot be read, which the tag bar then says in its place."""
    return notebook().read_or_warn()[0]


def tag_bar(evaluations: Sequence["Evaluation"], judging: Judging | None = None) -> None:
    """It takes no room until someone starts judging. `saving` puts its changes on disk."""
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


def choose_tag(corpus: Corpus) -> str | None:
    """A list of the tags in use on this corpus, if there are any."""
    now, texts = current_notes(), {document.fingerprint for document in corpus.documents}
    used = {tag for s in now.subjects if s.fingerprint in texts for tag in now.of(s.id).tags}
    tags = [tag for tag in now.tags if tag in used or tag == address.read("tag")]
    looks: dict[str, Any] = {"placeholder": "Tag", "label_visibility": "collapsed", "width": 150}
    return controls.select("Tag", "tag", tags, clears=("error",), **looks) if tags else None


def only_tagged(view: View, tag: str) -> View:
    """A document's view with the errors that have the tag, and the one that the address names."""
    now, scene = current_notes(), view.payload["scene"]
    cards = [
        card
        for card in scene["cards"]
        if tag in now.of(card.get("mistake", "")).tags or is_named(card, address.read("error"))
    ]
    narrowed = {**scene, "cards": cards, "empty": f"None in this document has the tag “{tag}”."}
    return View(view.title, {**view.payload, "scene": narrowed})
