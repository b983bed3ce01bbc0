"""The manual is true: its examples run, and its links, paths and names lead somewhere.

Each page's `python` blocks and the `corefscope` lines of its `sh` blocks run in order, in an empty
folder with an empty store. What needs a download, a server or the reader's own files is in a
`console` or `pycon` block, where the commands' options are still checked. In the tutorial and the
guides, a `text` block shows what the commands just before it print.
"""

import pkgutil
import re
import shlex
from pathlib import Path

import pytest
import typer

from corefscope.cli.main import build_app
from corefscope.version import VERSION

ROOT = Path(__file__).resolve().parents[2]
REFERENCE = ROOT / "docs" / "reference"
MANUAL = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *MANUAL]
PACKAGES = [ROOT / "engine" / "corefscope", ROOT / "dashboard" / "corefscope_dashboard"]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)

every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def read(page):
    return page.read_text(encoding="utf-8")


def spans(page, pattern):
    """The page's inline code that is wholly of this pattern."""
    found = re.findall(r"`([^`]+)`", BLOCK.sub("", read(page)))
    return [span for span in found if re.fullmatch(pattern, span)]


def commands(block):
    lines = (line.removeprefix("$ ") for line in block.replace("\\\n", " ").splitlines())
    return [
        shlex.split(line, comments=True)[1:] for line in lines if line.startswith("corefscope ")
    ]


def help_examples(command, path=()):
    """The example in the help of a command, and of each of its subcommands."""
    example = shlex.split(command.help.partition("Example:")[2])
    assert example[: len(path) + 1] == ["corefscope", *path], f"{path} has no example of its own"
    yield example[1:]
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from help_examples(subcommand, (*path, name))


@pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if re.search(r"```python|```sh\n[^`]*^corefscope ", read(page), re.M)],
    ids=lambda page: page.name,
)
def test_the_examples_run(page, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names, printed = {}, ""
    for language, block in BLOCK.findall(read(page)):
        if language == "python":
            exec(compile(block, page.name, "exec"), names)
        elif language == "sh":
            printed = ""
            for arguments in commands(block):
                outcome = cli(*arguments)
                assert outcome.status == 0, f"corefscope {shlex.join(arguments)}\n{outcome.err}"
                printed += outcome.out
        elif language == "text" and page in MANUAL and page.parent != REFERENCE:
            shown = [line.split() for line in block.splitlines() if line != "..."]
            lines = [line.split() for line in printed.splitlines()]
            assert [line for line in shown if line not in lines] == []


def test_the_examples_that_cannot_run_use_real_commands_and_options():
    root = typer.main.get_command(build_app([]))
    blocks = [block for page in PAGES for _, block in BLOCK.findall(read(page))]
    examples = [arguments for block in blocks for arguments in commands(block)]
    assert len(examples) > 20
    for arguments in examples + list(help_examples(root)):
        command, rest = root, list(arguments)
        while hasattr(command, "commands") and not rest[0].startswith("-"):
            command = command.commands[rest.pop(0)]
        known = {name for option in command.params for name in option.opts + option.secondary_opts}
        used = {word.split("=")[0] for word in rest if word.startswith("--")}
        assert used <= known | {"--help"}, arguments


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]+`", "", BLOCK.sub("", read(page)))
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose):
        file, _, anchor = target.partition("#")
        path = page.parent / file if file else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(path)), re.MULTILINE)
            slugs = {re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings}
            assert anchor in slugs, target


def test_the_index_links_to_every_page():
    index = ROOT / "docs" / "index.md"
    paths = [page.relative_to(index.parent).as_posix() for page in MANUAL if page != index]
    assert [path for path in paths if f"({path})" not in read(index)] == []


@every_page
def test_the_source_paths_exist(page):
    """A path that starts with a folder of the repository, or of a package, must be there."""
    roots = [ROOT, *PACKAGES]
    folders = {path.name for root in roots for path in root.iterdir() if path.is_dir()}
    for name in spans(page, r"[\w./-]+\.py|[\w.-]+/[\w./-]*"):
        first, *rest = Path(name).parts
        if name.endswith(".py") and not rest:
            assert any(any(root.rglob(name)) for root in [*PACKAGES, ROOT / "scripts"]), name
        elif name.endswith(".py") or (first in folders and not first.startswith(".venv")):
            assert any((root / name).exists() for root in roots), name


@every_page
def test_dotted_names_are_real_code(page):
    for name in spans(page, r"\w+(?:\.\w+)+"):
        first = name.partition(".")[0]
        for package in PACKAGES:
            is_module = (package / first).is_dir() or (package / f"{first}.py").exists()
            if is_module and not name.endswith((".py", ".json", ".toml", ".md")):
                assert pkgutil.resolve_name(f"{package.name}.{name}"), name


def test_the_map_of_the_papers_names_code():
    names = spans(REFERENCE / "papers.md", r"\w+(?:\.\w+)+")
    assert len(names) > 20
    assert [name for name in names if not (PACKAGES[0] / name.partition(".")[0]).is_dir()] == []


def test_the_citation_is_of_this_version():
    assert f"\nversion: {VERSION}\n" in read(ROOT / "CITATION.cff")
