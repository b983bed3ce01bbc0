"""Tags, notes and samples on the pages, and choosing without gold."""

import csv
import io
import re
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from corefscope.notes.notebook import Notebook
from corefscope.report.errors.listed import ListedErrors
from corefscope.store import Store
from support.dashboard import download, follow, running_dashboard, server_held, settle, table, visit
from support.error_pages import unfold_filters, wait_until_saved
from support.scenes import harbour

BOTH = "corpus=harbour&runs=a&runs=b"
MARKUP = '<img src=x onerror="alert(1)"> **bold** =1+1'


@pytest.fixture(scope="module")
def store_home(tmp_path_factory):
    home = tmp_path_factory.mktemp("store")
    corpus, runs = harbour()
    # A parse, however flat, spares the server from loading spaCy.
    parsed = (replace(d, governors=(-1,) * len(d.words)) for d in corpus.documents)
    Store(home).save(replace(corpus, documents=tuple(parsed)), runs)
    return home


@pytest.fixture(scope="module")
def url(store_home):
    with running_dashboard("--runs", store_home) as dashboard:
        yield dashboard.url


@pytest.fixture(scope="module")
def tab(module_page, url):
    visit(module_page, f"{url}/errors?{BOTH}")
    return module_page


@pytest.fixture
def book(store_home):
    notebook = Notebook(store_home)
    while notebook.journal.undo():
        pass
    return notebook


@pytest.fixture
def page(tab, book):
    tab.evaluate("document.activeElement.blur(), sessionStorage.removeItem('corefscope.judging')")
    return tab


def on_disk(book, page):
    wait_until_saved(page)
    now = book.read()
    return [(s.kind, *now.of(s.id)[:2]) for s in now.subjects]


def expect_place(page, place):
    expect(page.locator(".side-head .note")).to_have_text(re.compile(f"^{place}"))


def expect_status(page, text):
    expect(page.locator(".tag-bar .status")).to_contain_text(text)


def test_a_number_key_tags_and_moves_on_and_undo_comes_back(page, book):
    follow(page, f"./errors?{BOTH}&run=b")
    expect(page.locator(".tag-bar")).to_be_hidden()
    page.keyboard.press("7")
    expect(page.locator(".tag-bar")).to_be_visible()
    expect_place(page, "2 of 3")
    assert on_disk(book, page) == [("span_error", ("the gold is wrong",), "")]
    expect(page.locator(".line .own")).to_have_text(["the gold is wrong"])
    assert b"the gold is wrong" in download(page.get_by_role("button", name="CSV"))

    page.keyboard.press("u")
    expect_place(page, "1 of 3")
    expect(page.locator(".line .own")).to_have_count(0)
    assert on_disk(book, page) == []


def test_the_filters_follow_the_number_keys(page):
    follow(page, f"./documents?{BOTH}")
    page.keyboard.press("j")
    expect(page.locator('.card[aria-pressed="true"]')).to_be_visible()
    page.keyboard.press("6")
    expect(page.get_by_text("Any tag").or_(page.get_by_placeholder("Any tag"))).to_be_visible()

    follow(page, f"./errors?{BOTH}&run=b")
    for place in (2, 3):
        page.keyboard.press("7")
        expect_place(page, f"{place} of 3")
        wait_until_saved(page)
        settle(page)
    unfold_filters(page)
    page.locator("summary#Tag").click()
    expect(page.locator('.choice[value="the gold is wrong"] .count')).to_have_text("2")
    page.keyboard.press("Escape")


def test_own_tags_and_notes_stay_text_and_show_on_every_run_and_page(page, book):
    follow(page, f"./errors?{BOTH}&type=missing_entity")
    page.keyboard.press("t")
    page.keyboard.type("<b>jk 12</b>\n")
    expect(page.locator(".line .own")).to_have_text(["<b>jk 12</b>"] * 2)
    page.keyboard.press("w")
    page.keyboard.type(f"{MARKUP}\n")
    expect(page.locator(".line .remark")).to_have_text([MARKUP] * 2)
    assert on_disk(book, page) == [("missing_entity", ("<b>jk 12</b>",), MARKUP)]

    page.get_by_role("link", name="Open in the document").click()
    expect(page.locator('.card[aria-pressed="true"] .remark')).to_have_text(MARKUP)
    page.keyboard.press("Shift+Digit8")
    expect(page.locator(".card .own")).to_have_text(["<b>jk 12</b>", "ambiguous"])
    page.keyboard.press("Shift+Digit9")
    expect(page.locator(".card .own")).to_have_text(["ambiguous"])

    wait_until_saved(page)
    follow(page, f"./documents?{BOTH}&document=harbour&tag=ambiguous")
    expect(page.locator(".card")).to_have_count(1)
    follow(page, f"./errors?{BOTH}&tag=ambiguous")
    expect(page.locator(".filters .summary")).to_contain_text("2 of ")
    saved = download(page.get_by_role("button", name="CSV")).decode("utf-8-sig")
    rows = [(row["Run"], row["Tags"], row["Note"]) for row in csv.DictReader(io.StringIO(saved))]
    assert rows == [("a", "ambiguous", MARKUP), ("b", "ambiguous", MARKUP)]


