"""The menu that saves the whole analysis of the chosen runs, as `corefscope export` does."""

from functools import partial

import streamlit as st

from corefscope.report.elements.names import file_stem
from corefscope_dashboard.selection import Selection

_FILES = (
    ("HTML report", ".html", "Charts, comparison, task fit and examples. Opens offline."),
    ("Excel workbook", ".xlsx", "Every table, and every error in its context."),
    ("LaTeX tables", ".tex", "Every table, with booktabs rules."),
    ("CSV files", ".zip", "Every table and every error, in one archive."),
)


def export_menu(chosen: Selection) -> None:
    with st.popover("Export", icon=":material/download:"), st.container(gap=None, key="whole"):
        for label, suffix, contents in _FILES:
            st.download_button(
                f"**{label}** {contents}",
                partial(_file, chosen, suffix),
                file_name=f"corefscope-{file_stem(chosen.gold.label)}{suffix}",
                on_click="ignore",
                type="tertiary",
                width="stretch",
                wrap=True,
            )


def _file(chosen: Selection, suffix: str) -> bytes:
    # Imported on the first click: the exporters load every analysis.
    from corefscope.report.writers.whole import whole_file

    return whole_file(chosen.evaluations, suffix, chosen.slots)
