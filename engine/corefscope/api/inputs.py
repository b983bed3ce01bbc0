"""From names, files and Python values to corpora, evaluations and comparisons."""

import inspect
import json
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import starmap
from os import PathLike
from pathlib import Path
from typing import Any

from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluating import evaluate_challenge
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.evaluation import Evaluation, evaluate_runs
from corefscope.documents import Corpus, Run
from corefscope.formats import Upload, text_document
from corefscope.notes.columns import StoredNotes
from corefscope.options import ReadOptions, from_keywords
from corefscope.problems import CorefscopeError, CorefscopeWarning, InputError
from corefscope.store import Store, open_inputs
from corefscope.store.opening.texts import open_corpus
from corefscope.systems.protocol import plain_value

Location = str | PathLike[str]
Records = Sequence[Mapping[str, Any]]
"""One dictionary per document, with the fields of any JSON format that corefscope reads."""
Gold = Location | Corpus | Records
System = Location | Run | Records


def evaluate(*, gold: Gold, system: System, **options: Any) -> Evaluation | ChallengeEvaluation:
    """Score one system against the gold, and return an `Evaluation`.

    `gold` and `system` are each a path, a stored name or a list of dictionaries. A partial gold
    such as GAP gives a `ChallengeEvaluation`. `options` are those of `evaluate_all`.
    """
    return evaluate_all(gold=gold, systems=[system], **options)[0]


def evaluate_all(
    *,
    gold: Gold,
    systems: Sequence[System] | Mapping[str, System],
    store: Location | None = None,
    **options: Any,
) -> list[Evaluation] | list[ChallengeEvaluation]:
    """Score several systems in the same way, and return an `Evaluation` for each.

    All are scored on the same documents and under one singleton policy. If `systems` is a
    dictionary, its keys name the runs. `options` are the commands' scoring and reading options,
    such as `singletons="drop"` or `lenient=True`, and `store` is their `--runs`.
    """
    if isinstance(systems, str | PathLike | Run) or not systems:
        raise CorefscopeError("`systems` takes a list or a dictionary of one or more systems.")
    scoring, reading = from_keywords(options)
    sources = systems.values() if isinstance(systems, Mapping) else systems
    shelf = open_store(store)
    corpus, runs = open_inputs(
        _gold(gold), list(map(_system, sources)), store=shelf, options=reading
    )
    if isinstance(systems, Mapping):
        runs = [replace(run, name=str(name)) for run, name in zip(runs, systems, strict=True)]
    evaluations: list[Evaluation] | list[ChallengeEvaluation]
    if corpus.is_partial:
        evaluations = evaluate_challenge(gold=corpus, systems=runs, scoring=scoring)
    else:
        notes = StoredNotes(shelf.home)
        evaluations = evaluate_runs(gold=corpus, systems=runs, scoring=scoring, notes=notes)
    warn(note for evaluation in evaluations for note in evaluation.warnings)
    return evaluations


def compare(
    *, gold: Gold, a: System, b: System, samples: int = 10_000, seed: int = 0, **options: Any
) -> Comparison | ChallengeComparison:
    """Test whether two systems differ, and return a `Comparison`.

    Every difference is B minus A. `samples` and `seed` control the randomisation test, and
    `options` are those of `evaluate_all`.
    """
    of_a, of_b = evaluate_all(gold=gold, systems=[a, b], **options)
    if isinstance(of_a, Evaluation) and isinstance(of_b, Evaluation):
        return Comparison(of_a, of_b, samples, seed)
    assert of_a.challenge and of_b.challenge
    return ChallengeComparison(of_a.challenge, of_b.challenge, samples, seed)


