"""What a comparison opens with, as HTML: what else differs between the runs, and the verdict."""

from html import escape

from corefscope.analysis.compare import verdicts
from corefscope.analysis.compare.basis import form_faults
from corefscope.analysis.compare.comparison import Comparison
from corefscope.documents import Run
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.runs import run_badge


def settings_card(a: Run, b: Run, pair: Pair, *, folded: bool = False) -> str:
    """`folded` is for where a caution has said the most of it."""
    settings = verdicts.settings(a, b)
    title = '<div class="cs-title" role="heading" aria-level="3">What else differs</div>'
    summary = verdicts.settings_summary(a, b)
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


def caution_card(lead: str, text: str, link: str = "") -> str:
    """What must be read before the verdict. `link` is HTML."""
    return f'<p class="cs-before" role="note"><b>{escape(lead)}</b> {escape(text)} {link}</p>'


def verdict_card(comparison: Comparison, pair: Pair) -> str:
    found = comparison.conll_f1
    scores = "".join(
        f"<div><dt>{run_badge(side.run, slot)}</dt>"
        f"<dd>{100 * side.conll_f1:.2f}<small>CoNLL F1 of {letter}</small></dd></div>"
        for letter, side, slot in zip("AB", (comparison.a, comparison.b), pair.slots, strict=True)
    )
    caveats = verdicts.SCOPE
    if not comparison.too_few_documents:  # Else the evidence says so, and more exactly.
        caveats += f" {comparison.a.few_documents_note}"
    caveats = " ".join([*form_faults([comparison.a, comparison.b]), caveats])
    return (
        f'<section class="cs-verdict"><dl>{scores}</dl><div>'
        f"<h2>{escape(verdicts.headline(comparison))}</h2>"
        f"<p>{escape(verdicts.figures(comparison, found))}</p>"
        f'<p class="cs-note">{escape(caveats)}</p></div></section>'
    )
