"""Failures and warnings that a user can act on. Commands, pages and JSON each word them their way.

What to type is kept apart, as `flags`: a command prints it, and a page leaves it out.
"""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from os import PathLike
from typing import Any

_MOST_CHOICES = 12


@dataclass(frozen=True)
class Notice:
    """A warning. Programs go by its `code`, which is a promise, and never by its wording."""

    code: str
    text: str
    """Whole sentences, with no corpus words in them."""
    count: int = 1
    example: str = ""
    cited: bool = False
    """Whether the example follows the text. It may then quote the corpus, so no run stores it."""
    flags: str = ""

    @property
    def message(self) -> str:
        return (
            f"{self.text.removesuffix('.')} (first: {self.example})." if self.cited else self.text
        )

    def __str__(self) -> str:
        return f"{self.message} {self.flags}".rstrip()


def worded(notices: Iterable[Notice]) -> tuple[str, ...]:
    """Format notices for the terminal, with the flags that would fix them."""
    return tuple(map(str, notices))


def notices_record(notices: Iterable[Notice]) -> dict[str, Any]:
    """Give the `warnings` and `notices` of a command's JSON, as two lists in the same order."""
    distinct = list(dict.fromkeys(notices))
    return {
        "warnings": list(worded(distinct)),
        "notices": [{"code": n.code, "count": n.count, "example": n.example} for n in distinct],
    }


class CorefscopeError(Exception):
    """An error in the input. Its message says what is wrong and, where it can, what to do."""

    def __init__(self, message: str, flags: str = "") -> None:
        super().__init__(message)
        self.message = message
        self.flags = flags

    def __str__(self) -> str:
        return f"{self.message} {self.flags}".rstrip()


class CorefscopeWarning(UserWarning):
    """The Python form of a warning that a command would print to standard error."""


class InputError(CorefscopeError):
    """A file cannot be read as it is."""

    def __init__(
        self, file: str | PathLike[str], line: int | None, cause: str, flags: str = ""
    ) -> None:
        where = file if line is None else f"{file}, line {line}"
        super().__init__(f"{where}: {cause}", flags)
        self.args = (file, line, cause)  # What unpickling passes.
        self.file = str(file)
        self.line = line
        self.cause = cause


class BrokenInputError(InputError):
    """The file can be read, but a result from it would be wrong. `lenient` goes on anyway."""

    code = "broken_mention"
    """That of the notice which `lenient` gives in its place."""


def counted(number: int, singular: str, plural: str | None = None) -> str:
    """A number with its noun, for messages: "1 entity", "1,200 mentions"."""
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def choose_from(choices: Collection[str], wrong: object) -> str:
    """End a message with the valid choices: all of them, or the nearest to the wrong one."""
    if len(choices) <= _MOST_CHOICES:
        return f"Choose from: {', '.join(choices)}." if choices else "There is none to choose from."
    nearest = ", ".join(get_close_matches(str(wrong), choices, cutoff=0))
    return f"Of {len(choices):,}, the nearest are: {nearest}."
