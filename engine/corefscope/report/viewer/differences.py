"""Where two systems or annotators disagree. Neither is wrong, so these are never called errors."""

from collections import defaultdict

from corefscope.analysis.errors.diagnosis import anchor_of
from corefscope.documents import Span
from corefscope.documents.mentions import mention_id
from corefscope.report.viewer.cards import placed
from corefscope.report.viewer.lineup import Lineup
from corefscope.report.viewer.view import Payload


def difference_kinds(lineup: Lineup) -> dict[str, dict[str, str]]:
    def only(has: str, lacks: str) -> dict[str, str]:
        definition = f"{lacks} has no mention with exactly these words."
        return {"label": f"Only in {has}", "short": f"only in {has}", "definition": definition}

    a, b = lineup.letter(0), lineup.letter(1)
    return {
        "linked_differently": {
            "label": "Linked differently",
            "short": "linked differently",
            "definition": "Both have these mentions, but in different entities.",
        },
        "only_first": only(a, b),
        "only_second": only(b, a),
    }


def difference_cards(lineup: Lineup) -> list[Payload]:
    """One card for each set of mentions that A and B hold in the same two, unaligned, entities."""
    first, second = lineup.columns
    groups: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for span in sorted(first.labels.keys() | second.labels.keys()):
        labels = first.labels.get(span, ""), second.labels.get(span, "")
        if labels[0] != labels[1]:
            groups[labels].append(span)
    return [_card(lineup, in_a, in_b, spans) for (in_a, in_b), spans in groups.items()]


def _card(lineup: Lineup, in_a: str, in_b: str, spans: list[Span]) -> Payload:
    def place(column: int, label: str) -> str:
        own = set(spans)
        others = tuple(span for span in lineup.columns[column].entities[label] if span not in own)
        if not others:
            return "kept as a separate entity"
        return f"linked to “{lineup.short_text(anchor_of(others, lineup.syntax))}”"

    a, b = lineup.letter(0), lineup.letter(1)
    more = f" and {len(spans) - 1:,} more" if len(spans) > 1 else ""
    what = f"“{lineup.short_text(spans[0])}”{more}"
    if in_a and in_b:
        kind, text = (
            "linked_differently",
            f"{what}: {place(0, in_a)} in {a}, but {place(1, in_b)} in {b}.",
        )
    elif in_a:
        kind, text = "only_first", f"Only {a} has {what}, {place(0, in_a)}."
    else:
        kind, text = "only_second", f"Only {b} has {what}, {place(1, in_b)}."
    return {
        "ids": [f"{kind}:{mention_id(spans[0])}"],
        "kinds": [kind],
        "text": text,
        **placed(lineup, 1, spans, brief=False),
    }
