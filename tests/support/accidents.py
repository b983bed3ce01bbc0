"""Killed commands and full disks."""

import subprocess
import sys
from contextlib import contextmanager

import pytest


def start(preparation, *arguments):
    """A command in a process of its own, after some Python."""
    script = f"import os, sys\nfrom corefscope.cli.main import main\n{preparation}\nmain()"
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    return subprocess.Popen(
        [sys.executable, "-c", script, *map(str, arguments)], text=True, **pipes
    )


@contextmanager
def halted_while_writing(*arguments, preparation=""):
    """The command halts once a file is written but not renamed, and is killed afterwards."""
    halt = "os.fsync = lambda _: (os.write(1, b'halted\\n'), os.read(0, 1))"
    with start(f"{preparation}\n{halt}", *arguments) as process:
        try:
            assert any("halted" in line for line in process.stdout), process.stderr.read()
            yield
        finally:
            process.kill()


@contextmanager
def full_disk(most_bytes):
    """The operating system fails every write that takes a file past this size."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "dont_write_bytecode", True)  # An import would leave half a .pyc.
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, limits[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
