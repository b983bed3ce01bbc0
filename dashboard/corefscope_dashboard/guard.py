"""Who may talk to the server. It has no password, so other web pages must not reach it."""

from collections.abc import Collection
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send


@dataclass
class OwnPagesOnly:
    """Refuses a request under a foreign name, or from a page of another origin.

    Streamlit alone would serve the page under any name, give a session to a page on any localhost
    port, and ask a web service for this machine's address to judge any other origin.
    """

    app: ASGIApp
    names: Collection[str]
    """What `Host` may be, less its port. Empty allows any."""

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._allows(Headers(scope=scope)):
            await self.app(scope, receive, send)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close", "code": 1008})
        else:
            refusal = "corefscope answers only its own pages, at the address that it printed."
            await PlainTextResponse(refusal, 403)(scope, receive, send)

    def _allows(self, headers: Headers) -> bool:
        host = headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        own = (f"http://{host}", f"https://{host}")
        named = not self.names or (name if port.isdecimal() else host) in self.names
        return named and headers.get("origin", own[0]).lower() in own
