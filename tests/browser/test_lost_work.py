"""Nothing that was typed or judged is lost, on a server that is slow or that restarts."""

import random
from contextlib import ExitStack
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from corefscope.notes.notebook import Notebook
from support.dashboard import (
    PATIENCE,
    download,
    follow,
    running_dashboard,
    settle,
    slow_line,
    visit,
)
from support.error_pages import BOTH, fill_store, wait_until_saved

TAGS = {"1": "pronoun", "2": "exact match", "7": "the gold is wrong"}
WALK_STEPS = 40


class Server:
    """A dashboard that can be stopped, and started again on the same port and store."""

    def __init__(self, home):
        self.home, self.port, self._running = home, 0, ExitStack()

    def start(self):
        started = running_dashboard("--runs", self.home, "--port", self.port)
        self.url = self._running.enter_context(started).url
        self.port = urlsplit(self.url).port

    def stop(self):
        self._running.close()


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("store"))
    fill_store(server.home)
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def tab(module_page, server):
    visit(module_page, f"{server.url}/errors?corpus=many")
    return module_page


@pytest.fixture
def book(server, tab):
    wait_until_saved(tab)
    tab.evaluate("document.activeElement.blur()")
    notebook = Notebook(server.home)
    while notebook.journal.undo():
        pass
    return notebook


def on_disk(book, page):
    wait_until_saved(page)
    now = book.read()
    return {subject.mentions: now.of(subject.id) for subject in now.subjects}


def test_ten_quick_keys_judge_ten_errors_and_a_note_typed_at_once_is_whole(tab, book):
    """The list's page ends at 25, so the later keys come while the next is on its way."""
    follow(tab, "./errors?corpus=many&error=doc:missing_mention:19-19")
    with slow_line(tab):
        tab.keyboard.type("1212121212wnatural speed note\n")
        expect(tab.locator(".side-head .note")).to_contain_text("28 of 28")
        found = on_disk(book, tab)
    tags = {f"[{19 + i}-{19 + i}]": ((TAGS["12"[i % 2]],), "", "") for i in range(10)}
    assert found == {**tags, "[29-29]": ((), "natural speed note", "")}


def test_work_done_while_the_server_is_away_is_saved_when_it_returns(tab, book, server):
    follow(tab, "./errors?corpus=many")
    with ExitStack() as stack:
        blind, closed = (stack.enter_context(tab.context.new_page()) for _ in range(2))
        visit(blind, f"{server.url}/compare?{BOTH}&section=choose")
        visit(closed, f"{server.url}/errors?corpus=many&error=doc:missing_mention:9-9")
        closed.keyboard.type("whalf a thou")
        failed = []
        tab.on("requestfailed", lambda request: failed.append(request.url))
        server.stop()
        tab.keyboard.type("7wduring the ")
        # At its sixth failed try, Streamlit would take the keyboard with a dialog.
        while sum(url.endswith("/health") for url in failed) < 6:
            tab.wait_for_event("requestfailed")
        tab.keyboard.type("restart\n")
        blind.keyboard.press("4")
        expect(tab.locator(".cs-toasts")).to_contain_text("Not saved yet")
        closed.close()
        server.start()
        expect(tab.locator(".tag-bar .status")).to_have_text("Saved")
        for each in (blind, tab):  # Streamlit tries ever more seldom, but within a minute.
            expect(each.locator(".cs-toasts")).to_be_empty(timeout=PATIENCE * 1000)
        expect(blind.locator(".cs-standing b")).to_have_text("1 of 5 answered")
        blind.keyboard.press("4")
        expect(blind.locator(".cs-standing b")).to_have_text("2 of 5 answered")
    assert b"during the restart" in download(tab.get_by_role("button", name="CSV"))
    tab.reload()
    settle(tab)
    found = on_disk(book, tab)
    assert found.pop("[2-2]").tags == ("the gold is wrong",)
    assert found.pop("[3-3]").note == "during the restart"
    assert found.pop("[9-9]").note == "half a thou"
    assert [judgement.answer for judgement in found.values()] == ["neither"] * 2


