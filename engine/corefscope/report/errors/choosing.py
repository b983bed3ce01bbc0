"""The sentences and tables of blind judging, which chooses between runs without a gold."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from html import escape

import pandas as pd

from corefscope.documents import Document, Mention, Span
from corefscope.notes.disputes import Dispute
from corefscope.notes.simulation import ANSWERS, Simulation
from corefscope.notes.verdict import Verdict
from corefscope.problems import counted
from corefscope.report.elements.tables import Table

_MARGIN = 60
"""Words, at most, on each side of a mention."""
_EARLIER = 1500


def verdict_sentences(decision: Verdict, names: Sequence[str]) -> tuple[str, str]:
    """A headline and advice. The share in them is the last checkpoint's, to keep answers blind."""
    if not decision.disputes:
        return "The runs agree on every link", "There is nothing to judge."
    scope = " The result holds only for this one document." if decision.documents == 1 else ""
    if decision.winner:
        return (
            f"{names['ab'.index(decision.winner)]} links better",
            f"That is enough to call it, after {decision.checkpoint:,} answers. If the runs were"
            f" equally good, a winner would be named at most 5% of the time.{scope}",
        )
    if decision.next_checkpoint is None:
        return _without_a_call(decision, names)
    if decision.too_short:
        return (
            "This text is too short to name a winner",
            f"{_size(decision)} Even if one run were right every time, that could be chance. You"
            " can still judge these, to see who leads.",
        )
    more = counted(decision.next_checkpoint - len(decision.outcomes), "more answer")
    if not decision.checkpoint:
        return (
            "No winner yet",
            f"The first checkpoint takes {more}. A winner is named only at these fixed counts of"
            " answers, so that a lucky streak cannot decide.",
        )
    if decision.likely_more is None:
        outlook = "If the answers go on like this, no winner is likely to be named."
    else:
        outlook = (
            "If the answers go on like this, naming a winner would likely take"
            f" {decision.likely_more:,} more."
        )
    return "No winner yet", f"The next checkpoint takes {more}. {outlook}"


def _without_a_call(decision: Verdict, names: Sequence[str]) -> tuple[str, str]:
    """Who leads, once the judging is over and so can no longer be swayed by it."""
    a, b = (sum((o.a, o.b) == only for o in decision.outcomes) for only in ((1, 0), (0, 1)))
    if a == b:
        headline = f"The runs are level, {a:,} to {b:,}"
    else:
        headline = f"{names[b > a]} leads, {max(a, b):,} to {min(a, b):,}"
    if decision.too_short:
        return headline, f"The text is too short to name a winner. {_size(decision)}"
    return headline, "That is too close to call: it could be chance. Choose by speed or by cost."


def _size(decision: Verdict) -> str:
    links = counted(decision.disputes, "link")
    if decision.documents == 1:
        return f"The runs disagree on only {links}. Naming a winner needs a longer text."
    return (
        f"The runs disagree on {links}, in only {decision.documents:,} documents. Naming a winner"
        " needs more documents."
    )


def verdict_table(decision: Verdict, names: Sequence[str], answers: int | None = None) -> Table:
    """Make the table of the first `answers` answers, or of all of them."""
    outcomes, lead = decision.outcomes[:answers], decision.lead(answers)
    counts = Counter((outcome.a, outcome.b) for outcome in outcomes)
    share, low, high = (
        (100 * x for x in (lead.share, *lead.interval())) if lead else [float("nan")] * 3
    )
    rows = {
        f"Only {names[0]}": (counts[True, False], share, low, high),
        f"Only {names[1]}": (counts[False, True], 100 - share, 100 - high, 100 - low),
        "Both": (counts[True, True], None, None, None),
        "Neither": (counts[False, False], None, None, None),
    }
    columns = ["Links", "Share (%)", "95% from", "95% to"]
    return Table(
        "Whose antecedent is right",
        pd.DataFrame.from_dict(rows, orient="index", columns=columns).rename_axis("Right"),
        note=f"After {counted(len(outcomes), 'answer')}, drawn from {decision.disputes:,} disputed"
        " links. The shares count only the links where exactly one run is right. The interval"
        " allows for answers from one document being alike. An interval that excludes 50% is not by"
        " itself enough to name a winner.",
        missing="",
    )


