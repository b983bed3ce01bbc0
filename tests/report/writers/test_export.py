import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest

from corefscope.analysis.evaluation import evaluate_runs
from corefscope.documents import Prediction, Provenance, Run
from corefscope.options import Scoring
from corefscope.report.writers.contents import comparisons
from corefscope.report.writers.whole import export, whole_file
from support.awkward import TEXTS, awkward_evaluations, awkward_inputs, write_jsonlines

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
    found = comparisons(evaluate_runs(gold=gold, systems=systems, scoring=Scoring(syntax="words")))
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
    data = whole_file(
        evaluate_runs(gold=gold, systems=systems, scoring=Scoring(syntax="words")), suffix
    )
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
