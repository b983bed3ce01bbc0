"""The Compare and Breakdowns pages. Nothing here rests on the shipped runs' exact figures."""

import csv
import html
import io
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

import corefscope
from corefscope.store import Store
from support.dashboard import (
    chart,
    click_point,
    download,
    follow,
    server_held,
    settle,
    table,
    visit,
)
from support.error_pages import expect_list_of
from support.pairs import damaged

RUNS = "corpus=sample&runs=bert-base&runs=roberta-base"


@pytest.fixture(scope="module")
def tab(module_page, sample_dashboard):
    visit(module_page, f"{sample_dashboard.url}/compare?{RUNS}")
    return module_page


def press(page, name):
    page.get_by_role("radio", name=name, exact=True).click()
    settle(page)


def number(cell):
    return cell.inner_text().strip()


def weighed(page):
    """The sentences of Task fit that follow its sliders."""
    return page.locator(".cs-callout", has_text=re.compile("weight"))


def test_the_walk_from_significance_to_a_pronoun_to_table_4_8(tab):
    follow(tab, f"./compare?{RUNS}")
    verdict = tab.locator(".cs-verdict")
    expect(verdict).to_contain_text(re.compile(r"difference is (not )?significant"))
    expect(verdict).to_contain_text("95% interval")
    assert tab.locator(".cs-settings").bounding_box()["y"] > verdict.bounding_box()["y"]
    press(tab, "Tables")
    latex = download(table(tab, "Difference in F1").get_by_role("button", name="LaTeX")).decode()
    score = verdict.locator("dd").first.inner_text().split()[0]
    assert all(
        part in latex for part in (r"\toprule", score, "paired randomisation", "corefscope:")
    )

    press(tab, "Links")
    press(tab, "Charts")
    click_point(chart(tab, "by mention type"), 2)
    expect(tab).to_have_url(re.compile("group=pronoun"))
    expect(tab.locator(".stage")).to_contain_text(re.compile(r"Only \S+-base is right"))
    for column in ("Gold", "bert-base", "roberta-base"):
        expect(tab.locator(".stage").get_by_text(column, exact=True).first).to_be_visible()
    expect(tab.locator(".stage")).to_be_in_viewport(ratio=0.9)

    tab.get_by_role("link", name="Breakdowns").click()
    settle(tab)
    press(tab, "Entities")
    entities = table(tab, "Table 4.8")
    saved = download(entities.get_by_role("button", name="CSV")).decode("utf-8-sig")
    totals = next(row for row in csv.reader(io.StringIO(saved)) if row[:1] == ["Total"])
    assert totals[1:5] == entities.locator("tr.cs-total td").all_inner_texts()


def test_a_cell_and_a_bar_of_a_breakdown_open_their_errors(tab):
    follow(tab, f"./breakdowns?{RUNS}&section=pieces&published=yes")
    expect(table(tab, "Table 4.12 (published)")).to_contain_text("1,103")
    cell = table(tab, "Table 4.12").first.locator("tr", has_text="Others").locator("td > a").first
    size = number(cell)
    cell.click()
    expect_list_of(tab, size)
    tab.go_back()
    settle(tab)
    press(tab, "Bars")
    bars = chart(tab, "Table 4.12").first
    click_point(bars, bars.locator(".trace").first.locator(".point").count() - 1)
    expect_list_of(tab, size)


def test_a_shared_error_and_a_document_open(tab):
    follow(tab, f"./compare?{RUNS}&section=errors")
    cell = table(tab, "one run makes").locator("tr", has_text="Span error").locator("td > a").nth(2)
    size = number(cell)
    cell.click()
    expect(tab.get_by_role("heading", name="Span errors that both runs make")).to_be_visible()
    expect_list_of(tab, size)
    press(tab, "Documents")
    assert "made=" not in tab.url
    click_point(chart(tab, "Document by document"), 0)
    expect(tab).to_have_url(re.compile(r"/documents\?.*document="))
    settle(tab)


def test_the_address_holds_the_weights_of_task_fit(tab):
    follow(tab, f"./compare?{RUNS}&section=tasks&weight=3&muc=1&b_cubed=0&ceaf_e=0")
    expect(tab.get_by_text("These are proxies").first).to_be_visible()
    expect(weighed(tab).first).to_contain_text("At a weight of 3,")
    both = corefscope.compare(gold="sample", a="bert-base", b="roberta-base", syntax="words")
    muc = both.metrics["muc", "f1"].difference
    expect(weighed(tab).last).to_contain_text(f"{abs(100 * muc):.2f} points")
    tab.get_by_role("slider").first.press("ArrowRight")
    expect(tab).to_have_url(re.compile(r"weight=3\.25"))
    settle(tab)
    cell = table(tab, "gold pronouns").locator("tr", has_text="correct").locator("td > a").first
    size = number(cell)
    cell.click()
    expect_list_of(tab, size)


