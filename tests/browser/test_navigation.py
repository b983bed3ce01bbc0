"""Links between pages, and the address that they leave."""

import re

import pytest
from playwright.sync_api import expect

from support.dashboard import (
    follow,
    keep_singletons,
    server_held,
    settle,
)
from support.error_pages import BOTH, expect_listed


@pytest.fixture
def page(harbour_page):
    return harbour_page


def test_a_link_just_after_a_step_keeps_the_way_back_to_it(page):
    follow(page, f"./documents?{BOTH}&document=harbour")
    page.keyboard.press("j")
    page.get_by_role("link", name="Data").click()
    expect(page).to_have_url(re.compile("/data"))
    way_back = page.get_by_role("navigation").get_by_role("link", name="Documents")
    expect(way_back).to_have_attribute("href", re.compile("error=harbour"))


def test_an_address_opened_just_after_a_control_keeps_both(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest&document=twins")
    with server_held(page):
        keep_singletons(page)
        page.wait_for_function("held.length")
        follow(page, page.url.replace("twins", "harbour"), waits=False)
    settle(page)
    assert "singletons=keep" in page.url and "document=harbour" in page.url
    expect(page.locator(".cs-summary")).to_contain_text("singletons kept")
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")
    expect(page.locator(".card", has_text="Missing entity")).to_be_visible()


def test_a_link_that_was_drawn_before_a_control_keeps_its_change(page):
    follow(page, "./documents?corpus=harbour&runs=a")
    with server_held(page):
        keep_singletons(page)
        page.get_by_role("link", name="All documents").click()
        page.get_by_role("navigation").get_by_role("link", name="Errors").click()
    expect(page).to_have_url(re.compile(r"/errors\?.*singletons=keep"))
    page.go_back()
    expect(page).to_have_url(re.compile("singletons=keep&list=yes"))


def test_the_first_click_removes_a_run_from_a_full_box(page):
    page.set_viewport_size({"width": 700, "height": 900})
    follow(page, f"./errors?{BOTH}&runs=perfect&run=b")
    page.get_by_role("button", name="Remove b").click()
    assert page.url.endswith("/errors?corpus=harbour&runs=a&runs=perfect")
    page.set_viewport_size({"width": 1280, "height": 900})


def test_of_two_quick_links_the_second_wins(page):
    follow(page, f"./errors?{BOTH}&mention_type=pronoun")
    with server_held(page):
        follow(page, f"./documents?{BOTH}&document=twins", waits=False)
        follow(page, f"./errors?{BOTH}&type=extra_mention", waits=False)
    expect_listed(page, "1 of 8 errors")
    assert page.url.endswith(f"/errors?{BOTH}&type=extra_mention")


def test_the_navigation_returns_to_a_page_as_it_was_left(page):
    def turn_to(title):
        link = page.get_by_role("navigation").get_by_role("link", name=title)
        link.click()
        expect(link).to_have_attribute("aria-current", "page")

    follow(page, f"./errors?{BOTH}&mention_type=pronoun")
    turn_to("Data")
    page.get_by_role("radio", name="Upload files").click()
    expect(page.get_by_role("heading", name="1. The gold")).to_be_visible()
    turn_to("Errors")
    expect_listed(page, "3 of 8 errors")
    expect(page.get_by_role("link", name="Data")).to_have_attribute("href", re.compile("=upload"))
    turn_to("Errors")
    expect_listed(page, "8 errors")

    follow(page, f"./errors?{BOTH}&mention_type=pronoun")
    follow(page, "./documents?corpus=many")
    turn_to("Errors")
    expect_listed(page, "28 errors")
