"""Bookmarks made with 1.0 still open what they did. See tests/promises/README.md."""

import re
import shutil
from contextlib import suppress

import pytest
from playwright.sync_api import TimeoutError

from promises.addresses import ADDRESSES, SAMPLE
from promises.recording import HERE
from support.dashboard import follow, running_dashboard, visit

TEXT = """() => {
  const read = (node) => node.nodeType === Node.TEXT_NODE ? node.data
    : /^(style|script|noscript)$/i.test(node.nodeName) ? ""
    : [...(node.shadowRoot?.childNodes ?? []), ...node.childNodes].map(read).join(" ");
  return read(document.body).replace(/\\s+/g, " ");
}"""


@pytest.fixture(scope="module")
def tab(module_page, tmp_path_factory):
    store = shutil.copytree(HERE / "released/store", tmp_path_factory.mktemp("released") / "store")
    with running_dashboard("--runs", store) as dashboard:
        visit(module_page, f"{dashboard.url}/data")
        yield module_page


def refusals(page):
    alerts = page.get_by_test_id("stAlert").filter(has_text=re.compile("ignored|not here"))
    return alerts.or_(page.get_by_test_id("stException")).all_inner_texts()


@pytest.mark.parametrize("address", ADDRESSES)
def test_an_address_opens_what_it_did(address, tab):
    follow(tab, f"./{address}")
    assert not refusals(tab)
    with suppress(TimeoutError):  # Rows beyond the screen are drawn a moment after the others.
        has_all = f"(texts) => texts.every((text) => ({TEXT})().includes(text))"
        tab.wait_for_function(has_all, arg=list(ADDRESSES[address]), polling=100)
    text = tab.evaluate(TEXT)
    assert not [shown for shown in ADDRESSES[address] if shown not in text]


def test_a_refusal_would_be_seen(tab):
    follow(tab, f"./breakdowns?{SAMPLE}&section=nonesuch")
    assert refusals(tab)
