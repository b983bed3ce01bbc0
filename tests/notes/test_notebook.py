"""Nothing that was confirmed is lost."""

import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from corefscope.notes import journal
from corefscope.notes.judgements import Judgement
from corefscope.notes.notebook import Notebook
from corefscope.notes.subjects import Subject
from corefscope.problems import CorefscopeError

PATIENCE = 120
TEXT = "0" * 16
SUBJECT = Subject(f"{TEXT}:span_error:{1:016x}", "corpus", "doc", "[0-1] [1-1]")

# Writes notes until it is done or refused, and prints each number once it is confirmed.
WRITER = """
import itertools, pathlib, resource, sys
from corefscope.notes.notebook import Notebook
from corefscope.notes.subjects import Subject
from corefscope.problems import CorefscopeError

home, name, count, room = sys.argv[1:]
if room:
    resource.setrlimit(resource.RLIMIT_FSIZE, (int(room), int(room)))
book = Notebook(pathlib.Path(home))
try:
    for number in range(int(count)):
        book.note(Subject(f"{name}:span_error:{number}", "", "", ""), f"{number} " * 900)
        book.tag(Subject("shared:span_error:0", "", "", ""), f"{name} {number}")
        print(number, flush=True)
except CorefscopeError as error:
    sys.exit(error.message)
"""


def writer(home, name, count, room=""):
    command = [sys.executable, "-B", "-c", WRITER, str(home), name, str(count), str(room)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)


def assert_holds(home, name, confirmed):
    now = Notebook(home).read()
    assert confirmed
    for number in map(int, confirmed):
        assert now.of(f"{name}:span_error:{number}").note == (f"{number} " * 900).strip()
        assert f"{name} {number}" in now.of("shared:span_error:0").tags
    with closing(sqlite3.connect(home / "notes.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


@pytest.fixture
def book(tmp_path):
    return Notebook(tmp_path)


def test_two_processes_lose_nothing(tmp_path):
    writers = {name: writer(tmp_path, name, 15) for name in ("one", "two")}
    said = {name: process.communicate(timeout=PATIENCE) for name, process in writers.items()}
    for name, (out, err) in said.items():
        assert (len(out.split()), err) == (15, "")
        assert_holds(tmp_path, name, out.split())


def test_a_kill_loses_nothing_that_was_confirmed(tmp_path, book):
    with writer(tmp_path, "killed", 1000) as process:
        confirmed = [process.stdout.readline() for _ in range(10)]
        while not (tmp_path / "notes.sqlite-journal").exists() and process.poll() is None:
            pass  # Until it is in the middle of a write.
        process.kill()
        confirmed += process.stdout.read().split()
    assert process.returncode == -signal.SIGKILL
    assert_holds(tmp_path, "killed", confirmed)
    assert book.tag(SUBJECT, "afterwards")


def test_a_disk_that_fills_up_is_said_and_loses_nothing(tmp_path, book):
    out, err = writer(tmp_path, "full", 1000, room=100_000).communicate(timeout=PATIENCE)
    assert err.startswith("Cannot write the notes in")
    assert "Nothing was changed." in err
    assert_holds(tmp_path, "full", out.split())
    assert book.tag(SUBJECT, "afterwards")


def test_reading_makes_no_file(tmp_path, book):
    assert book.read().by_subject == {}
    assert book.undo() == "There is nothing to undo."
    assert list(tmp_path.iterdir()) == []


def test_undo_goes_back_step_by_step(book):
    book.tag(SUBJECT, "Mine")
    book.note(SUBJECT, "first")
    book.note(SUBJECT, "second")
    book.tag(SUBJECT, "mine", on=False)
    states = []
    for _ in range(5):
        states.append(book.read().of(SUBJECT.id)[:2])
        book.undo()
    mine = ("Mine",)
    assert states == [((), "second"), (mine, "second"), (mine, "first"), (mine, ""), ((), "")]


def test_a_step_that_is_sent_again_is_made_once_and_undone_alone(book):
    assert book.tag(SUBJECT, "pronoun", step="one")
    book.tag(SUBJECT, "pronoun", on=False)
    assert not book.tag(SUBJECT, "pronoun", step="one")
    book.tag(SUBJECT, "other", step="three")
    book.tag(SUBJECT, "ambiguous", step="four")
    book.undo("three")
    book.undo("three")
    assert book.read().of(SUBJECT.id).tags == ("ambiguous",)


def test_an_edit_replaces_only_the_note_that_was_seen(book):
    book.note(SUBJECT, "one", seen="")
    book.note(SUBJECT, "two", seen="")
    assert book.read().of(SUBJECT.id) == Judgement(note="one\ntwo")
    book.note(SUBJECT, "three", seen="one\ntwo")
    assert book.read().of(SUBJECT.id) == Judgement(note="three")


def test_a_hidden_tag_frees_its_key_and_stays_on_its_errors(book):
    book.tag(SUBJECT, "pronoun")
    book.withdraw("pronoun")
    now = book.read()
    assert now.offered[0] == "exact match"
    assert now.of(SUBJECT.id).tags == ("pronoun",)


@pytest.mark.parametrize("tag", ["", "  ", "a;b", "x" * 61])
def test_a_tag_that_no_file_could_hold_is_refused(book, tag):
    with pytest.raises(CorefscopeError, match="A tag"):
        book.tag(SUBJECT, tag)


def test_it_says_what_is_kept(book):
    book.tag(SUBJECT, "pronoun")
    assert book.kept([TEXT]).startswith("The notes on 1 error are kept")
    assert book.kept(["another"]) == ""


def test_a_later_format_is_refused_and_untouched(book, monkeypatch):
    book.tag(SUBJECT, "pronoun")
    before = book.journal.path.read_bytes()
    monkeypatch.setattr(journal, "FORMAT_VERSION", 0)
    with pytest.raises(CorefscopeError, match="have format 1"):
        book.note(SUBJECT, "more")
    assert book.journal.path.read_bytes() == before


def test_a_damaged_file_is_named_and_untouched(book):
    book.journal.path.write_bytes(b"something else " * 100)
    with pytest.raises(CorefscopeError, match=r"notes.sqlite: file is not a database. Restore"):
        book.note(SUBJECT, "more")
    assert book.journal.path.read_bytes() == b"something else " * 100


def test_format_1_opens(book):
    """Written out, since it stands for what users have stored."""
    with closing(sqlite3.connect(book.journal.path)) as db:
        db.executescript(f"""
            CREATE TABLE steps (id TEXT PRIMARY KEY, summary, time, undone INTEGER DEFAULT 0);
            CREATE TABLE entries (step, judge, subject, field, name, value);
            CREATE TABLE subjects (id TEXT PRIMARY KEY, corpus, document, mentions);
            INSERT INTO steps VALUES ('s', 'a tag', '', 0), ('t', 'a note', '', 1);
            INSERT INTO entries VALUES ('s', '', '', 'judge', '', 'Mara'),
                ('s', '', '{SUBJECT.id}', 'tag', 'mine', 'yes'),
                ('s', 'Bo', '{SUBJECT.id}', 'note', '', 'his'),
                ('t', '', '{SUBJECT.id}', 'note', '', 'undone');
            INSERT INTO subjects VALUES {tuple(SUBJECT)};
            PRAGMA user_version = 1;
        """)
    now = book.read()
    assert now.subjects == [SUBJECT]
    assert now.by_subject[SUBJECT.id] == {"Mara": Judgement(("mine",)), "Bo": Judgement(note="his")}
