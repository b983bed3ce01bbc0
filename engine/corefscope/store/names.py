"""Names of corpora, splits and runs. Each becomes a file name, on any system."""

import re
import unicodedata
from functools import lru_cache

from corefscope.problems import CorefscopeError

# A run's file name holds two names, and file systems allow 255 bytes.
MAX_BYTES = 100
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|(com|lpt)[0-9¹²³]) *(\.|$)", re.IGNORECASE)


def _allowed(character: str) -> bool:
    return unicodedata.category(character)[0] in "LMN" or character in "_-+=,.() "


def check_name(name: str, kind: str) -> None:
    """Refuse a name that could leave the store, or that Windows or macOS could not hold."""
    if not name:
        raise CorefscopeError(f"The {kind} needs a name.")
    if not all(map(_allowed, name)):
        cause = "use letters, digits, spaces and _ - + = , . ( ) only"
    elif name[0] in ".- " or name[-1] in ". ":
        cause = "it may not start with a dot, a dash or a space, nor end with a dot or a space"
    elif len(name.encode()) > MAX_BYTES:
        cause = f"it is longer than {MAX_BYTES} bytes"
    elif _WINDOWS_DEVICE.match(name):
        cause = "Windows keeps that name for a device"
    else:
        return
    raise CorefscopeError(f"{name!r} cannot name a {kind}: {cause}.")


def suggest_name(text: str) -> str:
    """A valid name close to `text`, such as the stem of a user's file."""
    name = "".join(character if _allowed(character) else "-" for character in text)
    name = name.encode()[: MAX_BYTES - 1].decode(errors="ignore").strip(".- ") or "unnamed"
    return f"_{name}" if _WINDOWS_DEVICE.match(name) else name


@lru_cache(maxsize=4096)
def folded(name: str | None) -> str:
    """Fold a name's case, so that names are equal if a case-insensitive disk would confuse them."""
    return unicodedata.normalize("NFC", name or "").casefold()


def split_label(label: str) -> tuple[str, str | None]:
    """`ontogum:dev` as its name and its split."""
    name, _, split = label.partition(":")
    return name, split or None


def join_label(name: str, split: str | None) -> str:
    return f"{name}:{split}" if split else name
