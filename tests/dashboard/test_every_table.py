"""Every table of every page says the same on the screen, in each file and in the terminal.

The pages, their sections and their controls are found by drawing them, so a new one is covered.
"""

import csv
import io
import re
from collections import defaultdict
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit

import openpyxl
import pytest

import corefscope
from corefscope.analysis.errors.filters import CONDITIONS, matching
from corefscope.notes.columns import errors_of
from corefscope.notes.judgements import GOLD_IS_WRONG
from corefscope.report.writers.latex import latex_text
from corefscope.report.writers.markdown import markdown_text
from corefscope.report.writers.terminal import terminal_text
from corefscope.report.writers.workbook import workbook_bytes
from corefscope.store import Store
from corefscope_dashboard import app
from support.challenges import store_challenges
from support.screens import crawl, screens

RUNS = ["bert-base", "roberta-base"]
CHOICE = {"corpus": "seven", "runs": RUNS, "documents": "common"}
COMMON = "--documents", "common"
COMMANDS = {
    "errors": ["notes", "shares", "seven", *RUNS, *COMMON],
    "documents": ["agree", "seven", *RUNS],
    "compare": ["compare", "seven", *RUNS, *COMMON],
    "leaderboard": ["rank", "seven", *COMMON],
    "lab": ["lab", "show", "roberta-base", "ontogum", "--only", "detector"],
}
WIDE = 10_000
# What the crawl would not reach by one change of a control.
FURTHER = (
    "errors?type=missing_entity&mention_type=nominal",
    "errors?sample=5&seed=1",
    "errors?show=tags",
    "errors?show=tags&type=span_error",
    "documents?list=yes",
    "lab?section=detector&models=roberta-base&models=roberta-base-as-trained",
)
NUMBER = re.compile(r"(?:± )?([+−]?[\d,]+(?:\.(\d+))?)(%?)")


def fill_store():
    """Seven of the sample's documents. One run has only six, so that one is left out."""
    store = Store()
    sample = store.load_corpus("sample")
    corpus = replace(sample, name="seven", documents=sample.documents[::4], splits={})
    keys, runs = list(corpus.by_key), []
    for name, has in zip(RUNS, (keys, keys[:6]), strict=True):
        run = store.load_run(name, "sample")
        runs.append(replace(run, corpus="seven", predictions={k: run.predictions[k] for k in has}))
    store.save(corpus, runs)
    evaluations = corefscope.evaluate_all(gold="seven", systems=RUNS, documents="common")
    for kind in ("span_error", "extra_mention"):
        error = evaluations[0].errors(type=kind)["id"].iloc[0]
        corefscope.open_notes().tag(evaluations[0], error, GOLD_IS_WRONG)
    return evaluations


def squeezed(text):
    return " ".join(text.split())


def sheets(workbook):
    """Each sheet's rows, by the title in its first cell."""
    book = openpyxl.load_workbook(io.BytesIO(workbook), read_only=True)
    return {rows[0][0]: rows for rows in (list(sheet.values) for sheet in book)}


def assert_rounds_to(value, shown):
    """A file's number against a cell on the screen, which may be a percentage."""
    number, decimals, percent = NUMBER.fullmatch(shown).groups()
    printed = float(number.replace("−", "-").replace(",", ""))
    assert abs(float(value) * (100 if percent else 1) - printed) <= 0.5001 / 10 ** len(
        decimals or ""
    )


def check_files(offered, table):
    """Each file and the terminal against the screen, or where no table is drawn, the CSV."""
    left, width = len(table.row_titles), len(table.column_labels)
    head, *records = csv.reader(io.StringIO(offered.makers[".csv"]().decode("utf-8-sig")))
    (cells,) = sheets(offered.makers[".xlsx"]()).values()
    texts = {
        "CSV": " ".join([*head, *(records[0] if records else ())]),
        "XLSX": " ".join(str(line[0]) for line in cells[:3]),
        "terminal": terminal_text([table], WIDE),
        "LaTeX": offered.makers[".tex"]().decode(),
        "Markdown": offered.makers[".md"]().decode(),
    }
    assert table.signature, "It has no signature."
    assert table.documents or "corefscope:" not in table.signature, "It names no documents."
    for said in filter(None, (table.signature, table.documents, table.filter, table.caution)):
        for kind, text in texts.items():
            spelt = {"LaTeX": latex_text, "Markdown": markdown_text}.get(kind, squeezed)
            assert spelt(said) in squeezed(text), f"The {kind} lacks {said!r}."
    if offered.rows is None:
        assert len(records) == len(table.values) == texts["Markdown"].count("\n| ") - 1
        return
    assert table.signature in offered.words and table.filter in offered.words
    assert len(offered.rows) == min(len(records), 500)
    body = cells[4 + table.frame.columns.nlevels :]
    for shown, record, line in zip(offered.rows, records, body, strict=False):
        for cell, field, value in zip(shown, record[left:], line[left:], strict=False):
            if isinstance(value, int | float):
                assert_rounds_to(value, cell)
                assert_rounds_to(field, cell)
            elif value:
                assert cell == value == field.removeprefix("'") or cell == field == value
    kept = [
        at for at in range(width) if not table.printed or table.frame.columns[at] in table.printed
    ]
    lines = [line for line in texts["Markdown"].splitlines() if line.startswith("| ")][1:]
    paper = re.split(r"\\midrule|\\endhead", texts["LaTeX"], maxsplit=1)[1]
    paper = re.sub(r"\\textbf\{([^{}]*)\}", r"\1", paper).replace("\\allowbreak{}", "")
    grid = re.split(r"─+\n", texts["terminal"])[1].splitlines()
    for shown, line, printed in zip(offered.rows, lines, grid, strict=False):
        row = [shown[at] for at in kept]
        assert line.replace("**", "").endswith(f"{' | '.join(map(markdown_text, row))} |")
        assert f"{' & '.join(latex_text(cell) for cell in row)} \\\\" in paper
        assert squeezed(printed).endswith(squeezed(" ".join(row)))


