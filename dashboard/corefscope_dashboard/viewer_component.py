"""The document view as part of a page."""

from collections.abc import Mapping, Sequence

from corefscope.report.elements.names import file_stem
from corefscope.report.viewer import View
from corefscope.report.viewer.assets import styles
from corefscope_dashboard import address
from corefscope_dashboard.scripts import mount

DOCUMENT_STATE = {
    name: name for name in ("error", "entity", "mention", "show", "tab", "fold", "find")
}
"""All that a view of a whole document keeps in the address."""

REST_OF_WINDOW = "max(480px, 100vh - 264px)"
TO_THE_BOTTOM = "max(400px, 100vh - var(--viewer-top, 250px) - 16px)"
"""For the view that a page ends with, whatever warnings and filters stand above it."""


def show_view(
    view: View,
    *,
    key: str,
    parameters: Mapping[str, str] | None = None,
    height: str = "560px",
    keys: Sequence[tuple[Sequence[str], str]] = (),
    ahead: Mapping[str, str] | None = None,
) -> None:
    """Draw a document view.

    `parameters` names the address's parameter for each part of the view's state.

    A view that has them also answers j and k from anywhere on the page. `height` is the most that
    it may take, in CSS. `keys` are the page's own, with their meanings, to list with the view's.
    `ahead` has, by a document's key, where to fetch the view that this page would show of it.
    """
    data = {"payload": view.json, "parameters": parameters, "height": height, "keys": keys}
    data["ahead"] = list((ahead or {}).items())
    data["address"] = address.drawn() if parameters else None
    data["editAt"] = address.url("text", section="write")
    mount("viewer", data, key=f"viewer-{file_stem(key)}", css=styles())
