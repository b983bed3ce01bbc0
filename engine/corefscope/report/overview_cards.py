"""What the Overview and the report open with: scores, findings, and an example of each error."""

from collections.abc import Callable, Sequence
from html import escape
from typing import NamedTuple

from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.findings import Finding, typical_error
from corefscope.analysis.properties import ErrorRow
from corefscope.analysis.taxonomy import ErrorType
from corefscope.problems import counted
from corefscope.report import palette
from corefscope.report.overview_tables import interval_text, percent_scores
from corefscope.report.runs import run_badge
from corefscope.report.viewer import View, excerpt_view

_CONTEXT_WORDS = 6
_CONLL = (
    "The score that papers report. At 100, a run links the same words as the gold, which is the "
    "corpus's own answer."
)


def headline(
    evaluations: Sequence[Evaluation],
    slots: Sequence[int],
    findings: Sequence[Finding],
    link: Callable[[Finding], str] | None = None,
) -> str:
    """`link` gives the HTML that follows a finding's sentence."""
    cards = "".join(map(_score_card, evaluations, slots))
    examples = [finding.example and finding.example.id for finding in findings]
    items = "".join(
        f"<li><p>{escape(finding.text)} {link(finding) if link else ''}</p>"
        f"{'' if examples[number] in examples[:number] else _example(finding.example)}</li>"
        for number, finding in enumerate(findings)
    )
    return (
        f'<div class="cs-headline"><section class="cs-scores"><h2>CoNLL F1</h2>{cards}'
        f'<p class="cs-note">{_CONLL} {evaluations[0].few_documents_note}</p></section>'
        f'<section><h2>What matters most</h2><ol class="cs-findings">{items}</ol></section></div>'
    )


class Example(NamedTuple):
    evaluation: Evaluation
    error: ErrorRow
    view: View


def example_of(
    evaluations: Sequence[Evaluation], slots: Sequence[int], kind: ErrorType
) -> Example | None:
    """A typical error of the real system that makes most of this type, drawn beside the gold."""
    worst = max(
        evaluations,
        key=lambda e: (e.error_counts[kind] > 0, not e.run.provenance.oracle, e.error_counts[kind]),
    )
    error = typical_error(worst, kind)
    if error is None:
        return None
    shown = range(len(evaluations)) if len(evaluations) <= 2 else [evaluations.index(worst)]
    view = excerpt_view([evaluations[at] for at in shown], error, slots=[slots[at] for at in shown])
    return Example(worst, error, view)


def _score_card(evaluation: Evaluation, slot: int) -> str:
    conll = percent_scores(evaluation).set_index("metric").to_dict("index")["conll"]
    spread = interval_text(conll["f1_low"], conll["f1_high"])
    low, high = (conll["f1_low"], conll["f1_high"]) if spread else (0, 0)
    style = (
        f"--colour:var(--cs-run-{slot % len(palette.RUNS)});"
        f"--score:{conll['f1']:.1f}%;--low:{low:.1f}%;--high:{high:.1f}%"
    )
    facts = (
        f"Precision {conll['precision']:.1f}",
        f"Recall {conll['recall']:.1f}",
        counted(sum(evaluation.error_counts.values()), "error"),
    )
    return (
        f'<div class="cs-score{" cs-oracle" * bool(evaluation.run.provenance.oracle)}" '
        f'style="{style}"><div>{run_badge(evaluation.run, slot)}<small>{" · ".join(facts)}</small>'
        f"</div><div><strong>{conll['f1']:.1f}</strong>"
        f"<small>{f'95%: {spread}' if spread else 'no interval'}</small></div>"
        '<i class="cs-gauge" aria-hidden="true"></i></div>'
    )


def _example(error: ErrorRow | None) -> str:
    if error is None:
        return ""
    left, right = error.left.split(" "), error.right.split(" ")
    before = "… " * (len(left) > _CONTEXT_WORDS) + " ".join(left[-_CONTEXT_WORDS:])
    after = " ".join(right[:_CONTEXT_WORDS]) + " …" * (len(right) > _CONTEXT_WORDS)
    colour = f"var(--cs-{error.type.replace('_', '-')})"
    return (
        f'<blockquote style="--colour:{colour}"><span dir="auto">{escape(before)} '
        f"<mark>{escape(error.text)}</mark> {escape(after)}</span>"
        f"<small>For example: {escape(error.explanation)}</small></blockquote>"
    )