def test_weights_outlive_a_swap_and_other_tabs_and_reach_the_export(tab):
    follow(tab, f"./compare?{RUNS}&section=tasks&task=named&weight=0.25&muc=4")
    tab.get_by_role("link", name="Swap A and B").click()
    expect(tab).to_have_url(re.compile("a=roberta-base"))
    settle(tab)
    press(tab, "Errors")
    press(tab, "Task fit")
    assert "task=named" in tab.url
    said = weighed(tab).all_inner_texts()
    assert said[0].startswith("At a weight of 0.25,")
    assert said[1].startswith("bert-base minus roberta-base")
    tab.get_by_role("link", name="Errors", exact=True).click()
    settle(tab)
    tab.get_by_role("button", name="Export").first.click()
    report = download(tab.get_by_role("button", name="HTML report")).decode()
    assert all(sentence in html.unescape(report) for sentence in said)
    tab.keyboard.press("Escape")


def test_a_swap_just_after_a_slider_keeps_its_weight(tab):
    follow(tab, f"./compare?{RUNS}&section=tasks")
    with server_held(tab):
        tab.get_by_role("slider").first.press("ArrowLeft")
        tab.get_by_role("link", name="Swap A and B").click()
    expect(tab).to_have_url(re.compile(r"(?=.*a=roberta-base).*weight=0\.75"))


def test_an_answer_does_not_move_a_slider_back(tab):
    follow(tab, f"./compare?{RUNS}&section=tasks")
    slider = tab.get_by_role("slider").first
    with server_held(tab):
        slider.press("ArrowRight")
        slider.press("ArrowRight")
        tab.evaluate("held.length = 1")  # The second step is still to be sent.
    expect(weighed(tab).first).to_contain_text("At a weight of 1.25,")
    expect(slider).to_have_value("1.5")


def test_a_control_that_leaves_the_page_writes_nothing_to_the_address(tab):
    follow(tab, f"./compare?{RUNS}")
    with server_held(tab):
        for sent, section in enumerate(("Task fit", "Result")):
            tab.get_by_role("radio", name=section).click()
            tab.wait_for_function(f"held.length > {sent}")
    expect(tab).to_have_url(re.compile("section=result"))
    settle(tab)
    assert "part=" not in tab.url


def test_the_figure_beside_a_mark_and_its_label_open_its_errors(tab):
    def click(text):
        text.scroll_into_view_if_needed()
        box = text.bounding_box()
        tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)

    for axis in ("y2", "y"):
        follow(tab, f"./compare?{RUNS}")
        click(chart(tab, "Difference in errors").locator(f".{axis}tick text").first)
        expect(tab).to_have_url(re.compile("section=errors.*type=span_error"))
        settle(tab)
    follow(tab, f"./compare?{RUNS}")
    click(chart(tab, "Difference in F1").locator(".ytick text", has_text="Mentions"))
    expect(tab).to_have_url(re.compile("section=errors.*type=missing_mention"))
    assert not re.search("conflated|divided", tab.url)  # A wrong link changes no mention.
    settle(tab)
    follow(tab, f"./breakdowns?{RUNS}&section=pieces&form=bars")
    figure = chart(tab, "Table 4.12").first.locator(".trace").last.locator(".bartext").last
    size = figure.text_content()
    click(figure)
    expect_list_of(tab, size)
    assert "run=roberta-base" in tab.url


def test_a_saved_chart_has_its_title_and_unit_and_cuts_off_nothing(tab, page):
    follow(tab, f"./compare?{RUNS}")
    svg = download(chart(tab, "Difference in errors").get_by_role("button", name="SVG"))
    text = "".join(ElementTree.fromstring(svg).itertext())
    assert "Difference in errors (bert-base vs roberta-base)" in text
    assert "Unit: errors, roberta-base minus bert-base" in text
    page.set_content(svg.decode())
    frame = page.locator("svg").bounding_box()
    boxes = page.locator("text").evaluate_all("all => all.map(e => e.getBoundingClientRect())")
    assert len(boxes) > 20
    assert all(
        frame["x"] < box["left"] and box["right"] < frame["x"] + frame["width"] for box in boxes
    )
    assert all(box["bottom"] < frame["y"] + frame["height"] for box in boxes)


