"""The Documents page."""

import re
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from support.dashboard import (
    follow,
    keep_singletons,
    server_held,
    settle,
)
from support.error_pages import BOTH, expect_listed, exported_rows


@pytest.fixture
def page(harbour_page):
    return harbour_page


def test_documents_are_sorted_and_turned(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest")
    expect(page.get_by_text("None in this document")).to_be_visible()
    page.keyboard.press("n")
    expect(page.locator(".card")).to_contain_text("2 mentions of Al were joined to Bo")
    page.get_by_role("link", name="All documents").click()
    expect(page.locator("tbody tr")).to_contain_text(["calm", "twins", "harbour"])
    page.locator("tbody tr").last.get_by_role("link", name="4", exact=True).last.click()
    expect_listed(page, "4 of 5 errors")


def test_a_key_that_comes_before_the_next_document_still_turns(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest")
    expect(page.locator(".cs-pager")).to_contain_text("1 of 3")
    page.evaluate("for (const key of 'nn') dispatchEvent(new KeyboardEvent('keydown', { key }))")
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")


def test_a_neighbouring_document_shows_before_the_server_answers(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest&document=twins")
    twins = page.locator(".card", has_text="2 mentions of Al were joined to Bo")
    with server_held(page):
        page.keyboard.press("p")
        expect(page.get_by_text("None in this document")).to_be_visible()
        page.go_back()
        expect(twins).to_be_visible()
        page.keyboard.press("n")
        expect(page.locator(".card", has_text="Missing entity")).to_be_visible()
        page.keyboard.press("j")
        expect(page).to_have_url(re.compile("document=harbour.*error=harbour"))
        expect(page.locator(".cs-pager")).to_contain_text("3 of 3")
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")
    expect(page.locator('.card[aria-pressed="true"]')).to_have_count(1)
    assert page.request.get(urljoin(page.url, "ahead/lapsed")).status == 204


def test_a_turn_just_after_a_control_keeps_both(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest&document=twins")
    with server_held(page):
        keep_singletons(page)
        page.keyboard.press("n")
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")
    expect(page).to_have_url(re.compile("(?=.*document=harbour).*singletons=keep"))


def test_keys_behind_two_quick_turns_wait_for_their_document(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest")
    with server_held(page):
        page.keyboard.type("nnj")
    expect(page).to_have_url(re.compile("document=harbour.*error=harbour"))


def test_the_keyboard_keeps_its_place_on_a_link_and_in_a_list(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest")
    page.get_by_role("button", name="Next document").press("Enter")
    expect(page.locator(".cs-pager")).to_contain_text("2 of 3")
    expect(page.get_by_role("button", name="Next document")).to_be_focused()

    documents = page.get_by_role("combobox", name="Document")
    documents.press("ArrowDown")
    expect(page.get_by_role("option").first).to_be_visible()
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")
    settle(page)
    page.keyboard.press("j")
    expect(page).to_have_url(re.compile("error=harbour"))
    expect(documents).to_be_focused()
    expect(documents).to_have_value(re.compile(r"^harbour · .* errors$"))


def test_clicks_on_the_pager_before_its_answer_all_count(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest")
    with server_held(page):
        page.get_by_role("button", name="Next document").click(click_count=2)
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")


def test_controls_leave_the_keys_the_error_and_its_kind(page):
    follow(
        page, "./documents?corpus=harbour&runs=a&order=fewest&document=twins&show=missing_entity"
    )
    expect(page.get_by_text("None of the chosen kinds")).to_be_visible()
    expect(page.locator('.chip[aria-pressed="true"]')).to_be_enabled()
    page.keyboard.press("n")
    expect(page.locator(".card")).to_have_text([re.compile("Missing entity")])
    page.keyboard.press("j")
    expect(page).to_have_url(re.compile("error=harbour"))
    page.get_by_role("button", name="Scoring").click()
    page.get_by_role("radio", name="Keep").click()
    page.get_by_role("button", name="Scoring").click()
    expect(page).to_have_url(re.compile("(?=.*error=harbour).*singletons=keep"))
    page.get_by_text("Neither is gold").click()
    expect(page.locator(".side-head")).to_contain_text("Differences")
    page.keyboard.press("j")
    expect(page.locator('.card[aria-pressed="true"]')).to_have_count(1)


def test_j_goes_on_after_a_change_of_run(page):
    follow(page, f"./documents?{BOTH}&runs=perfect&b=perfect&document=twins")
    follow(page, page.url.replace("twins", "harbour"))
    page.keyboard.type("jj")
    expect(page.locator(".side-head .note")).to_contain_text("2 of 3")
    page.get_by_role("combobox", name="Run A").click()
    page.get_by_role("option", name="A: perfect").click()
    expect(page).to_have_url(re.compile("a=perfect"))
    settle(page)
    page.keyboard.press("j")
    expect(page.locator(".side-head .note")).to_contain_text("3 of 3")


def test_a_key_turns_after_a_list_is_used_among_all_documents(page):
    follow(page, "./documents?corpus=harbour&runs=a")
    page.get_by_role("link", name="All documents").click()
    expect(page.locator("tbody tr")).to_have_count(3)
    page.get_by_role("combobox", name="Order").click()
    page.get_by_role("option", name="Fewest").click()
    expect(page.locator("tbody tr")).to_contain_text(["calm", "twins", "harbour"])
    settle(page)
    page.keyboard.press("n")
    expect(page.locator(".cs-pager")).to_contain_text("2 of 3")


def test_a_third_run_has_its_own_letter_in_the_list_and_in_the_text(page):
    follow(page, f"./documents?{BOTH}&runs=perfect&beside=perfect")
    beside = page.get_by_role("combobox", name="Run beside A")
    expect(beside).to_have_value("C: perfect")
    expect(page.locator(".text .run-tag")).to_have_text(["A", "C"])
    beside.click()
    page.get_by_role("option", name="B: b").click()
    expect(page.locator(".text .run-tag")).to_have_text(["A", "B"])


def test_a_documents_export_names_its_filter(page):
    follow(page, f"./documents?{BOTH}&show=missing_entity")
    page.get_by_role("button", name="Export document").click()
    rows = {(row["Type"], row["filter"]) for row in exported_rows(page)}
    assert rows == {("Missing entity", "Document: harbour; Type: Missing entity.")}


def test_a_stale_address_and_a_flawless_run_get_a_helpful_page(page):
    follow(page, f"./documents?{BOTH}&document=<b>gone</b>&error=lost")
    expect(page.get_by_role("alert")).to_contain_text(["gone</b", "“lost”"])
    expect(page.locator(".card")).to_have_count(5)
    expect(page.locator(".foot")).to_be_in_viewport(ratio=1)  # The warnings took from the text.
    follow(page, "./errors?corpus=harbour&runs=perfect")
    expect(page.get_by_role("heading", name="No errors")).to_be_visible()


def test_without_gold_two_runs_differ_and_neither_errs(page):
    follow(page, "./documents?corpus=plain")
    view = page.locator(".viewer")
    expect(view.locator(".text .name")).to_have_text(["a", "b"])
    expect(view).to_contain_text("Linked differently")
    expect(view).not_to_contain_text(re.compile("error|gold", re.IGNORECASE))
    page.emulate_media(color_scheme="dark")
    expect(view).to_have_attribute("data-theme", "dark")
    page.emulate_media(color_scheme="light")
