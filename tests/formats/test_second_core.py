"""A system's file reads the same in a second process, and nothing that goes wrong there shows."""

import os
import pickle
import sys
import threading
from unittest.mock import Mock

import pytest

from corefscope.formats import ReadOptions, read_corpus, second_core
from corefscope.problems import InputError
from corefscope.store import Store, open_inputs
from corefscope.store.opening import inputs
from support.format_samples import CONLL, SAMPLES

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux forks")


@pytest.fixture(autouse=True)
def children(monkeypatch):
    """Any file is worth a fork, on any machine. None of the children may outlive its test."""
    made, fork = [], os.fork
    monkeypatch.setattr(second_core, "SIZES", range(1 << 26))
    monkeypatch.setattr(threading, "active_count", lambda: 1)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1})
    monkeypatch.setattr(os, "fork", lambda: made.append(fork()) or made[-1])
    yield made
    for child in made:
        with pytest.raises(ChildProcessError):
            os.waitpid(child, os.WNOHANG)


def check_same(gold, system, monkeypatch):
    expected = open_inputs(gold, [str(system)])
    monkeypatch.setattr(inputs, "read_run", Mock(side_effect=AssertionError("It was read here.")))
    assert open_inputs(gold, [str(system)], may_fork=True) == expected
    return expected[1][0]


@pytest.mark.parametrize("format", SAMPLES)
def test_each_format_gives_the_same_run(format, gold, saved, monkeypatch):
    check_same(gold, saved(SAMPLES[format]), monkeypatch)


def test_warnings_come_along(gold, saved, monkeypatch):
    run = check_same(gold, saved(CONLL.removesuffix("#end document\n")), monkeypatch)
    assert [notice.code for notice in run.notices] == ["unended_document"]


@pytest.mark.parametrize("system", ["spoiled.conllu", "spoiled.txt", "spoiled.json"])
def test_zeros_gaps_and_heads_come_along(system, shared, monkeypatch):
    folder = shared("cases/czech")
    check_same(read_corpus(folder / "gold.conllu"), folder / system, monkeypatch)


@pytest.mark.parametrize("side", [0, 1])
def test_a_bad_file_gets_its_usual_error(side, saved, children):
    files = [str(saved(CONLL)), str(saved(CONLL))]
    files[side] = str(saved(CONLL.replace(" 7)\n", " -\n"), name="bad.conll"))
    with pytest.raises(InputError, match=r"bad\.conll, line 2: .*never closed"):
        open_inputs(files[0], files[1:], may_fork=True)
    assert len(children) == 1


@pytest.mark.parametrize(
    ("module", "name", "failing"),
    [
        (os, "fork", Mock(side_effect=BlockingIOError)),
        (second_core, "load", lambda *arguments, **keywords: os._exit(9)),
        (pickle, "dumps", lambda value, whole=pickle.dumps: whole(value)[:-40]),
    ],
)
def test_a_child_that_fails_leaves_the_file_to_its_parent(
    module, name, failing, gold, saved, monkeypatch
):
    monkeypatch.setattr(module, name, failing)
    assert second_core.read_both(lambda: gold, saved(CONLL), ReadOptions()) == (gold, None)
    (run,) = open_inputs(gold, [str(saved(CONLL))], may_fork=True)[1]
    assert run.entities("nw/ferry_0") == gold.documents[0].entities


def test_only_a_command_with_no_other_thread_forks(cli, saved, children, monkeypatch):
    gold, system = str(saved(CONLL)), str(saved(CONLL))
    open_inputs(gold, [system])
    assert not children
    alone = cli("score", gold, system)
    monkeypatch.setattr(threading, "active_count", lambda: 2)
    assert cli("score", gold, system) == alone
    assert len(children) == 1


def test_a_stored_runs_file_is_read_as_one_whatever_the_format(gold, saved, home, children):
    (run,) = open_inputs(gold, [str(saved(CONLL))])[1]
    Store(home).save(gold, [run])
    (file,) = (home / "runs").rglob("*.json")
    options = ReadOptions(format="markdown")
    (again,) = open_inputs(gold, [str(file)], options=options, may_fork=True)[1]
    assert again.entities("nw/ferry_0") == gold.documents[0].entities
    assert not children
