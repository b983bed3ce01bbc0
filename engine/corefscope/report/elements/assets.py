"""The style sheet and scripts that the pages and the HTML report share."""

import posixpath
import re
from functools import cache
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path

from corefscope.problems import CorefscopeError
from corefscope.report.elements.palette import css_variables

_IMPORT = re.compile(r'^import \{[^}]*\} from "([\w./-]+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


@cache
def asset(name: str, folder: str = "elements/static") -> str:
    """Read a style sheet, or a script with all that it imports.

    The scripts share one scope, so their top-level names must differ.
    """
    texts: dict[str, str] = {}

    def add(path: str) -> None:
        if path not in texts:
            source = files("corefscope.report").joinpath(path).read_text(encoding="utf-8")
            for imported in _IMPORT.findall(source):
                add(posixpath.normpath(f"{path}/../{imported}"))
            texts[path] = _EXPORT.sub("", _IMPORT.sub("", source))

    add(f"{folder}/{name}")
    return "\n".join(texts.values())


def plotly_script() -> Path:
    """The copy of plotly.js inside the Plotly package, so that nothing comes from the network."""
    package = find_spec("plotly")
    if package is None or package.origin is None:
        raise CorefscopeError("Charts need Plotly. Install it with: pip install plotly")
    return Path(package.origin).parent / "package_data" / "plotly.min.js"


def style_sheet() -> str:
    return f":root{{{css_variables()}}}\n{asset('page.css')}{asset('passages.css')}"
