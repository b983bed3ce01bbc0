"""Notes as CSV."""

import csv
import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefscope.formats.source import open_bytes
from corefscope.notes.exchange import import_notes, notes_csv, notes_rows
from corefscope.notes.judgements import Judgement
from corefscope.notes.notebook import Notebook
from corefscope.notes.subjects import Subject
from corefscope.problems import InputError

ONE, TWO = (Subject(f"{'0' * 16}:span_error:{n:016x}", "c", "doc", "[3-4]") for n in (1, 2))


def judge(home, name):
    book = Notebook(home / name)
    book.rename_owner(name)
    return book


def exported(book):
    now = book.read()
    return notes_csv(notes_rows(now, now.subjects))


def take(book, data, name=""):
    return import_notes(book, open_bytes("notes.csv", data, 10**6), name)


@pytest.fixture
def mara(tmp_path):
    book = judge(tmp_path, "Mara")
    book.tag(ONE, "café")
    book.tag(ONE, "pronoun")
    book.note(ONE, '=1+1, "so"\nnaïve; yes')
    book.tag(TWO, "ambiguous")
    return book


@pytest.fixture
def bo(tmp_path):
    return judge(tmp_path, "Bo")


@settings(max_examples=15)
@given(st.text(st.sampled_from("'=+-@ \t\n\",;aé😀"), max_size=6))
def test_any_note_comes_back_as_it_was_and_is_no_formula(tmp_path_factory, note):
    home = tmp_path_factory.mktemp("stores")
    first, second = judge(home, "-Mara"), judge(home, "Bo")
    first.tag(ONE, "@odd")
    first.note(ONE, note)
    data = exported(first)
    cells = [cell for row in csv.reader(io.StringIO(data.decode("utf-8-sig"))) for cell in row]
    assert not any(cell.lstrip().startswith(tuple("=+-@")) for cell in cells)
    take(second, data)
    assert second.read().by_subject == {ONE.id: {"-Mara": Judgement(("@odd",), note.strip())}}


@pytest.mark.parametrize(
    ("separator", "encoding", "end"),
    [(";", "cp1252", "\r\n"), ("\t", "utf-16", "\r\n"), (",", "utf-8", "\r")],
)
def test_a_spreadsheet_may_save_it_its_own_way(mara, bo, separator, encoding, end):
    rows = [row[::-1] for row in csv.reader(io.StringIO(exported(mara).decode("utf-8-sig")))]
    out = io.StringIO()
    csv.writer(out, delimiter=separator, quoting=csv.QUOTE_ALL, lineterminator=end).writerows(rows)
    take(bo, out.getvalue().encode(encoding))
    assert bo.read().by_subject == mara.read().by_subject


def test_a_title_is_passed_over_and_a_judgement_never(mara, bo):
    heading, *rows = exported(mara).decode("utf-8-sig").split("\r\n")
    title = ['"Mara; her tags; by subject; March', ""]
    with pytest.raises(InputError, match="line 4: the row has 2 cells"):
        take(bo, "\n".join([*title, heading, "a,b"]).encode())
    with pytest.raises(InputError, match="not a file of notes"):
        take(bo, "\n".join([rows[1], heading, rows[0]]).encode())
    take(bo, "\n".join([*title, heading, *rows]).encode())
    assert bo.read().by_subject == mara.read().by_subject


def test_an_import_stands_beside_ones_own_and_a_later_one_replaces_it(mara, bo):
    bo.tag(TWO, "other")
    assert take(bo, exported(mara)).changed == 2
    assert take(bo, exported(mara) * 2).changed == 0
    mara.tag(TWO, "ambiguous", on=False)
    mara.tag(TWO, "head match")
    assert take(bo, exported(mara)).changed == 1
    tags = {name: said.tags for name, said in bo.read().by_subject[TWO.id].items()}
    assert tags == {"Bo": ("other",), "Mara": ("head match",)}
    bo.undo()
    bo.undo()
    assert bo.read().by_subject == {TWO.id: {"Bo": Judgement(("other",))}}


def test_a_backup_is_restored_after_changes_and_in_a_new_store(mara, tmp_path):
    backup, before = exported(mara), mara.read().by_subject
    mara.undo()
    mara.tag(ONE, "pronoun", on=False)
    for book in (mara, judge(tmp_path / "new", "Mara")):
        assert not take(book, backup).notices
        assert book.read().by_subject == before


def test_a_namesake_is_refused_until_a_name_is_given(mara, tmp_path):
    namesake = judge(tmp_path / "elsewhere", "Mara")
    namesake.tag(TWO, "other")
    with pytest.raises(InputError, match=r"2 judgements under your name, Mara.*--judge"):
        take(namesake, exported(mara))
    assert namesake.read().by_subject == {TWO.id: {"Mara": Judgement(("other",))}}
    take(namesake, exported(mara), "Mara")
    assert namesake.read().of(TWO.id, "Mara").tags == ("other", "ambiguous")
    namesake.undo()
    take(namesake, exported(mara), "Lind")
    assert namesake.read().of(TWO.id, "Lind").tags == ("ambiguous",)


@pytest.mark.parametrize(
    ("spoil", "line", "cause"),
    [
        (lambda text: text.replace("subject", "id"), 1, "lacks subject"),
        (lambda text: text.replace(TWO.id, "17"), 4, "'17' is not a valid subject"),
        (lambda text: text.replace(TWO.id, ONE.id), 4, "of this subject in an earlier row"),
        (lambda text: text.replace(f"{TWO.id},1", f"{TWO.id},2"), 4, "format '2'"),
        (lambda text: text[:-50], 4, "cells"),
        (lambda text: text[: text.index("naïve")], 2, "unexpected end"),
    ],
)
def test_a_spoiled_file_is_refused_whole(mara, bo, spoil, line, cause):
    with pytest.raises(InputError, match=cause) as refusal:
        take(bo, spoil(exported(mara).decode("utf-8-sig")).encode())
    assert refusal.value.line == line
    assert bo.read().by_subject == {}
