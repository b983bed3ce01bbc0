"""What every kind of system has, and what the kinds share."""

import json
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal, Protocol, runtime_checkable

from corefscope.documents import Corpus, Document, Provenance, Run
from corefscope.formats import ReadOptions, read_run
from corefscope.formats.loading import Upload
from corefscope.options import DEFAULT_READING
from corefscope.problems import CorefscopeError
from corefscope.version import VERSION

Progress = Callable[[str, int, int], object]
"""Is given the stage, how much of it is done, and its total."""


def ignore(*_: object) -> None:
    pass


@runtime_checkable
class System(Protocol):
    """Finds the entities of any corpus, without reading its gold."""

    @property
    def name(self) -> str:
        """What its runs are called. It is fit for the store."""

    @property
    def description(self) -> str: ...

    def run(self, corpus: Corpus, progress: Progress = ignore) -> Run: ...


@dataclass(frozen=True)
class SystemOptions:
    """How to run a system. Each kind reads only its own fields."""

    reading: ReadOptions = DEFAULT_READING
    """Its `language` is the text's, and `lenient` applies to what a function returns."""
    device: str = "auto"
    precision: Literal["auto", "float32", "mixed", "int8"] = "auto"
    encoder: str = ""
    base_url: str = ""
    prompt: Path | None = None
    request: Mapping[str, Any] = field(default_factory=dict)
    """More fields for each request to an endpoint. None takes one of ours away."""
    parallel: int = 4


def with_words(corpus: Corpus) -> list[Document]:
    if documents := [document for document in corpus.documents if document.words]:
        return documents
    raise CorefscopeError(f"{corpus.label} has no words to predict on. Give it some text.")


def run_where_there_are_words(corpus: Corpus, run: Callable[[Corpus], Run]) -> Run:
    """Run a system on the documents that have words. An empty text is no fault, and is skipped."""
    documents = tuple(document for document in corpus.documents if document.words)
    return run(replace(corpus, documents=documents)) if documents else Run("", {})


def words_per_second(corpus: Corpus, seconds: float) -> float | None:
    words = sum(len(document.words) for document in corpus.documents)
    return round(words / seconds, 1) if seconds > 0 else None


def run_from_records(
    records: Iterable[Mapping[str, Any]],
    corpus: Corpus,
    *,
    name: str,
    model: str,
    seconds: float,
    options: ReadOptions,
) -> Run:
    """Read a system's output as a file of JSON lines would be read, and so with the same checks."""
    lines = "".join(json.dumps(record, default=plain_value) + "\n" for record in records)
    run = read_run(Upload(model, lines.encode()), gold=corpus, options=options)
    speed = words_per_second(corpus, seconds)
    return replace(
        run,
        name=name,
        split=corpus.split,
        provenance=Provenance(model=model, version=VERSION, words_per_second=speed),
        # It was given running text, so its words are expected to be cut otherwise.
        notices=tuple(n for n in run.notices if n.code != "aligned_by_characters"),
    )


def plain_value(value: object) -> object:
    """Arrays, tensors and sets, which models often leave in their output, as JSON can hold them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, set | frozenset):
        return sorted(value)
    raise CorefscopeError(
        f"A document holds a value of type {type(value).__name__}. Use lists, numbers and strings."
    )
