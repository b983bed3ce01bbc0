"""The `corefscope` entry point."""

import atexit
import gc
import sys
from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

from corefscope.cli.console import escape_unprintable_output, fail
from corefscope.problems import CorefscopeError
from corefscope.version import VERSION

# Each module holds `command`: a function, or a Typer app for a command with subcommands.
_JOBS = {
    "Score and analyse runs": {
        "dashboard": "analyse.dashboard",
        "score": "analyse.score",
        "errors": "analyse.errors",
        "compare": "analyse.compare",
        "rank": "analyse.rank",
        "export": "analyse.export",
    },
    "Judge errors and annotations": {
        "notes": "judge.notes",
        "agree": "judge.agree",
    },
    "Manage corpora and runs": {
        "fetch": "data.fetch",
        "import": "data.import_",
        "list": "data.list_",
        "edit": "data.edit",
        "remove": "data.remove",
        "convert": "data.convert",
    },
    "Apply a system to text": {
        "predict": "apply.predict",
        "resolve": "apply.resolve",
        "downstream": "apply.downstream",
    },
    "Train and study a model": {
        "train": "models.train",
        "convert-checkpoint": "models.convert_checkpoint",
        "lab": "models.lab",
    },
}
_MODULES = {name: module for job in _JOBS.values() for name, module in job.items()}


class _GroupedByJob(TyperGroup):
    """The top-level command, whose help lists the commands under a heading for each job."""

    def list_commands(self, ctx: Any) -> list[str]:
        return [name for name in _MODULES if name in self.commands]

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _MODULES))  # So that all the sections line up.
        for heading, names in _JOBS.items():
            rows = [(name.ljust(width), self.commands[name].short_help) for name in names]
            with formatter.section(heading):
                formatter.write_dl(rows)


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
    """Build the app. If `arguments` name a command, import only that one, to start quickly."""
    # Plain help, since Rich's shows "<bool>" after a flag as if it took a value.
    app = typer.Typer(
        cls=_GroupedByJob, no_args_is_help=True, add_completion=False, rich_markup_mode=None
    )
    app.callback()(_root)
    for name in arguments[:1] if arguments and arguments[0] in _MODULES else _MODULES:
        command = import_module(f"corefscope.cli.{_MODULES[name]}").command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    return app


def _summarise(command: Any) -> None:
    """Show each command's whole first paragraph in lists of commands. Typer would cut it."""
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
