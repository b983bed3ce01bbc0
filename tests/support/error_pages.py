"""A store for the Errors and Documents pages, and ways to read them."""

import csv
import io
import re
from dataclasses import replace

from playwright.sync_api import expect

from corefscope.documents import Corpus, Document, clustering
from corefscope.store import Store
from support.clusterings import run_of
from support.dashboard import (
    download,
    settle,
)
from support.scenes import harbour

BOTH = "corpus=harbour&runs=a&runs=b"


def fill_store(home):
    """With "harbour", "plain" (the same without gold) and "many" (28 errors)."""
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


def expect_listed(page, summary):
    expect(page.locator(".filters .summary")).to_have_text(summary)
    settle(page)


def unfold_filters(page):
    more = page.get_by_role("button", name="More filters")
    if more.get_attribute("aria-expanded") != "true":
        more.click()


def wait_until_saved(page):
    """Until the browser has no tag, note or answer left to send."""
    page.wait_for_function("!Object.keys(localStorage).some((key) => key.includes('unsent'))")


def exported_rows(page):
    data = download(page.get_by_role("button", name="CSV").first).decode("utf-8-sig")
    return list(csv.DictReader(io.StringIO(data)))


def expect_list_of(page, size):
    expect(page.locator(".side-head .note")).to_have_text(re.compile(rf"^1 of {size}\b"))
