"""The route that puts tags, notes and answers on disk. The browser's side is `static/notes.js`.

A change holds all that is needed to write it, so it depends on no session and can be sent again
after a restart. Its id makes it count once.
"""

from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import Route

from corefscope.problems import CorefscopeError
from corefscope.store import Store

if TYPE_CHECKING:  # The notes load the analyses, which the server should not wait for at launch.
    from corefscope.notes.judgements import Judgements
    from corefscope.notes.notebook import Notebook
    from corefscope.notes.subjects import Subject


class _RefusedError(CorefscopeError):
    """A change that can never be written, so that the browser need not send it again."""


def notebook() -> "Notebook":
    return _notebook(Store().home)


def store_id() -> str:
    """Identify this store to the browser.

    That keeps its unsent changes out of another store that is later served on the same port.
    """
    return sha256(bytes(Store().home.absolute())).hexdigest()[:16]


def notes_for_browser() -> dict[str, Any]:
    """Give the browser every judgement, by subject. A newer answer has a higher `revision`."""
    book = notebook()
    revision = sum(filter(None, book.journal.revision()))
    return {"revision": revision, **_described(book.read())}


@cache
def _notebook(home: Path) -> "Notebook":
    from corefscope.notes.notebook import Notebook

    return Notebook(home)


@lru_cache(1)
def _described(now: "Judgements") -> dict[str, Any]:
    said = {
        subject: [
            {"judge": "" if name == now.owner else name, **judgement._asdict()}
            for name, judgement in judged.items()
        ]
        for subject, judged in now.by_subject.items()
    }
    return {"said": said, "offered": now.offered}


async def _serve(request: Request) -> Response:
    try:
        body = await request.json()
    except ValueError:
        body = None
    match body:
        case {"store": str(store), "changes": list(changes)}:
            return JSONResponse(await run_in_threadpool(_save, store, changes))
    return PlainTextResponse("Expected JSON with a store and a list of changes.", 400)


def _save(store: str, changes: list[Any]) -> dict[str, Any]:
    """A reply for each change in turn. At a `failure` it stops, and the rest are sent again."""
    replies: list[dict[str, str]] = []
    if store != store_id():
        return {"replies": replies, "failure": "The dashboard now serves another store."}
    try:
        for change in changes:
            try:
                replies.append({"message": _write(change)})
            except _RefusedError as error:
                replies.append({"refusal": error.message})
        return {"replies": replies, "notes": notes_for_browser()}
    except CorefscopeError as error:
        return {"replies": replies, "failure": error.message}


def _write(change: Any) -> str:
    """Returns what to tell the user, if that is more than "Saved"."""
    from corefscope.notes.judgements import SavedSample

    book = notebook()
    _check_texts(change)
    match change:
        case {"do": "undo", "step": str(step)} if step:
            return book.undo(step)
        case {"do": "withdraw", "id": str(step), "tag": str(tag)}:
            book.withdraw(tag, step=step)
        case {"do": "tag", "id": str(step), "tag": str(tag), "on": bool(on)}:
            sample = None
            match change.get("sample"):
                case [str(address), str(corpus), str(description), list(mistakes)]:
                    sample = SavedSample(address, corpus, description, list(map(str, mistakes)))
            book.tag(_subject(change), tag, on=on, sample=sample, step=step)
        case {"do": "note", "id": str(step), "text": str(text), "seen": str(seen)}:
            book.note(_subject(change), text, seen=seen, step=step)
        case {"do": "answer", "id": str(step), "answer": str(answer)}:
            book.answer(_subject(change), answer, step=step)
        case _:
            raise _RefusedError("This is not a change to the notes.")
    return ""


def _check_texts(change: Any) -> None:
    from corefscope.notes.notebook import checked_note, spelling

    try:
        match change:
            case {"tag": str(tag)}:
                spelling(tag, ())
            case {"text": str(text)}:
                checked_note(text)
    except CorefscopeError as error:
        raise _RefusedError(error.message) from error


def _subject(change: dict[str, Any]) -> "Subject":
    from corefscope.notes.subjects import Subject

    match change.get("subject"):
        case [str(id), str(corpus), str(document), str(mentions)] if id.count(":") >= 2:
            return Subject(id, corpus, document, mentions)
    raise _RefusedError("The change does not name the error or the link that it is about.")


ROUTE = Route("/notes", _serve, methods=["POST"])
