"""The settings that Streamlit's page asks its host for, and that no option of Streamlit's sets."""

from dataclasses import dataclass

from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Receive, Scope, Send

_SETTINGS = {
    "allowedOrigins": [],
    "useExternalAuthToken": False,
    # While the server restarts, its dialog would take the keyboard from a note that is being typed.
    "blockErrorDialogs": True,
}


@dataclass
class HostConfig:
    """Middleware that serves the host settings, since Streamlit lets no other route have their
    path.
    """

    app: ASGIApp

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        asked = scope["type"] == "http" and scope["path"] == "/_stcore/host-config"
        await (JSONResponse(_SETTINGS) if asked else self.app)(scope, receive, send)
