"""The part of Compare that sets BERT against SpanBERT."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.dashboard import (
    PATIENCE,
    chart,
    follow,
    running_dashboard,
    settle,
    table,
    visit,
)
from support.error_pages import expect_list_of

RUNS = "corpus=sample&runs=bert-base&runs=roberta-base"


@pytest.fixture(scope="module")
def tab(module_page, tmp_path_factory):
    """Its dashboard has its own cache, or a fetch could succeed from other tests' downloads."""
    store, cache = map(tmp_path_factory.mktemp, ("store", "cache"))
    with running_dashboard("--runs", store, env={"COREFSCOPE_CACHE": cache}) as dashboard:
        visit(module_page, f"{dashboard.url}/compare?{RUNS}")
        yield module_page


def test_one_click_from_an_empty_store_to_a_pronoun_that_only_spanbert_gets(
    page, shared, start_dashboard, tmp_path
):
    env = {"COREFSCOPE_MIRROR": shared("data"), "COREFSCOPE_CACHE": tmp_path / "cache"}
    visit(page, f"{start_dashboard(env=env).url}/compare")
    page.get_by_role("button", name="BERT against SpanBERT").click()
    scores = page.locator(".cs-score strong")
    expect(scores).to_have_text(["61.3", "70.2"], timeout=PATIENCE * 2000)
    expect(page.get_by_role("progressbar")).to_have_count(0, timeout=PATIENCE * 2000)
    settle(page)
    expect(chart(page, "All four models")).to_contain_text(re.compile(r"72\.4.*76\.3"))
    page.get_by_role("link", name="Read the 605").click()
    expect(page.get_by_text("Only joshi-spanbert-base is right about 605")).to_be_visible()
    expect(page.get_by_text("Stored 31 documents")).to_have_count(0)
    first = page.locator(".cs-passages tbody tr").first
    expect(first.locator("td:nth-child(3) .cs-wrong, td:nth-child(4) .cs-right")).to_have_count(2)
    first.get_by_role("link", name="All versions").click()
    expect(page.locator(".cs-passages tbody tr")).to_have_count(4)

    follow(page, "./compare?section=spanbert")
    page.get_by_role("radio", name="The seven errors").click()
    expected = json.loads(shared("cases/spanbert/expected.json").read_bytes())
    verdict, cautions = page.locator(".cs-verdict"), page.locator(".cs-caution")
    expect(verdict).to_contain_text(f"{100 * expected['dev_and_test']['conll_f1']:.2f}")
    expect(cautions).to_contain_text(re.compile("31 of the 60 documents.*tuned on 17 of these"))
    assert cautions.bounding_box()["y"] > verdict.bounding_box()["y"]
    expect(page.get_by_text("published by Yilun Zhu")).to_be_attached()

    finding = table(page, "findings").locator("tr", has_text="fewer conflated entities")
    expect(finding.locator("td")).to_contain_text(["1,103", "1,048", "263", "163", "Holds"])
    finding.get_by_role("link", name="163").click()
    expect_list_of(page, "163")
    page.go_back()
    settle(page)
    page.get_by_role("link", name="Use the test documents alone").click()
    expect(verdict).to_contain_text(f"{100 * expected['test']['conll_f1']:.2f}")
    settle(page)

    page.get_by_role("link", name="The links that only one gets right").click()
    page.get_by_role("radio", name="Only spanbert").click()
    expect(page.locator(".stage")).to_contain_text("Only spanbert is right")
    settle(page)
    page.get_by_role("link", name="Open in the document").click()
    expect(page).to_have_url(re.compile(r"/documents\?"))
    expect(page.get_by_text("From the list").first).to_be_in_viewport()


def test_without_a_network_the_published_tables_remain(tab):
    follow(tab, f"./compare?{RUNS}")  # The dashboard's mirror is an empty folder.
    tab.get_by_role("button", name="BERT against SpanBERT").click()
    for name in ("spanbert", "counter-gap"):  # The later failure must not hide the earlier.
        expect(tab.get_by_text(f"{name} was not fetched")).to_be_visible()
    tab.get_by_role("radio", name="published tables").click()
    expect(table(tab, "Table 3.2 (published)")).to_contain_text("76.06")


def test_the_published_comparison_needs_no_run(tab):
    follow(tab, "./compare?corpus=sample&runs=&section=published")
    expect(table(tab, "Table 3.2 (published)")).to_contain_text("76.06")
    expect(chart(tab, "Difference in errors (published)")).to_contain_text("−255")