def test_compare_lists_by_tag_as_the_tags_now_stand(page, book):
    shared = f"./compare?{BOTH}&section=errors&made=both"
    follow(page, f"{shared}&type=missing_entity")
    page.keyboard.press("8")
    expect(page.locator(".line .own")).to_have_text(["ambiguous"])
    wait_until_saved(page)
    follow(page, f"{shared}&tag=pronoun")
    expect(page.get_by_text("There is none.")).to_be_visible()
    follow(page, f"{shared}&tag=ambiguous")
    button = page.locator(".st-key-evidence").get_by_role("button", name="CSV")
    rows = csv.DictReader(io.StringIO(download(button).decode("utf-8-sig")))
    assert [(row["Type"], row["Tags"]) for row in rows] == [("Missing entity", "ambiguous")]


def test_a_note_that_is_being_typed_survives_a_change_of_page(page, book):
    follow(page, f"./documents?{BOTH}")  # The navigation would return to an earlier test's filter.
    follow(page, f"./errors?{BOTH}&type=span_error")
    page.keyboard.press("w")
    page.keyboard.type("half a thought")
    page.get_by_role("link", name="Documents").click()
    expect(page.locator(".card .remark")).to_have_text("half a thought")
    assert on_disk(book, page) == [("span_error", (), "half a thought")]


def test_a_sample_shows_its_progress_resumes_and_sums_up(page, book):
    follow(page, f"./errors?{BOTH}")
    unfold_filters(page)
    page.locator("summary", has_text="Sample").click()
    page.get_by_label("Size").fill("4")
    page.get_by_role("button", name="Draw").click()
    expect(page.locator(".progress b")).to_have_text("0 of 4 judged")
    expect_place(page, "1 of 4")  # The list comes after the bar.
    for done, key in enumerate("117", 1):
        page.keyboard.press(key)
        expect_place(page, f"{done + 1} of 4")
    expect(page.locator(".progress b")).to_have_text("3 of 4 judged")
    wait_until_saved(page)

    follow(page, f"./errors?{BOTH}")
    page.locator("summary", has_text="Sample").click()
    page.get_by_role("button", name="3 of 4").click()
    expect_place(page, "4 of 4")

    settle(page)
    page.get_by_role("button", name="Sum up the tags").click()
    shares = table(page, "Shares of the tags")
    expect(shares.locator("tbody tr").first).to_have_text(re.compile(r"pronoun2.*66.7.*20.8.*93.9"))
    expect(table(page, "Proposed corrections").locator("tbody tr")).to_have_count(1)
    shares.get_by_role("link", name="66.7").click()
    expect_place(page, "1 of 2")


def test_a_sample_is_judged_under_the_filter_of_untagged_errors(page, book):
    follow(page, f"./errors?{BOTH}&sample=4&seed=3&tag=")
    page.keyboard.press("j")
    expect_place(page, "2 of 4")
    for key in ("Shift+Digit1", "Shift+Digit2"):
        page.keyboard.press(key)
        wait_until_saved(page)
        settle(page)
    assert [tags for _, tags, _ in on_disk(book, page)] == [("pronoun", "exact match")]
    page.keyboard.press("j")
    page.keyboard.press("1")
    expect(page.locator(".progress b")).to_have_text("2 of 4 judged")
    unfold_filters(page)
    page.locator("summary#Sample").click()
    page.get_by_label("Size").fill("7")
    expect(page.locator(".saved .count")).to_have_text("2 of 4")
    expect(page.get_by_label("Size")).to_have_value("7")
    page.keyboard.press("Escape")
    (sample,) = book.read().samples
    assert "tag=" not in sample.address


def test_a_sample_of_a_run_that_is_gone_is_not_offered(page, book):
    follow(page, f"./errors?{BOTH}&sample=4")
    page.keyboard.press("1")
    wait_until_saved(page)
    errors = ListedErrors(None, {}, book.read())
    assert [len(errors.saved_samples("harbour", runs)) for runs in ("abc", "ac")] == [1, 0]


