"""Writing files so that a kill or a full disk leaves the old ones as they were."""

import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from corefscope.problems import CorefscopeError

UNFINISHED = ".*.unfinished"
"""A glob for what a killed writer leaves behind."""
Content = bytes | Callable[[BinaryIO], object]
"""Or what writes it, where it is too large to hold twice."""


def write_atomic(path: Path, data: Content) -> None:
    """Write under a temporary name, then rename. Missing folders are made."""
    write_together({path: data})


def write_together(files: Mapping[Path, Content]) -> None:
    """No file is renamed into place until all of them are on the disk."""
    temporaries: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            temporaries[path] = path.with_name(UNFINISHED.replace("*", secrets.token_hex(8)))
            path.parent.mkdir(parents=True, exist_ok=True)
            with temporaries[path].open("xb") as file:
                if callable(data):
                    data(file)
                else:
                    file.write(data)
                file.flush()
                os.fsync(file.fileno())
        for path, temporary in temporaries.items():
            temporary.replace(path)
    except OSError as error:
        raise CorefscopeError(f"Cannot write {path}: {error.strerror or error}.") from error
    finally:
        for temporary in temporaries.values():
            with suppress(OSError):
                temporary.unlink()
