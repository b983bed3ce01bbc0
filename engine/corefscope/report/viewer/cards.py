"""Errors as cards: what to say, which mentions to mark, and what else to keep in sight."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence

from corefscope.analysis.errors.diagnosis import anchor_of
from corefscope.analysis.errors.faults import CAUSES, FAULTS
from corefscope.analysis.errors.identity import card_key
from corefscope.analysis.errors.properties import cause_sentence
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.documents import Span
from corefscope.problems import counted
from corefscope.report.viewer.lineup import Lineup
from corefscope.report.viewer.view import Payload

_BADGES = {
    ErrorType.SPAN_ERROR: "span",
    ErrorType.CONFLATED_ENTITIES: "conflated",
    ErrorType.DIVIDED_ENTITY: "divided",
}
ERROR_KINDS = {
    kind.value: {
        "label": kind.label,
        "short": _BADGES.get(kind, kind.label.lower()),
        "definition": kind.definition,
    }
    for kind in ErrorType
}

_SMALL_ENTITY = 8
"""In a whole document, an entity up to this size keeps all its sentences unfolded."""


def error_cards(lineup: Lineup, errors: Sequence[Iterable[ErrorRow]]) -> list[Payload]:
    """The cards of each run's errors, in the order of the text.

    A piece that is both conflated and divided has one card, and so has an error that several runs
    make in just the same way.
    """
    alike = defaultdict(list)
    for column, rows in enumerate(errors, 1):
        for row in rows:
            if not (row.twin and row.type == ErrorType.DIVIDED_ENTITY):
                card = error_card(lineup, column, row, brief=False)
                alike[card_key(row)].append(card)
    cards = [_joined(lineup, some) for some in alike.values()]
    kinds = list(ERROR_KINDS)
    return sorted(cards, key=lambda card: (card["spans"][0], kinds.index(card["kinds"][0])))


def is_named(card: Payload, name: str) -> bool:
    """Whether a card has this name, which is `ID@RUN` or the id alone."""
    suffixes = ["", *(f"@{run}" for run in card.get("runs", ()))]
    return any(name == id + suffix for id in card["ids"] for suffix in suffixes)


def document_of(name: str, keys: Iterable[str]) -> str | None:
    """The document that an error's name begins with. A key may hold colons itself."""
    return max((key for key in keys if name.startswith(f"{key}:")), key=len, default=None)


def error_card(lineup: Lineup, column: int, row: ErrorRow, *, brief: bool) -> Payload:
    is_span_error = row.type == ErrorType.SPAN_ERROR
    spans = row.spans[1:] if is_span_error else row.spans
    both = [ErrorType.CONFLATED_ENTITIES, ErrorType.DIVIDED_ENTITY]
    card = {
        "ids": [row.id, row.twin] if row.twin else [row.id],
        "runs": [row.run],
        "kinds": [str(kind) for kind in (both if row.twin else [row.type])],
        "text": row.explanation,
        **placed(lineup, column, spans, brief=brief, anchor=row.anchor),
    }
    if is_span_error:
        card["goldSpan"] = spans[0]
        if brief:
            card["context"] = []
    faults = row.faults if row.fault in row.faults else (row.fault,)
    if row.fault or row.link:
        card["faults"] = [cause_sentence(row) if row.link else _fault_sentence(faults)]
        card["terms"] = {
            f.capitalize(): f"{CAUSES[f].capitalize()}." for f in CAUSES if f in faults
        }
    if row.link:
        card["weigh"] = row.link[0]
        unseen = [span for span in row.link if span and span not in card["spans"]]
        card["context"] = list(dict.fromkeys([*unseen, *card["context"]]))
    return card


def placed(
    lineup: Lineup,
    column: int | None,
    spans: Sequence[Span],
    *,
    brief: bool,
    anchor: Span | None = None,
) -> Payload:
    """The part of a card that ties some mentions of a column, or of every column, to the text.

    `entities` are lit with it. `context` are their mentions that stay in sight: the anchor, the
    one before, and all those of a small entity.
    """
    sides = lineup.columns if column is None else [lineup.reference, lineup.columns[column]]
    own = set(spans)
    lit = [side.labels.get(spans[0]) for side in lineup.columns]
    anchors = []
    context: set[Span] = set()
    for side in sides:
        labels = [side.labels[span] for span in spans if span in side.labels]
        if anchor in side.labels:
            labels.append(side.labels[anchor])
        lit += labels
        for label in dict.fromkeys(labels):
            entity = side.entities[label]
            place = bisect_left(entity, spans[0])
            whole = not brief and len(entity) <= _SMALL_ENTITY
            context.update(entity if whole else entity[max(0, place - 1) : place])
            anchors.append(anchor_of(entity, lineup.syntax))
            context.add(anchors[-1])
            if context <= own and len(entity) > place + 1:
                context.add(entity[place + 1])
    lit += [side.labels.get(span) for span in anchors for side in sides]
    return {
        "columns": [] if column is None else [column],
        "spans": [sides[-1].as_written(span) for span in spans] if column else list(spans),
        "entities": list(dict.fromkeys(filter(None, lit))),
        "context": sorted(context - own),
    }


def _joined(lineup: Lineup, cards: Sequence[Payload]) -> Payload:
    joined = dict(cards[0])
    if len(cards) > 1:
        for name in ("runs", "columns", "entities", "context"):
            joined[name] = list(dict.fromkeys(item for card in cards for item in card[name]))
        if any(card.get("faults") != joined.get("faults") for card in cards):
            joined["faults"] = [
                f"{lineup.letter(card['columns'][0])} · {fault}"
                for card in cards
                for fault in card.get("faults", ())
            ]
            joined["terms"] = dict(term for card in cards for term in card.get("terms", {}).items())
    return joined


def _fault_sentence(faults: Sequence[str]) -> str:
    if len(faults) == 1:
        return faults[0].capitalize()
    return ", ".join(f"{counted(faults.count(f), 'mention')} {f}" for f in FAULTS if f in faults)
