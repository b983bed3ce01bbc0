"""The HTML of sentences and headings, which the dashboard and the report share."""

from html import escape

from corefscope.report.elements.links import Href, anchor
from corefscope.report.pages.blocks import Card, Empty, Text

_CLASSES = {
    "paragraph": "cs-paragraph",
    "answer": "cs-answer",
    "callout": "cs-callout",
    "caution": "cs-caution",
    "note": "cs-note",
    "hint": "cs-note",
}


def sentence_html(block: Text | Card | Empty, href: Href) -> str:
    if isinstance(block, Card):
        return block.html(href)
    links = " ".join(anchor(link, href) for link in block.links)
    if isinstance(block, Empty):
        words = f"<h2>{escape(block.title)}</h2><p>{escape(block.advice)}</p>"
        return f'<div class="cs-empty">{words}{links}</div>'
    lead = f"<b>{escape(block.lead)}</b>" if block.lead else ""
    words = " ".join(filter(None, (lead, escape(block.text), links)))
    role = {"answer": ' role="heading" aria-level="2"', "callout": ' role="status"'}
    return f'<p class="{_CLASSES[block.kind]}"{role.get(block.kind, "")}>{words}</p>'
