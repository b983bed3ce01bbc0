"""Run the dashboard's script without a browser, and read the tables that it sends."""

import json
from collections import deque
from contextlib import contextmanager
from dataclasses import dataclass
from html.parser import HTMLParser
from types import SimpleNamespace
from unittest.mock import patch
from urllib.parse import parse_qs, urlencode, urlsplit

import streamlit as st
from streamlit.testing.v1 import AppTest

from corefscope.report.writers.single import TABLE_FORMATS, TableFormat
from corefscope_dashboard import address, app, downloads, widgets

_TABLE = TableFormat("Table", ".table", "", lambda table: table)
"""One more format, whose file is the table itself."""


@dataclass
class Offered:
    """A table that a view offers to save. Its `rows` are None if the view does not draw it."""

    view: str
    makers: dict
    """What each of its buttons saves, by the file's suffix."""
    stem: str
    words: str = ""
    """Its title, note and tooltip on the screen."""
    rows: list | None = None
    """The cells of the body, without the labels."""


class _Reader(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.files, self.words, self.rows, self.links = {}, [], None, []
        self._cell, self._in_body, self._has_figures = None, False, True
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        if "data-file" in found:
            self.files[found["data-save-as"]] = found["data-file"]
        if found.get("class") == "cs-title":
            self.words.append(found.get("title", ""))
        if tag == "table":  # A challenge set's passages are text in columns, with no figures.
            self._has_figures = found.get("class") != "cs-passages"
        if tag == "tbody" and self._has_figures:
            self.rows, self._in_body = [], True
        elif self._in_body and tag == "tr":
            self.rows.append([])
        elif self._in_body and tag == "td" and "class" in found:
            self._cell = []
        elif self._in_body and tag == "a":
            self.links.append(found["href"])

    def handle_endtag(self, tag):
        self._in_body &= tag != "tbody"
        if tag == "td" and self._cell is not None:
            self.rows[-1].append("".join(self._cell))
            self._cell = None

    def handle_data(self, text):
        if self._cell is not None:
            self._cell.append(text)
        elif self.rows is None:
            self.words.append(text)


@dataclass
class Screen:
    view: str
    tables: list
    controls: list
    links: list
    """Of each table that has any, the addresses in its cells."""


@contextmanager
def screens():
    """Yields the function that draws an address, such as `errors?type=span_error`."""
    context = SimpleNamespace(url="")
    script = AppTest.from_string("from corefscope_dashboard.app import main\nmain()")
    with (
        patch.object(type(st.context), "url", property(lambda _: context.url)),
        patch.object(widgets, "TABLE_FORMATS", (*TABLE_FORMATS, _TABLE)),
    ):

        def draw(view):
            asked = urlsplit(view)
            context.url = f"http://localhost/{asked.path}"
            script.query_params = parse_qs(asked.query, keep_blank_values=True)
            script.run(timeout=90)
            assert not script.exception, view
            assert not any("a bug in corefscope" in each.value for each in script.error), view
            return _read(view, script)

        yield draw


def _read(view, script):
    sent = [json.loads(each.proto.json or "null") for each in script.get("bidi_component")]
    (token,) = (data["files"] for data in sent if isinstance(data, dict) and "pages" in data)
    makers, screen = downloads._drawings[token].makers, Screen(view, [], [], [])
    for data in _flat(sent):
        if "options" in data:
            screen.controls.append(data)
        reader = _Reader(data.get("html", ""))
        screen.links += [reader.links] if reader.links else []
        stems = [name.removesuffix(".table") for name in reader.files if name.endswith(".table")]
        assert stems or reader.rows is None, f"{view} has a table that cannot be saved."
        for stem in stems:
            own = {
                name.removeprefix(stem): makers[key]
                for name, key in reader.files.items()
                if name.rpartition(".")[0] == stem
            }
            screen.tables.append(Offered(view, own, stem, " ".join(reader.words), reader.rows))
    return screen


def _flat(data):
    """The components' data, and that of the controls in rows and menus."""
    for each in data:
        if isinstance(each, list):
            yield from _flat(each)
        elif isinstance(each, dict):
            yield each
            yield from _flat(each.get("controls", ()))


def crawl(draw, choice, more=()):
    """Draw every page under `choice`, each of its sections, and the views in `more`.

    In a section it also changes each control once, and opens each table's first list in place.
    """
    waiting = deque((changed(page.path, choice), 0) for page in app.PAGES)
    waiting += ((changed(view, choice), 2) for view in more)
    seen, used = set(), set()
    while waiting:
        view, depth = waiting.popleft()
        if view in seen:
            continue
        seen.add(view)
        screen = draw(view)
        page = urlsplit(view).path
        yield screen
        for control in screen.controls if depth < 2 else ():
            name = control["name"]
            others = [value for value, _ in control["options"] if value not in control["values"]]
            if name == "section":
                waiting += ((changed(view, {name: value}), 1) for value in others if not depth)
            elif others and name not in address.CARRIED:
                # Once a page, except that each section turns its own charts into tables.
                if (page, name) in used and "table" not in others:
                    continue
                used.add((page, name))
                waiting.append((changed(view, {name: others[0]}), 2))
        for first, *_ in screen.links if depth < 2 else ():
            if "#set=" in first:
                waiting.append((first.removeprefix("./").partition("#")[0], 2))


def changed(view, parameters):
    asked = urlsplit(view)
    return f"{asked.path}?{urlencode(parse_qs(asked.query) | parameters, doseq=True)}"
