"""Failures that a user can act on. The CLI and the dashboard show them without a traceback."""

from collections.abc import Collection
from difflib import get_close_matches
from os import PathLike

_MOST_CHOICES = 12


class CorefscopeError(Exception):
    """The message is complete: it says what went wrong and, where it can, what to do."""


class CorefscopeWarning(UserWarning):
    """What a command would print to standard error, for callers from Python."""


class InputError(CorefscopeError):
    """A file cannot be read as it is."""

    def __init__(self, file: str | PathLike[str], line: int | None, cause: str) -> None:
        super().__init__(file, line, cause)
        self.file = str(file)
        self.line = line
        self.cause = cause

    def __str__(self) -> str:
        where = self.file if self.line is None else f"{self.file}, line {self.line}"
        return f"{where}: {self.cause}"


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """A number with its noun, for messages: "1 entity", "1,200 mentions"."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def choose_from(choices: Collection[str], wrong: object) -> str:
    """The end of a message: every choice, or of many, those nearest to the wrong one."""
    if len(choices) <= _MOST_CHOICES:
        return f"Choose from: {', '.join(choices)}." if choices else "There is none to choose from."
    nearest = ", ".join(get_close_matches(str(wrong), choices, cutoff=0))
    return f"Of {len(choices):,}, the nearest are: {nearest}."
