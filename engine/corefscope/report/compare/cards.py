"""A comparison's verdict, its limits, and what else differs between the runs."""

from collections.abc import Iterable
from html import escape

from corefscope.analysis.compare import basis, verdicts
from corefscope.analysis.compare.comparison import Comparison
from corefscope.documents import Run
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.runs import run_badge
from corefscope.report.pages.blocks import Card, Text


def settings_card(a: Run, b: Run, pair: Pair) -> str:
    settings = basis.settings(a, b)
    title = '<div class="cs-title" role="heading" aria-level="3">What else differs</div>'
    summary = basis.settings_summary(a, b)
    if any(setting.status == "differs" for setting in settings):
        unknown = ", ".join(each.name.lower() for each in settings if each.status == "unknown")
        summary = "Any setting marked ≠ could explain a difference in the results."
        summary += f" Not recorded: {unknown}." if unknown else ""
    said = f'<p class="cs-note">{escape(summary)}</p>'
    if not any(setting.a or setting.b for setting in settings):
        return title + said
    cells = ["<small>Run</small>"]
    for letter, run, slot in zip("AB", (a, b), pair.slots, strict=True):
        cells.append(f"<span>{run_badge(run, slot)} is {letter}</span>")
    for setting in (setting for setting in settings if setting.a or setting.b):
        kind = f'class="cs-{setting.status}"'
        name = f"{setting.name} ≠" if setting.status == "differs" else setting.name
        cells.append(f"<small {kind}>{name}</small>")
        cells += [f"<bdi {kind}>{escape(text or 'not recorded')}</bdi>" for text in setting[1:]]
    grid = f'<div class="cs-settings">{"".join(cells)}</div>'
    return title + said + grid


def limit_blocks(limits: Iterable[verdicts.Limit]) -> list[Text]:
    """Word the limits as two paragraphs: those that forbid a verdict, and the rest.

    Each links to its remedies.
    """
    groups: dict[bool, list[verdicts.Limit]] = {}
    for limit in limits:
        groups.setdefault(bool(limit.reason), []).append(limit)

    def links(group: list[verdicts.Limit]) -> list[Link]:
        remedies = {tuple(x.remedy.options.items()): x.remedy for x in group if x.remedy}
        return [here(**each.options, error=None).named(each.label) for each in remedies.values()]

    return [Text(verdicts.caution(x), "caution", links=links(x)) for x in groups.values()]


def verdict_card(comparison: Comparison, pair: Pair) -> Card:
    verdict = comparison.verdict
    scores = "".join(
        f"<div><dt>{run_badge(side.run, slot)}</dt>"
        f"<dd>{100 * side.conll_f1:.2f}<small>CoNLL F1 of {letter}</small></dd></div>"
        for letter, side, slot in zip("AB", (comparison.a, comparison.b), pair.slots, strict=True)
    )
    scope = f'<p class="cs-note">{escape(verdict.scope)}</p>' if verdict.scope else ""
    html = (
        f'<section class="cs-verdict"><dl>{scores}</dl><div>'
        f"<h2>{escape(verdict.headline)}</h2>"
        f"<p>{escape(verdict.figures)}</p>"
        f"{scope}</div></section>"
    )
    sentences = [f"{verdict.headline}.", verdict.figures, verdict.scope]
    return Card(lambda _: html, list(filter(None, sentences)))
