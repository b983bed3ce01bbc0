"""The dashboard's process: check the inputs, find a port, and serve `app.py`."""

import errno
import inspect
import ipaddress
import socket
import sys
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from importlib import import_module
from pathlib import Path
from threading import Thread
from urllib.parse import urlencode

from corefscope.problems import CorefscopeError
from corefscope.report.elements.assets import plotly_script
from corefscope_dashboard import access, sources
from corefscope_dashboard.guard import OwnerOnly
from corefscope_dashboard.host_config import HostConfig
from corefscope_dashboard.theme import theme_options

_USUAL_PORTS = range(8501, 8601)


def streamlit_options(host: str, port: int) -> dict[str, object]:
    """Give the options that Streamlit runs with.

    They override its configuration files and variables.
    """
    options: dict[str, object] = {
        "server.address": host,
        "server.port": port,
        "server.baseUrlPath": "",
        "server.headless": True,
        "server.showEmailPrompt": False,
        "server.enableCORS": True,
        "server.enableXsrfProtection": True,
        "server.enableAgentApi": False,
        "server.maxUploadSize": 200,
        "server.fileWatcherType": "none",
        "browser.gatherUsageStats": False,
        "client.showErrorDetails": "none",
        "client.showErrorLinks": False,
        "client.toolbarMode": "viewer",
        "logger.level": "warning",
        "runner.magicEnabled": False,
        # These three have no public equivalent, so pyproject.toml bounds Streamlit's version.
        "logger.hideWelcomeMessage": True,  # To word it, Streamlit may ask a web service.
        "runner.postScriptGC": False,  # A collection after every click would walk the corpus.
        # The browser may drop a cached message that a request on its way counts on, and disconnect.
        "global.minCachedMessageSize": 1e12,
        "global.disableWidgetStateDuplicationWarning": True,
    }
    return options | theme_options()


def free_port(host: str, port: int | None) -> int:
    """Find the port to serve on: the one asked for, or else the first free one from 8501."""
    for candidate in _USUAL_PORTS if port is None else (port,):
        try:
            family = socket.AF_INET6 if ":" in host else socket.AF_INET
            with socket.create_server((host, candidate), family=family) as probe:
                return int(probe.getsockname()[1])
        except OSError as error:
            if error.errno != errno.EADDRINUSE:
                cause = (error.strerror or str(error)).partition(" (while")[0]
                raise CorefscopeError(
                    f"Cannot listen on {host}, port {candidate}: {cause}. Check --host and --port."
                ) from error
    busy = "Ports 8501 to 8600 are" if port is None else f"Port {port} is"
    raise CorefscopeError(f"{busy} in use, perhaps by another dashboard. Choose another --port.")


def serve(*, host: str, port: int | None, browser: bool, view: str = "") -> None:
    """Serve the dashboard until it is stopped. Inputs are read first, so a bad file starts nothing.

    `view` is the address to open at, such as `compare?corpus=sample`.
    """
    port = free_port(host, port)
    sources.launched_source()

    import streamlit as st
    from starlette.middleware import Middleware
    from starlette.responses import Response
    from starlette.routing import Route

    from corefscope_dashboard import ahead, downloads, saving, scripts

    shown = "localhost" if host in ("0.0.0.0", "::") else f"[{host}]" if ":" in host else host
    token = access.owners_token()
    url = f"http://{shown}:{port}/{view}{'&' if '?' in view else '?'}{urlencode({'token': token})}"
    names = {"localhost", "127.0.0.1", "[::1]", shown} if _is_loopback(host) else set()

    @asynccontextmanager
    async def announce(_: object) -> AsyncIterator[None]:
        print(f"corefscope is at {url}  (Ctrl+C stops it)", flush=True)
        if not _is_loopback(host):
            print(
                f"Warning: it listens on {host} without encryption, so whoever can watch the "
                "network can read the token and the texts. An SSH tunnel is safer.",
                file=sys.stderr,
            )
        Thread(target=_warm_up, daemon=True).start()
        if browser:
            Thread(target=access.open_in_browser, args=(url, port), daemon=True).start()
        yield

    def script(_: object) -> Response:
        # On one machine, compressing it would take longer than sending it.
        headers = {"Cache-Control": "max-age=86400", "Content-Encoding": "identity"}
        return Response(plotly_script().read_bytes(), headers=headers, media_type="text/javascript")

    served = (ahead, downloads, saving, scripts)
    app = st.App(
        Path(__file__).with_name("app.py"),
        lifespan=announce,
        middleware=[Middleware(OwnerOnly, names=names, token=token), Middleware(HostConfig)],
        routes=[Route("/assets/plotly.min.js", script), *(each.ROUTE for each in served)],
    )
    with suppress(KeyboardInterrupt):
        app.run(config=streamlit_options(host, port))


def _warm_up() -> None:
    """Compute the first page while the browser loads. That page reports any failure itself."""
    with suppress(Exception):
        # What reads many files comes first. Beside a thread that computes, each read would wait for
        # the interpreter's lock, and the page's frame would come a second late.
        import_module("corefscope_dashboard.app")
        overview = import_module("corefscope_dashboard.views.overview")
        inspect.stack()  # Streamlit's first element calls this, which looks up every module's file.
        selection = import_module("corefscope_dashboard.selection")
        source = sources.launched_source() or sources.default_source(sources.stored_sources())
        if source:
            chosen = selection.select(source, source.default_runs, sources.launch.scoring)
            import_module("corefscope_dashboard.parsing").started(chosen).work.result()
            overview.prepare(chosen)


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
