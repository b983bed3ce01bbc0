import io
import re
import shutil
import subprocess
import zipfile
from dataclasses import replace

import openpyxl
import pandas as pd
import pytest

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import Weights
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Prediction, Provenance, Run
from corefscope.options import Scoring
from corefscope.report.writers.compared import comparisons
from corefscope.report.writers.contents import every_table
from corefscope.report.writers.parts import Focus
from corefscope.report.writers.whole import csv_files, export, whole_file
from support.awkward import TEXTS, awkward_evaluations, awkward_inputs, write_jsonlines
from support.clusterings import evaluations_of

EVERY_DOCUMENT = Scoring(syntax="words", documents="all")
THESIS_TABLES = ("3.1", "3.2", "4.1", "4.3", "4.5", "4.6", "4.8", "4.9", "4.10", "4.12")


@pytest.fixture(scope="module")
def evaluations():
    return awkward_evaluations()


@pytest.fixture
def files(tmp_path):
    gold, runs = awkward_inputs()
    return [
        write_jsonlines(tmp_path / f"{name}.jsonlines", gold, run)
        for name, run in zip(("gold", "a", "b"), (None, *runs), strict=True)
    ]


def test_the_workbook_has_every_table_and_every_error(evaluations):
    book = openpyxl.load_workbook(io.BytesIO(whole_file(evaluations, ".xlsx")))
    for number in THESIS_TABLES:
        assert any(re.match(rf"Table {re.escape(number)}\b", name) for name in book.sheetnames)
    for sheet in book.worksheets[1:]:
        assert sheet["A3"].value == evaluations[0].signature
        assert not any(cell.data_type == "f" for row in sheet.iter_rows() for cell in row)
    header, *rows = book["Errors"].iter_rows(min_row=5, values_only=True)
    errors = pd.DataFrame(rows, columns=header)
    assert len(errors) == 12
    assert set(errors["Mention"]) == set(TEXTS)
    assert errors["After"].str.startswith("said she left").all()


@pytest.mark.parametrize("suffix", [".html", ".xlsx", ".tex", ".zip"])
def test_every_format_holds_breakdowns_comparison_and_task_fit(evaluations, suffix):
    data = whole_file(evaluations, suffix)
    if suffix in (".xlsx", ".zip"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        data = b"".join(map(archive.read, archive.namelist()))
    fingerprint = evaluations[0].gold.fingerprint
    said = ["A name and a pronoun", "Holm", "The correct name or nominal", "Break-even weight"]
    for text in (*said, fingerprint):
        assert text.encode() in data


def test_the_best_run_is_compared_with_each_other_and_an_oracle_with_none():
    gold, (good, poor) = awkward_inputs()
    perfect = {d.key: Prediction(d.entities, d.fingerprint) for d in gold.documents}
    oracle = Run("helped", perfect, provenance=Provenance(oracle="gold mentions"))
    systems = [poor, oracle, good, Run("silent", {})]
    found = comparisons(evaluate_runs(gold=gold, systems=systems, scoring=EVERY_DOCUMENT))
    assert [(each.a.run, each.b.run) for each in found] == [(poor, good), (good, systems[-1])]


def test_a_folder_and_an_archive_hold_the_same_signed_csv_files(evaluations, tmp_path):
    written = export(evaluations, tmp_path / "new" / "tables")
    archive = zipfile.ZipFile(io.BytesIO(whole_file(evaluations, ".zip")))
    assert {path.name: path.read_bytes() for path in written} == {
        name: archive.read(name) for name in archive.namelist()
    }
    for path in written:
        assert set(pd.read_csv(path)["signature"]) <= {evaluations[0].signature}
    assert len(pd.read_csv(tmp_path / "new" / "tables" / "errors.csv")) == 12


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs a TeX installation")
def test_the_latex_compiles(evaluations, tmp_path):
    export(evaluations, tmp_path / "tables.tex")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "tables.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]


@pytest.mark.parametrize(
    ("output", "suffix"),
    [("perfect", ".html"), ("perfect", ".xlsx"), ("empty", ".html"), ("three runs", ".tex")],
)
def test_unusual_runs_export(suffix, output):
    gold, runs = awkward_inputs()
    perfect = {d.key: Prediction(d.entities, d.fingerprint) for d in gold.documents}
    systems = {
        "perfect": [Run("same", perfect)],
        "empty": [Run("silent", {}), Run("mute", {})],
        "three runs": [*runs, Run("same", perfect)],
    }[output]
    data = whole_file(evaluate_runs(gold=gold, systems=systems, scoring=EVERY_DOCUMENT), suffix)
    if suffix == ".xlsx":
        data = zipfile.ZipFile(io.BytesIO(data)).read("xl/sharedStrings.xml")
    assert systems[-1].name.encode() in data


def test_the_command_replaces_nothing_unasked(cli, files, tmp_path):
    out = tmp_path / "Tables.TEX"
    out.write_text("mine", encoding="utf-8")
    refused = cli("export", *files, "--out", out)
    assert (refused.status, out.read_text(encoding="utf-8")) == (2, "mine")
    assert "--overwrite" in refused.err
    done = cli("export", *files, "--out", out, "--overwrite", "--syntax", "words")
    assert done.status == 0
    assert "singletons:drop" in done.out
    assert r"\toprule" in out.read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("name", "message"), [("out.pdf", ".html (a report)"), ("gold.jsonlines/x.tex", "Cannot write")]
)
def test_a_bad_target_gets_a_message(cli, files, tmp_path, name, message):
    outcome = cli("export", *files, "--out", tmp_path / name, "--syntax", "words")
    assert outcome.status == 2
    assert message in outcome.err


