"""The page Your text, with two functions that are named when the dashboard starts."""

import json
import re

import pytest
from playwright.sync_api import expect

from corefscope.formats.plain_text import running_text
from corefscope.store import Store
from support.dashboard import download, follow, running_dashboard, settle, table, visit

SYSTEMS = """
import re

def _entities(texts, *patterns):
    found = ([[m.span() for m in re.finditer(p, text)] for p in patterns] for text in texts)
    return [[entity for entity in entities if entity[1:]] for entities in found]

def careful(texts):
    return _entities(texts, r"\\b(Ida|[Ss]he)\\b", r"\\b(Tom|[Hh]e)\\b")

def careless(texts):
    return _entities(texts, r"\\b(Tom|[Ss]?[Hh]e)\\b")

def broken(texts):
    raise ValueError("no <b>weights</b>")
"""
STORY = "Ida met Tom <i>.\n\nShe waved, and he left."


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("your-text")


@pytest.fixture(scope="module")
def tab(module_page, folder):
    (folder / "mine.py").write_text(SYSTEMS)
    models = [f"--model=python:mine:{name}" for name in ("careful", "careless", "broken")]
    with running_dashboard("--runs", folder / "store", *models, cwd=folder) as dashboard:
        visit(module_page, f"{dashboard.url}/data?section=try")
        yield module_page


def run_on(tab, text):
    tab.get_by_role("textbox", name="English text").fill(text)
    tab.get_by_role("button", name="Find the entities").click()


def section(tab, name):
    tab.get_by_role("radio", name=name).click()
    settle(tab)


def test_a_pasted_text_is_run_kept_resolved_judged_and_edited(tab, folder):
    tab.get_by_role("textbox", name="English text").fill(STORY)
    tab.reload()
    settle(tab)
    tab.get_by_role("link", name="Overview", exact=True).click()
    expect(tab.locator(".cs-summary")).to_be_visible()
    tab.get_by_role("link", name="Your text", exact=True).click()
    expect(tab.get_by_role("textbox", name="English text")).to_have_value(STORY)
    tab.get_by_role("button", name="Find the entities").click()
    expect(tab.locator(".card")).to_contain_text(["Only A has Ida", "She: linked to Ida in A"])
    expect(tab.get_by_role("alert")).to_contain_text("ValueError: no <b>weights</b>")
    kept = [run for run in Store(folder / "store").runs() if not run.shipped]
    assert [run.name for run in kept] == ["careful", "careless"]

    section(tab, "Resolved text")
    expect(tab.locator(".cs-resolved ins")).to_have_text(["Ida", "Tom", "Tom", "Tom"])
    resolved = "Ida met Tom <i>.\n\nIda waved, and Tom left."
    assert download(tab.get_by_role("button", name="This text").first).decode() == resolved
    row = json.loads(download(tab.get_by_role("button", name="JSON lines").first))
    assert (row["text"], row["resolved"]) == (STORY, resolved)

    section(tab, "Judge blind")
    expect(tab.locator(".cs-standing h2")).to_have_text("This text is too short to name a winner")
    tab.get_by_role("button", name="“Ida”").click()
    expect(tab.locator(".cs-standing h2")).to_have_text("careful leads, 1 to 0")

    section(tab, "Entities")
    tab.get_by_role("link", name="Edit and rerun").click()
    expect(tab.get_by_role("textbox", name="English text")).to_have_value(STORY)
    run_on(tab, STORY.replace("She waved", "Then he waved"))
    expect(tab.locator(".cs-answer")).to_have_text("The edit changes 1 link of careful")
    changed = table(tab, "Links that the edit changed").locator("tbody td")
    expect(changed).to_have_text(["2", "he", "Ida", "Tom"])


def test_uploaded_texts_and_a_faulty_one(tab):
    follow(tab, "./text")
    run_on(tab, " ")
    expect(tab.get_by_role("alert")).to_contain_text("The box is empty")
    rows = "\n".join(json.dumps({"id": id, "text": STORY}) for id in ("first", "second"))
    file = {"name": "rows.jsonl", "mimeType": "text/plain", "buffer": rows.encode()}
    tab.locator("input[type=file]").set_input_files(file)
    staged = tab.get_by_role("button", name="Remove rows.jsonl")
    expect(staged).to_be_visible()
    tab.reload()  # A new session, as after a restart.
    expect(staged).to_be_visible()
    tab.get_by_role("button", name="Find the entities").click()
    expect(table(tab, "The runs").locator("tbody tr").first).to_contain_text("8")
    follow(tab, "./text")
    expect(table(tab, "Your kept texts").locator("tbody tr").first).to_contain_text("rows ")
    expect(staged).to_have_count(0)


@pytest.mark.parametrize("page", ["errors?corpus=sample", "documents?corpus=sample"])
def test_an_error_brings_its_passage(tab, page):
    follow(tab, f"./{page}")
    if page.startswith("documents"):
        tab.locator(".card").first.click()
    tab.get_by_role("link", name="Edit and rerun").click()
    expect(tab.get_by_text("Edit the text, and see which links change")).to_contain_text("-base: ")
    passage = tab.get_by_role("textbox", name="English text").input_value()
    texts = (running_text(d).text for d in Store().load_corpus("sample").documents)
    assert any(passage in text and passage != text for text in texts)


def test_a_bookmark_of_choosing_without_gold(tab):
    follow(tab, "./compare?corpus=sample&section=choose&seed=3")
    expect(tab.locator(".cs-standing h2")).to_have_text("No winner yet")
    expect(tab).to_have_url(re.compile(r"/text\?.*section=judge.*seed=3"))
