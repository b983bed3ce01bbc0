"""The Compare and Breakdowns pages. Nothing here rests on the shipped runs' exact figures."""

import csv
import io
import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

import corefscope
from corefscope.store import Store
from support.dashboard import chart, click_point, download, follow, settle, table, visit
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


def expect_list_of(page, size):
    expect(page.locator(".side-head .note")).to_have_text(re.compile(rf"^1 of {size}\b"))


def test_the_walk_from_significance_to_a_pronoun_to_table_4_8(tab):
    follow(tab, f"./compare?{RUNS}")
    verdict = tab.locator(".cs-verdict")
    expect(verdict).to_contain_text(re.compile(r"difference is (not )?significant"))
    expect(verdict).to_contain_text("95% interval")
    assert tab.locator(".cs-settings").bounding_box()["y"] < verdict.bounding_box()["y"]
    press(tab, "Tables")
    latex = download(table(tab, "Difference in F1").get_by_role("button", name="LaTeX")).decode()
    score = verdict.locator("dd").first.inner_text().split()[0]
    assert all(part in latex for part in (r"\toprule", score, "paired bootstrap", "corefscope:"))

    press(tab, "Links")
    click_point(chart(tab, "By mention type"), 2)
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
    expect(table(tab, "pieces (published)")).to_contain_text("1,103")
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
    cell = table(tab, "one run makes").locator("tr", has_text="Both").locator("td > a").last
    size = number(cell)
    cell.click()
    expect(tab.get_by_role("heading", name="Errors that both runs make")).to_be_visible()
    expect_list_of(tab, size)
    press(tab, "Documents")
    assert "made=" not in tab.url
    click_point(chart(tab, "Document by document"), 0)
    expect(tab).to_have_url(re.compile(r"/documents\?.*document="))
    settle(tab)


def test_the_address_holds_the_weights_of_task_fit(tab):
    follow(tab, f"./compare?{RUNS}&section=tasks&weight=3&muc=1&b_cubed=0&ceaf_e=0")
    expect(tab.get_by_text("no downstream task was run").first).to_be_visible()
    expect(tab.locator(".cs-callout").first).to_contain_text("At a weight of 3,")
    both = corefscope.compare(gold="sample", a="bert-base", b="roberta-base", syntax="words")
    muc = both.metrics["muc", "f1"].difference
    expect(tab.locator(".cs-callout").last).to_contain_text(f"{abs(100 * muc):.2f} points")
    tab.get_by_role("slider").first.press("ArrowRight")
    expect(tab).to_have_url(re.compile(r"weight=3\.25"))
    settle(tab)
    cell = table(tab, "gold pronouns").locator("tr", has_text="correct").locator("td > a").first
    size = number(cell)
    cell.click()
    expect_list_of(tab, size)


def test_the_published_comparison_needs_no_run(tab):
    follow(tab, "./compare?corpus=sample&runs=")
    press(tab, "Published: BERT and SpanBERT")
    expect(table(tab, "Scores (published)")).to_contain_text("76.06")
    expect(chart(tab, "Difference in errors (published)")).to_contain_text("−255")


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