def test_the_weights_and_the_pair_are_the_users():
    gold = "[Mara]1 met [Tom]2 . [She]1 liked [him]2 ."
    bold, shy = "[Mara]1 met [Tom]2 . [She]2 liked [him]2 .", "Mara met Tom . She liked him ."
    a, b, c = evaluations_of(gold, bold, shy, gold)
    # Of two pronouns, a gets one wrong and b misses both.
    focus = Focus(Weights(3, muc=1, b_cubed=0, ceaf_e=0), Comparison(a, b))
    found = {table.name: table for table in every_table([a, b, c], focus)}
    costs = found["A vs B, Task fit"].frame.loc["Question answering"]
    assert costs[["A: a", "B: b"]].tolist() == [150, 100]
    weighted = found["A vs B, Difference in weighted F1"].frame.loc["Weighted F1"]
    assert weighted.iloc[:2].tolist() == [50, 0]
    report = whole_file([a, b, c], ".html", focus=focus).decode()
    assert "At a weight of 3, b costs less: 100.0 against 150.0" in report
    assert "vs c)" not in report


def test_the_command_takes_the_weights(cli, files, tmp_path):
    flags = "--syntax", "words", "--weight", "0.25", "--metric-weights", "2", "1", "0"
    assert cli("export", *files, "--out", tmp_path / "out.tex", *flags).status == 0
    latex = (tmp_path / "out.tex").read_text(encoding="utf-8")
    assert "at a weight of 0.25" in latex
    assert r"MUC $\times$ 2" in latex


def test_sheets_name_their_pair():
    gold, (good, poor) = awkward_inputs()
    names = "bert-base", "roberta-base-seed1", "roberta-base-seed2"
    runs = [replace(run, name=name) for run, name in zip((good, poor, poor), names, strict=True)]
    data = whole_file(
        evaluate_runs(gold=gold, systems=runs, scoring=Scoring(syntax="words")), ".xlsx"
    )
    book = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    for seed in (1, 2):
        sheet = book[f"bert-base v ase-seed{seed} precision"]
        assert sheet["A1"].value.endswith(f"(bert-base vs roberta-base-seed{seed})")


def test_every_file_says_what_was_left_out():
    text = "[Mara]1 left . [She]1 ran ."
    a, b = evaluations_of([text] * 3, [text] * 3, [text] * 3)
    partial = replace(b.run, predictions={"doc0": b.run.predictions["doc0"]})
    both = evaluate_runs(gold=a.gold, systems=[a.run, partial], scoring=a.scoring)
    said = "Missing documents are scored as empty, and b lacks 2 of the 3 documents."
    assert all(said in data.decode() for data in csv_files(both).values())
    latex = whole_file(both, ".tex").decode()
    assert latex.count(said) >= latex.count(r"\caption")
    assert said in whole_file(both, ".html").decode().partition("</header>")[0]


def test_a_report_gives_each_of_three_runs_one_letter_and_files_keep_a_and_b():
    gold, runs = awkward_inputs()
    perfect = {d.key: Prediction(d.entities, d.fingerprint) for d in gold.documents}
    systems = [Run("one", runs[0].predictions), Run("two", runs[1].predictions)]
    evaluations = evaluate_runs(
        gold=gold, systems=[*systems, Run("best", perfect)], scoring=EVERY_DOCUMENT
    )
    report = whole_file(evaluations, ".html").decode()
    assert set(re.findall(r"\b([ABC]): (one|two|best)\b", report)) == {
        ("A", "one"),
        ("B", "two"),
        ("C", "best"),
    }
    assert set(re.findall(r"\b[ABC] − [ABC]\b", report)) == {"C − A", "C − B"}
    archive = zipfile.ZipFile(io.BytesIO(whole_file(evaluations, ".zip")))
    assert "A: two,B: best,B − A" in archive.read("difference-in-f1-two-vs-best.csv").decode()
