"""The Errors and Documents pages."""

import csv
import io
import json
import re
from dataclasses import replace
from urllib.parse import urljoin

import pytest
from playwright.sync_api import expect

from corefscope.documents import Corpus, Document, clustering
from corefscope.store import Store
from support.clusterings import run_of
from support.dashboard import (
    at_once_after_a_control,
    chart,
    click_point,
    download,
    follow,
    running_dashboard,
    server_held,
    settle,
    visit,
)
from support.scenes import harbour

BOTH = "corpus=harbour&runs=a&runs=b"


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    """A dashboard on "harbour", "plain" (the same without gold) and "many" (28 errors)."""
    home = tmp_path_factory.mktemp("store")
    corpus, runs = harbour()
    # A parse, however flat, spares the server from loading spaCy.
    parsed = (replace(d, governors=(-1,) * len(d.words)) for d in corpus.documents)
    corpus = replace(corpus, documents=tuple(parsed))
    bare = tuple(replace(document, entities=()) for document in corpus.documents)
    Store(home).save(corpus, runs)
    Store(home).save(
        replace(corpus, name="plain", documents=bare),
        [replace(run, corpus="plain") for run in runs[:2]],
    )
    many = Document(
        "doc",
        ("Bo",) * 30,
        entities=clustering([[(i, i) for i in range(30)]]),
        governors=(-1,) * 30,
    )
    two = run_of(many, clustering([[(0, 0), (1, 1)]]), corpus="many")
    Store(home).save(Corpus("many", (many,)), [two])
    with running_dashboard("--runs", home) as dashboard:
        yield dashboard.url


@pytest.fixture(scope="module")
def tab(module_page, url):
    visit(module_page, f"{url}/errors?{BOTH}")
    return module_page


@pytest.fixture
def page(tab):
    """One tab for all, since loading Streamlit costs more than any test."""
    tab.keyboard.press("Escape")
    tab.evaluate("document.activeElement.blur()")
    return tab


def choose(page, menu, choice):
    page.locator("summary", has_text=menu).click()
    page.locator(".choice", has_text=choice).click()
    page.keyboard.press("Escape")


def expect_listed(page, summary):
    expect(page.locator(".filters .summary")).to_have_text(summary)
    settle(page)


def exported_rows(page):
    data = download(page.get_by_role("button", name="CSV").first).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(data)))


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
    expect(page.locator(".line mark")).to_have_text(["She", "She", "It"])
    page.keyboard.press("j")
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
    page.evaluate(
        "for (const key of 'nn') document.dispatchEvent(new KeyboardEvent('keydown', { key }))"
    )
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
        expect(page.locator(".cs-pager")).to_contain_text("2 of 3")
        follow(page, "./documents?corpus=harbour&runs=b&order=fewest&document=harbour")
        expect(twins).to_be_visible()  # What was fetched is of another run.
        page.go_back()
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")
    expect(page.locator('.card[aria-pressed="true"]')).to_have_count(1)
    assert page.request.get(urljoin(page.url, "ahead/lapsed")).status == 204


def test_a_turn_just_after_a_control_keeps_both(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest&document=twins")
    with server_held(page):
        page.get_by_role("radio", name="Keep").click()
        at_once_after_a_control(page)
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
    page.get_by_role("link", name="Next document").press("Enter")
    expect(page.locator(".cs-pager")).to_contain_text("2 of 3")
    expect(page.get_by_role("link", name="Next document")).to_be_focused()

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


def test_clicks_on_the_pager_before_its_answer_all_count(page):
    follow(page, "./documents?corpus=harbour&runs=a&order=fewest")
    with server_held(page):
        page.get_by_role("link", name="Next document").click(click_count=2)
    expect(page.locator(".cs-pager")).to_contain_text("3 of 3")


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
    page.get_by_role("radio", name="Keep").click()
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


def test_the_corpus_as_an_equal_takes_no_runs_letter(page):
    follow(page, f"./documents?{BOTH}&annotators=yes")
    expect(page.locator(".text .run-tag")).to_have_text(["A", "C"])
    expect(page.locator(".card").last).to_contain_text("Only C has")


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
    choose(page, "Mention type", "Pronouns only")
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
