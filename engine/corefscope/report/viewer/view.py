"""A view that is ready to draw, wherever there is a browser."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from html import escape
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

from corefscope.formats.atomic import write_output
from corefscope.report.elements.assets import asset
from corefscope.report.elements.palette import css_variables
from corefscope.report.viewer.assets import assets_html

Payload = dict[str, Any]


@dataclass(frozen=True, eq=False)
class View:
    """A document view, which displays itself in a notebook.

    It holds its text, and needs no server and no network.
    """

    title: str
    payload: Mapping[str, Any] = field(repr=False)

    @cached_property
    def json(self) -> str:
        return json.dumps(self.payload, separators=(",", ":"))

    def at(self, **state: str) -> "View":
        """The same view, opening at an `error`, an `entity` or `tab="entities"`."""
        return View(self.title, {**self.payload, "address": state})

    def html(self, *, assets: bool = True) -> str:
        """A fragment of a page. The CSS variable `--viewer-height` limits its height."""
        # Within single quotes, the many double quotes of JSON can stay as they are.
        payload = escape(self.json, quote=False).replace("'", "&#39;")
        element = (
            "<corefscope-view data-lm-suppress-shortcuts='true'"
            f" data-payload='{payload}'>{escape(self.title)} (this view needs"
            " JavaScript)</corefscope-view>"
        )
        return element + assets_html() if assets else element

    def page(self) -> str:
        """A whole page that opens offline."""
        return Template(asset("page.html", "viewer")).substitute(
            title=escape(self.title), colours=css_variables(), view=self.html()
        )

    def save(self, path: str | PathLike[str]) -> None:
        write_output(Path(path).expanduser(), self.page().encode(errors="xmlcharrefreplace"))

    def _repr_html_(self) -> str:
        return self.html()
