"""Writing a file so that a kill or a full disk leaves the old one as it was."""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from corefscope.problems import CorefscopeError

UNFINISHED = ".*.unfinished"
"""A glob for what a killed writer leaves behind."""


def write_atomic(path: Path, data: bytes) -> None:
    """Write under a temporary name, then rename. Missing folders are made."""
    temporary = path.with_name(UNFINISHED.replace("*", secrets.token_hex(8)))
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with temporary.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        temporary.replace(path)
    except OSError as error:
        raise CorefscopeError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        with suppress(OSError):
            temporary.unlink()
