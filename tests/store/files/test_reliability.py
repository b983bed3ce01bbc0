"""Kills, full disks and rival writers, with real processes."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from corefscope.problems import CorefscopeError, Notice
from corefscope.store import Store
from corefscope.store.files import locking
from support.accidents import full_disk, halted_while_writing, start
from support.stores import contents, lines_of, own, small_corpus, small_run, write


@pytest.mark.parametrize("what", [("corpus", "--name", "mine"), ("run", "--corpus", "mine")])
def test_a_killed_import_leaves_the_store_as_it_was(store, tmp_path, what):
    store.save_run(small_run("new"))
    before, stamp = contents(store.home), store.stamp()
    file = write(tmp_path / "new.jsonl", lines_of("goat", "ferry"))
    with halted_while_writing("import", *what, file, "--overwrite"):
        assert len(contents(store.home)) == len(before) + 1
        assert store.load_run("new", "mine") == small_run("new")  # Readers do not wait.
    assert store.stamp() == stamp
    with locking.writing(store.home):  # The next writer gets the lock, and tidies up.
        assert contents(store.home) == before


def test_a_full_disk_leaves_the_store_as_it_was(store):
    before = contents(store.home)
    larger = small_corpus(credit="x" * 3000)
    with full_disk(2000), pytest.raises(CorefscopeError, match=r"Cannot write .*mine\.json"):
        store.save_corpus(larger, overwrite=True)
    assert contents(store.home) == before


def test_a_disk_that_fills_at_the_last_run_stores_neither_corpus_nor_runs(store):
    before = contents(store.home)
    runs = [small_run("a"), small_run("b", notices=(Notice("long", "x" * 3000),))]
    with full_disk(2000), pytest.raises(CorefscopeError, match=r"Cannot write .*b\.json"):
        store.save(small_corpus(credit="new"), runs, overwrite=True)
    assert contents(store.home) == before


def test_a_store_that_cannot_be_made_says_how_to_choose_another(tmp_path):
    with pytest.raises(CorefscopeError, match="COREFSCOPE_HOME or --runs chooses another"):
        Store(write(tmp_path / "a file", "") / "store").save_corpus(small_corpus())


def test_of_two_processes_that_want_one_name_one_is_told(store, tmp_path):
    keys = ["goat", "ferry"]
    # Without the lock, both would pass the check for the name while the other one writes.
    slowly = (
        "import time, filelock, corefscope.store.opening.importing\n"
        "os.fsync = lambda _: time.sleep(0.3)\n"
        "print(flush=True), input()"
    )
    files = [write(tmp_path / f"{key}.jsonl", lines_of(key)) for key in keys]
    rivals = [start(slowly, "import", "corpus", file, "--name", "same") for file in files]
    for rival in rivals:
        rival.stdout.readline()
    with ThreadPoolExecutor() as pool:
        errors = list(pool.map(lambda rival: rival.communicate("\n")[1], rivals))
    statuses = [rival.returncode for rival in rivals]
    assert sorted(statuses) == [0, 2]
    assert "The corpus same exists already" in errors[statuses.index(2)]
    assert list(store.load_corpus("same").by_key) == [keys[statuses.index(0)]]


def test_tabs_that_write_at_once_all_succeed(store):
    names = [f"run-{number}" for number in range(6)]
    with ThreadPoolExecutor(len(names)) as pool:
        list(pool.map(lambda name: Store().save_run(small_run(name)), names))
    assert own(store.runs()) == names


def test_a_writer_that_waits_in_vain_is_told_why(store, tmp_path, monkeypatch):
    monkeypatch.setattr(locking, "PATIENCE_SECONDS", 0.05)
    with (
        halted_while_writing("import", "corpus", write(tmp_path / "new.jsonl", lines_of())),
        pytest.raises(CorefscopeError, match="Another process has been writing"),
    ):
        store.save_run(small_run())
    store.save_run(small_run())
