"""The bar above a view of errors, which tags the chosen one and takes its note."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import streamlit as st
from streamlit.components.v2 import component

from corefscope.documents import Corpus
from corefscope.notes.judgements import STARTING_TAGS, Judgements, SavedSample
from corefscope.notes.notebook import Notebook
from corefscope.notes.subjects import LINK, Subject, mistakes
from corefscope.problems import CorefscopeError
from corefscope.report.viewer import View
from corefscope.report.viewer.assets import script
from corefscope.report.viewer.cards import is_named
from corefscope_dashboard import address, controls, selection
from corefscope_dashboard.messages import problems_shown, show_warnings
from corefscope_dashboard.widgets import static

if TYPE_CHECKING:
    from corefscope.analysis.evaluation import Evaluation

JUDGING_KEYS: list[tuple[Sequence[str], str]] = [
    (("1", "2", "…"), "Tag it and move on; with Shift, stay"),
    (("t", "w"), "A new tag; write a note"),
    (("u",), "Undo"),
]
_KEY, _REPLIES = "tag-bar", "tag_bar.replies"


class Judging(NamedTuple):
    """What the Errors page adds to the bar."""

    judge: str = ""
    """If set, no other judge's tags are shown beside the owner's."""
    sample: SavedSample | None = None
    names: Sequence[str] = ()
    """How the address names each error of the sample."""


def notebook() -> Notebook:
    return _notebook(selection.store().home)


def current_notes() -> Judgements:
    """None of them if they cannot be read, which the tag bar then says in its place."""
    return notebook().read_or_warn()[0]


@cache
def _notebook(home: Path) -> Notebook:
    return Notebook(home)


@st.fragment
def tag_bar(evaluations: Sequence["Evaluation"], judging: Judging | None = None) -> None:
    """A fragment, so that a key waits for the disk and not for the page."""
    judge, sample, names = judging or Judging()

    def serve() -> None:
        old = st.session_state.get(_REPLIES, {})
        # A change of page can empty the bar's state, which counts as a change too.
        asked = (st.session_state.get(_KEY) or {}).get("asked") or {"requests": []}
        st.session_state[_REPLIES] = {
            request["id"]: old.get(request["id"]) or _reply(request, evaluations, sample)
            for request in asked["requests"]
        }

    with problems_shown():
        now, unread = notebook().read_or_warn()
        if unread:
            show_warnings(unread)
            return
        texts = {document.fingerprint for document in evaluations[0].gold.documents}
        said = {
            subject.id: [
                {"judge": "" if name == now.owner else name, "tags": tags, "note": note}
                for name, (tags, note, _) in now.by_subject[subject.id].items()
                if not judge or name in (judge, now.owner)
            ]
            for subject in now.subjects
            if subject.fingerprint in texts and subject.kind != LINK
        }
        data = {
            "said": said,
            "offered": now.offered,
            "meanings": list(STARTING_TAGS.items()),
            "sample": list(zip(sample.mistakes if sample else (), names, strict=True)),
            "replies": st.session_state.get(_REPLIES, {}),
        }
        own = map(static, ("links.js", "judged.js", "tag-requests.js", "tag-bar.js"))
        js = script("wording.js") + "".join(own)
        bar = component("corefscope_tag_bar", js=js, css=static("tag-bar.css"))
        bar(data=data, key=_KEY, on_asked_change=serve)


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


def _reply(
    request: Mapping[str, Any], evaluations: Sequence["Evaluation"], sample: SavedSample | None
) -> dict[str, object]:
    book, step = notebook(), request["id"]
    try:
        if request["do"] == "undo":
            return {"message": book.undo(request["step"])}
        if request["do"] == "withdraw":
            return {"changed": book.withdraw(request["tag"], step=step)}
        subject = _subject(evaluations, request["mistake"])
        if request["do"] == "tag":
            on = request["on"]
            return {"changed": book.tag(subject, request["tag"], on=on, sample=sample, step=step)}
        return {"changed": book.note(subject, request["text"], seen=request["seen"], step=step)}
    except CorefscopeError as error:
        return {"failure": error.message}


def _subject(evaluations: Sequence["Evaluation"], id: str) -> Subject:
    for document in evaluations[0].gold.documents:
        for evaluation in evaluations if id.startswith(document.fingerprint) else ():
            for subject in mistakes(evaluation, document.key).values():
                if subject.id == id:
                    return subject
    raise CorefscopeError("The runs that are now chosen do not make that error. Go back to it.")