@pytest.mark.filterwarnings("ignore::corefscope.CorefscopeWarning")
def test_every_table_equals_its_files_and_its_terminal_form(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(WIDE))
    errors = errors_of(fill_store(), typed=True)
    with screens() as draw:
        found = list(crawl(draw, CHOICE, FURTHER))
    faults, described, by_title = [], {}, defaultdict(list)
    for screen in found:
        for offered in screen.tables:
            table = offered.makers[".table"]()
            # Two tables with the same words must have the same figures, or a filter went unsaid.
            words = table.file_title, table.file_note, table.signature, *table.header()
            words += tuple(filter(None, table.row_labels))
            view, first = described.setdefault(words, (screen.view, table))
            if not first.frame.equals(table.frame):
                faults.append(f"“{table.title}” differs between {view} and {screen.view}.")
            if view == screen.view:
                by_title[urlsplit(view).path, table.file_title].append(table)
                try:
                    check_files(offered, table)
                except AssertionError as error:
                    faults.append(f"“{table.title}” at {view}: {error}")
        links = {link for links in screen.links for link in links}
        faults += (f"{link} opens no error." for link in links if not opens_errors(link, errors))

    # What the commands write under a page's title is that page's table, in one of its views.
    cli("export", "seven", *RUNS, *COMMON, "--out", tmp_path / "all.xlsx")
    exported = sheets((tmp_path / "all.xlsx").read_bytes())
    printed = {page: cli(*arguments).out for page, arguments in COMMANDS.items()}
    in_export, in_terminal = set(), set()
    for (page, title), tables in by_title.items():
        if title in exported:
            in_export.add(page)
            own = (sheets(workbook_bytes([table]))[title] for table in tables)
            if not any(rows[2:] == exported[title][2:] for rows in own):
                faults.append(f"“{title}” on {page} is not the export's.")
        if f"\n{title}\n" in f"\n{printed.get(page, '')}":
            in_terminal.add(page)
            if not any(is_printed(table, printed[page]) for table in tables):
                faults.append(f"“{title}” on {page} is not the command's.")

    assert not faults, "\n".join(faults)
    assert {urlsplit(screen.view).path for screen in found} >= {page.path for page in app.PAGES}
    assert in_export >= {"overview", "breakdowns", "compare"} and in_terminal == COMMANDS.keys()
    # These two commands print their figures themselves, to start without pandas.
    for command, title in (
        ("errors", "Errors and their cost, by type"),
        ("score", "Scores under every metric"),
    ):
        assert_command_agrees(
            cli(command, "seven", RUNS[1], *COMMON).out, by_title["overview", title][0]
        )


def test_a_challenge_sets_pages_have_their_own_tables(home):
    store_challenges(Store())
    views = {
        "overview?corpus=names": {"The set's own measures", "Bias gaps", "Wrong answers by kind"},
        "errors?corpus=names&run=biased&gender=masculine": {"Wrong answers"},
        "documents?corpus=names&among=flips": set(),
        "breakdowns?corpus=names": set(),
        "compare?corpus=names": {"Accuracy by kind of pronoun"},
        "compare?corpus=names&section=passages": {"Passages by who is right"},
        "leaderboard?corpus=names": {"Accuracy of each system", "Which runs differ"},
        "overview?corpus=jobs": {"The set's own measures", "Bias gaps"},
        "overview?corpus=jobs&view=entities&syntax=words": {"Scores under every metric"},
        "compare?corpus=jobs&syntax=words": {"Differences in the set's own measures"},
        "leaderboard?corpus=jobs&syntax=words": {"The set's own measures, by system"},
    }
    with screens() as draw:
        for view, titles in views.items():
            offered = draw(f"{view}&runs=biased&runs=fair").tables
            tables = [each.makers[".table"]() for each in offered]
            assert titles <= {table.title for table in tables}, view
            for each, table in zip(offered, tables, strict=True):
                check_files(each, table)


def test_a_partial_gold_offers_only_the_scoring_option_that_applies(home):
    store_challenges(Store())
    with screens() as draw:
        partial, whole = (
            {control["name"] for control in draw(f"overview?corpus={name}").controls}
            for name in ("names", "jobs")
        )
    assert "documents" in partial
    assert whole - partial == {"singletons", "syntax", "matching", "zeros"}


def is_printed(table, text):
    grid = re.split(r"─+\n", terminal_text([table], WIDE))[1].partition("\n\n")[0]
    return grid in text and table.signature in text


def opens_errors(link, errors):
    """A cell that links to the Errors page of these runs lists some error there."""
    target = urlsplit(link)
    asked = parse_qs(target.query, keep_blank_values=True)
    if target.path == "./errors" and asked["corpus"] == ["seven"] and "tag" not in asked:
        conditions = {n: v for n, v in asked.items() if n.removeprefix("not_") in CONDITIONS}
        return matching(errors, conditions).any()
    return True


def assert_command_agrees(text, table):
    assert table.signature in text
    own = table.frame[RUNS[1]].select_dtypes("number")
    for label, values in own.iterrows():
        name = {"Total": "All", "CoNLL": "CoNLL F1"}.get(label, label)
        (line,) = re.findall(rf"^{re.escape(name)}  +(.*)", text, re.MULTILINE)
        cells = line.split()
        for value, cell in zip(values.dropna()[::-1], cells[::-1], strict=False):
            assert_rounds_to(value, cell.replace("-", "−"))
