"""The rows that time the dashboard in Chromium, beside a bare Streamlit page."""

import secrets
import shutil
import socket
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median
from subprocess import DEVNULL, Popen
from typing import NamedTuple

from playwright.sync_api import Browser, Page, sync_playwright

from benchmarking.timing import COREFSCOPE, Bench, Command, Row
from corefscope.problems import CorefscopeError

_ACTIONS = {"start to first chart": 1.5, "a filter change": 1.3, "next document": 1.3}
"""Each one with its target."""
_CLICKS = 5
_VIEW = ".st-key-viewer-document [data-drawn-for]"
_PATIENCE = 120  # Seconds.

# Playwright's own waits back off to half a second, so the page keeps the time itself.
_HELPERS = """
window.findAll = (selector, root = document) => [
  ...root.querySelectorAll(selector),
  ...[...root.querySelectorAll("div")]
    .flatMap(({ shadowRoot }) => (shadowRoot ? findAll(selector, shadowRoot) : [])),
];
const shownBy = (node) => node?.dataset.drawnFor ?? node?.textContent;
window.timeClick = async ([control, index, results]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const shown = () => results.map((result) => shownBy(findAll(result)[0]));
  const [before, target, start] = [shown(), findAll(control).at(index), performance.now()];
  target.click();
  while (shown().some((text, i) => !text || text === before[i])) {
    if (performance.now() - start > 120000) throw new Error(`${results} never changed`);
    await frame();
  }
  await frame();
  return (performance.now() - start) / 1000;
};
"""


class _Action(NamedTuple):
    page: str
    control: str
    results: list[str]
    """The action is done when each shows another text, or was drawn for another address."""


class _App(NamedTuple):
    command: Command
    """The port follows it."""
    filter: _Action
    next_document: _Action


_BARE = _App(
    [
        *(sys.executable, "-m", "streamlit", "run", Path(__file__).with_name("bare_page.py")),
        *("--server.headless=true", "--server.fileWatcherType=none", "--server.address=127.0.0.1"),
        *("--browser.gatherUsageStats=false", "--server.port"),
    ],
    _Action("", "input[type=radio]", [".gtitle"]),
    _Action("", ".stButton button", [".gtitle"]),
)


def _dashboard(store: Path) -> Command:
    return [*COREFSCOPE, "dashboard", "--gold", "work", "--no-browser", "--runs", store, "--port"]


def _ours(bench: Bench) -> _App:
    store = ["--runs", str(bench.work.folder / "store")]
    importing = [*COREFSCOPE, "import"]
    bench.cost([*importing, "corpus", bench.work.file("gold"), "--name", "work", *store])
    for run in (bench.work.file("a"), bench.work.file("b")):
        bench.cost([*importing, "run", run, "--corpus", "work", *store])
    return _App(
        _dashboard(bench.work.folder / "store"),
        _Action("errors", ".filters button.chip:not(.run)", [".viewer .side-head .note"]),
        # The text was fetched ahead, so the view's address tells when the server has answered too.
        _Action("documents", '[aria-label="Next document"]', [".viewer .sentence", _VIEW]),
    )


@contextmanager
def _chromium() -> Iterator[Browser]:
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    installed = next(filter(None, map(shutil.which, names)), None)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=installed) as browser,
    ):
        yield browser


def actions(bench: Bench) -> Iterator[Row]:
    apps = (_ours(bench), _BARE)
    with _chromium() as browser:
        visits = [[_visit(app, bench, browser) for app in apps] for _ in range(bench.repeats)]
    for index, (action, most) in enumerate(_ACTIONS.items()):
        ours, bare = (median(visit[app][index] for visit in visits) for app in (0, 1))
        yield Row(f"Dashboard: {action}", "a bare Streamlit page", ours, bare, most)


def first_chart(bench: Bench, store: Path) -> float:
    """The seconds from the launch to the first chart, on the corpus `work` of a store."""
    seconds = []
    with _chromium() as browser:
        for _ in range(bench.repeats):
            with _opened(_dashboard(store), bench, browser) as (_, _, taken):
                seconds.append(taken)
    return median(seconds)


def _visit(app: _App, bench: Bench, browser: Browser) -> tuple[float, float, float]:
    """The seconds for each of `_ACTIONS`."""
    with _opened(app.command, bench, browser) as (page, url, taken):
        filtering = _clicks(page, url, app.filter, range(1, _CLICKS + 1))
        return taken, filtering, _clicks(page, url, app.next_document, [0] * _CLICKS)


@contextmanager
def _opened(command: Command, bench: Bench, browser: Browser) -> Iterator[tuple[Page, str, float]]:
    """A new server in a tab with an empty cache, its address, and the time to its first chart."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    url = f"http://127.0.0.1:{port}/"
    page = browser.new_page(viewport={"width": 1280, "height": 900})
    page.set_default_timeout(1000 * _PATIENCE)
    page.add_init_script(_HELPERS)
    start = time.perf_counter()
    token = secrets.token_hex()
    environment = {**bench.cold(), "COREFSCOPE_TOKEN": token}
    server = Popen([*command, str(port)], env=environment, stdout=DEVNULL, stderr=DEVNULL)
    try:
        _wait_for_port(port, server)
        page.goto(f"{url}?token={token}", wait_until="commit")
        page.wait_for_function("window.findAll?.('.js-plotly-plot .point').length", polling=20)
        yield page, url, time.perf_counter() - start
    finally:
        page.close()
        server.terminate()
        server.wait()


def _wait_for_port(port: int, server: Popen[bytes]) -> None:
    deadline = time.monotonic() + _PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        with socket.socket() as probe:
            if probe.connect_ex(("127.0.0.1", port)) == 0:
                return
        time.sleep(0.01)
    raise CorefscopeError(f"The server did not start: {server.args!r}")


def _clicks(page: Page, url: str, action: _Action, controls: Iterable[int]) -> float:
    """The median time from a click to the frame that shows its result."""
    page.goto(url + action.page)
    page.wait_for_function("(r) => findAll(r).length", arg=action.results[0], polling=100)
    seconds = []
    for index in controls:
        page.wait_for_selector('[data-test-script-state="notRunning"]')
        page.wait_for_timeout(1200)  # Or the tail of one action is billed to the next.
        click = [action.control, index, action.results]
        seconds.append(page.evaluate("(click) => timeClick(click)", click))
    return float(median(seconds))
