"""A ZIP file, read as the folder that it holds."""

import lzma
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO

from corefscope.formats import limits
from corefscope.problems import CorefscopeError, InputError


def is_zip(name: str | Path) -> bool:
    return str(name).lower().endswith(".zip")


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Unpack a ZIP into a temporary folder of its name. Any other path is yielded as it is.

    An error in one of its files names that file inside the ZIP, as in `gold.zip/a.conll`.
    """
    if not (is_zip(path) and path.is_file()):
        yield path
        return
    with TemporaryDirectory() as temporary:
        folder = Path(temporary, path.stem.strip(".") or "zip")
        unpack(path, folder, str(path))
        with _shown_as(folder, str(path)):
            yield folder


def unpack(archive: Path | IO[bytes], folder: Path, name: str) -> None:
    """Extract a ZIP within the limits. No member lands outside the folder, or becomes a link."""
    from zipfile import BadZipFile, ZipFile

    try:
        with ZipFile(archive) as zipped:
            members = zipped.infolist()
            limits.check_bytes(name, sum(each.file_size for each in members), limits.FILE_BYTES)
            if len(members) > limits.ZIP_FILES:
                cause = f"is over the limit of {limits.ZIP_FILES:,} files in a ZIP. Unpack it."
                raise InputError(name, None, cause)
            if any(each.flag_bits & 1 for each in members):
                raise InputError(name, None, "is locked with a password. Unpack it first.")
            folder.mkdir(exist_ok=True)
            zipped.extractall(folder)
    except (BadZipFile, EOFError, ValueError, zlib.error, lzma.LZMAError) as error:
        raise InputError(name, None, f"the ZIP is damaged or cut off ({error}).") from None
    except (OSError, NotImplementedError) as error:
        cause = getattr(error, "strerror", None) or str(error)
        raise InputError(name, None, f"cannot be unpacked: {cause}.") from None


@contextmanager
def _shown_as(folder: Path, name: str) -> Iterator[None]:
    """Errors call a folder of our own making by the name that the user knows."""
    try:
        yield
    except CorefscopeError as error:
        error.message = error.message.replace(str(folder), name)
        error.flags = error.flags.replace(str(folder), name)
        if isinstance(error, InputError):
            error.file = error.file.replace(str(folder), name)
        raise
