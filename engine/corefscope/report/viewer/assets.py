"""The viewer's scripts and style sheets, each joined into one text. There is no build step."""

import json
from functools import cache

from corefscope.report.elements.assets import asset
from corefscope.report.elements.palette import css_variables
from corefscope.report.viewer.hues import HUES

_SHEETS = ("base", "mentions", "text", "cards", "entities", "judged", "weighed")


def script(entry: str = "mount.js") -> str:
    return asset(entry, "viewer/js")


@cache
def styles() -> str:
    hues = "".join(f"--hue-{i}:light-dark({hue.light},{hue.dark});" for i, hue in enumerate(HUES))
    sheets = (asset(f"{name}.css", "viewer/css") for name in _SHEETS)
    return "\n".join((f".viewer{{{css_variables()}{hues}}}", *sheets))


@cache
def assets_html() -> str:
    """What a page needs once, before or after any number of `View.html(assets=False)`."""
    code = f"{script('element.js')}\ndefineElement({json.dumps(styles())});"
    return f'<script type="module">\n{code}\n</script>'
