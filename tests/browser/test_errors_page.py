"""The Errors page."""

import json
import re

import pytest
from playwright.sync_api import expect

from support.dashboard import (
    chart,
    click_point,
    download,
    follow,
    server_held,
    settle,
    visit,
)
from support.error_pages import BOTH, expect_listed, exported_rows, unfold_filters


@pytest.fixture
def page(harbour_page):
    return harbour_page


def choose(page, menu, choice):
    unfold_filters(page)
    page.locator("summary", has_text=menu).click()
    page.locator(".choice", has_text=choice).click()
    page.keyboard.press("Escape")


def test_filters_narrow_the_list_and_its_export(page):
    follow(page, f"./errors?{BOTH}")
    expect_listed(page, "8 errors")
    choose(page, "Fault", "Too wide")
    expect_listed(page, "1 of 8 errors")
    expect(page.locator(".line mark")).to_have_text("the old vessel")
    expect(page.locator(".stage")).to_contain_text("Too wide: Longer than the detector's limit")
    assert [(row["Mention"], row["Fault"]) for row in exported_rows(page)] == [
        ("the old vessel", "too wide")
    ]

    page.get_by_label("Word in a mention").fill("licence")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", name="No error matches these filters")).to_be_visible()
    page.get_by_role("link", name="2 errors without “Fault: Too wide”").click()
    expect(page.locator(".line mark")).to_have_text(["a licence"] * 2)
    page.go_back()
    expect_listed(page, "0 of 8 errors")


def test_an_export_has_a_filter_that_was_only_typed_and_names_it(page):
    follow(page, f"./errors?{BOTH}")
    page.get_by_label("Word in a mention").fill("licence")
    rows = [(row["Mention"], row["filter"]) for row in exported_rows(page)]
    assert rows == [("a licence", "2 of 8 errors. Word: licence.")] * 2
    saved = download(page.get_by_role("button", name="Markdown")).decode()
    assert "2 of 8 errors. Word: licence." in saved


def test_stepping_goes_on_into_the_next_page_of_a_list(page):
    follow(page, "./errors?corpus=many&error=doc:missing_mention:26-26")
    place = page.locator(".lines .side-head .note")
    expect(place).to_contain_text("25 of 28")
    on_first_page = place.element_handle()
    page.keyboard.press("j")
    expect(place).to_contain_text("26 of 28")
    assert on_first_page.text_content().startswith("25 of 28")  # It held still while it waited.
    page.keyboard.press("k")
    expect(place).to_contain_text("25 of 28")


def test_steps_taken_while_a_page_of_the_list_loads_all_count(page):
    follow(page, "./errors?corpus=many&error=doc:missing_mention:26-26")
    place = page.locator(".lines .side-head .note")
    expect(place).to_contain_text("25 of 28")
    with server_held(page):
        for key in "jjjkj":
            page.keyboard.press(key)
        page.keyboard.press("1")
    expect(place).to_contain_text("28 of 28")
    expect(page.locator('.line[aria-pressed="true"] .judged')).not_to_be_empty()
    page.keyboard.press("u")
    expect(page.locator('.line[aria-pressed="true"] .judged')).to_be_empty()
    expect(page).to_have_url(re.compile("29-29"))


def test_an_error_opens_in_its_document_and_the_address_holds_the_view(page, new_page):
    follow(page, f"./errors?{BOTH}&mention_type=pronoun")
    expect(page.locator(".line mark")).to_have_text(["She", "It"])
    expect(page.locator(".line:has(mark)").first).to_contain_text("Conflated and divided")
    expect(page.locator(".filters")).to_contain_text("3 of 8 errorsin 2 lines")
    page.keyboard.press("j")
    expect(page).to_have_url(re.compile("error=harbour%3Aextra_mention"))
    page.get_by_role("link", name="Open in the document").click()
    expect(page.locator(".text .name")).to_have_text(["Gold", "a", "b"])
    expect(page.locator(".chosen")).to_have_text("It")
    page.keyboard.press("k")
    page.keyboard.press("f")
    expect(page).to_have_url(re.compile("conflated_entities.*fold=no"))
    page.reload()
    expect(page.locator(".chosen")).to_have_text("She")
    expect(page.locator(".sentence")).to_have_count(6)

    settle(page)
    page.get_by_role("button", name="Export document").click()
    assert len(exported_rows(page)) == 7
    saved = download(page.get_by_role("button", name="opens offline")).decode()
    offline = new_page()
    offline.set_content(saved)
    expect(offline.locator(".chosen")).to_have_text("She")


def test_from_the_bar_of_conflations_to_one_pronoun_in_its_text(new_page, start_dashboard, shared):
    case = shared("cases/ontogum-dev")
    expected = []
    for line in (case / "roberta.errors.jsonl").read_text(encoding="utf-8").splitlines():
        answer = json.loads(line)
        pronouns = [[start, end] for start, end, _, kind in answer["mentions"] if kind == "pronoun"]
        expected += [
            "{}-{}".format(*spans[0])
            for kind, spans in answer["errors"]
            if kind == "conflated_entities" and all(span in pronouns for span in spans)
        ]
    dashboard = start_dashboard(
        "--gold", case / "gold.conll", "--system", case / "roberta.jsonlines"
    )
    page = new_page()
    visit(page, dashboard.url)
    expect(page.get_by_text("30 documents").first).to_be_visible()
    click_point(chart(page, "Errors of each type"), 1)
    expect_listed(page, "342 of 1,368 errors")
    choose(page, "Mention composition", "Pronouns only")
    expect_listed(page, f"{len(expected)} of 1,368 errors")

    page.locator(".line:has(mark)").nth(3).click()
    expect(page).to_have_url(re.compile("error="))
    expect(page.locator(".stage .name")).to_have_text(["Gold", "roberta"])
    expect(page.locator(".stage .chosen").first).to_be_in_viewport()
    drawn = page.locator(".stage").inner_text()
    page.reload()
    expect(page.locator(".lines .side-head")).to_contain_text(f"4 of {len(expected)}")
    assert page.locator(".stage").inner_text() == drawn
    settle(page)
    assert sorted(row["Id"].rpartition(":")[2] for row in exported_rows(page)) == sorted(expected)