def load_corpus(
    source: Location | None = None,
    *,
    text: str | Iterable[str] | Mapping[str, str] | None = None,
    format: str | None = None,
    encoding: str | None = None,
    lenient: bool = False,
    store: Location | None = None,
) -> Corpus:
    """Open a `Corpus` from a stored name, a file or a folder, or make one from `text`.

    A file may be annotated or plain text. `text` is one string, a list of strings, or a dictionary
    from each document's key to its string.
    """
    if text is not None and source is None:
        return Corpus("text", tuple(starmap(text_document, _keyed(text))), format="text")
    if text is not None or source is None:
        raise CorefscopeError("Give either a corpus's name or path, or `text`.")
    if not isinstance(source, str | PathLike):
        raise CorefscopeError(f"Give a corpus's name or path, not {_kind(source)}.")
    options = ReadOptions(encoding=encoding, lenient=lenient)
    try:
        corpus = open_corpus(_location(source), open_store(store), format, options=options)
    except CorefscopeError as error:
        if isinstance(source, str) and " " in source and not isinstance(error, InputError):
            raise CorefscopeError(f"{error} For a text itself, use load_corpus(text=…).") from None
        raise
    warn(corpus.warnings)
    return corpus


def _keyed(texts: object) -> list[tuple[str, str]]:
    """Each text with its key: its place in a list, from 0, unless a dictionary names it."""
    if isinstance(texts, str):
        return [("text", texts)]
    listed = isinstance(texts, Iterable) and not isinstance(texts, bytes | Mapping)
    by_key = dict(enumerate(texts)) if listed and isinstance(texts, Iterable) else texts
    if not (isinstance(by_key, Mapping) and by_key):
        raise CorefscopeError(f"`text` takes a string or a list of strings, not {_kind(texts)}.")
    for key, text in by_key.items():
        if not isinstance(text, str):
            raise CorefscopeError(f"Text {key!r} is not a string, but {_kind(text)}.")
    return [(str(key), text) for key, text in by_key.items()]


def open_store(folder: Location | None) -> Store:
    return Store(None if folder is None else Path(folder))


def warn(notes: Iterable[str]) -> None:
    """Give each warning once, at the line of the user's code that called the API."""
    frame, level = inspect.currentframe(), 1
    while frame and frame.f_globals.get("__package__") == __package__:
        frame, level = frame.f_back, level + 1
    for note in dict.fromkeys(notes):
        warnings.warn(note, CorefscopeWarning, stacklevel=level)


def _gold(gold: Gold) -> str | Path | Upload | Corpus:
    if isinstance(gold, Corpus):
        return gold
    return _location(gold) if isinstance(gold, str | PathLike) else _as_file("gold", gold)


def _system(system: System) -> str | Path | Upload | Run:
    if isinstance(system, Run):
        return system
    if isinstance(system, str | PathLike):
        return _location(system)
    if isinstance(system, list | tuple) and any(
        isinstance(x, str | PathLike | Run) for x in system
    ):
        raise CorefscopeError("For several systems, use `evaluate_all(gold=…, systems=[…])`.")
    return _as_file("system", system)


def _location(source: Location) -> str | Path:
    """Only a string can be a stored name. No shell has expanded a `~`."""
    return source if isinstance(source, str) and source[:1] != "~" else Path(source).expanduser()


def _kind(value: object) -> str:
    if isinstance(value, list | tuple):
        return f"a list of {type(value[0]).__name__}" if value else "an empty list"
    return f"a value of type {type(value).__name__}"


def _as_file(name: str, records: Records) -> Upload:
    """Through the readers, dictionaries are checked as files are. Line n is the nth of them."""
    listed = [records] if isinstance(records, Mapping) else records
    if not (
        isinstance(listed, Sequence) and listed and all(isinstance(x, Mapping) for x in listed)
    ):
        raise CorefscopeError(
            f"The {name} must be a path, a stored name, or a list with one dictionary per"
            ' document, such as {"doc_key": …, "sentences": …, "clusters": …},'
            f" not {_kind(records)}."
        )
    lines = (json.dumps(dict(record), default=plain_value) + "\n" for record in listed)
    return Upload(name, "".join(lines).encode())
