import subprocess
import sys

import numpy as np
import pytest

import corefscope
from corefscope import CorefscopeError

TEXT = "  Zoë’s ferry sank.\r\nShe’d sold it."
IN_CHARACTERS = [[(2, 7), (21, 24)], [(2, 13), (32, 34)]]
IN_WORDS = (((0, 1), (5, 5)), ((0, 2), (8, 8)))
TOKENS = ["Zoë", "’s", "ferry", "sank", ".", "She", "’d", "sold", "it", "."]


def predict(function, text=TEXT):
    return corefscope.predict(corefscope.load_corpus(text=text), model=function)


@pytest.mark.parametrize(
    "result",
    [
        IN_CHARACTERS,
        np.array(IN_CHARACTERS),
        {"clusters": IN_CHARACTERS},
        {"tokens": TOKENS, "clusters_token_offsets": IN_WORDS},
        {"sentences": [TOKENS], "predicted_clusters": IN_WORDS},
        "[[Zoë’s](#cluster_0) ferry](#cluster_1) sank. [She](#cluster_0)’d sold [it](#cluster_1).",
    ],
    ids=["offsets", "array", "clusters", "Maverick", "e2e", "marks"],
)
def test_every_kind_of_result_gives_the_same_run(result):
    given = []
    run = predict(lambda texts: given.extend(texts) or [result])
    assert given == [TEXT]
    assert run.entities("text") == IN_WORDS
    assert not run.warnings
    assert run.provenance.words_per_second > 0


def test_a_text_without_entities_may_come_first():
    run = predict(lambda texts: [[], IN_CHARACTERS], ["Nothing here.", TEXT])
    assert [run.entities("0"), run.entities("1")] == [(), IN_WORDS]


@pytest.mark.parametrize(
    ("function", "cause"),
    [
        (lambda texts: [], "given 1 text and returned 0 results"),
        (lambda texts: None, "returned a NoneType"),
        (lambda texts: [None], "returned a NoneType for text"),
        (lambda texts: [[[(2, 7), (21, 99)]]], "Result 1.*outside the 35 characters"),
        (lambda texts: 1 / 0, r"test_function.py, line \d+: ZeroDivisionError"),
    ],
)
def test_a_faulty_function_is_named_with_its_fault(function, cause):
    with pytest.raises(CorefscopeError, match=cause):
        predict(function)


@pytest.mark.parametrize(
    ("model", "cause"),
    [
        ("python:json", "names no function"),
        ("python:json:absent", "no function 'absent'"),
        ("python:absent_module:f", "No module named 'absent_module'"),
    ],
)
def test_a_name_of_no_function(model, cause, cli):
    assert cause in cli("predict", "sample", "--model", model).err


def test_a_file_in_the_current_folder_runs_without_torch(tmp_path, home):
    (tmp_path / "mine.py").write_text(f"def find(texts): return [{IN_CHARACTERS}]")
    (tmp_path / "story.txt").write_bytes(TEXT.encode())
    script = "import sys; sys.modules['torch'] = None; from corefscope.cli.main import main; main()"
    command = [
        sys.executable,
        "-P",
        "-c",
        script,
        "predict",
        "story.txt",
        "--model=python:mine:find",
    ]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "Found 2 entities with 4 mentions" in done.stdout, done.stderr


@pytest.mark.parametrize("text", [[], ["A text.", 3], 3, b"A text."])
def test_what_is_no_text(text):
    with pytest.raises(CorefscopeError, match="string"):
        corefscope.load_corpus(text=text)


def talkative(texts):
    print("Loading the weights")
    return [[[(0, 3), (9, 12)]] for _ in texts]


def quitting(texts):
    raise SystemExit(0)


def test_a_function_that_prints_or_exits_does_not_spoil_the_output(cli, tmp_path):
    (story := tmp_path / "story.txt").write_text("Ida said she left.")
    result = cli("resolve", story, "--model", f"python:{__name__}:talkative")
    assert (result.out, result.err) == ("Ida said Ida left.", "Loading the weights\n")
    result = cli("resolve", story, "--model", f"python:{__name__}:quitting")
    assert result.status == 2
    assert "SystemExit" in result.err
