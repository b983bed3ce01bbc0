"""What the Overview and the report open with: scores, findings, and an example of each error."""

import re
from collections.abc import Callable, Mapping, Sequence
from html import escape
from typing import NamedTuple

from corefscope import glossary
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.findings import Finding, typical_error
from corefscope.documents import Corpus, Run, Span
from corefscope.documents.mentions import mention_text, parts_of, zero_of
from corefscope.problems import counted
from corefscope.report.elements import palette
from corefscope.report.elements.runs import run_badge
from corefscope.report.overview.known_scores import TEST_SET, TEST_SET_TITLE, stored_test_score
from corefscope.report.overview.tables import interval_text, percent_scores
from corefscope.report.viewer import View, excerpt_view

_CONTEXT_WORDS = 6
_LOOSE_SPACE = re.compile(r" (?=(?:[.,;:!?%)\]]|['’](?:s|re|ve|ll|d|m)\b|n['’]t\b))|(?<=[(\[]) ")
_CONLL = (
    "A run links the words that refer to one thing, such as “Mara” and “she”. CoNLL F1, the score "
    f"that papers report, is 100 if it links them as the gold does. {glossary.GOLD}"
)
_FROZEN = "A frozen encoder was not trained further: only a small head on top of it learned."
_SAMPLE = (
    "The sample is only a demonstration, written and labelled by a model. To judge a model, use {}."
)


def headline(
    evaluations: Sequence[Evaluation],
    slots: Sequence[int],
    findings: Sequence[Finding],
    link: Callable[[Finding], str] | None = None,
    errors_of: Callable[[Run], str] | None = None,
    without_singletons: str = "",
) -> str:
    """Return the HTML of the scores and the findings.

    `link` gives the HTML that follows a finding's sentence; `errors_of`, a run's address.

    `without_singletons` is the address of the same page with singletons dropped.
    """
    first = evaluations[0]
    tested = [
        None if first.gold.label == TEST_SET else stored_test_score(evaluation.run.provenance)
        for evaluation in evaluations
    ]
    cards = "".join(
        _score_card(
            evaluation,
            slot,
            score,
            errors_of(evaluation.run) if errors_of else "",
            without_singletons,
        )
        for evaluation, slot, score in zip(evaluations, slots, tested, strict=True)
    )
    notes = [_CONLL, first.few_documents_note]
    if any(evaluation.run.provenance.frozen for evaluation in evaluations):
        notes.append(_FROZEN)
    if first.gold.name == "sample" and any(tested):
        notes.append(_SAMPLE.format(TEST_SET_TITLE))
    examples = [_example(first.gold, finding.example) for finding in findings]
    items = "".join(
        f"<li><p>{escape(finding.text)} {link(finding) if link else ''}</p>"
        f"{'' if examples[number] in examples[:number] else examples[number]}</li>"
        for number, finding in enumerate(findings)
    )
    return (
        f'<div class="cs-headline"><section class="cs-scores"><h2>CoNLL F1</h2>{cards}</section>'
        f'<section><h2>What matters most</h2><ol class="cs-findings">{items}</ol></section></div>'
        f'<p class="cs-note">{" ".join(notes)}</p>'
    )


class ShownError(NamedTuple):
    evaluation: Evaluation
    error: ErrorRow
    view: View


def example_of(
    evaluations: Sequence[Evaluation], slots: Sequence[int], kind: ErrorType
) -> ShownError | None:
    """A typical error of the real system that makes most of this type, drawn beside the gold."""
    worst = max(
        evaluations,
        key=lambda e: (e.error_counts[kind] > 0, not e.run.provenance.oracle, e.error_counts[kind]),
    )
    others = (e for e in evaluations if e is not worst and not e.run.provenance.oracle)
    error = typical_error(worst, kind, max(others, key=lambda e: e.conll_f1, default=None))
    if error is None:
        return None
    shown = range(len(evaluations)) if len(evaluations) <= 2 else [evaluations.index(worst)]
    drawn, colours = [evaluations[at] for at in shown], [slots[at] for at in shown]
    view = excerpt_view(drawn, error, slots=colours, letters=shown)
    return ShownError(worst, error, view)


