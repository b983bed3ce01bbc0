"""What a comparison opens with, as HTML: what else differs between the runs, and the verdict."""

from collections.abc import Iterable
from html import escape

from corefscope.analysis.compare import basis, verdicts
from corefscope.analysis.compare.comparison import Comparison
from corefscope.documents import Run
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.runs import run_badge
from corefscope.report.pages.blocks import Text


def settings_card(a: Run, b: Run, pair: Pair, *, folded: bool = False) -> str:
    """`folded` is for where a caution has said the most of it."""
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
    if folded:
        label = "<summary>All that differs</summary>"
        return f'<details class="cs-terms">{label}{said}{grid}</details>'
    return title + said + grid


def limit_blocks(limits: Iterable[verdicts.Limit]) -> list[Text]:
    """A sentence for each limit, with a link to the scoring that lifts it."""

    def link(remedy: verdicts.Remedy) -> Link:
        return here(**remedy.options, error=None, item=None).named(remedy.label)

    return [
        Text(limit.text, "caution", links=[link(limit.remedy)] if limit.remedy else [])
        for limit in limits
    ]


def verdict_card(comparison: Comparison, pair: Pair) -> str:
    verdict = comparison.verdict
    scores = "".join(
        f"<div><dt>{run_badge(side.run, slot)}</dt>"
        f"<dd>{100 * side.conll_f1:.2f}<small>CoNLL F1 of {letter}</small></dd></div>"
        for letter, side, slot in zip("AB", (comparison.a, comparison.b), pair.slots, strict=True)
    )
    return (
        f'<section class="cs-verdict"><dl>{scores}</dl><div>'
        f"<h2>{escape(verdict.headline)}</h2>"
        f"<p>{escape(verdict.figures)}</p>"
        f'<p class="cs-note">{escape(verdicts.SCOPE)}</p></div></section>'
    )
