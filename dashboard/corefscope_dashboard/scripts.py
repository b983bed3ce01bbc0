"""The browser's modules in `static/`: the route that serves them, and how a page shows one."""

from functools import cache
from importlib.resources import files
from typing import Any, Literal

from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route
from streamlit.components.v2 import component

from corefscope.report.elements.assets import asset

Width = int | Literal["stretch", "content"]

_FROM_THE_ENGINE = {
    "chart.js": ("chart.js", "elements/static", "drawChart"),
    "dom.js": ("dom.js", "viewer/js", "el"),
    "viewer.js": ("mount.js", "viewer/js", "mountView, figure, icon, kindColour"),
}
"""Served under `engine/`: each one's entry, its folder, and what it exports."""

# Streamlit also cleans up after a call that a newer one overtook, while the element stays.
_LOADER = """export default async (part) => {
  const holder = part.parentElement.host ?? part.parentElement;
  holder.ariaBusy = "true";
  const { default: show } = await import(new URL("./scripts/%s.js", location.href));
  holder.ariaBusy = null;
  const leave = holder.isConnected && show(part);
  return () => holder.isConnected || (leave && leave());
};"""
_HEADERS = {"Cache-Control": "no-cache", "Content-Encoding": "identity"}


@cache
def static(name: str) -> str:
    return (files("corefscope_dashboard") / "static" / name).read_text(encoding="utf-8")


def mount(module: str, data: Any, *, key: str, css: str = "", width: Width = "stretch") -> None:
    """Show `data` with the default export of `static/MODULE.js`.

    With `css`, it gets a shadow root of its own. Without, the page's styles apply.
    """
    name, js = f"corefscope_{module.replace('-', '_')}", _LOADER % module
    if css:
        part = component(name, js=js, css=css)
    else:
        part = component(name, js=js, html='<div class="cs-root"></div>', isolate_styles=False)
    part(data=data, key=key, width=width)


@cache
def _modules() -> dict[str, str]:
    own = (file.name for file in (files("corefscope_dashboard") / "static").iterdir())
    return {name: static(name) for name in own if name.endswith(".js")} | {
        f"engine/{name}": f"{asset(entry, folder)}\nexport {{ {exports} }};"
        for name, (entry, folder, exports) in _FROM_THE_ENGINE.items()
    }


async def _serve(request: Request) -> Response:
    if text := _modules().get(request.path_params["name"]):
        return Response(text, headers=_HEADERS, media_type="text/javascript")
    return Response(status_code=404)


ROUTE = Route("/scripts/{name:path}", _serve)
