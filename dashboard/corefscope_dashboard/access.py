"""The secret token that lets the dashboard's owner in, and how it reaches their browser."""

import hashlib
import os
import secrets
import webbrowser
from html import escape
from pathlib import Path

from platformdirs import user_state_path

from corefscope.formats.atomic import write_atomic
from corefscope.problems import CorefscopeError
from corefscope.store.files.locking import writing


def owners_token() -> str:
    """Get the owner's token: COREFSCOPE_TOKEN, or else a random one.

    A random token is stored, so that open tabs survive a restart.
    """
    if chosen := os.environ.get("COREFSCOPE_TOKEN", "").strip():
        return chosen
    path = _own_folder() / "token"
    try:
        with writing(path.parent):  # Two dashboards that start together must agree.
            if not (path.exists() and path.read_bytes().strip()):
                write_atomic(path, secrets.token_hex(24).encode())
            return path.read_bytes().decode(errors="replace").strip()
    except CorefscopeError as error:
        raise CorefscopeError(
            f"Cannot keep the dashboard's token in {path}. "
            "Make that folder writable, or set COREFSCOPE_TOKEN to a long secret."
        ) from error


def cookie_for(token: str) -> tuple[str, str]:
    """The name and value of the cookie that stands for a token.

    Cookies ignore ports, so each token has its own name. Two dashboards can then work at once.
    """
    digest = hashlib.sha512(token.encode(errors="replace")).hexdigest()
    return f"corefscope-{digest[:8]}", digest[-64:]


def open_in_browser(url: str, port: int) -> None:
    """Open the dashboard in a browser, through a private file that redirects to `url`.

    The URL is not passed as an argument, because every account can read those.
    """
    page = _own_folder() / f"open-{port}.html"
    html = (
        f'<!doctype html><meta http-equiv="refresh" content="0;url={escape(url)}">'
        f'<title>corefscope</title><a href="{escape(url)}">Open corefscope</a>'
    )
    try:
        write_atomic(page, html.encode())
    except CorefscopeError:
        return  # The printed address still works.
    webbrowser.open(page.as_uri())


def _own_folder() -> Path:
    """A folder of this user's. The store would not do, since a team may share it."""
    return user_state_path("corefscope", False) / "dashboard"
