"""The `corefscope` entry point."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any

import typer

from corefscope.cli.console import escape_unprintable_output, fail
from corefscope.problems import CorefscopeError
from corefscope.version import VERSION

# Each module holds `command`: a function, or a Typer app for a command with subcommands.
_MODULES = {
    "dashboard": "dashboard",
    "score": "score",
    "errors": "errors",
    "compare": "compare",
    "rank": "rank",
    "agree": "agree",
    "notes": "notes",
    "export": "export",
    "convert": "convert",
    "fetch": "fetch",
    "import": "import_",
    "list": "list_",
    "edit": "edit",
    "remove": "remove",
    "train": "train",
    "predict": "predict",
    "resolve": "resolve",
    "downstream": "downstream",
    "convert-checkpoint": "convert_checkpoint",
    "lab": "lab",
}


def _print_version(asked: bool) -> None:
    if asked:
        print(f"corefscope {VERSION}")
        raise typer.Exit


def _root(
    version: bool = typer.Option(
        False, "--version", callback=_print_version, is_eager=True, help="Print the version."
    ),
) -> None:
    """Score coreference systems, see each error in its text, and compare them.

    Example: corefscope errors sample roberta-base
    """


def build_app(arguments: list[str]) -> typer.Typer:
    """The app, with only the command that `arguments` name, or else with all of them."""
    # Plain help, since Rich's shows "<bool>" after a flag as if it took a value.
    app = typer.Typer(no_args_is_help=True, add_completion=False, rich_markup_mode=None)
    app.callback()(_root)
    for name in arguments[:1] if arguments and arguments[0] in _MODULES else _MODULES:
        command = import_module(f"corefscope.cli.{_MODULES[name]}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _summarise(command: Any) -> None:
    """A list of commands shows each one's first paragraph. Left alone, it would cut it short."""
    command.short_help = " ".join(command.help.partition("\n\n")[0].split())
    for subcommand in getattr(command, "commands", {}).values():
        _summarise(subcommand)


def main(arguments: list[str] | None = None) -> None:
    gc.set_threshold(100_000, 20, 100)  # A corpus is millions of objects, and has no cycles.
    atexit.register(gc.freeze)  # Python's last collections would take a tenth of `score`.
    escape_unprintable_output()
    arguments = sys.argv[1:] if arguments is None else arguments
    root = typer.main.get_command(build_app(arguments))
    _summarise(root)
    try:
        root(arguments, prog_name="corefscope")
    except CorefscopeError as error:
        fail(error)
