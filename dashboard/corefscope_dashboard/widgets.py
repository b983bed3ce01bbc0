"""What pages are made of: tables, charts, headings and empty states. All take plain text."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cache, partial
from html import escape
from importlib.resources import files
from typing import Any

import streamlit as st
from streamlit.components.v2 import component

from corefscope.problems import Notice, counted
from corefscope.report.elements.assets import asset
from corefscope.report.elements.charts import Chart, PointLink, chart_html, chart_payload
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.signing import Figure, Stamp
from corefscope.report.elements.table_html import table_html
from corefscope.report.elements.tables import CellLink, Table
from corefscope.report.writers.single import TABLE_FORMATS
from corefscope_dashboard import address

_STAMP = "widgets.stamp"
_MOST_ROWS = 500


@cache
def static(name: str) -> str:
    return (files("corefscope_dashboard") / "static" / name).read_text(encoding="utf-8")


def _mount(name: str, script: str, data: dict[str, Any], key: str | None) -> None:
    js = static("links.js") + script
    html = '<div class="cs-root"></div>'
    component(f"corefscope_{name}", html=html, js=js, isolate_styles=False)(data=data, key=key)


def sign_with(signature: str, notices: Iterable[Notice] = ()) -> None:
    """Set what the saved tables and charts of this page say, unless they are signed already."""
    stamp_with(Stamp.of(signature, notices))


def stamp_with(stamp: Stamp) -> None:
    st.session_state[_STAMP] = stamp


def _signed(figure: Figure) -> Figure:
    stamp: Stamp = st.session_state.get(_STAMP, Stamp())
    return stamp.on(figure)


def show_html(html: str, *, key: str) -> None:
    """HTML that the caller has escaped. Its links from `address` open without a reload."""
    script = static("downloads.js") + static("html.js")  # Every page has some: its navigation.
    _mount("html", script, {"html": html, "query": address.query()}, f"html-{file_stem(key)}")


def link(label: str, href: str) -> str:
    """HTML for `show_html`: a link to an address."""
    return f'<a class="cs-link" href="{escape(href)}">{escape(label)}</a>'


def heading(title: str, note: str = "") -> None:
    """The heading of a section, with what it means."""
    text = f'<p class="cs-note">{escape(note)}</p>' if note else ""
    st.html(f'<div class="cs-section"><h2>{escape(title)}</h2>{text}</div>')


def empty_state(title: str, advice: str, links: Mapping[str, str] | None = None) -> None:
    """Say why there is nothing to show, and what to do. `links` are addresses by label."""
    anchors = "".join(link(label, href) for label, href in (links or {}).items())
    show_html(
        f'<div class="cs-empty"><h2>{escape(title)}</h2><p>{escape(advice)}</p>{anchors}</div>',
        key=f"empty {title}",
    )


def no_errors() -> None:
    empty_state(
        "No errors",
        "Every entity is exactly the gold's. If that is a surprise, check that the system's "
        "file is not the gold itself.",
        {"Read the documents": address.url("documents")},
    )


def show_chart(chart: Chart, *, link: PointLink | None = None, key: str = "") -> None:
    """A chart with its export buttons. `link` gives the address that a click on a point opens."""
    payload = chart_payload(_signed(chart), link)
    data = {"html": chart_html(chart), "chart": payload}
    _mount_chart(data, f"chart-{file_stem(key or chart.name or chart.title)}")


def expect_charts() -> None:
    """Have the browser load Plotly now, while the server is still computing what to draw."""
    _mount_chart({}, "expect-charts")


def _mount_chart(data: dict[str, Any], key: str) -> None:
    _mount("chart", asset("chart.js") + static("plot.js"), data, key)


def show_table(
    table: Table, *, link: CellLink | None = None, height: int | None = None, key: str = ""
) -> None:
    """A table with its export buttons. `link` gives the address that a click on a cell opens."""
    key = file_stem(key or table.name or table.title)
    note = table.page_note
    shown = table
    if len(table.frame) > _MOST_ROWS:
        shown = replace(table, frame=table.frame.head(_MOST_ROWS))
        note += f" The first {_MOST_ROWS} are shown; files hold {counted(len(table.frame), 'row')}."
    with st.container(gap=None, key=f"table-{key}"):
        with st.container(horizontal=True, wrap=False, gap="small"):
            st.html(
                f'<div class="cs-title" role="heading" aria-level="3">{escape(table.title)}</div>'
            )
            export_buttons(table, key=key)
        text = f'<p class="cs-note">{escape(note)}</p>' if note else ""
        limit = f' style="--table-height:{height}px"' if height else ""
        body = f'{text}<div class="cs-body"{limit}>{table_html(shown, link)}</div>'
        _mount("cells", static("html.js"), {"html": body}, f"cells-{key}")


def export_buttons(
    table: Table, *, key: str = "", narrow: Callable[[Table], Table] = lambda table: table
) -> None:
    """A button for each format. The table is narrowed and written only when one is pressed."""
    signed = _signed(table)

    def file(write: Callable[[Table], bytes]) -> bytes:
        return write(narrow(signed))

    stem = file_stem(table.name or table.title)
    key = f"exports-{key or stem}"
    with st.container(horizontal=True, wrap=False, gap=None, width="content", key=key):
        for kind in TABLE_FORMATS:
            st.download_button(
                kind.label,
                partial(file, kind.write),
                file_name=stem + kind.suffix,
                mime=kind.media_type,
                key=f"{kind.label}-{key}",
                on_click="ignore",
                type="tertiary",
            )