def test_a_small_window_holds_every_section_and_the_menu(tab):
    tab.set_viewport_size({"width": 420, "height": 700})
    for section in ("published", "result", "errors", "links", "documents", "tasks"):
        follow(tab, f"./compare?{RUNS}&section={section}")
        assert tab.get_by_test_id("stMain").evaluate("e => e.scrollWidth - e.clientWidth") == 0
    tab.get_by_role("button", name="Export").first.click()
    expect(tab.locator(":popover-open")).to_be_in_viewport(ratio=1)
    tab.keyboard.press("Escape")
    tab.set_viewport_size({"width": 1280, "height": 900})


def test_an_error_opens_though_a_third_run_lacks_its_document(page, home, start_dashboard):
    store = Store(home)
    sample = store.load_corpus("sample")
    mine = replace(sample, name="mine", documents=sample.documents[:2], splits={})
    runs = [damaged(mine, name, 0.4, seed, corpus="mine") for seed, name in enumerate("xy")]
    part = damaged(replace(mine, documents=mine.documents[1:]), "z", 0.4, 2, corpus="mine")
    store.save(mine, [*runs, replace(part, declares_documents=True)])
    address = "compare?corpus=mine&runs=x&runs=y&runs=z&syntax=words&section=errors"
    visit(page, f"{start_dashboard().url}/{address}")
    edit = page.get_by_role("link", name="Edit and rerun").get_attribute("href")
    assert mine.documents[0].key in edit
    page.get_by_role("link", name="Open in the document").click()
    expect(page.locator('.card[aria-pressed="true"]')).to_be_visible()
    follow(page, edit)
    expect(page.get_by_text(f"From {mine.documents[0].key}")).to_be_visible()
    expect(page.get_by_text("which is not here")).to_have_count(0)


def test_three_runs_keep_their_letters_and_their_pair(page, home, start_dashboard):
    store = Store(home)
    sample = store.load_corpus("sample")
    mine = replace(sample, name="mine", documents=sample.documents[:2], splits={})
    store.save_corpus(mine)
    for seed, name in enumerate(("one", "two", "three")):
        store.save_run(damaged(mine, name, 0.4, seed, corpus="mine"))
    runs = "corpus=mine&runs=one&runs=two&runs=three&syntax=words"
    visit(page, f"{start_dashboard().url}/compare?{runs}&a=three&section=links")
    page.get_by_role("combobox", name="Run B").click()
    page.get_by_role("option", name="B: three").click()
    expect(page).to_have_url(re.compile("a=one&.*b=three"))
    settle(page)

    page.get_by_role("button", name="Export").first.click()
    archive = zipfile.ZipFile(io.BytesIO(download(page.get_by_role("button", name="CSV files"))))
    assert "A: one,B: three" in archive.read("a-vs-b-difference-in-f1.csv").decode()
    page.keyboard.press("Escape")

    page.get_by_role("link", name="Open in the document").click()
    expect(page).to_have_url(re.compile(r"/documents\?"))
    settle(page)
    for letter, name in (("A", "one"), ("B", "three")):
        expect(page.locator(".run-tag", has_text=letter).first.locator("..")).to_contain_text(name)

    follow(page, f"./compare?{runs}")
    follow(page, f"./documents?{runs}")
    assert page.get_by_role("combobox", name="Run B").input_value() == "B: two"


def test_without_gold_nothing_is_called_an_error(page, home, start_dashboard):
    store = Store(home)
    sample = store.load_corpus("sample")
    sample = replace(sample, name="mine", documents=sample.documents[:3], splits={})
    plain = tuple(replace(document, entities=()) for document in sample.documents)
    store.save_corpus(replace(sample, documents=plain))
    for seed, name in enumerate(("one", "two", "three")):
        store.save_run(damaged(sample, name, 0.4, seed, corpus="mine"))
    visit(page, f"{start_dashboard().url}/compare?corpus=mine&a=three")
    ranked = table(page, "most disagreement")
    expect(ranked).to_contain_text("A is three and B is one")
    last = ranked.locator("tbody tr").last
    last.locator("td > a").first.click()
    expect(page.get_by_role("heading", name=last.locator("th").inner_text())).to_be_visible()
    expect(page.get_by_text("Differences", exact=True)).to_be_visible()
    expect(page.get_by_text(re.compile(r"\berrors?\b")).filter(visible=True)).to_have_count(0)
