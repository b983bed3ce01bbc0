"""A user's Python function as a system: it is given texts, and returns a result for each."""

import json
import sys
import traceback
from collections.abc import Callable, Iterable, Mapping
from importlib import import_module
from pathlib import Path
from threading import Lock
from time import perf_counter
from typing import Any

from corefscope.documents import Corpus, Document, Run
from corefscope.formats.plain_text import running_text
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, InputError, counted
from corefscope.store.names import suggest_name
from corefscope.systems.protocol import Progress, ignore, plain_value, run_from_records, with_words

Function = Callable[[list[str]], Any]

_WITH_OWN_WORDS = frozenset({"text", "tokens", "sentences", "document", "words", "cased_words"})
_RESULTS = (
    "For each text, return its entities as lists of [start, end] in characters, a dictionary in"
    " one of the JSON formats, or the text with marks."
)


class FunctionSystem:
    def __init__(self, function: Function, module: str, name: str, lenient: bool) -> None:
        self._reading = ReadOptions(lenient=lenient)
        self.name = suggest_name(name)
        self.description = f"the Python function {name} in {module}"
        self._model = f"python:{module}:{name}"
        self._function = function
        self._lock = Lock()  # The function may not expect the dashboard's threads.

    @classmethod
    def of(cls, function: Function, lenient: bool) -> "FunctionSystem":
        name = getattr(function, "__name__", type(function).__name__)
        return cls(function, getattr(function, "__module__", ""), name, lenient)

    @classmethod
    def named(cls, address: str, lenient: bool) -> "FunctionSystem":
        """Import the function that `MODULE:FUNCTION` names.

        The module is an installed one, or a file in the current folder.
        """
        module, _, name = address.partition(":")
        if not all(part.isidentifier() for part in (*module.split("."), name)):
            raise CorefscopeError(
                f"python:{address} names no function. Write python:MODULE:FUNCTION, such as"
                " python:my_systems:fastcoref for my_systems.py in the current folder."
            )
        module = module.removesuffix(".py")
        if (here := str(Path.cwd())) not in sys.path:
            sys.path.append(here)  # Last, so that no file here stands in for an installed package.
        try:
            imported = import_module(module)
        except (Exception, SystemExit) as error:
            raise _failed(f"Importing {module}", error) from error
        if not callable(function := getattr(imported, name, None)):
            where = getattr(imported, "__file__", None) or module
            raise CorefscopeError(f"There is no function {name!r} in {where}.")
        return cls(function, module, name, lenient)

    def run(self, corpus: Corpus, progress: Progress = ignore) -> Run:
        documents = with_words(corpus)
        texts = [running_text(document).text for document in documents]
        progress("Texts read", 0, len(texts))
        with self._lock:
            start = perf_counter()
            results = self._call(texts)
            seconds = perf_counter() - start
        records = list(map(self._record, documents, texts, results))
        try:
            return run_from_records(
                records,
                corpus,
                name=self.name,
                model=self._model,
                seconds=seconds,
                options=self._reading,
            )
        except InputError as error:
            which = f"Result {error.line}" if error.line else "What it returned"
            raise CorefscopeError(f"{self._model}: {which}: {error.cause}", error.flags) from error

    def _call(self, texts: list[str]) -> list[Any]:
        try:
            returned = self._function(list(texts))
            listed = isinstance(returned, Iterable) and not isinstance(returned, str | Mapping)
            results = list(returned) if listed else None
        except (Exception, SystemExit) as error:
            raise _failed(self._model, error) from error
        if results is None or len(results) != len(texts):
            kind = type(returned).__name__
            found = f"a {kind}" if results is None else counted(len(results), "result")
            raise CorefscopeError(
                f"{self._model} was given {counted(len(texts), 'text')} and returned {found}."
                f" {_RESULTS}"
            )
        return results

    def _record(self, document: Document, text: str, result: Any) -> dict[str, Any]:
        if isinstance(result, str):
            return {"doc_key": document.key, "response": result}
        if isinstance(result, Mapping):
            bare = "clusters" in result and _WITH_OWN_WORDS.isdisjoint(result)
            return {**result, **({"text": text} if bare else {}), "doc_key": document.key}
        if not isinstance(result, Iterable):
            raise CorefscopeError(
                f"{self._model} returned a {type(result).__name__} for {document.key}. {_RESULTS}"
            )
        entities = json.loads(json.dumps(list(result), default=plain_value))
        return {"doc_key": document.key, "text": text, "clusters": entities}


def _failed(what: str, error: BaseException) -> CorefscopeError:
    """Name the line of the user's code that raised, since a command shows no traceback."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [f for f in frames if f.filename != __file__ and "importlib" not in f.filename]
    where = f" in {own[0].filename}, line {own[0].lineno}" if own else ""
    return CorefscopeError(f"{what} failed{where}: {type(error).__name__}: {error}")
