"""Write the manual's pages on the commands, the Python API and the glossary, from the code.

Run it after changing a command's help, a public docstring or a definition. A test in tests/docs
fails until you do.
"""

import inspect
import re
from collections.abc import Iterable, Iterator
from dataclasses import fields
from pathlib import Path
from typing import Any

import typer

import corefscope
from corefscope.api.notes import Notes
from corefscope.cli.main import build_app
from corefscope.glossary import TERMS
from corefscope.options import ReadOptions, Scoring

FOLDER = Path(__file__).resolve().parents[1] / "docs" / "reference"
NOTICE = "<!-- Written by scripts/build_reference.py from the code. Do not edit it by hand. -->"

PUBLIC_MEMBERS = {
    "Comparison": "verdict conll_f1 metric_differences error_differences by_genre by_document"
    " differing_slices weighted_f1 challenge",
    "Corpus": "",
    "CorefscopeError": "",
    "CorefscopeWarning": "",
    "Evaluation": "conll_f1 official_conll_f1 signature warnings notices scores count_table"
    " documents error_summary operations errors links causes weak_slices alignment challenge",
    "Leaderboard": "verdict winner gaps curves tables latex to_dict persistent_errors lost_errors",
    "Notes": "tag untag note undo sample shares forgiven corrections verdict agreement table export"
    " import_",
    "Run": "entities",
    "Scorer": "update compute",
}
"""The methods and properties that later releases keep. A class's docstring names its fields."""

SHARED_OPTIONS = {
    "Scoring options": [field.name for field in fields(Scoring)],
    "Reading options": [field.name for field in fields(ReadOptions)],
    "The store option": ["runs"],
}


def commands_page() -> Iterator[str]:
    commands = typer.main.get_command(build_app([])).commands  # type: ignore[attr-defined]
    shared = {
        option.name: option
        for option in commands["score"].params
        if any(option.name in names for names in SHARED_OPTIONS.values())
    }
    yield "# Commands"
    yield (
        "`corefscope COMMAND --help` prints the same text. A command exits with status 1 if a gate"
        " such as `--min` fails, and with 2 on bad input. Warnings go to standard error."
    )
    yield _table(
        ("Command", "What it does"),
        ((f"[`{name}`](#{name})", _paragraphs(each.help)[0]) for name, each in commands.items()),
    )
    for name, command in commands.items():
        yield from _command([name], command, shared)
    for title, names in SHARED_OPTIONS.items():
        yield f"## {title}"
        yield _table(("Option", "Meaning"), (_parameter(shared[name]) for name in names))


def _command(path: list[str], command: Any, shared: dict[str, Any]) -> Iterator[str]:
    yield f"{'#' * (len(path) + 1)} {' '.join(path)}"
    text, _, example = command.help.partition("Example:")
    yield from _paragraphs(text)
    if subcommands := getattr(command, "commands", None):
        for name, subcommand in subcommands.items():
            yield from _command([*path, name], subcommand, shared)
        return
    yield f"```console\n{' '.join(example.split())}\n```"
    shown = [each for each in command.params if not each.hidden]
    common = {
        each.name for each in shown if each.name in shared and each.help == shared[each.name].help
    }
    if own := [each for each in shown if each.name not in common]:
        yield _table(("Argument or option", "Meaning"), map(_parameter, own))
    if common:
        yield f"It also takes {_shared_links(common, shared)}."


def _shared_links(taken: set[str], shared: dict[str, Any]) -> str:
    """Link to each group of shared options, or to single options where some are not taken."""
    links = []
    for title, names in SHARED_OPTIONS.items():
        target = f"#{title.lower().replace(' ', '-')}"
        if len(names) > 1 and taken.issuperset(names):
            links.append(f"[the {title.lower()}]({target})")
        else:
            links += [f"[`{shared[name].opts[0]}`]({target})" for name in names if name in taken]
    return " and ".join(filter(None, [", ".join(links[:-1]), links[-1]]))


