"""Uploads that are not stored yet, and what the user has entered about them.

They wait in the private cache, so they outlast a change of page, a reload and a restart. Being
files, they are also read exactly as a command would read them.
"""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path, PurePath, PurePosixPath
from tempfile import TemporaryDirectory
from threading import Lock
from typing import Any

from streamlit.runtime.uploaded_file_manager import UploadedFile

from corefscope.documents import fingerprint
from corefscope.folders import cache_folder
from corefscope.formats.archives import is_zip, unpack
from corefscope.formats.atomic import write_atomic
from corefscope.formats.source import visible_files
from corefscope.problems import CorefscopeError
from corefscope.store import Store

_UPLOAD = "upload"
"""Holds the files of one upload. Warnings name loose files after their folder."""
_changing = Lock()


class Staging:
    """The temporary folders of a user's uploads.

    The gold's files share one folder, and each upload of outputs has a numbered folder. Each `page`
    has folders of its own, and the texts of Your text take the gold's place.
    """

    def __init__(self, store: Store, page: str = "data") -> None:
        self.folder = cache_folder("uploads") / fingerprint([str(store.home.resolve()), page])
        self.gold, self._outputs = self.folder / "gold", self.folder / "outputs"
        self._typed_file = self.folder / "typed.json"
        self.typed: dict[str, Any] = {}
        """What was last entered in each field, by the field's key."""
        with suppress(OSError, ValueError):
            self.typed = json.loads(self._typed_file.read_bytes())

    def uploads(self) -> list[Path]:
        """The folders of outputs, oldest first."""
        return [
            folder for folder in sorted(self._outputs.glob(f"*/{_UPLOAD}")) if visible_files(folder)
        ]

    def add(self, files: Sequence[UploadedFile], *, gold: bool) -> list[CorefscopeError]:
        """Stage the files. Return the error of each ZIP that could not be opened."""
        failures = []
        with _changing:
            last = max((int(folder.name) for folder in self._outputs.glob("[0-9]*")), default=0)
            folder = self.gold if gold else self._outputs / f"{last + 1:06}" / _UPLOAD
            for file in sorted(files, key=lambda file: is_zip(file.name)):
                path = folder / _relative(file.name)
                if not is_zip(path):
                    _keep(path, file.getvalue())
                    continue
                try:
                    _keep_members(path.with_name(path.stem), file)
                except CorefscopeError as error:
                    failures.append(error)
        return failures

    def remember(self, keys: Sequence[str], value: object) -> None:
        with _changing:
            with suppress(OSError, ValueError):
                self.typed = json.loads(self._typed_file.read_bytes())
            self.typed |= dict.fromkeys(keys, value)
            write_atomic(self._typed_file, json.dumps(self.typed).encode())

    def remove(self, path: Path) -> None:
        """Take out a file or a folder. Empty folders stay, so that no number is used twice."""
        for file in visible_files(path):
            file.unlink(missing_ok=True)

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def shown(self, path: Path) -> PurePath:
        """A staged path as the user knows it."""
        side, *parts = path.relative_to(self.folder).parts
        return PurePosixPath(*(parts if side == self.gold.name else parts[2:]))

    def without_paths(self, message: str) -> str:
        """A message with the staging folders left out of its file names."""
        for folder in (self.gold, *self._outputs.glob(f"*/{_UPLOAD}")):
            for separator in "/\\":
                message = message.replace(f"{folder}{separator}", "")
            message = message.replace(str(folder), "The upload")
        return message


def stamp(path: Path) -> tuple[tuple[Path, int], ...]:
    """Return a value that changes whenever the files at a staged path do."""
    return tuple((file, file.stat().st_mtime_ns) for file in visible_files(path))


def _relative(name: str) -> Path:
    """The browser names a file, so nothing in that name may lead out of the folder."""
    parts = name.replace("\\", "/").replace(":", "_").replace("\0", "_").split("/")
    return Path(*[part for part in parts if part.strip(". ")] or ["file"])


def _keep_members(folder: Path, archive: UploadedFile) -> None:
    with TemporaryDirectory() as temporary:
        unpack(archive, Path(temporary), archive.name)
        for member in visible_files(Path(temporary)):
            _keep(folder / member.relative_to(temporary), member.read_bytes())


def _keep(path: Path, data: bytes) -> None:
    """A different file of the same name is kept beside the first, and never replaces it."""
    for number in count(1):
        free = path.with_stem(f"{path.stem} ({number})") if number > 1 else path
        if not free.exists() or (free.is_file() and free.read_bytes() == data):
            write_atomic(free, data)
            return
