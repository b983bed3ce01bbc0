"""The Breakdowns page."""

from functools import partial

from corefscope.report.breakdowns.page import ENTITY_TYPES, page
from corefscope_dashboard import parsing, selection
from corefscope_dashboard.blocks import show_page

blocks = page


def render() -> None:
    chosen = selection.require()
    progress = partial(parsing.wait_with_progress, chosen, entity_types=True)
    show_page(partial(blocks, chosen), {ENTITY_TYPES: progress})