def test_a_change_that_the_disk_refuses_is_said_and_sent_again(page, book):
    follow(page, f"./errors?{BOTH}&run=b")
    book.withdraw("none")
    refusal = (
        "CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT RAISE(FAIL, 'no room'); END"
    )
    with closing(sqlite3.connect(book.journal.path, isolation_level=None)) as db:
        db.execute(refusal)
        page.keyboard.press("w")
        page.keyboard.type("dear words\n")
        page.keyboard.press("1")
        expect(page.locator(".cs-toasts")).to_contain_text("no room")
        expect_status(page, "Not saved yet")
        db.execute("DROP TRIGGER full")
    expect_status(page, "Saved")
    expect(page.locator(".cs-toasts")).to_be_empty()
    assert on_disk(book, page) == [("span_error", ("pronoun",), "dear words")]


def test_two_tabs_keep_each_others_tags_and_notes(page, book, url):
    follow(page, f"./errors?{BOTH}&type=span_error")
    with page.context.new_page() as other:
        visit(other, f"{url}/errors?{BOTH}&type=span_error")
        for each, key, text in ((page, "1", "first"), (other, "2", "second")):
            each.keyboard.press("w")
            each.keyboard.type(f"{text}\n{key}")
            expect(
                each.locator(f'.tag[aria-pressed="true"]:has(kbd:text("{key}"))')
            ).to_be_visible()
            wait_until_saved(each)
    assert on_disk(book, page) == [("span_error", ("pronoun", "exact match"), "first\nsecond")]


def test_j_goes_on_from_where_it_was_after_a_control_is_used(page):
    follow(page, f"./documents?{BOTH}&document=twins")
    page.get_by_role("combobox", name="Document").click()
    page.get_by_role("option", name="harbour").click()
    expect(page.locator(".card")).to_have_count(5)
    page.keyboard.type("jj")
    expect_place(page, "2 of 5")
    page.keyboard.press("Escape")
    page.keyboard.press("j")
    expect_place(page, "3 of 5")
    page.locator(".chip", has_text="span").click()
    page.locator(".chip", has_text="span").click()
    page.keyboard.press("j")
    expect_place(page, "4 of 5")
    page.get_by_role("button", name="Export document").click()
    page.get_by_role("button", name="This view").wait_for()
    page.get_by_role("button", name="Export document").click()
    page.keyboard.press("j")
    expect_place(page, "5 of 5")


def test_a_tag_just_after_a_turn_does_not_undo_it(page, book):
    follow(page, f"./documents?{BOTH}&order=fewest&document=twins")
    with server_held(page):
        page.keyboard.press("n")
        expect(page.locator(".card")).to_have_count(5)
        page.keyboard.press("j")
        page.keyboard.press("1")
    expect_place(page, "2 of 5")
    settle(page)
    assert "document=harbour" in page.url and len(on_disk(book, page)) == 1
    expect(page.get_by_role("combobox", name="Document")).to_have_value(re.compile("^harbour"))


def test_two_annotators_have_differences_and_no_errors(page):
    follow(page, f"./errors?{BOTH}")  # On Documents, j would go on from an earlier test's place.
    follow(page, "./documents?corpus=harbour&runs=a&annotators=yes")
    expect(page.get_by_text("Krippendorff's alpha")).to_be_visible()
    page.keyboard.press("j")
    expect_place(page, "1 of 3")
    page.locator("summary", has_text="Keys").click()
    html = page.locator(".viewer").evaluate("node => node.outerHTML")
    assert not re.findall(".{0,60}error.{0,60}", html, re.IGNORECASE)


def test_a_passage_opens_lit_in_its_document(page):
    name = "harbour:14-14:0-1"
    follow(page, f"./documents?{BOTH}&document=harbour&passage={name}&error={name}")
    expect(page.locator('.card[aria-pressed="true"]')).to_contain_text("Mara Lind")


def test_choosing_without_gold_is_blind_until_asked_and_can_be_undone(page, book):
    follow(page, f"./compare?{BOTH}&section=choose")
    expect(page.locator(".cs-standing b")).to_have_text("0 of 5 answered")
    first = page.locator(".cs-question").inner_text()
    page.keyboard.press("4")
    expect(page.locator(".cs-standing b")).to_have_text("1 of 5 answered")
    assert [book.read().of(s.id).answer for s in book.read().subjects] == ["neither"]
    expect(table(page, "Whose antecedent")).to_have_count(0)
    page.get_by_text("Show the shares as they stand now").click()
    expect(table(page, "Whose antecedent").get_by_role("row", name="Neither")).to_contain_text("1")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".cs-question")).to_have_text(first, use_inner_text=True)
    assert on_disk(book, page) == []
