"""A script written against the commands of 1.0."""

import json
import re
import zipfile
from pathlib import Path

import pytest

from promises.recording import among, figures

COMMANDS = [
    *"dashboard score errors compare export convert fetch list train predict".split(),
    *("import corpus", "import run", "remove corpus", "remove run", "convert-checkpoint"),
    *("lab run", "lab show", "lab confusion"),
]
READING = "--format jsonlines --gold-format jsonlines --offsets words --lenient --runs store"
FORMATS = (
    "conll corefud stanza jsonlines bert s2e wl-coref fastcoref maverick allennlp corenlp spacy"
    " preco huggingface"
)


@pytest.fixture
def run(cli, released):
    def succeed(line):
        status, out, err = cli(*line.split())
        assert status == 0, err
        return out

    return succeed


@pytest.mark.parametrize("command", COMMANDS)
def test_the_flags_and_their_choices(command, run, promised):
    options = run(f"{command} --help").partition("\nOptions:")[2]
    found = re.findall(r"(?:^  | / )(--[\w-]+)", options, re.MULTILINE)
    for flag, choices in re.findall(r"^  (--[\w-]+) <([\w-]+\|.*?)>", options, re.MULTILINE):
        found += [f"{flag} {choice}" for choice in choices.split("|")]
    promised(f"{command} --help", among(found))


def test_the_version(run):
    assert re.match(r"corefscope \d+\.\d+", run("--version"))


@pytest.mark.parametrize(
    "line",
    [
        "score sample roberta-base",
        "score sample roberta-base --by genre",
        "errors sample bert-base --list",
        "compare sample bert-base roberta-base --samples 200 --seed 1",
        "compare toy:dev tiny made-up --no-gold",
        "score toy:dev made-up --by document --singletons keep",
        "score toy:dev made-up --by length --singletons drop",
        f"score dev.jsonlines broken.jsonlines {READING}",
        f"errors dev.jsonlines broken.jsonlines --singletons keep --syntax words {READING}",
        f"compare dev.jsonlines broken.jsonlines dev.jsonlines --syntax words {READING}",
        f"lab confusion dev.jsonlines broken.jsonlines {READING}",
    ],
)
def test_the_json(line, run, promised):
    promised(f"{line} --json", json.loads(run(f"{line} --json")))


@pytest.mark.parametrize(
    "line",
    [
        "score sample roberta-base",
        "errors sample roberta-base",
        "compare sample bert-base roberta-base --samples 200",
    ],
)
def test_the_printed_figures(line, run, promised):
    promised(line, figures(re.sub(r"corefscope:\S+", "", run(line))))


@pytest.mark.parametrize("name", FORMATS.split())
def test_the_names_of_the_formats(name, cli, released):
    """A known format reads the file or blames it. An unknown one never gets that far."""
    score = ("score", "dev.jsonlines", "system.jsonlines", "--format")
    status, _, err = cli(*score, name)
    assert status == 0 or "system.jsonlines" in err
    assert "system.jsonlines" not in cli(*score, "nonesuch").err


@pytest.mark.parametrize(
    "line",
    [
        "score dev.jsonlines broken.jsonlines",
        "errors sample nonesuch",
        "compare sample bert-base nonesuch",
        "export toy:dev tiny --out dev.jsonlines",
        "convert toy --out dev.jsonlines",
        "fetch nonesuch --overwrite --runs store",
        "import corpus dev.jsonlines --name toy",
        "list nonesuch",
        "remove corpus toy",
        "lab show nonesuch",
    ],
)
def test_bad_input_ends_with_status_2(line, cli, released):
    status, _, err = cli(*line.split())
    assert status == 2
    assert err


def test_warnings_go_to_standard_error(cli, released):
    status, out, err = cli("score", "dev.jsonlines", "broken.jsonlines", "--lenient")
    assert status == 0
    assert "broken.jsonlines" in err
    assert err.strip() not in out


def test_export(run, promised):
    export = "export toy:dev tiny made-up --singletons drop --syntax words --overwrite --out"
    for out in ("report.html", "report.xlsx", "report.tex", "tables"):
        run(f"{export} {out}")
    promised("CSV files", among(file.name for file in Path("tables").iterdir()))
    promised("table-4-1.csv", figures(Path("tables/table-4-1.csv").read_text(encoding="utf-8")))
    f1 = json.loads(run("score toy:dev made-up --singletons drop --json"))["conll_f1"]
    for out in ("report.html", "report.tex"):
        assert f"{100 * f1:.1f}" in Path(out).read_text(encoding="utf-8")
    with zipfile.ZipFile("report.xlsx") as book:
        sheets = re.findall(r'<sheet name="([^"]*)"', book.read("xl/workbook.xml").decode())
    promised("sheets", among(sheets))


@pytest.mark.parametrize("to", ["conll", "corefud", "jsonlines"])
def test_convert(to, run, promised):
    run(f"convert broken.jsonlines --gold dev.jsonlines --to {to} --side system --out a {READING}")
    text = Path("a").read_text(encoding="utf-8")
    lines = text.splitlines()
    promised(f"converted to {to}", [*map(json.loads, lines)] if to == "jsonlines" else lines)


def test_import_list_and_remove(run, promised):
    def listed():
        found = json.loads(run("list mine --json --runs other"))
        return found | {kind: {x["name"]: x for x in found[kind]} for kind in ("corpora", "runs")}

    run(
        "import corpus --name mine --split train=train.jsonlines --split dev=dev.jsonlines"
        " --conventions gum --credit Us --format jsonlines --lenient --overwrite --runs other"
    )
    run(
        "import run broken.jsonlines --corpus mine:dev --name ours --model Ours --encoder bert"
        " --fine-tuned --segment-length 128 --training-data mine:train --training-conventions gum"
        " --seed 1 --oracle mentions --format jsonlines --offsets words --lenient --runs other"
    )
    promised("list --json", listed())
    run("remove run ours --corpus mine:dev --runs other")
    assert not listed()["runs"]
    run("remove corpus mine --with-runs --runs other")
    assert "mine" not in run("list --runs other")
