"""The names that `corefscope` exports, on a case small enough to work out by hand."""

import json
import re
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

import corefscope
from corefscope import CorefscopeError, CorefscopeWarning

# Words:      0      1      2      3    4      5        6      7    8      9      10
SENTENCES = [["Ada", "met", "Tom", "."], ["She", "liked", "him", "."], ["He", "left", "."]]
ADA, TOM, SHE, HIM, HE = [0, 0], [2, 2], [4, 4], [6, 6], [8, 8]
GOLD = [{"doc_key": "a:b", "sentences": SENTENCES, "clusters": [[ADA, SHE], [TOM, HIM, HE]]}]
RIGHT = [{"doc_key": "a:b", "predicted_clusters": [[ADA, SHE], [TOM, HIM, HE]]}]
WRONG = [{"doc_key": "a:b", "predicted_clusters": [[ADA, SHE, HE], [TOM, HIM]]}]


@pytest.fixture
def both(home):
    systems = {"right": RIGHT, "wrong": WRONG}
    return corefscope.evaluate_all(gold=GOLD, systems=systems, syntax="words")


def test_every_exported_name_exists_and_no_other():
    assert all(getattr(corefscope, name).__name__ == name for name in corefscope.__all__)
    assert dir(corefscope) == sorted(corefscope.__all__)
    with pytest.raises(AttributeError, match="no attribute 'score'"):
        corefscope.score  # noqa: B018


def test_scoring_from_python_loads_nothing_heavy(home):
    program = (
        f"import corefscope, sys; e = corefscope.evaluate(gold={GOLD}, system={WRONG});"
        "print(e.conll_f1, {'pandas', 'spacy', 'torch', 'streamlit', 'plotly'} & set(sys.modules))"
    )
    out = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout
    score, loaded = out.split(maxsplit=1)
    assert float(score) == pytest.approx((2 / 3 + 11 / 15 + 4 / 5) / 3)
    assert loaded.strip() == "set()"


def test_scores_are_those_worked_out_by_hand(both):
    f1 = both[1].scores().set_index("metric")["f1"]
    assert f1[["muc", "b_cubed", "ceaf_e"]].tolist() == pytest.approx([2 / 3, 11 / 15, 4 / 5])
    assert [each.run.name for each in both] == ["right", "wrong"]
    assert both[0].conll_f1 == 1


def test_files_and_dictionaries_give_the_same(both, tmp_path):
    paths = tmp_path / "gold.jsonl", tmp_path / "system.jsonl"
    for path, records in zip(paths, (GOLD, WRONG), strict=True):
        path.write_text(json.dumps(records[0]), encoding="utf-8")
    from_files = corefscope.evaluate(gold=paths[0], system=str(paths[1]), syntax="words")
    assert from_files.scores().equals(both[1].scores())
    assert from_files.signature == both[1].signature


def test_arrays_and_sets_are_read_as_lists(both):
    clusters = [np.array([ADA, SHE, HE]), {tuple(TOM), tuple(HIM)}]
    system = [{"doc_key": "a:b", "predicted_clusters": clusters}]
    assert corefscope.evaluate(gold=GOLD, system=system).conll_f1 == both[1].conll_f1


def test_gold_and_system_cannot_be_given_by_position():
    with pytest.raises(TypeError):
        corefscope.evaluate(GOLD, WRONG)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        ([[ADA, SHE]], "one dictionary per document"),
        ([{"doc_key": "a:b", "predicted_clusters": [[ADA, [9, 11]]]}], "line 1.*outside"),
        ([{"doc_key": "a:b", "predicted_clusters": object()}], "of type object"),
        ([], "not an empty list"),
        (["one.conll", "two.conll"], "use `evaluate_all"),
        ("no-such-run", "not a file or a folder"),
    ],
)
def test_a_bad_system_gets_a_message(home, system, message):
    with pytest.raises(CorefscopeError, match=message):
        corefscope.evaluate(gold=GOLD, system=system)


def test_what_a_command_would_warn_of_is_a_warning(home):
    repeated = [{"doc_key": "a:b", "predicted_clusters": [[ADA, SHE], [TOM, HIM, SHE]]}]
    with pytest.warns(CorefscopeWarning, match="repeated span") as caught:
        corefscope.evaluate(gold=GOLD, system=repeated)
    assert caught[0].filename == __file__


def test_compare_is_b_minus_a(home):
    found = corefscope.compare(gold=GOLD, a=RIGHT, b=WRONG, syntax="words").conll_f1
    assert found.difference == pytest.approx((2 / 3 + 11 / 15 + 4 / 5) / 3 - 1)


def test_a_breakdown_has_the_runs_side_by_side(both):
    counts = corefscope.breakdown(both, "4.1")
    assert counts["right"].to_numpy().sum() == 0
    assert counts.loc["Conflated entities", "wrong"].item() == 1
    assert corefscope.breakdown(both, "3.1")["Mentions"].item() == 5
    assert corefscope.breakdown(both, "3.2").loc["wrong", ("MUC", "F1")] == pytest.approx(2 / 3)
    assert set(corefscope.breakdown(both, "4.11")["run"]) == {"wrong"}
    with pytest.raises(CorefscopeError, match=r"Choose from: '3\.1', '3\.2', '4\.1'"):
        corefscope.breakdown(both, 4.10)


