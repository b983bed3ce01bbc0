"""The viewer's scripts and style sheets, each joined into one text. There is no build step."""

import json
import re
from functools import cache
from importlib.resources import files

from corefscope.report.elements.palette import css_variables
from corefscope.report.viewer.hues import HUES

_FOLDER = files("corefscope.report") / "viewer"
_SHEETS = ("base", "mentions", "text", "cards", "entities")
_IMPORT = re.compile(r'^import \{[^}]*\} from "\./([\w.-]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def read(*path: str) -> str:
    return _FOLDER.joinpath(*path).read_text(encoding="utf-8")


@cache
def script(entry: str = "mount.js") -> str:
    """A module after all that it imports, in one scope: their top-level names must differ."""
    modules: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in modules:
            source = read("js", name)
            for imported in _IMPORT.findall(source):
                add(imported)
            modules[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(entry)
    return "\n".join(modules.values())


@cache
def styles() -> str:
    hues = "".join(f"--hue-{i}:light-dark({hue.light},{hue.dark});" for i, hue in enumerate(HUES))
    sheets = (read("css", f"{name}.css") for name in _SHEETS)
    return "\n".join((f".viewer{{{css_variables()}{hues}}}", *sheets))


@cache
def assets_html() -> str:
    """What a page needs once, before or after any number of `View.html(assets=False)`."""
    code = f"{script('element.js')}\ndefineElement({json.dumps(styles())});"
    return f'<script type="module">\n{code}\n</script>'
