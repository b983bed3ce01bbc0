"""What pages are made of: tables, charts, headings and empty states. All take plain text."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from html import escape

import streamlit as st

from corefscope.problems import counted
from corefscope.report.elements.charts import Chart, PointLink, chart_html, chart_payload
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.table_html import table_html
from corefscope.report.elements.tables import CellLink, Table
from corefscope.report.writers.single import TABLE_FORMATS
from corefscope_dashboard import downloads
from corefscope_dashboard.scripts import Width, mount
from corefscope_dashboard.scripts import static as static

_MOST_ROWS = 500


def show_html(html: str, *, key: str, width: Width = "stretch") -> None:
    """Draw HTML that the caller has escaped. Its links from `address` open without a reload."""
    mount("html", {"html": html}, key=f"html-{file_stem(key)}", width=width)


def link(label: str, href: str) -> str:
    """Return the HTML of a link, for `show_html`."""
    return f'<a class="cs-link" href="{escape(href)}">{escape(label)}</a>'


def heading(title: str, note: str = "") -> None:
    """Draw the heading of a section, with a note on what it means."""
    text = f'<p class="cs-note">{escape(note)}</p>' if note else ""
    st.html(f'<div class="cs-section"><h2>{escape(title)}</h2>{text}</div>')


def empty_state(title: str, advice: str, links: Mapping[str, str] | None = None) -> None:
    """Say why there is nothing to show, and what to do. `links` are addresses by label."""
    anchors = "".join(link(label, href) for label, href in (links or {}).items())
    show_html(
        f'<div class="cs-empty"><h2>{escape(title)}</h2><p>{escape(advice)}</p>{anchors}</div>',
        key=f"empty {title}",
    )


def show_chart(chart: Chart, *, link: PointLink | None = None, key: str = "") -> None:
    """Draw a chart with its export buttons.

    `link` gives the address that a click on a point opens.
    """
    payload = chart_payload(chart, link)
    data = {"html": chart_html(chart), "chart": payload}
    mount("plot", data, key=f"chart-{file_stem(key or chart.name or chart.title)}")


def show_table(
    table: Table, *, link: CellLink | None = None, height: int | None = None, key: str = ""
) -> None:
    """Draw a table with its export buttons.

    `link` gives the address that a click on a cell opens.
    """
    key = file_stem(key or table.name or table.title)
    note = table.page_note
    shown = table
    if len(table.frame) > _MOST_ROWS:
        shown = replace(table, frame=table.frame.head(_MOST_ROWS))
        note += f" The first {_MOST_ROWS} are shown; files hold {counted(len(table.frame), 'row')}."
    source = escape(f"{table.documents_sentence} {table.signature}".strip())
    title = (
        f'<div class="cs-title" role="heading" aria-level="3" title="{source}">'
        f"{escape(table.title)}</div>"
    )
    buttons = export_html(table.name or table.title, lambda: table, key=key)
    text = f'<p class="cs-note">{escape(note)}</p>' if note else ""
    limit = f' style="--table-height:{height}px"' if height else ""
    body = f'{text}<div class="cs-body"{limit}>{table_html(shown, link)}</div>'
    html = f'<div class="cs-heading">{title}{buttons}</div>{body}'
    mount("html", {"html": html}, key=f"table-{key}")


def export_buttons(
    table: Table, *, key: str = "", narrow: Callable[[Table], Table] = lambda table: table
) -> None:
    """Draw a button for each format that a table can be saved in.

    The table is narrowed and written only when one is pressed.
    """
    name = table.name or table.title
    key = f"exports-{key or file_stem(name)}"
    html = export_html(name, lambda: narrow(table), key=key)
    mount("html", {"html": html}, key=key, width="content")


def export_html(name: str, make: Callable[[], Table], *, key: str) -> str:
    """Return the HTML of a button for each format.

    Pressing one saves the table that `make` builds.
    """

    def file(write: Callable[[Table], bytes]) -> bytes:
        return write(make())

    buttons = (
        downloads.button(
            kind.label, file_stem(name) + kind.suffix, partial(file, kind.write), key=key
        )
        for kind in TABLE_FORMATS
    )
    return f'<div class="cs-formats">{"".join(buttons)}</div>'


def download(label: str, file_name: str, make: downloads.Maker, *, help: str = "") -> None:
    """Draw a button that saves one file. `make` runs when it is pressed, outside the script."""
    button = downloads.button(escape(label), file_name, make)
    html = f'<div class="cs-download" title="{escape(help)}">{button}</div>'
    show_html(html, key=f"download {file_name}", width="content")
