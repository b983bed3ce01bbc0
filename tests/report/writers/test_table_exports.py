import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from corefscope.report.elements.table_html import table_html
from corefscope.report.elements.tables import Table
from corefscope.report.writers.delimited import csv_bytes
from corefscope.report.writers.latex import latex_document, latex_table, latex_text
from corefscope.report.writers.markdown import markdown_table
from corefscope.report.writers.single import TABLE_FORMATS
from corefscope.report.writers.workbook import workbook_bytes
from support.awkward import TEXTS

COUNTS = Table(
    "Counts",
    pd.DataFrame(
        {
            ("a", "n"): [1200, 300, 1500],
            ("a", "share"): [0.8, 0.2, None],
            ("b", "gain"): [-1.25, 2, 0],
        },
        pd.Index(["first", "second", "Total"], name="Kind"),
    ),
    note="A note.",
    formats={"share": ".1%", "gain": "+.2f"},
    shading="table",
    totals=("Total",),
    signature="sig:1",
)


def of_texts(texts):
    """The texts in every place where a table can hold one."""
    columns = pd.MultiIndex.from_tuples([(texts[0], texts[-1]), (texts[0], "n")])
    frame = pd.DataFrame([(text, 1) for text in texts], pd.Index(texts, name=texts[0]), columns)
    return Table(texts[0], frame, note=texts[-1], explanations={"n": texts[-1]}, signature="sig:1")


class Parsed(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts = set(), []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)

    def handle_data(self, data):
        self.texts.append(data)


def test_markdown():
    assert markdown_table(COUNTS) == (
        "**Counts**\n\n"
        "| Kind | a · n | a · share | b · gain |\n"
        "|:--|--:|--:|--:|\n"
        "| first | 1,200 | 80.0% | −1.25 |\n"
        "| second | 300 | 20.0% | +2.00 |\n"
        "| Total | 1,500 | – | 0.00 |\n\n"
        "A note.\n\nsig:1\n"
    )


def test_csv_holds_plain_numbers_their_unit_and_the_signature():
    assert csv_bytes(COUNTS).decode("utf-8-sig").splitlines() == [
        "Kind,a · n,a · share,b · gain,unit,signature",
        "first,1200,0.8,-1.25,shares are fractions of 1,sig:1",
        "second,300,0.2,2.0,shares are fractions of 1,sig:1",
        "Total,1500,,0.0,shares are fractions of 1,sig:1",
    ]


@pytest.mark.parametrize("kind", TABLE_FORMATS, ids=lambda kind: kind.label)
def test_every_file_says_the_unit_and_the_caution(kind):
    data = kind.write(replace(COUNTS, unit="errors per mile", caution="Two are left out."))
    if kind.suffix == ".xlsx":
        data = openpyxl.load_workbook(io.BytesIO(data))["Counts"]["A2"].value.encode()
    assert b"errors per mile" in data
    assert b"Two are left out." in data


def test_the_best_cells_are_bold():
    table = replace(COUNTS, best=[(1, 2)])
    assert r"second & 300 & 20.0\% & \textbf{+2.00}" in latex_table(table)
    assert "| 300 | 20.0% | **+2.00** |" in markdown_table(table)
    assert re.search(r'cs-total"[^>]*><bdi>\+2.00', table_html(table))
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes([table])))["Counts"]
    assert [cell.font.bold for cell in sheet[8][:4]] == [False, False, False, True]


@pytest.mark.parametrize("text", ["x" * 32_768, "😀" * 20_000], ids=["letters", "emoji"])
def test_a_cell_that_is_too_long_says_that_it_was_cut(text):
    table = Table("Long", pd.DataFrame({"text": [text, "x" * 32_767]}))
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes([table])))["Long"]
    assert sheet["A6"].value.startswith(f"[Cut from {len(text):,} characters")
    assert 32_760 < len(sheet["A6"].value.encode("utf-16-le")) / 2 <= 32_767
    assert sheet["A7"].value == "x" * 32_767


def test_latex_has_booktabs_rules_and_true_minus_signs():
    lines = latex_table(COUNTS).splitlines()
    assert lines[lines.index(r"\begin{tabular}{lrrr}") + 1 : lines.index(r"\bottomrule")] == [
        r"\toprule",
        r" & \multicolumn{2}{c}{a} & \multicolumn{1}{c}{b} \\ \cmidrule(lr){2-3}\cmidrule(lr){4-4}",
        r"Kind & n & share & gain \\",
        r"\midrule",
        r"first & 1,200 & 80.0\% & $-$1.25 \\",
        r"second & 300 & 20.0\% & +2.00 \\",
        r"\midrule",
        r"Total & 1,500 & -- & 0.00 \\",
    ]
    assert "sig:1" in lines[-2]


def test_a_workbook_holds_numbers_with_their_formats():
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes([COUNTS])))["Counts"]
    assert [sheet.cell(row, 1).value for row in (1, 2, 3)] == ["Counts", "A note.", "sig:1"]
    assert [(cell.value, cell.number_format) for cell in sheet[7][1:4]] == [
        (1200, "#,##0"),
        (0.8, "0.0%"),
        (-1.25, "+0.00;-0.00;0.00"),
    ]


