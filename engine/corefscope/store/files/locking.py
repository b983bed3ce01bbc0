"""One writer at a time. Readers need no lock, since every file appears whole."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from corefscope.folders import file_mode, make_private_folder
from corefscope.formats.atomic import UNFINISHED
from corefscope.problems import CorefscopeError

PATIENCE_SECONDS = 60.0


@contextmanager
def writing(home: Path) -> Iterator[None]:
    """Hold a store's lock. It is the operating system's, so a killed process lets go of it."""
    from filelock import FileLock, Timeout

    try:
        make_private_folder(home)
        with FileLock(home / ".lock", PATIENCE_SECONDS, file_mode(home), is_singleton=True):
            for folder in ("corpora", "runs/*"):
                for leftover in home.glob(f"{folder}/{UNFINISHED}"):
                    leftover.unlink()
            yield
    except Timeout as error:
        raise CorefscopeError(
            f"Another process has been writing to the store {home} for over "
            f"{PATIENCE_SECONDS:g} seconds. Nothing was changed: try again when it has finished."
        ) from error
    except OSError as error:
        raise CorefscopeError(
            f"Cannot write to the store {home}: {error.strerror or error}.",
            "COREFSCOPE_HOME or --runs chooses another folder.",
        ) from error
