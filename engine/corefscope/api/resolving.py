"""Replace pronouns with names, from Python."""

from collections.abc import Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from corefscope.api.inputs import Location, open_store, warn
from corefscope.api.models import load_system
from corefscope.documents import Corpus, Run
from corefscope.formats.reading import Place
from corefscope.formats.records.objects import Record
from corefscope.formats.text_rows import Texts, texts_of
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, worded
from corefscope.resolving.replacing import resolve_run
from corefscope.resolving.settings import MIN_PROBABILITY, Mode, Resolving
from corefscope.store import Store, open_inputs
from corefscope.store.opening.inputs import open_gold
from corefscope.store.opening.texts import open_texts
from corefscope.systems.opening import Model
from corefscope.systems.protocol import run_where_there_are_words

Given = str | PathLike[str] | Corpus | Mapping[Any, Any] | Iterable[str | Mapping[str, Any]]


def resolve(
    texts: Given,
    *,
    model: Model | None = None,
    run: Run | Location | None = None,
    mode: Mode = "pronouns",
    min_probability: float = MIN_PROBABILITY,
    store: Location | None = None,
    **options: Any,
) -> list[dict[str, Any]]:
    """Replace the pronouns in each text with the names of their entities.

    Returns a dictionary for each text, with `id`, `text`, `resolved`, `entities` and
    `replacements`.

    `texts` is a string; a list of strings; a list of dictionaries, or a pandas DataFrame, with `id`
    and `text`; a dictionary from ids to strings; a `Corpus`; or a `Path`. A string is always a
    text, never a file's name. `model` and `options` are those of `load_system`. To use a run that
    you already have, give `run` in place of `model`.
    """
    if model is not None and run is not None:
        raise CorefscopeError("Give either `model` or `run`.")
    how, shelf = Resolving(mode, min_probability), open_store(store)
    reading = ReadOptions(language=options.get("language"), lenient=options.get("lenient", False))
    corpus, ids = _texts(texts, shelf, reading)
    corpus = open_gold(corpus, options=reading)
    if run is None:
        system = load_system(model or "roberta-base", store=store, **options)
        predicted = run_where_there_are_words(corpus, system.run)
    else:
        source = Path(run) if isinstance(run, PathLike) else run
        predicted = open_inputs(corpus, [source], store=shelf, options=reading)[1][0]
    resolutions, notices = resolve_run(corpus, predicted, how)
    warn([*corpus.warnings, *predicted.warnings, *worded(notices)])
    return [resolution.record(ids) for resolution in resolutions]


def _texts(texts: object, store: Store, reading: ReadOptions) -> Texts:
    if isinstance(texts, Corpus):
        return Texts(texts, {})
    if isinstance(texts, PathLike):
        return open_texts(Path(texts).expanduser(), store, reading)
    if isinstance(texts, str) or (isinstance(texts, Mapping) and "text" in texts):
        texts = [texts]
    elif hasattr(texts, "columns") and hasattr(texts, "to_dict"):  # It iterates over its columns.
        texts = texts.to_dict("records")
    elif isinstance(texts, Mapping):
        texts = [{"id": id, "text": text} for id, text in texts.items()]
    if isinstance(texts, bytes) or not isinstance(texts, Iterable):
        raise CorefscopeError(f"`texts` takes a list of strings, not {type(texts).__name__}.")
    rows = (dict(row) if isinstance(row, Mapping) else {"text": row} for row in texts)
    return texts_of((Record(Place(f"texts[{n}]", None), r) for n, r in enumerate(rows)), "text")