def test_a_spread_is_printed_with_its_sign_and_stays_a_number():
    table = Table("Spread", pd.DataFrame({"SD": [0.157]}), formats={"SD": "± .2f"})
    assert table.text(0, 0) == "± 0.16"
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes([table]))).worksheets[-1]
    (cell,) = (cell for row in sheet for cell in row if cell.value == 0.157)
    assert cell.number_format == '"± "0.00'


def test_sheets_get_valid_distinct_names():
    titles = ["A/B: [x]?", "a b x", "Contents", "History", "'", "y" * 40, "y" * 41]
    book = openpyxl.load_workbook(
        io.BytesIO(workbook_bytes([Table(title, COUNTS.frame) for title in titles]))
    )
    assert [sheet["A1"].value for sheet in book.worksheets[1:]] == titles


def test_shades_follow_the_format_and_skip_totals_and_links_name_their_cell():
    html = table_html(
        COUNTS, lambda cell: f"./{cell.row}?{cell.column[1]}&" if cell.value else None
    )
    assert '--shade:38%"><a href="./first?n&amp;"><bdi>1,200' in html
    assert '--shade:10%"><a href="./second?n&amp;"><bdi>300' in html
    assert "--shade" not in html.partition("Total")[2]
    assert "./Total?gain" not in html


@pytest.mark.parametrize("kind", TABLE_FORMATS, ids=lambda kind: kind.label)
def test_a_table_without_rows_leaves_in_every_format(kind):
    data = kind.write(Table("None", pd.DataFrame(columns=["word"]), signature="sig:1"))
    if kind.suffix == ".xlsx":
        data = openpyxl.load_workbook(io.BytesIO(data)).active["A5"].value.encode()
    assert b"word" in data


def test_csv_without_rows_is_signed_and_still_has_none():
    data = csv_bytes(Table("None", pd.DataFrame(columns=["word"]), signature="sig:1"))
    assert data.decode("utf-8-sig").splitlines() == ["word,signature,sig:1"]


def test_a_latex_document_puts_long_tables_last_and_leaves_out_empty_ones():
    long, empty = (Table(f"{n} rows", pd.DataFrame({"n": range(n)})) for n in (100, 0))
    text = latex_document("All", [long, empty, COUNTS])
    assert re.findall(r"\\caption\{(.*?)\}", text) == ["Counts", "100 rows"]


def test_no_word_is_a_formula_in_a_workbook():
    texts = (*TEXTS, "{=A1}", "http://localhost", "007", "-", "TRUE")
    sheet = openpyxl.load_workbook(io.BytesIO(workbook_bytes([of_texts(texts)]))).active
    cells = [cell for row in sheet.iter_rows() for cell in row]
    assert not any(cell.data_type == "f" or cell.hyperlink for cell in cells)
    assert [cell.value for cell in sheet["B"][6 : 6 + len(texts)]] == list(texts)


def test_no_word_is_a_formula_in_csv():
    texts = ("=1+1", "+1+1", "-1+1", "@SUM(A1)", " =1", "a=b", 'say "x",\ny')
    rows = list(csv.reader(io.StringIO(csv_bytes(of_texts(texts)).decode("utf-8-sig"))))
    assert rows[0][0] == "'=1+1"
    assert [row[1] for row in rows[1:]] == [f"'{text}" for text in texts[:5]] + list(texts[5:])


words = st.text("ab<>&;#\\`*_[]()|~$!\"'=/:.", min_size=1, max_size=12)


@given(st.lists(words, min_size=1, max_size=3))
def test_words_come_back_as_text_from_html_and_markdown(texts):
    rendered = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    grid = {"table", "thead", "tbody", "tr", "th", "td"}
    html, markdown = (
        Parsed(table_html(of_texts(texts))),
        Parsed(rendered(markdown_table(of_texts(texts)))),
    )
    assert html.tags <= grid | {"div", "bdi", "span", "details", "summary", "dl", "dt", "dd"}
    assert markdown.tags == grid | {"p", "strong"}
    assert set(texts) <= set(html.texts) & set(markdown.texts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"\relax{5%}", r"\textbackslash{}relax\{5\%\}"),
        ("$x_1^2$&#~", r"\$x\_1\textasciicircum{}2\$\&\#\textasciitilde{}"),
        ("a---b", "a-{}-{}-b"),
        ("[1]\n\n*", "{[}1{]} {*}"),
        ("B³ φ1", r"B\textsuperscript{3} $\phi$1"),
        ("Łódź 京", r"Łódź \corefscopechar{京}{4EAC}"),
    ],
)
def test_no_word_is_a_command_in_latex(text, expected):
    assert latex_text(text) == expected


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs a TeX installation")
def test_any_text_compiles(tmp_path):
    characters = [chr(code) for code in (*range(1, 0x250), 0x5D0, 0x200B, 0x20AC, 0x1F600)]
    every = ["".join(characters[at : at + 8]) for at in range(0, len(characters), 8)]
    tables = [COUNTS, of_texts((*TEXTS, "(x)", "*")), of_texts(every)]
    (tmp_path / "t.tex").write_text(latex_document(TEXTS[2], tables), encoding="utf-8")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "t.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, check=False)
    assert done.returncode == 0, done.stdout.decode(errors="replace")[-1500:]
