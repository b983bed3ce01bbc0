"""Who may talk to the server: its own pages, in a browser that has been given the token."""

from collections.abc import Collection
from dataclasses import dataclass
from secrets import compare_digest
from urllib.parse import quote, urlencode

from starlette.datastructures import Headers
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from corefscope_dashboard.access import cookie_for

_COOKIE_SECONDS = 400 * 24 * 60 * 60  # The longest that browsers keep one.
_FOREIGN = "corefscope answers only its own pages, at the address that it printed."
_NO_TOKEN = (
    "This dashboard opens only for its owner. Open the address that corefscope printed when it "
    "started, with its ?token= part. After that, links and bookmarks work in this browser."
)


@dataclass
class OwnerOnly:
    """Middleware that refuses a request without the token, or with a foreign host name or origin.

    Streamlit alone serves any host name, and asks a web service for the machine's own address.
    The cookie alone would not do: a browser also sends it for a page on another port of localhost.
    """

    app: ASGIApp
    names: Collection[str]
    """What `Host` may be, less its port. Empty allows any."""
    token: str

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        answer = None if scope["type"] == "lifespan" else self._intercept(HTTPConnection(scope))
        if answer is None:
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            await answer(scope, receive, send)

    def _intercept(self, request: HTTPConnection) -> Response | None:
        """A refusal, or the redirect that swaps a token for its cookie. None lets it through."""
        if not self._is_own_page(request.headers):
            return PlainTextResponse(_FOREIGN, 403)
        name, value = cookie_for(self.token)
        token = request.query_params.get("token")
        offered = [request.cookies.get(name, ""), cookie_for(token)[1] if token else ""]
        if not any(compare_digest(each.encode(), value.encode()) for each in offered):
            return PlainTextResponse(_NO_TOKEN, 403)
        wants_page = "html" in request.headers.get("accept", "")
        if token is None or not wants_page or request.scope.get("method") != "GET":
            return None
        # The token leaves the address, so that no copied link or saved file can carry it.
        redirect = RedirectResponse(_without_token(request), 303)
        redirect.set_cookie(name, value, _COOKIE_SECONDS, httponly=True, samesite="lax")
        return redirect

    def _is_own_page(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        own = (f"http://{host}", f"https://{host}")
        named = not self.names or (name if port.isdecimal() else host) in self.names
        return named and headers.get("origin", own[0]).lower() in own


def _without_token(request: HTTPConnection) -> str:
    """The same address as a relative one, which holds behind a proxy and names no other host."""
    page = quote(request.scope["path"].rpartition("/")[2])
    query = urlencode([pair for pair in request.query_params.multi_items() if pair[0] != "token"])
    return f"./{page}?{query}".removesuffix("?")
