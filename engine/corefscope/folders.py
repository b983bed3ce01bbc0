"""Where corefscope keeps its files, and who may open them.

The store and the cache hold licensed text, so what is made in them is private to its owner. A team
shares a store on purpose, with a marker file in a folder that passes its group on.
"""

import os
import stat
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

SHARED_MARKER = "shared-with-group"
_OWNER_FOLDER, _GROUP_FOLDER = 0o700, stat.S_ISGID | 0o770
_READ_AND_WRITE = 0o666


def store_folder(chosen: str | Path | None = None) -> Path:
    """Give the store's folder: the chosen one, COREFSCOPE_HOME, or the platform's data folder.

    It may not exist yet.
    """
    if named := chosen or os.environ.get("COREFSCOPE_HOME"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    cache_folder()  # It holds the same texts, and must not stay open until a command needs it.
    return _closed_to_others(user_data_path("corefscope", False))


def cache_folder(name: str = "") -> Path:
    """A folder under COREFSCOPE_CACHE, or under the platform's cache. It may not exist yet."""
    if named := os.environ.get("COREFSCOPE_CACHE"):
        return Path(named) / name
    from platformdirs import user_cache_path

    return _closed_to_others(user_cache_path("corefscope")) / name


def make_private_folder(folder: Path) -> None:
    """Make a folder and its missing parents, for the owner alone unless the store is shared."""
    if folder.is_dir():
        return
    make_private_folder(folder.parent)
    mode = _folder_mode(folder.parent)
    try:
        folder.mkdir(mode)
    except FileExistsError:
        if not folder.is_dir():  # Otherwise another process has just made it.
            raise
    if mode == _GROUP_FOLDER:
        _set_mode(folder, mode)


def make_private_file(path: Path) -> None:
    """Make an empty file if there is none, for the owner alone unless the store is shared."""
    make_private_folder(path.parent)
    mode = file_mode(path.parent)
    with suppress(FileExistsError):
        path.touch(mode, exist_ok=False)
        _set_mode(path, mode)


def file_mode(folder: Path) -> int:
    """The permissions for a new file in this folder of the store or the cache."""
    return _folder_mode(folder) & _READ_AND_WRITE


def restrict(folder: Path) -> None:
    """Give a folder and all that it holds the permissions that corefscope would have given."""
    mode = _folder_mode(folder)
    for path in folder.rglob("*"):
        if not path.is_symlink():
            _set_mode(path, mode if path.is_dir() else mode & _READ_AND_WRITE)
    _set_mode(folder, mode)


def _folder_mode(folder: Path) -> int:
    # Only a folder's owner can make it pass its group on, so a marker left in /tmp shares nothing.
    folder = folder.resolve()
    of_a_group = takewhile(lambda f: f.stat().st_mode & stat.S_ISGID, (folder, *folder.parents))
    shared = any((each / SHARED_MARKER).exists() for each in of_a_group)
    return _GROUP_FOLDER if shared else _OWNER_FOLDER


def _closed_to_others(folder: Path) -> Path:
    """A default folder, made private if it is found open."""
    with suppress(OSError):  # It may not exist yet.
        if os.name == "posix" and folder.stat().st_mode & 0o077 & ~_folder_mode(folder):
            restrict(folder)
    return folder


def _set_mode(path: Path, mode: int) -> None:
    """Set permissions whatever the umask. A teammate's file, or a disk without any, refuses."""
    with suppress(OSError):
        path.chmod(mode)
