"""Reading a system's file on a second core, while the first reads the gold."""

import os
import pickle
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from corefscope.documents import Corpus
from corefscope.formats.loading import Loaded, load
from corefscope.options import ReadOptions

SIZES = range(1 << 20, 1 << 26)
"""In bytes. A smaller file gains nothing, and a larger one may need all the memory."""


def read_both(
    read_gold: Callable[[], Corpus], system: Path, options: ReadOptions
) -> tuple[Corpus, Loaded | None]:
    """The gold, and the system's documents unless they are left, with any error, to `read_run`.

    It forks by hand: importing `multiprocessing` would cost much of the gain, and threads lose.
    """
    reader, writer = os.pipe()
    with os.fdopen(reader, "rb") as received, os.fdopen(writer, "wb") as sent:
        child = _fork_for(system)
        if child == 0:
            try:
                received.close()
                sent.write(pickle.dumps(load(system, options, "system", words_only=True)))
                sent.flush()
            finally:
                os._exit(0)
        sent.close()
        try:
            gold = read_gold()
            with suppress(EOFError, pickle.UnpicklingError, MemoryError):
                return gold, pickle.load(received)
            return gold, None
        finally:
            if child:
                with suppress(OSError):  # A parent that ignores SIGCHLD has no child to wait for.
                    os.kill(child, signal.SIGKILL)
                    os.waitpid(child, 0)


def _fork_for(system: Path) -> int | None:
    """Only on Linux, and with no other thread, is it safe to go on in the copy."""
    if sys.platform == "linux" and threading.active_count() == 1 < len(os.sched_getaffinity(0)):
        with suppress(OSError, ValueError):
            if system.is_file() and system.stat().st_size in SIZES:
                return os.fork()
    return None
