"""The downstream task, from Python."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from corefscope.api.inputs import Location, open_store, warn
from corefscope.api.models import load_system
from corefscope.downstream.defaults import EMBEDDING, FOR_RETRIEVAL
from corefscope.downstream.questions import open_questions
from corefscope.downstream.study import Study
from corefscope.downstream.task import Task
from corefscope.options import ReadOptions
from corefscope.problems import CorefscopeError, worded
from corefscope.resolving.settings import Mode, Resolving
from corefscope.systems.opening import Model


def measure_downstream(
    questions: Location,
    *,
    models: Sequence[Model] = ("roberta-base",),
    embedding: Location | None = EMBEDDING,
    mode: Mode = FOR_RETRIEVAL.mode,
    min_probability: float = FOR_RETRIEVAL.min_probability,
    store: Location | None = None,
    **options: Any,
) -> Study:
    """Measure whether resolving a text helps retrieval, as `corefscope downstream` does.

    The result has `table()`, and `record()` for its JSON. Each of `models` is a `model` of
    `load_system`, and `options` are that function's other arguments.
    """
    if not isinstance(models, list | tuple) or not models:
        raise CorefscopeError("`models` takes a list of one or more systems.")
    how, shelf = Resolving(mode, min_probability), open_store(store)
    systems = [load_system(model, store=store, **options) for model in models]
    reading = ReadOptions(language=options.get("language"), lenient=options.get("lenient", False))
    asked = open_questions(str(Path(questions).expanduser()), shelf, reading)
    task = Task(asked, str(embedding or ""), options.get("device", "auto"))
    study = task.study(systems, how, shelf)
    warn(worded(task.notices))
    return study
