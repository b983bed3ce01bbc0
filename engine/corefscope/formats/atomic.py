"""Writing files so that a kill or a full disk leaves the old ones as they were."""

import os
import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from corefscope.folders import make_private_file
from corefscope.problems import CorefscopeError

UNFINISHED = ".*.unfinished"
"""A glob for what a killed writer leaves behind."""
Content = bytes | Callable[[BinaryIO], object]
"""Or what writes it, where it is too large to hold twice."""


def write_atomic(path: Path, data: Content) -> None:
    """Write a file of the store or the cache, which only its owner may open. Folders are made."""
    write_together({path: data})


def write_output(path: Path, data: Content) -> None:
    """Write a file that the user asked for, such as an export, with their usual permissions."""
    write_together({path: data}, private=False)


def write_together(files: Mapping[Path, Content], *, private: bool = True) -> None:
    """Write under temporary names, and rename only once all the files are on the disk."""
    temporaries: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            temporaries[path] = path.with_name(UNFINISHED.replace("*", secrets.token_hex(8)))
            if private:
                make_private_file(temporaries[path])
            else:
                path.parent.mkdir(parents=True, exist_ok=True)
            with temporaries[path].open("wb") as file:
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
