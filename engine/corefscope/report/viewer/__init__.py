"""The document view: one implementation for the dashboard, HTML reports and notebooks.

Python lays a document out as a JSON payload; the scripts in `js/` draw it.
"""

from corefscope.report.viewer.assets import assets_html
from corefscope.report.viewer.excerpts import Item, Passage, excerpt_view, list_view
from corefscope.report.viewer.view import View
from corefscope.report.viewer.whole import document_view, entities_view, entity_table

__all__ = [
    "Item",
    "Passage",
    "View",
    "assets_html",
    "document_view",
    "entities_view",
    "entity_table",
    "excerpt_view",
    "list_view",
]
