"""Start a real dashboard, and drive it in Chromium."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
import urllib.request
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from corefscope_dashboard.access import cookie_for

TOKEN = "the-token-of-the-tests"
PATIENCE = 90  # Seconds. Generous, for a busy machine; nothing waits this long when all is well.


@dataclass(frozen=True)
class Dashboard:
    url: str
    process: subprocess.Popen
    log_file: Path

    @property
    def log(self):
        return self.log_file.read_text(encoding="utf-8", errors="replace")


@contextmanager
def running_dashboard(*arguments, env=None, cwd=None):
    """`corefscope dashboard ARGUMENTS` on a free loopback port."""
    command = [sys.executable, "-m", "corefscope", "dashboard", "--no-browser", "--port", "0"]
    env = {"COREFSCOPE_TOKEN": TOKEN, **(env or {})}
    with tempfile.TemporaryDirectory() as folder:
        log_file = Path(folder) / "log"
        with log_file.open("wb") as log:
            process = subprocess.Popen(
                [*command, *map(str, arguments)],
                stdout=log,
                stderr=log,
                cwd=cwd,
                env={**os.environ, **{name: str(value) for name, value in env.items()}},
            )
        try:
            yield Dashboard(_address_once_up(process, log_file), process, log_file)
        finally:
            process.terminate()
            process.wait(PATIENCE)


def _address_once_up(process, log_file):
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"is at (http://[^/]+)\S*(token=\S+) ", log_file.read_text("utf-8")):
            try:
                direct.open(f"{found[1]}/_stcore/health?{found[2]}", timeout=PATIENCE).close()
                return found[1]
            except OSError:
                pass
        time.sleep(0.05)
    raise AssertionError(f"The dashboard did not start:\n{log_file.read_text(encoding='utf-8')}")


def launch_chromium(playwright, *flags):
    """The machine's Chromium, or else Playwright's own. It can reach this machine only."""
    # The headless shell is the same engine without a window, and takes a third less time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    found = next(filter(None, map(shutil.which, names)), None)
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"
    arguments = [offline, "--no-proxy-server", *flags]
    return playwright.chromium.launch(executable_path=found, args=arguments)


def admit(context):
    """Give a browser context the cookie that opening a test dashboard's address would."""
    name, value = cookie_for(TOKEN)
    hosts = ("127.0.0.1", "localhost")
    context.add_cookies([{"name": name, "value": value, "url": f"http://{host}"} for host in hosts])


def settle(page):
    """Wait until the script has run and every chart is drawn."""
    page.wait_for_function(
        """() => {
          const quiet = document.querySelector('[data-test-script-state="notRunning"] .cs-nav')
            && !document.querySelector('[data-stale="true"], [data-testid="stSkeleton"]')
            && !document.querySelector("[data-requested], .stBidiComponent div[aria-busy]")
            && !document.querySelector(".cs-plot:not([aria-label])");
          window.quietPolls = quiet ? (window.quietPolls ?? 0) + 1 : 0;
          return window.quietPolls > 5 && !(window.quietPolls = 0);
        }""",
        polling=50,
    )


def visit(page, url):
    page.goto(url)
    settle(page)


def follow(page, address, *, waits=True):
    """Open `./errors?…` as a link in the page would. Much quicker than a reload."""
    page.evaluate(
        "href => { history.pushState({}, '', href); dispatchEvent(new PopStateEvent('popstate')) }",
        address,
    )
    if waits:
        settle(page)


@contextmanager
def server_held(page):
    """What the page tells the server waits, in its `held`, until the end of the block.

    Then each request has time to be answered before the next, as on a slow line.
    """
    page.evaluate(
        """() => {
          const { send } = WebSocket.prototype;
          window.held = [];
          WebSocket.prototype.send = function (data) { held.push([this, data.slice()]) };
          window.release = async () => {
            for (const [socket, data] of held) {
              send.call(socket, data);
              await new Promise((resolve) => setTimeout(resolve, 300));
            }
            WebSocket.prototype.send = send;
          };
        }"""
    )
    try:
        yield
    finally:
        page.evaluate("release()")


@contextmanager
def slow_line(page, seed=0):
    """Within the block, each message and request reaches the server up to half a second late."""
    page.evaluate(
        """(seed) => {
          const [{ send }, quick] = [WebSocket.prototype, fetch];
          const delay = () => 50 + ((seed = (seed * 75 + 74) % 65537) % 450);
          const until = (time) => new Promise((go) => setTimeout(go, time - performance.now()));
          let line = Promise.resolve();
          WebSocket.prototype.send = function (data) {
            const [copy, due] = [data.slice(), performance.now() + delay()];
            line = line.then(() => until(due)).then(() => send.call(this, copy));
          };
          window.fetch = (...all) => until(performance.now() + delay()).then(() => quick(...all));
          window.speedUp = async () => {
            for (let last; last !== line; await last) last = line;
            [WebSocket.prototype.send, window.fetch] = [send, quick];
          };
        }""",
        seed,
    )
    try:
        yield
    finally:
        page.evaluate("speedUp()")


def keep_singletons(page):
    page.get_by_role("button", name="Scoring").click()
    page.get_by_role("radio", name="Keep").click()
    page.keyboard.press("Escape")


def chart(page, title):
    """The figure whose heading holds this text."""
    return page.locator(".cs-figure").filter(has=page.get_by_role("heading", name=title))


def click_point(figure, point, trace=0):
    """Click a bar or a marker with the mouse. Plotly listens on a layer above them."""
    mark = figure.locator(".cartesianlayer .trace").nth(trace).locator(".point").nth(point)
    box = None
    while box != mark.bounding_box():  # The page may still be scrolling to earlier evidence.
        mark.scroll_into_view_if_needed()
        box = mark.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        for near in (x - 1, x):  # Plotly would remember any other point that the mouse crossed.
            figure.page.mouse.move(near, y)
        figure.locator(".cs-pointing").wait_for()
    figure.page.mouse.click(x, y)


def table(page, title):
    """The table whose heading holds this text, with its export buttons."""
    return page.locator('[class*="st-key-table-"]').filter(
        has=page.get_by_role("heading", name=title)
    )


def download(button):
    """Press a button, and return the file's bytes."""
    with button.page.expect_download() as pending:
        button.click()
    return Path(pending.value.path()).read_bytes()
