"""The renderer that draws a page's blocks with Streamlit."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import streamlit as st

from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import Link
from corefscope.report.elements.names import file_stem
from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Evidence, Files, Part, Text, Wait, Widget
from corefscope.report.pages.query import Control, Query
from corefscope.report.viewer import View
from corefscope.report.writers.block_html import sentence_html
from corefscope_dashboard import address, controls, layout, widgets
from corefscope_dashboard.evidence import evidence_list
from corefscope_dashboard.messages import markdown_text
from corefscope_dashboard.viewer_component import show_view

Widgets = Mapping[str, Callable[..., object]]
"""What draws each `Widget` of a page, by its name."""

_LIST_HEIGHT = "max(420px, 100vh - 400px)"


def href(link: Link) -> str:
    return address.url(link.page, **link.query) if link.page else address.here(**link.query)


def show_page(page: Callable[[Query], Iterable[Block]], own: Widgets | None = None) -> None:
    """Ask the page for the blocks of this address, and draw each as soon as it is ready."""
    st.html(f"<style>{widgets.static('compare.css')}{widgets.static('blocks.css')}</style>")
    query, drawing = Query(address.parameters()), _Drawing(own or {})
    remaining = iter(page(query))
    while True:
        block = next(remaining, None)
        while isinstance(block, Wait):
            with st.container(gap=None), st.spinner(markdown_text(block.text)):
                block = next(remaining, None)
        while query.rejected:
            what, values = query.rejected.pop(0)
            address.reject(what, *values)
        if block is None:
            return
        drawing.draw(block)


def _addressed(link: Callable[[Any], Link | None] | None) -> Callable[[Any], str | None]:
    def address_of(figure: Any) -> str | None:
        found = link(figure) if link else None
        return href(found) if found else None

    return address_of


@dataclass
class _Drawing:
    own: Widgets
    used: Counter[str] = field(default_factory=Counter)

    def draw(self, block: Block) -> None:
        if isinstance(block, Table):
            link, key = _addressed(block.link), self._key(block.key)
            widgets.show_table(block, link=link, height=block.height, key=key)
        elif isinstance(block, Chart):
            key = self._key(file_stem(block.name or block.title))
            widgets.show_chart(block, link=_addressed(block.link), key=key)
        elif isinstance(block, View):
            show_view(block, key=self._key("view"))
        elif isinstance(block, Files):
            widgets.export_buttons(
                block.source, key=self._key(block.source.key), narrow=block.narrow
            )
        elif isinstance(block, Evidence):
            self._evidence(block)
        elif isinstance(block, Control):
            _control(block)
        elif isinstance(block, Widget):
            self.own[block.name](**block.arguments)
        elif isinstance(block, Part) and block.asked:
            with layout.revealed(block.asked), st.container(border=True, key=block.name or None):
                self._part(replace(block, name=""))
        elif isinstance(block, Part):
            self._part(block)
        elif isinstance(block, Text):
            st.html(sentence_html(block, href))
        elif not isinstance(block, Wait):
            widgets.show_html(sentence_html(block, href), key=self._key("sentence"))

    def _inline(self, block: Block) -> None:
        """A link at the end of a line takes no more room than its words."""
        if isinstance(block, Text):
            st.html(sentence_html(block, href), width="content")
        else:
            self.draw(block)

    def _key(self, name: str) -> str:
        """Streamlit wants each key once on a page."""
        self.used[name] += 1
        return name if self.used[name] == 1 else f"{self.used[name]}-{name}"

    def _part(self, part: Part) -> None:
        note = f"{part.note} {part.hint}".strip()
        if part.folded:
            with st.expander(markdown_text(part.title), type="compact"):
                self._inside(part, [Text(note, "note")] if note else [])
            return
        if part.controls:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                widgets.heading(part.title, note)
                for control in part.controls:
                    self._inline(control)
        elif part.title:
            widgets.heading(part.title, note)
        self._inside(
            part, [Text(note, "note")] if note and not (part.title or part.controls) else []
        )

    def _inside(self, part: Part, opening: list[Block]) -> None:
        blocks = [*opening, *part.blocks]
        if part.layout == "row":
            key = f"row-{part.name or self._key('halves')}"
            line = st.container(horizontal=True, gap="large", key=key)
            for block in blocks:
                with line.container():
                    self.draw(block)
        elif part.layout == "bar":
            has_tabs = any(isinstance(each, Control) and each.kind == "tabs" for each in blocks)
            name = part.name or ("sections" if has_tabs else None)
            with st.container(horizontal=True, vertical_alignment="center", key=name):
                for block in blocks:
                    self._inline(block)
                    if isinstance(block, Control) and block.kind == "tabs":
                        st.space("stretch")
        elif part.name:
            with st.container(key=part.name):
                for block in blocks:
                    self.draw(block)
        else:
            for block in blocks:
                self.draw(block)

    def _evidence(self, block: Evidence) -> None:
        table, size = block.table, len(block.items)
        with layout.revealed(block.asked):
            with st.container(horizontal=True, wrap=False, vertical_alignment="center"):
                layout.title(table.title, f"{size:,}")
                if size:
                    widgets.export_buttons(table, key=self._key("evidence"))
                if block.links:
                    self._inline(Text("", links=block.links))
            if table.page_note:
                self.draw(Text(table.page_note, "note"))
            if size:
                evidence_list(
                    block.evaluations,
                    block.items,
                    key=block.parameter,
                    beside=block.beside,
                    linked=block.linked,
                    opens=_entry_address(block),
                    height=_LIST_HEIGHT,
                )
            else:
                layout.note("There is none.")


def _entry_address(block: Evidence) -> Callable[[Any], str] | None:
    opens = _addressed(block.opens)
    return None if block.opens is None else lambda entry: opens(entry) or ""


def _control(control: Control[Any]) -> None:
    label, name, options = control.label, control.name, control.options
    more: dict[str, Any] = {"clears": control.clears}
    if control.help:
        more["help"] = control.help
    if control.kind == "toggle":
        controls.toggle(label, name, control.default, **more)
    elif control.kind == "slider":
        low, high, step = control.scale
        controls.slider(label, name, low, high, control.default, step, **more)
    else:
        more |= {} if control.labelled else layout.HIDDEN
        more |= {"placeholder": control.placeholder} if control.placeholder else {}
        if control.kind == "several":
            controls.multiselect(label, name, options, control.default, width=300, **more)
        elif control.kind == "pills":
            controls.multiselect(label, name, options, control.default, pills=True, **more)
        elif control.kind == "select":
            controls.select(label, name, options, control.default or None, width=220, **more)
        else:
            controls.segments(label, name, options, control.default, **more)