def _parameter(parameter: Any) -> tuple[str, str]:
    """Describe an argument or option. Typer's own layout differs between its releases."""
    meaning = " ".join(_paragraphs(parameter.help or ""))
    if parameter.param_type_name == "argument":
        return f"`{parameter.metavar or parameter.name.upper()}`", meaning
    name = " / ".join([*parameter.opts, *parameter.secondary_opts])
    if choices := getattr(parameter.type, "choices", None):
        meaning += f" Values: {', '.join(f'`{choice}`' for choice in choices)}."
    if not parameter.is_flag:
        named = parameter.metavar and "|" not in parameter.metavar
        name += f" {parameter.metavar if named else 'VALUE'}"
        if parameter.required:
            meaning += " Required."
        elif parameter.show_default and parameter.default not in (None, "", [], ()):
            meaning += f" Default: `{parameter.default}`."
    return f"`{name}`", meaning.strip()


def api_page() -> Iterator[str]:
    public = {name: getattr(corefscope, name) for name in corefscope.__all__} | {"Notes": Notes}
    functions = {name: each for name, each in public.items() if not inspect.isclass(each)}
    yield "# The Python API"
    yield (
        "This page lists every public function and class. [Using Python](python.md) has"
        " examples, and says what the arguments `gold` and `system` accept."
    )
    yield _table(
        ("Name", "What it is or does"),
        (
            (f"[`{name}`](#{name.lower()})", _docstring(each)[0])
            for name, each in (functions | public).items()
        ),
    )
    yield "## Functions"
    for name, function in functions.items():
        yield from (f"### {name}", f"```text\n{_call(name, function)}\n```", *_docstring(function))
    yield "## Classes"
    for name in (name for name in public if name not in functions):
        yield from (f"### {name}", *_docstring(public[name]))
        members = {key: getattr(public[name], key) for key in PUBLIC_MEMBERS[name].split()}
        if members:
            rows = ((f"`{_call(k, v)}`", " ".join(_docstring(v))) for k, v in members.items())
            yield _table(("Member", "What it is or does"), rows)


def _call(name: str, member: Any) -> str:
    """A function's name with its arguments and their defaults, or a property's name alone."""
    if not inspect.isfunction(member):
        return name
    parameters = inspect.signature(member).parameters.values()
    plain = [each.replace(annotation=each.empty) for each in parameters if each.name != "self"]
    return f"{name}{inspect.Signature(plain)}"


def _docstring(member: Any) -> list[str]:
    if not member.__doc__:
        raise SystemExit(f"{member!r} is public, so it needs a docstring.")
    return _paragraphs(member.__doc__)


def glossary_page() -> Iterator[str]:
    yield "# Glossary"
    yield "The help on the dashboard's pages uses these same sentences."
    for topic, terms in TERMS.items():
        yield f"## {topic}"
        yield _table(("Term", "Meaning"), ((f"**{term}**", text) for term, text in terms.items()))


def _paragraphs(text: str) -> list[str]:
    """Put each paragraph on one line, and escape what Markdown would take for markup."""
    lines = (" ".join(each.split()) for each in re.split(r"\n\s*\n", text.strip()))
    markup = re.compile(r"`[^`]*`|[*<]")
    escaped = {"*": r"\*", "<": "&lt;"}
    return [markup.sub(lambda found: escaped.get(found[0], found[0]), line) for line in lines]


def _table(headings: tuple[str, str], rows: Iterable[tuple[str, str]]) -> str:
    lines = (" | ".join(cell.replace("|", r"\|") for cell in row) for row in rows)
    return "\n".join([f"| {' | '.join(headings)} |", "|---|---|", *(f"| {x} |" for x in lines)])


def pages() -> dict[Path, str]:
    """The text of each generated page, by its path."""
    made = {"commands.md": commands_page(), "api.md": api_page(), "glossary.md": glossary_page()}
    return {FOLDER / name: "\n\n".join([*parts, NOTICE]) + "\n" for name, parts in made.items()}


if __name__ == "__main__":
    for path, page in pages().items():
        path.write_text(page, encoding="utf-8", newline="\n")