def simulation_table(simulation: Simulation, names: Sequence[str]) -> Table:
    preferred, other = names if simulation.preferred == "a" else names[::-1]
    rates = {
        f"{preferred} is ahead after {ANSWERS} answers": simulation.ahead,
        f"{preferred} is called better by then": simulation.called_right,
        f"{other} is called better by then": simulation.called_wrong,
        "Two equal runs: one is called better by then": simulation.false_alarms,
        "Two equal runs: at any checkpoint": simulation.false_alarms_at_any_checkpoint,
    }
    return Table(
        "A simulation: the gold answers",
        100 * pd.DataFrame({"Simulated trials (%)": rates}).rename_axis("Ruling"),
        note=f"No person judged these links: the gold answered {simulation.trials:,} random samples"
        f" of the {simulation.disputes:,} disputed links. The whole gold prefers {preferred}, by"
        f" {100 * simulation.f1_gap:.2f} CoNLL F1. The equal runs are made by swapping these two"
        " runs on a random half of the documents.",
        name="Simulation",
    )


def dispute_html(document: Document, dispute: Dispute) -> str:
    """The mention and its numbered options, with the sentences next to each, and more in a fold."""
    near = {
        word
        for span in (dispute.mention, *dispute.options)
        if span is not None
        for word in _around(document, span)
    }
    earlier = range(max(0, dispute.mention.start - _EARLIER), dispute.mention.start)
    html = _marked(document, dispute, near)
    if not near.issuperset(earlier):
        more = _marked(document, dispute, near.union(earlier))
        html += f"<details><summary>Read more of the text before it</summary>{more}</details>"
    return f'<div class="cs-dispute">{html}</div>'


def _marked(document: Document, dispute: Dispute, words: Iterable[int]) -> str:
    signs = {span: str(n) for n, span in enumerate(dispute.options, 1) if span is not None}
    signs[dispute.mention] = "?"
    # Word by word, since the three may nest or cross, and have gaps.
    kinds: dict[int, str] = {}
    ends: defaultdict[int, str] = defaultdict(str)
    for span, sign in signs.items():
        for start, end in span.parts if isinstance(span, Mention) else [span]:
            kinds |= dict.fromkeys(range(start, end + 1), "mention" if sign == "?" else "option")
        zero = isinstance(span, Mention) and span.zero is not None
        ends[span.end] += f"{' ∅' if zero else ''}<sup>{sign}</sup>"
    shown, speakers = sorted(words), document.speakers or ()
    has_turns = len(set(speakers) - {"", "-", "_"}) > 1
    parts = []
    for last, word in zip([None, *shown], shown, strict=False):
        if last != word - 1:
            parts += ["" if last is None else '</p><p dir="auto">', "… " if word else ""]
        if has_turns and (last != word - 1 or speakers[word] != speakers[word - 1]):
            parts.append(f"<small>{escape(speakers[word])}:</small> ")
        text, gap = escape(document.forms[word]), f"{ends.get(word, '')} "
        if word + 1 in kinds and word not in ends:
            text, gap = text + gap, ""
        parts += [f'<mark class="cs-{kinds[word]}">{text}</mark>' if word in kinds else text, gap]
    return f'<p dir="auto">{"".join(parts)}</p>'


def _around(document: Document, span: Span) -> range:
    first = document.sentences[max(0, document.sentence_of(span.start) - 1)]
    last = document.sentences[min(len(document.sentences) - 1, document.sentence_of(span.end) + 1)]
    return range(max(first.start, span.start - _MARGIN), min(last.end, span.end + _MARGIN) + 1)
