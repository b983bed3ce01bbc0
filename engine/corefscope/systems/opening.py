"""Open the system that `--model` names."""

from os import PathLike
from pathlib import Path

from corefscope.problems import CorefscopeError
from corefscope.store import Store
from corefscope.systems.endpoint import EndpointSystem
from corefscope.systems.function import Function, FunctionSystem
from corefscope.systems.models import ModelSystem
from corefscope.systems.protocol import System, SystemOptions

Model = str | PathLike[str] | System | Function


def open_system(model: Model, store: Store, options: SystemOptions | None = None) -> System:
    """Open a system: `openai:NAME`, `python:MODULE:FUNCTION`, a function, or one of our models.

    What can be checked quickly is checked now. Our models are loaded when they first run.
    """
    options = options or SystemOptions()
    if isinstance(model, System):
        return model
    if callable(model):
        return FunctionSystem.of(model, options.reading.lenient)
    if isinstance(model, PathLike):
        return ModelSystem(Path(model).expanduser(), store, options)
    if not isinstance(model, str):
        raise CorefscopeError(
            f"A model is a name, a folder or a function, not a {type(model).__name__}."
        )
    kind, colon, rest = model.partition(":")
    if colon and kind == "openai":
        return EndpointSystem(rest, options)
    if colon and kind == "python":
        return FunctionSystem.named(rest, options.reading.lenient)
    return ModelSystem(model, store, options)
