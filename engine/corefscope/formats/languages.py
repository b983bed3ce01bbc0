"""A document's language, as its file or the user names it."""

import re
from functools import cache
from pathlib import Path

from corefscope.documents.languages import language_names
from corefscope.problems import CorefscopeError

_CODE = re.compile(r"([a-z]{2,3})(?:[-_]\w+)*")
# As CorefUD and UD name their files, and as CoNLL-2012's folders and e2e-coref's files are named.
_IN_NAME = re.compile(r"([a-z]{2,3})_[a-z0-9]+-(?:corefud|ud)\b")
_ONTONOTES = re.compile(r"(?:^|[./\\])(english|chinese|arabic)[./\\]")
_ONTONOTES_CODES = {"english": "en", "chinese": "zh", "arabic": "ar"}


@cache
def language_code(name: str) -> str:
    """Give a language's code: `cs` for `cs-CZ`, `cs_pdt` or `Czech`. Empty if there is none."""
    name = name.strip().lower()
    if len(name) == 2 and _CODE.fullmatch(name):
        return name
    codes = {title.lower(): code for code, title in language_names().items()}
    match = _CODE.fullmatch(codes.get(name, name).lower())
    return match[1] if match else ""


def language_asked(name: str | None) -> str:
    if name and not language_code(name):
        raise CorefscopeError(f"Unknown language {name!r}. Give its ISO 639 code, such as cs.")
    return language_code(name) if name else ""


def language_of_file(file: str) -> str:
    if match := _IN_NAME.match(Path(file).name):
        return match[1]
    told = _ONTONOTES.search(file if "annotations" in Path(file).parts else Path(file).name)
    return _ONTONOTES_CODES[told[1]] if told else ""
