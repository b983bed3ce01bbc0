"""The style sheet and scripts that the pages and the HTML report share."""

from functools import cache
from importlib.resources import files

from corefscope.report.elements.palette import css_variables


@cache
def asset(name: str) -> str:
    return (files("corefscope.report.elements") / "static" / name).read_text(encoding="utf-8")


def style_sheet() -> str:
    return f":root{{{css_variables()}}}\n{asset('page.css')}"
