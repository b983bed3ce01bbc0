"""Compare, first section: is the difference real?"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from corefscope.analysis.compare.basis import settings, settings_summary
from corefscope.analysis.compare.claims import claims, roles
from corefscope.metrics.counts import METRICS, PARTS
from corefscope.report.challenge import tables as challenge_tables
from corefscope.report.compare.cards import limit_blocks, settings_card, verdict_card
from corefscope.report.compare.claims import HERE, claims_table
from corefscope.report.compare.sections.parts import Sides, every, form_control, laid_out
from corefscope.report.compare.tables import (
    error_differences,
    metric_differences,
    settings_table,
    shown_metrics,
)
from corefscope.report.elements.links import Link, to
from corefscope.report.elements.tables import Cell
from corefscope.report.overview.tables import errors_behind
from corefscope.report.pages.blocks import Block, Card, Text, Wait, bar
from corefscope.report.pages.query import Query

_PARTS = {part: PARTS[part] for part in ("f1", "precision", "recall")}


def section(sides: Sides, query: Query) -> Iterator[Block]:
    yield Wait("Testing the difference…")
    yield verdict_card(sides.comparison, sides.pair)
    yield from limit_blocks(sides.comparison.limits)
    yield from details(sides, query)


def details(sides: Sides, query: Query) -> Iterator[Block]:
    """What follows the verdict and its limits."""
    comparison, pair, (a, b) = sides.comparison, sides.pair, sides.runs
    if comparison.challenge:
        yield challenge_tables.difference_table(comparison.challenge)
    part, form = query.choice("Part of the score", "part", _PARTS), form_control(query)
    lead = "The thesis's findings are tested below." if roles(comparison) else ""
    yield bar(Text("Click a row to read its errors.", "hint", lead), part, form)
    yield Wait("Testing each metric and type of error…")
    by_type = comparison.error_differences()

    def errors_behind_score(key: Any) -> Link | None:
        difference = comparison.metrics[key[0], key[1]]
        made, worse = ("only_b", pair.b) if difference.difference < 0 else ("only_a", pair.a)
        lower = Cell(METRICS[key[0]], (worse, PARTS[key[1]]), 100 * min(difference.a, difference.b))
        if (conditions := errors_behind(lower, comparison.a.singletons)) is None:
            return None
        return to("compare", section="errors", made=made, **conditions)

    def errors_of_type(kind: Any) -> Link:
        made = "only_b" if by_type["difference"][kind] > 0 else "only_a"
        return to("compare", section="errors", made=made, type=kind)

    for kind in every(form, query):
        parts = every(part, query) if kind == "table" else [part.value]
        metrics = [metric_differences(shown_metrics(comparison), each) for each in parts]
        rows = len(metrics[0].frame)
        scores = [sides.differences(each, errors_behind_score, kind, rows) for each in metrics]
        if query.whole and kind == "table":  # A workbook has the verdict nowhere else.
            note = f"{comparison.verdict.headline}. {scores[0].note} {comparison.verdict.scope}"
            scores[0] = replace(scores[0], note=note.strip())
        errors = sides.differences(error_differences(by_type), errors_of_type, kind, rows)
        yield laid_out(kind, *scores, errors)
    if "table" not in every(form, query):
        yield Text(comparison.method, "note")
        yield Card(lambda _: settings_card(a, b, pair), [settings_summary(a, b)])
    elif any(setting.a or setting.b for setting in settings(a, b)):
        yield settings_table(a, b, pair)
    else:
        yield Text(settings_summary(a, b), "note")
    yield from _findings(sides)


def _findings(sides: Sides) -> Iterator[Block]:
    if not (models := roles(sides.comparison)):
        return
    yield Wait("Testing the thesis's findings…")
    found = sides.remember("claims", lambda: claims(sides.comparison))
    by_text, names = {claim.text: claim for claim in found}, [run.name for run in sides.runs]

    def evidence_of(cell: Cell) -> Link | None:
        (group, run), claim = cell.column, by_text[cell.row]
        if group == HERE:
            return to("errors", runs=names, run=run, **claim.errors) if cell.value else None
        return to("errors", runs=names, **claim.errors) if run == "Verdict" else None

    yield replace(claims_table(found, models), link=evidence_of)
