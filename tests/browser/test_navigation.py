"""Links between pages, and the address that they leave."""

import re

import pytest
from playwright.sync_api import expect

from support.dashboard import (
    follow,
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


def test_an_address_opened_just_after_a_control_agrees_with_its_page(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest&document=twins")
    with server_held(page):
        page.get_by_role("radio", name="Keep").click()
        page.wait_for_function("held.length")
        follow(page, page.url.replace("twins", "harbour"), waits=False)
    settle(page)
    assert "singletons=keep" in page.url and "document=twins" in page.url
    expect(page.get_by_role("radio", name="Keep")).to_be_checked()
    expect(page.locator(".cs-pager")).to_contain_text("2 of 3")
    expect(page.locator(".card")).to_contain_text("2 mentions of Al were joined to Bo")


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
