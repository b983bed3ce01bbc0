"""The Overview and the frame around every page, on a corpus whose words look like markup."""

import io
import zipfile
from dataclasses import replace
from urllib.parse import parse_qs, urlsplit
from xml.etree import ElementTree

import pandas as pd
import pytest
from playwright.sync_api import expect

from corefscope.report.elements import palette
from corefscope.store import Store
from support.dashboard import (
    chart,
    click_point,
    download,
    follow,
    running_dashboard,
    settle,
    table,
    visit,
)
from support.odd_store import fill_store

CARELESS_SETTINGS = """
server.address = "localhost.invalid"
server.headless = false
browser.gatherUsageStats = true
client.showErrorDetails = "full"
"""
BOTH = "./?corpus=odd&runs=good&runs=poor"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shell")
    fill_store(folder / "store")
    (folder / ".streamlit").mkdir()
    (folder / ".streamlit" / "config.toml").write_text(CARELESS_SETTINGS, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def dashboard(folder):
    """Started from a folder whose Streamlit settings it has to overrule."""
    with running_dashboard("--runs", folder / "store", cwd=folder) as started:
        yield started
        assert "Traceback" not in started.log
        assert "already registered" not in started.log  # Two components under one name.


@pytest.fixture(scope="module")
def tab(module_page, dashboard):
    visit(module_page, dashboard.url)
    return module_page


def place(page):
    url = urlsplit(page.url)
    return url.path, parse_qs(url.query)


def scores(page):
    return page.locator(".cs-score strong")


def test_a_newcomer_sees_which_model_is_better_why_and_an_example(tab):
    follow(tab, "./")
    expect(tab.locator(".cs-score .cs-badge")).to_have_text(["bert-base", "roberta-base"])
    expect(tab.locator(".cs-score p")).to_contain_text(["OntoGUM test"] * 2)
    for run in tab.locator(".cs-summary > span:has(.cs-badge)").all():
        expect(run).to_contain_text("frozen")
        expect(run).to_contain_text("trained on")
    findings = tab.locator(".cs-findings li")
    expect(findings).to_contain_text(["CoNLL F1", "points", "points"])
    expect(findings.locator("mark").first).to_be_in_viewport()


def test_a_bar_opens_its_errors_and_back_returns(tab):
    follow(tab, BOTH)
    click_point(chart(tab, "Errors of each type"), 6, trace=1)
    settle(tab)
    chosen = {"corpus": ["odd"], "runs": ["good", "poor"]}
    assert place(tab) == ("/errors", {**chosen, "run": ["poor"], "type": ["missing_entity"]})
    tab.go_back()
    expect(scores(tab).first).to_have_text("93.3")
    tab.get_by_role("link", name="Breakdowns").click()
    assert place(tab) == ("/breakdowns", chosen)


def test_the_keyboard_reaches_a_bar_and_a_cell(tab):
    follow(tab, BOTH)
    figure = chart(tab, "Errors of each type")
    figure.get_by_role("button", name="PNG").focus()
    for key in ("Tab", "ArrowDown"):
        tab.keyboard.press(key)
    tab.evaluate(  # Two more with no time between them, as from a key that is held down.
        """() => { for (const key of ["ArrowDown", "ArrowDown"])
          document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key })); }"""
    )
    expect(figure.locator("[aria-live]")).to_have_text("Conflated entities. poor: 2 errors")
    tab.keyboard.press("Enter")
    assert place(tab)[1]["type"] == ["conflated_entities"]

    follow(tab, f"{BOTH}&form=table")
    table(tab, "Errors and their cost").locator('td a[tabindex="0"]').focus()
    for key in ("ArrowDown", "Enter"):
        tab.keyboard.press(key)
    assert (place(tab)[1]["run"], place(tab)[1]["type"]) == (["poor"], ["missing_entity"])


def test_a_table_a_chart_and_the_whole_analysis_leave_signed(tab):
    follow(tab, f"{BOTH}&intervals=no")
    saved = download(table(tab, "Scores under every metric").get_by_role("button", name="CSV"))
    muc = pd.read_csv(io.BytesIO(saved), index_col="Metric").loc["MUC"]
    assert (muc["good · Recall"], muc["poor · Precision"], len(muc)) == (87.5, 80, 8)
    by_genre = chart(tab, "By genre")
    svg = ElementTree.fromstring(download(by_genre.get_by_role("button", name="SVG")))
    assert muc["signature"] in "".join(svg.itertext())
    assert "<b>0$" in "".join(svg.itertext())
    assert download(by_genre.get_by_role("button", name="PNG")).startswith(b"\x89PNG")
    tab.get_by_role("button", name="Export").click()
    archive = download(tab.get_by_role("button", name="CSV files"))
    tab.keyboard.press("Escape")
    assert "table-4-8.csv" in zipfile.ZipFile(io.BytesIO(archive)).namelist()


def test_an_oracle_is_marked_and_not_ranked_and_a_damaged_run_is_reported(tab):
    follow(tab, f"{BOTH}&runs=helped&runs=torn&runs=gone")
    expect(tab.locator(".cs-score .cs-badge")).to_have_text(["good", "poor", "helped (oracle)"])
    expect(tab.locator(".cs-findings")).to_contain_text("good is ahead of poor")
    expect(tab.locator(".cs-findings")).not_to_contain_text("helped")
    expect(tab.get_by_role("alert")).to_contain_text(["“gone”", "torn.json"])
    cautions = tab.locator(".cs-cautions")
    assert cautions.bounding_box()["height"] < 30
    cautions.locator("summary").click()
    expect(cautions.get_by_text("is an oracle")).to_be_visible()
    expect(tab.locator(".cs-summary")).to_contain_text("frozen <i>tiny</i> encoder")


@pytest.mark.parametrize(
    ("address", "title"),
    [
        ("./?corpus=odd-too", "No errors"),
        ("./?corpus=odd&runs=torn", "A run cannot be opened"),
        ("./?corpus=odd&runs=", "Choose a run"),
    ],
)
def test_a_page_with_nothing_to_show_says_why(tab, address, title):
    follow(tab, address)
    expect(tab.locator(".cs-empty h2")).to_have_text(title)


def test_charts_follow_a_change_of_theme(tab):
    follow(tab, BOTH)
    marker = chart(tab, "By genre").locator(".scatterlayer .point").first
    for mode in ("dark", "light"):
        tab.emulate_media(color_scheme=mode)
        red, green, blue = bytes.fromhex(palette.run_colour(0, mode)[1:])
        expect(marker).to_have_css("fill", f"rgb({red}, {green}, {blue})")


def test_two_tabs_keep_their_own_view_and_neither_is_stale(tab, new_page, dashboard, folder):
    follow(tab, BOTH)
    tab.get_by_role("radio", name="Table").click()
    expect(table(tab, "Errors and their cost")).to_be_visible()
    other = new_page()
    visit(other, tab.url)
    expect(table(other, "Errors and their cost")).to_be_visible()

    other.get_by_role("combobox", name="Corpus").click()
    other.get_by_role("option", name="odd-too").click()
    expect(scores(other)).to_have_text(["100.0"])
    tab.get_by_role("radio", name="Bars").click()
    expect(chart(tab, "F1 to gain")).to_be_visible()
    expect(scores(tab).first).to_have_text("93.3")

    store = Store(folder / "store")
    exact = store.load_run("exact", "odd-too")
    store.save_run(replace(store.load_run("good", "odd"), name="exact", corpus="odd-too"), True)
    other.get_by_text("Intervals", exact=True).click()
    expect(scores(other)).to_have_text(["93.3"])
    store.save_run(exact, overwrite=True)


@pytest.mark.parametrize("path", ["", "errors", "documents", "compare", "leaderboard"])
def test_nothing_moves_while_a_page_is_drawn_again(tab, path):
    here = BOTH.replace("./", f"./{path}")
    follow(tab, here)
    tab.evaluate(
        """() => {
          const main = document.querySelector("[data-testid=stMainBlockContainer]");
          window.heights = new Set();
          window.watcher?.disconnect();
          window.watcher = new MutationObserver(() => heights.add(main.offsetHeight));
          watcher.observe(main, { subtree: true, childList: true, attributes: true });
        }"""
    )
    for _ in range(3):
        follow(tab, here)
    assert tab.evaluate("heights.size") == 1
