"""What each system made of each gold entity: kept whole, split, merged or missed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from corefscope.documents import Span
from corefscope.report.viewer.lineup import Column, Lineup
from corefscope.report.viewer.view import Payload

_WORDINGS = 5

Groups = dict[str, list[Span]]


class Outcome(NamedTuple):
    """What one system made of one gold entity.

    A mention with the wrong boundaries counts as found.
    """

    held: Groups
    """The entity's mentions that the system has, by the label of the entity that holds them."""
    missed: list[Span]
    added: Groups
    """The other mentions of the aligned entity, by their gold entity's label; "" for none."""

    @property
    def merged(self) -> int:
        return sum(len(spans) for label, spans in self.added.items() if label)

    @property
    def extra(self) -> int:
        return len(self.added.get("", ()))


def outcome_of(lineup: Lineup, column: Column, label: str) -> Outcome:
    gold = lineup.reference
    held = _grouped(gold.entities.get(label, ()), column)
    missed = held.pop("", [])
    others = (span for span in column.entities.get(label, ()) if gold.labels.get(span) != label)
    return Outcome(held, missed, _grouped(others, gold))


def verdict(lineup: Lineup, label: str, outcome: Outcome) -> str:
    """Describe an entity's outcome, as in "Split in 2, merged, 1 missed"."""
    missed, extra = ("missed", "extra") if lineup.has_gold else ("absent", "new")
    if not outcome.held:
        return missed.capitalize() if outcome.missed else f"{extra.capitalize()} entity"
    parts = [
        f"split in {len(outcome.held):,}" if len(outcome.held) > 1 else "",
        "merged" if outcome.merged > 0 else "",
        "merged into another" if label not in outcome.held else "",
        f"{len(outcome.missed):,} {missed}" if outcome.missed else "",
        f"{outcome.extra:,} {extra}" if outcome.extra else "",
    ]
    return ", ".join(filter(None, parts)).capitalize() or "Whole"


def fates(lineup: Lineup) -> list[Payload]:
    """The gold's entities, largest first, then the systems' that share no mention with the gold."""
    gold, *systems = lineup.columns
    labels = sorted(gold.entities, key=lambda label: -len(gold.entities[label]))
    labels += dict.fromkeys(
        label
        for column in systems
        for label, entity in column.entities.items()
        if gold.labels.keys().isdisjoint(entity)
    )
    return [
        {
            "entity": label,
            "size": len(gold.entities.get(label, ())),
            "words": _wordings(lineup, gold.entities.get(label, ())),
            "texts": list(dict.fromkeys(map(lineup.short_text, _mentions(lineup, label)))),
            "outcomes": [_drawn(lineup, column, label) for column in systems],
        }
        for label in labels
    ]


def _mentions(lineup: Lineup, label: str) -> Iterator[Span]:
    """In every column, with those of a system's own entities that hold some of them."""
    for column in lineup.columns:
        holders = (column.labels.get(span) for span in lineup.reference.entities.get(label, ()))
        own = dict.fromkeys(holder for holder in holders if holder in column.numbers)
        for each in (label, *own):
            yield from column.entities.get(each or "", ())


def _drawn(lineup: Lineup, column: Column, label: str) -> Payload | None:
    outcome = outcome_of(lineup, column, label)
    groups = [("held", holder, spans) for holder, spans in outcome.held.items()]
    groups += [("missed", label, outcome.missed)] if outcome.missed else []
    groups += [("added", owner, spans) for owner, spans in outcome.added.items()]
    if not groups:
        return None
    return {
        "verdict": verdict(lineup, label, outcome),
        "whole": [group[:2] for group in groups] == [("held", label)],
        "pieces": [
            {"role": role, "entity": entity, "count": len(spans), "words": _wordings(lineup, spans)}
            for role, entity, spans in groups
        ],
    }


def _grouped(spans: Iterable[Span], column: Column) -> Groups:
    """By their label in `column`, the largest group first."""
    groups = defaultdict(list)
    for span in spans:
        groups[column.labels.get(span, "")].append(span)
    return dict(sorted(groups.items(), key=lambda group: -len(group[1])))


def _wordings(lineup: Lineup, spans: Sequence[Span]) -> list[tuple[str, int]]:
    return Counter(map(lineup.short_text, spans)).most_common(_WORDINGS)
