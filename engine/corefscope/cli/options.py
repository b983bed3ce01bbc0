"""Arguments and options that several commands share."""

import inspect
from collections.abc import Callable, Collection
from dataclasses import Field, fields, is_dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from corefscope.options import choices

Command = Callable[..., None]

Gold = Annotated[
    str,
    Argument(metavar="GOLD", help="A file, a folder or a stored corpus (NAME or NAME:SPLIT)."),
]
SystemOrNone = Annotated[
    str | None,
    Argument(
        metavar="SYSTEM",
        help="A file, a folder or a run's name. Leave it out if GOLD holds the predictions too.",
    ),
]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Runs = Annotated[
    Path | None,
    Option(
        "--runs",
        metavar="DIR",
        help="The store of corpora and runs. Default: COREFSCOPE_HOME, or your data folder.",
    ),
]


def with_flags(*, without: Collection[str] = ()) -> Callable[[Command], Command]:
    """Give a command a flag for each field of its parameters that are dataclasses."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        groups = {p.name: p.annotation for p in own if is_dataclass(p.default)}
        flags = {
            name: [option for option in fields(kind) if option.name not in without]
            for name, kind in groups.items()
        }

        @wraps(command)
        def called(**given: Any) -> None:
            for name, kind in groups.items():
                chosen = {o.name: given.pop(o.name, o.default) for o in flags[name]}
                given[name] = kind(**chosen)
            command(**given)

        parameters = [
            parameter.replace(kind=parameter.KEYWORD_ONLY)
            for p in own
            for parameter in (map(_flag, flags[p.name]) if p.name in groups else [p])
        ]
        called.__annotations__ = {p.name: p.annotation for p in parameters}
        called.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
        return called

    return decorate


def _flag(option: Field[Any]) -> inspect.Parameter:
    annotation: Any = option.type  # Without metadata, it describes its flag itself.
    if option.metadata:
        free_text = not (choices(option) or option.type is bool)
        flag = Option(
            f"--{option.name.replace('_', '-')}",
            metavar=option.metadata["shape"] if free_text else None,
            help=option.metadata["help"],
        )
        annotation = Annotated[option.type, flag]
    kind = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(option.name, kind, default=option.default, annotation=annotation)
