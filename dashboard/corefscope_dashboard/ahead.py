"""Views that a page fetches while it is being read, so that turning to one waits for no server."""

from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from corefscope_dashboard.memo import Memo

if TYPE_CHECKING:
    from corefscope.report.viewer import View

_offered = Memo(8)
_HEADERS = {"Cache-Control": "no-store", "Content-Encoding": "identity"}


def offer(token: str, draw: Callable[[], "View"]) -> str:
    """Register a view to be fetched ahead, and return the address that serves it.

    `token` names it for good, and must be hard to guess.
    """
    _offered.get(token, lambda: draw)
    return f"./ahead/{token}"


def _serve(request: Request) -> Response:
    """Empty if the offer has lapsed or fails. The page then waits, and reports a failure itself."""
    with suppress(Exception):
        draw: Callable[[], View] = _offered[request.path_params["token"]]
        return Response(draw().json, headers=_HEADERS, media_type="application/json")
    return Response(status_code=204)


ROUTE = Route("/ahead/{token}", _serve)
