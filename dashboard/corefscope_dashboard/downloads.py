"""The files that a page offers, and the route that makes one when its button is pressed.

Each drawing of a page has a token, under which its files are kept. The browser asks the drawing of
the address that it shows. Where the server lacks that, as after a restart, it has it drawn again.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from html import escape
from secrets import token_urlsafe
from threading import Event

import streamlit as st
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from corefscope.problems import CorefscopeError
from corefscope_dashboard.memo import Memo

Maker = Callable[[], bytes | str]

_DRAWING = "downloads.drawing"
_HEADERS = {"Cache-Control": "no-store"}
_drawings = Memo(8)


@dataclass
class _Drawing:
    makers: dict[str, Maker] = field(default_factory=dict)
    finished: Event = field(default_factory=Event)


@contextmanager
def collected() -> Iterator[str]:
    """Keep the files that are offered within the block. Yields their token."""
    token = token_urlsafe()
    drawing = st.session_state[_DRAWING] = _drawings.get(token, _Drawing)
    try:
        yield token
    finally:
        drawing.finished.set()


def button(content: str, file_name: str, make: Maker, *, key: str = "") -> str:
    """Return the HTML of a button that shows `content` and saves what `make` returns.

    `make` runs outside the script, so it cannot read the address or the session. `key` tells apart
    two files of one name on a page.
    """
    name = f"{key}/{file_name}"
    st.session_state[_DRAWING].makers[name] = make
    return (
        f'<button type="button" data-file="{escape(name)}" data-save-as="{escape(file_name)}">'
        f"{content}</button>"
    )


def _serve(request: Request) -> Response:
    try:
        drawing: _Drawing = _drawings[request.path_params["token"]]
        drawing.finished.wait()
        make = drawing.makers[request.query_params["name"]]
    except KeyError:
        return Response(status_code=404)
    try:
        content = make()
    except CorefscopeError as error:
        return PlainTextResponse(error.message, 422)
    data = content.encode(errors="xmlcharrefreplace") if isinstance(content, str) else content
    return Response(data, headers=_HEADERS, media_type="application/octet-stream")


ROUTE = Route("/files/{token}", _serve)