def moves(page, dice):
    """What a hurried person might do next, without waiting for anything."""

    def click(selector):
        def move():
            found = page.locator(f"{selector} >> visible=true")
            one = "(all, at) => all[at % all.length]?.isConnected && all[at % all.length].click()"
            found.evaluate_all(one, dice.randrange(99))

        return move

    def press(keys):
        return lambda: page.keyboard.press(dice.choice(keys))

    def back():
        page.evaluate("navigation.currentEntry.index > window.walkBegan && history.back()")

    return [
        click('.cs-nav a[href^="./errors"], .cs-nav a[href^="./documents"]'),
        click(".filters .chip:enabled"),
        click(".viewer .line, .viewer .card"),
        click("a.action"),
        lambda: page.evaluate(
            "(at) => document.querySelectorAll('[name=singletons]')[at].click()", dice.randrange(3)
        ),
        press("jjk"),
        press("nnp"),
        back,
    ]


def judge(page, key):
    """Press a tag's key on the error that shows as chosen, and return its mistake.

    Where the address has turned to one that is not drawn yet, there is nothing to see, and no key.
    """
    return page.locator('.viewer [aria-pressed="true"] .judged').evaluate_all(
        """([node], key) => {
          if (!node?.isConnected) return null;
          const drawn = new URL(node.getRootNode().host.dataset.drawnFor, location);
          if (drawn.pathname !== location.pathname) return null;
          const [shown, asked] = [drawn, location].map((url) => new URLSearchParams(url.search));
          const changed = (name) => `${shown.getAll(name)}` !== `${asked.getAll(name)}`;
          const others = [...shown.keys(), ...asked.keys()].filter((name) => name !== "error");
          if (changed("document") || (asked.has("error") && others.some(changed))) return null;
          if (document.documentElement.hasAttribute("data-turning")) return null;
          const { mistake } = node.dataset;
          dispatchEvent(new KeyboardEvent("keydown", { key, cancelable: true }));
          return mistake;
        }""",
        key,
    )


def screen(page):
    """All that the address decides, as text and as the state of each control."""
    parts = ".cs-nav [aria-current=page], .cs-summary, .cs-pager, .filters .summary, .title"
    chosen = '.viewer :is(.line, .card)[aria-pressed="true"], .filters [aria-pressed="true"]'
    return (
        page.locator(f"{parts}, {chosen}, .side-head .note, [role=alert]").all_text_contents(),
        # The notes decide whether Documents offers its Tag filter, and the walk never sets it.
        page.locator('.cs-controls input:not([aria-label="Tag"])').evaluate_all(
            "(all) => all.map((input) => [input.value, input.checked])"
        ),
    )


@pytest.mark.parametrize("seed", range(2))
def test_a_random_walk_ends_with_the_screen_the_address_and_the_disk_agreeing(tab, book, seed):
    dice, judged = random.Random(seed), set()
    follow(tab, f"./{dice.choice(['errors', 'documents'])}?{BOTH}")
    tab.evaluate("window.walkBegan = navigation.currentEntry.index")
    with slow_line(tab, seed):
        for step in range(10 * WALK_STEPS):
            if step >= WALK_STEPS and judged:  # On a slow machine, few steps find a drawn error.
                break
            dice.choice(moves(tab, dice))()
            key = dice.choice(list(TAGS))
            if dice.random() < 0.5 and (mistake := judge(tab, key)):
                judged.add((mistake, TAGS[key]))
            tab.wait_for_timeout(dice.choice([0, 0, 20, 150]))
        wait_until_saved(tab)
    settle(tab)
    now = book.read()
    assert judged
    assert {(s.id, tag) for s in now.subjects for tag in now.of(s.id).tags} == judged

    url, walked_to = tab.url, screen(tab)
    follow(tab, "./data")
    follow(tab, url)
    assert (tab.url, screen(tab)) == (url, walked_to)
