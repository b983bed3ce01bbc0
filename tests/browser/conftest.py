"""One Chromium for all browser tests, and dashboards for it to open."""

from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect, sync_playwright

from support.dashboard import PATIENCE, admit, launch_chromium, running_dashboard, visit
from support.error_pages import BOTH, fill_store


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    expect.set_options(timeout=PATIENCE * 500)
    with sync_playwright() as playwright:
        chromium = launch_chromium(playwright)
        yield chromium
        chromium.close()


@contextmanager
def _tabs(browser):
    """Fails at its end if a script threw, or if a page asked for anything beyond this machine."""
    faults = []
    usual = {"viewport": {"width": 1280, "height": 900}, "reduced_motion": "reduce"}

    def note_foreign(request):
        url = urlsplit(request.url)
        if url.scheme in ("http", "https") and url.hostname not in ("127.0.0.1", "localhost"):
            faults.append(f"request to {request.url}")

    with ExitStack() as stack:

        def open_tab(**options):
            context = browser.new_context(**usual | options)
            stack.callback(context.close)
            admit(context)
            context.set_default_timeout(PATIENCE * 500)
            context.on("request", note_foreign)
            context.on("weberror", lambda error: faults.append(str(error.error)))
            return context.new_page()

        yield open_tab
    assert not faults


@pytest.fixture
def new_page(browser):
    """`new_page(color_scheme="dark")` opens a tab, 1280 pixels wide."""
    with _tabs(browser) as open_tab:
        yield open_tab


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture(scope="module")
def module_page(browser):
    """One tab for a whole file of tests, since loading Streamlit takes seconds."""
    with _tabs(browser) as open_tab:
        yield open_tab()


@pytest.fixture(scope="session")
def sample_dashboard(tmp_path_factory):
    """A dashboard on the shipped sample, shared by all tests. Leave its store empty."""
    with running_dashboard("--runs", tmp_path_factory.mktemp("store")) as dashboard:
        yield dashboard


@pytest.fixture(scope="session")
def harbour_tab(browser, tmp_path_factory):
    home = tmp_path_factory.mktemp("store")
    fill_store(home)
    with running_dashboard("--runs", home) as dashboard, _tabs(browser) as open_tab:
        tab = open_tab()
        visit(tab, f"{dashboard.url}/errors?{BOTH}")
        yield tab


@pytest.fixture
def harbour_page(harbour_tab):
    """One tab for all, since loading Streamlit costs more than any test."""
    harbour_tab.keyboard.press("Escape")
    harbour_tab.evaluate("document.activeElement.blur()")
    return harbour_tab


@pytest.fixture
def start_dashboard(home):
    """`start_dashboard("--gold", path)` starts one for this test alone, on the store `home`."""
    with ExitStack() as stack:
        yield lambda *arguments, **options: stack.enter_context(
            running_dashboard(*arguments, **options)
        )