def test_tables_are_the_sheets_of_the_workbook(both, tmp_path):
    tables = corefscope.tables(both)
    (path,) = corefscope.export(both, tmp_path / "all.xlsx")
    sheets = openpyxl.load_workbook(path, read_only=True).sheetnames
    assert {name for name in tables if re.fullmatch(r"Table 4\.\d+( shares)?", name)} <= set(sheets)
    assert tables["Table 4.1"].loc["Total", ("wrong", "Errors")] == 2


def test_tables_has_what_only_the_pages_show_and_the_export_does_not(both, tmp_path):
    tables = corefscope.tables(both)
    (path,) = corefscope.export(both, tmp_path / "all.xlsx")
    sheets = openpyxl.load_workbook(path, read_only=True).sheetnames
    assert {"Documents", "Entities"} <= tables.keys() - set(sheets)
    assert tables["Table 4.1, as in the thesis"].loc["Total", "wrong"] == 2
    scores = tables["Table 3.2, as in the thesis"]["CoNLL", "F1"]
    assert scores.tolist() == pytest.approx([100 * each.conll_f1 for each in both])
    assert (tables["Errors"]["Run"] == "wrong").sum() == 2
    assert len(tables["Entities"]) == 2 * sum(map(len, both[0].gold_entities.values()))
    assert tables["Table 4.1 published"].loc["Conflated entities"].tolist() == [1103, 1048]


def test_runs_that_were_not_scored_alike_are_refused(both):
    kept = corefscope.evaluate(gold=GOLD, system=WRONG, singletons="keep", syntax="words")
    with pytest.raises(CorefscopeError, match="not scored alike"):
        corefscope.tables([both[0], kept])


def test_an_error_opens_in_its_document(both):
    error = both[1].errors(type="conflated_entities", entity_types=False).iloc[0]
    assert error.text == "He"
    view = corefscope.show(both, error=error.id)
    assert view.payload["address"] == {"error": "a:b:conflated_entities:8-8"}
    assert "liked" in view._repr_html_()
    by_row = corefscope.show(both, both[0].gold.documents[0], error=error)
    assert by_row.payload["address"] == {"error": "a:b:conflated_entities:8-8@wrong"}


@pytest.mark.parametrize(
    ("misuse", "message"),
    [
        (lambda e: e.errors(type="conflated"), "Choose from: span_error, conflated_entities"),
        (lambda e: e.errors(not_mention_type=["name", "pronouns"]), "mention_type 'pronouns'"),
        (lambda e: e.errors(document="a"), "Unknown document 'a'. Choose from: a:b"),
        (lambda e: e.errors(genre="News"), "Unknown genre 'News'"),
        (lambda e: corefscope.show(e, 0), "by its key, such as 'a:b'"),
        (lambda e: corefscope.show(e, "a:b:conflated_entities:8-8"), "id as `error=`"),
        (lambda e: corefscope.show(e, error=0), "one row of the error table"),
        (lambda e: corefscope.show(e, error=e.errors()), "one row of the error table"),
        (lambda e: corefscope.show(e, error="x"), "There is no error 'x'"),
        (lambda e: corefscope.show_entities(e.gold, e), "Give a Corpus and Runs"),
        (lambda e: corefscope.confusion_index([e]), "Give one evaluation"),
        (lambda e: corefscope.evaluate(gold=e.run, system=e.gold), "not a value of type Run"),
        (lambda e: corefscope.evaluate(gold=GOLD, system=WRONG, offsets="chars"), "auto, words"),
        (lambda e: corefscope.load_corpus("Ada met Tom."), r"load_corpus\(text="),
        (lambda e: corefscope.load_corpus("Ada met Tom. " * 500), r"load_corpus\(text="),
    ],
)
def test_a_slip_gets_a_message_and_never_an_empty_table(both, misuse, message):
    with pytest.raises(CorefscopeError, match=message):
        misuse(both[1])


def test_a_condition_may_be_a_generator(both):
    assert len(both[1].errors(type=(kind for kind in ["divided_entity"]))) == 1


def test_a_tilde_is_the_home_folder(both, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path / "me"))
    corefscope.show(both).save("~/new/view.html")
    assert "liked" in (tmp_path / "me/new/view.html").read_text(encoding="utf-8")
    (tmp_path / "me/gold.jsonl").write_text(json.dumps(GOLD[0]), encoding="utf-8")
    assert corefscope.evaluate(gold="~/gold.jsonl", system=RIGHT).conll_f1 == 1


def test_a_run_is_not_drawn_on_another_text(both):
    text = corefscope.load_corpus(text="Ada met Tom. She left.")
    assert text.documents[0].words == ("Ada", "met", "Tom", ".", "She", "left", ".")
    assert "liked" in corefscope.show_entities(both[0].gold, both[0].run, both[1].run).html()
    with pytest.raises(CorefscopeError, match="not made on the text"):
        corefscope.show_entities(text, both[0].run)


def test_the_confusion_index_of_any_run(home):
    gold = [GOLD[0] | {"clusters": [[ADA], [SHE], [TOM, HIM, HE]]}]
    system = [{"doc_key": "a:b", "predicted_clusters": [[TOM, SHE, HIM]]}]
    row = corefscope.confusion_index(corefscope.evaluate(gold=gold, system=system)).iloc[0]
    assert row["overall.index"] == pytest.approx((1 / 2) / (2 / 3))
