"""The objects of a JSON file: one to a line, run together, pretty-printed or in an array."""

import gc
import json
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple

from corefscope.formats import limits
from corefscope.formats.reading import Place, shorten
from corefscope.formats.records.word_counts import has_too_many_words
from corefscope.formats.source import Source
from corefscope.problems import InputError

_START = re.compile(r'^[ \t]*+(?:\[\s*+)*+(?:\{\s*+["\'}]|\[{20})|\A\s*+\[{20}', re.M)
_GAP = re.compile(r"[\s,`\ufeff\x1a]*+")
_COMMENT = re.compile(r"(?:#|//).*\n")
_ENDS = re.compile(r"[\w.\\-]*\s*\Z")
_BUFFER = 1 << 22


class Record(NamedTuple):
    """One JSON object, with its place in the file."""

    place: Place
    fields: dict[str, Any]


def start_of_json(opening: str) -> int | None:
    """Where the JSON begins, after at most a few title lines."""
    match = _START.search(opening[:10_000])
    if match is None or "\t" in opening[: match.start()].strip().partition("\n")[2]:
        return None
    return match.start()


def records(source: Source) -> Iterator[Record]:
    title_lines = source.opening.count("\n", 0, start_of_json(source.opening) or 0)
    stream = source.text()
    for _ in range(title_lines):
        stream.readline()
    scanner = _Scanner(stream, source.name, title_lines + 1)
    arrays = 0
    while character := scanner.peek():
        place = Place(source.name, scanner.line)
        if character == "{":
            yield Record(place, scanner.object())
            continue
        arrays += {"[": 1, "]": -1}.get(character, 0)
        if character not in "[]" or arrays < 0:
            found = shorten(scanner.rest_of_line())
            raise place.error(f"expected a JSON object for each document, not “{found}”.")
        if arrays > limits.JSON_DEPTH:
            raise place.error(limits.TOO_DEEP)
        scanner.advance(scanner.position + 1)
    if arrays:
        raise InputError(source.name, scanner.line, "the file is cut off inside a JSON array.")


class _Scanner:
    """Holds little more of the file than the object being read."""

    def __init__(self, stream: IO[str], file: str, line: int) -> None:
        self.line = line
        self.position = 0
        self._stream = stream
        self._file = file
        self._buffer = ""
        self._decoder = json.JSONDecoder(strict=False)

    def _fill(self) -> bool:
        rest = self._buffer[self.position :]
        if more := self._stream.read(max(_BUFFER, 2 * len(rest))):
            self._buffer, self.position = rest + more, 0
        return bool(more)

    def advance(self, position: int) -> None:
        self.line += self._buffer.count("\n", self.position, position)
        self.position = position

    def peek(self) -> str:
        """The next character that matters; empty at the end of the file."""
        while True:
            for skipped in (_GAP, _COMMENT):
                if match := skipped.match(self._buffer, self.position):
                    self.advance(match.end())
            if self.position < len(self._buffer) and not match:
                return self._buffer[self.position]
            if self.position == len(self._buffer) and not self._fill():
                return ""

    def rest_of_line(self) -> str:
        return self._buffer[self.position : self.position + 100].partition("\n")[0]

    def object(self) -> dict[str, Any]:
        place = Place(self._file, self.line)
        long = False
        while True:
            if long and has_too_many_words(self._buffer, self.position):
                raise place.error(limits.too_many_words())
            try:
                value, end = self._decoder.raw_decode(self._buffer, self.position)
            except json.JSONDecodeError as error:
                cut = error.pos > len(self._buffer) - 20 or error.msg.startswith("Unterminated")
                if cut and self._fill():
                    long = len(self._buffer) > 4 * _BUFFER
                    continue
                line = self.line + self._buffer.count("\n", self.position, error.pos)
                cause = f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}."
                if cut and (
                    error.msg.startswith("Unterminated") or _ENDS.match(error.doc, error.pos)
                ):
                    cause = "the file is cut off inside a JSON object."
                raise InputError(self._file, line, cause) from None
            except RecursionError:
                raise place.error(limits.TOO_DEEP) from None
            except ValueError:
                raise place.error("the JSON has a number with too many digits.") from None
            if _is_too_deep(value):
                raise place.error(limits.TOO_DEEP)
            self.advance(end)
            return dict(value)


def _is_too_deep(value: object) -> bool:
    level: list[Any] = [value]
    for _ in range(limits.JSON_DEPTH):
        children = gc.get_referents(*level)  # A string or a number refers to nothing.
        if not children:
            return False
        level = children
    return any(isinstance(node, list | dict) for node in level)
