"""What a system did for the task, and the file in the store that holds it."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from corefscope.formats.atomic import write_atomic
from corefscope.problems import CorefscopeError, InputError
from corefscope.resolving.replacing import Piece
from corefscope.resolving.settings import Resolving
from corefscope.store import Store
from corefscope.store.files.envelope import check_version

FORMAT_VERSION = 1
PLAIN = "none"
"""Stands for the text as it is, where a system's name would be."""


class Change(NamedTuple):
    """A question whose answer's sentence came first only before resolving, or only after."""

    retriever: str
    number: int
    """The question's position, from 0."""
    outcome: Literal["won", "lost"]
    question: str
    paragraph: str
    answer: Sequence[Piece]
    distractor: Sequence[Piece]
    """The sentence that came first when the answer's did not."""


@dataclass(frozen=True)
class Result:
    """One system on one set of questions."""

    questions: str
    fingerprint: str
    """Of the questions, their answers and the paragraphs."""
    system: str
    model: str
    embedding: str
    how: Resolving
    replacements: int
    paragraphs: Sequence[int] = field(repr=False)
    """Each question's paragraph."""
    plain: Mapping[str, Sequence[int]] = field(repr=False)
    """By retriever, the rank of each question's answer in the text as it is."""
    resolved: Mapping[str, Sequence[int]] = field(repr=False)
    changes: Sequence[Change] | None = field(repr=False)
    """None in a shipped result, which holds no text."""


def save_result(result: Result, home: Path) -> Path:
    """Store a result. It takes the place of this system's last result on the same questions."""
    folder = home / "downstream" / f"{result.questions}-{result.fingerprint[:8]}"
    stored = {"format_version": FORMAT_VERSION, **asdict(result)}
    path = folder / f"{result.system}.json"
    write_atomic(path, (json.dumps(stored, separators=(",", ":")) + "\n").encode())
    return path


def result_files(store: Store) -> list[Path]:
    """The shipped results, and then the user's."""
    roots = (store.shipped, store.home)
    return [path for root in roots for path in sorted(root.glob("downstream/*/*.json"))]


def load_results(store: Store) -> tuple[list[Result], list[CorefscopeError]]:
    """Load every result, and report the files that cannot be read.

    A user's result replaces a shipped one.
    """
    results, problems = {}, list[CorefscopeError]()
    for path in result_files(store):
        try:
            result = _read(path)
            results[result.fingerprint, result.system] = result
        except CorefscopeError as error:
            problems.append(error)
    return list(results.values()), problems


def _read(path: Path) -> Result:
    try:
        stored = json.loads(path.read_bytes())
        check_version(path, "downstream result", stored.pop("format_version"), FORMAT_VERSION)
        stored["how"] = Resolving(**stored["how"])
        if stored["changes"] is not None:
            stored["changes"] = [
                Change._make([*facts, [*map(Piece._make, answer)], [*map(Piece._make, distractor)]])
                for *facts, answer, distractor in stored["changes"]
            ]
        result = Result(**stored)
        for name in result.plain.keys() | result.resolved.keys():
            if not len(result.plain[name]) == len(result.resolved[name]) == len(result.paragraphs):
                raise ValueError("it does not have a rank for each question")
        return result
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        cause = f"this downstream result is damaged ({error}). Delete it, or run the task again."
        raise InputError(path, None, cause) from error
