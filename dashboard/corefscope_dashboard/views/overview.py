"""The Overview page."""

from corefscope_dashboard import selection, widgets


def render() -> None:
    chosen = selection.require()
    widgets.heading(chosen.gold.label)
