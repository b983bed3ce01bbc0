"""The menu that saves the whole analysis of the chosen runs, as `corefscope export` does."""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from corefscope.report.elements.names import file_stem
from corefscope.store import Store
from corefscope_dashboard import address, controls, downloads
from corefscope_dashboard.selection import Selection, store

_FILES = (
    ("HTML report", ".html", "Charts, comparisons and examples. Opens offline."),
    ("Excel workbook", ".xlsx", "Every table, and every error in its context."),
    ("LaTeX tables", ".tex", "Every table, with booktabs rules."),
    ("CSV files", ".zip", "Every table and every error, in one archive."),
)


def export_menu(chosen: Selection) -> None:
    weights = {name: address.read(name) for name in address.WEIGHTS}
    stem = f"corefscope-{file_stem(chosen.gold.label)}"
    buttons = (
        downloads.button(
            f"<b>{label}</b> {contents}",
            stem + suffix,
            partial(_file, chosen, store(), suffix, weights),
        )
        for label, suffix, contents in _FILES
    )
    with controls.menu("Export"):
        controls.html(f'<div class="cs-files">{"".join(buttons)}</div>', key="files")


def _file(chosen: Selection, kept: Store, suffix: str, asked: Mapping[str, str]) -> bytes:
    """It compares A with B, at the weights that the sliders of Task fit show."""
    # Imported on the first click: the exporters load every analysis.
    from corefscope.analysis.compare.comparison import Comparison
    from corefscope.analysis.compare.task_fit import Weights
    from corefscope.downstream.results import load_results
    from corefscope.report.challenge.runs import evaluations_of
    from corefscope.report.compare.task_fit import HEAVIEST, HEAVIEST_METRIC
    from corefscope.report.writers.parts import Focus
    from corefscope.report.writers.whole import whole_file

    if chosen.gold.is_partial:
        return whole_file(evaluations_of(chosen), suffix, chosen.slots)
    weights = Weights()
    for name, text in asked.items():
        with suppress(ValueError):
            value, most = (
                (float(text), HEAVIEST) if name == "weight" else (int(text), HEAVIEST_METRIC)
            )
            weights = weights._replace(**{name: value}) if 0 <= value <= most else weights
    if not any(weights.of_metrics.values()):
        weights = Weights(weights.weight)
    a, *others = chosen.evaluations
    results, _ = load_results(kept)  # Task fit names the files that cannot be read.
    focus = Focus(weights, Comparison(a, others[0]) if others else None, results)
    return whole_file(chosen.evaluations, suffix, chosen.slots, focus)