def _score_card(
    evaluation: Evaluation, slot: int, test_score: float | None, href: str, without_singletons: str
) -> str:
    conll = percent_scores(evaluation).set_index("metric").to_dict("index")["conll"]
    spread = interval_text(conll["f1_low"], conll["f1_high"])
    low, high = (conll["f1_low"], conll["f1_high"]) if spread else (0, 0)
    style = (
        f"--colour:var(--cs-run-{slot % len(palette.RUNS)});"
        f"--score:{conll['f1']:.1f}%;--low:{low:.1f}%;--high:{high:.1f}%"
    )
    errors = counted(sum(evaluation.error_counts.values()), "error")
    facts = (
        f"Precision {conll['precision']:.1f}",
        f"Recall {conll['recall']:.1f}",
        f'<a href="{escape(href)}">{errors}</a>' if href else errors,
    )
    beside = ""
    if evaluation.run.provenance.oracle:
        beside = "<p>Helped by the gold, so not ranked with the others</p>"
    elif test_score is not None:
        beside = f"<p>Its stored score on {TEST_SET_TITLE}<b>{100 * test_score:.1f}</b></p>"
    if evaluation.lacks_singletons:
        label = "Without singletons, since it marks few or none"
        label = (
            f'<a class="cs-link" href="{escape(without_singletons)}">{label}</a>'
            if without_singletons
            else label
        )
        beside = f"<p>{label}<b>{100 * evaluation.conll_f1_without_singletons:.1f}</b></p>{beside}"
    return (
        f'<div class="cs-score{" cs-oracle" if evaluation.run.provenance.oracle else ""}" '
        f'style="{style}"><div>{run_badge(evaluation.run, slot)}<small>{" · ".join(facts)}</small>'
        f"</div><div><strong>{conll['f1']:.1f}</strong>"
        f"<small>{f'95%: {spread}' if spread else 'no interval'}</small></div>"
        f'<i class="cs-gauge" aria-hidden="true"></i>{beside}</div>'
    )


def _example(gold: Corpus, error: ErrorRow | None) -> str:
    """The error's first mention, marked, and in bold the one that it should or should not join."""
    if error is None:
        return ""
    own = error.spans[0]
    apart = (s for s in (error.anchor, *error.spans) if s.start > own.end or s.end < own.start)
    partner = None if error.type is ErrorType.SPAN_ERROR else next(apart, None)
    tags = {own: "mark"} | ({partner: "b"} if partner else {})
    explanation = _LOOSE_SPACE.sub("", error.explanation)
    colour = f"var(--cs-{error.type.replace('_', '-')})"
    return (
        f'<blockquote style="--colour:{colour}"><span dir="auto">'
        f"{_quoted(gold.by_key[error.document].forms, tags)}</span><small>An error of "
        f"{escape(error.run)}: {escape(explanation)}</small></blockquote>"
    )


def _quoted(words: Sequence[str], tags: Mapping[Span, str]) -> str:
    """HTML: some spans, each in its tag, with the words around them."""
    near = {
        at
        for start, end in tags
        for at in range(max(0, start - _CONTEXT_WORDS), min(len(words), end + 1 + _CONTEXT_WORDS))
    }
    shown = {at: escape(words[at], quote=False) for at in sorted(near)}
    for span, tag in tags.items():
        for start, end in parts_of(span):
            shown[start] = f"<{tag}>{shown[start]}"
            shown[end] += f"</{tag}>"
        if (zero := zero_of(span)) and not parts_of(span):
            drawn = f"<{tag}>{escape(mention_text(words, span))}</{tag}>"
            word = shown[zero.word]
            shown[zero.word] = f"{word} {drawn}" if zero.follows else f"{drawn} {word}"
    text = " ".join(w if at == 0 or at - 1 in near else f"… {w}" for at, w in shown.items())
    return _LOOSE_SPACE.sub("", text) + ("" if len(words) - 1 in near else " …")
