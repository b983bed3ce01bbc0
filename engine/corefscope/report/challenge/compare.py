"""The Compare page of a challenge set: the verdict, where B gains, and who alone is right."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from corefscope.analysis.challenge.answers import answer_row
from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.slices import SLICINGS
from corefscope.analysis.compare.basis import credits_of, settings_summary
from corefscope.report.challenge import charts, tables
from corefscope.report.challenge.errors import Filters
from corefscope.report.challenge.overview import score_cards
from corefscope.report.challenge.passages import PAGE, columns_of, paged, passage_card, version_link
from corefscope.report.challenge.runs import comparison_of, stamp_of
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.signing import Stamp
from corefscope.report.pages.blocks import Block, Empty, Files, Text, bar, folded, signed
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection


def result(chosen: Selection, query: Query) -> Iterator[Block]:
    """The page's first section."""
    comparison, slots = comparison_of(chosen), chosen.slots[:2]
    passages = here(section="passages")
    blocks = [
        *verdict_blocks(comparison),
        score_cards([comparison.a, comparison.b], slots),
        only_one_right(comparison, passages),
        *gains(comparison, slots, "Where the runs differ", passages),
        *details(comparison),
    ]
    yield from signed(blocks, stamp(comparison))


def passages(chosen: Selection, query: Query) -> Iterator[Block]:
    """The page's second section."""
    comparison = comparison_of(chosen)
    yield from limit_blocks(limit for limit in comparison.limits if limit.reason)
    yield from signed(_passages(comparison, chosen.slots[:2], query), stamp(comparison))


def summary(comparison: ChallengeComparison) -> list[Block]:
    """Sum up a comparison for the terminal, a pull request and the exports.

    WinoBias's verdict is on CoNLL F1.
    """
    if comparison.a.full:
        return list(signed([tables.difference_table(comparison)], stamp(comparison)))
    slices = [tables.slice_table(comparison)] if comparison.slices else []
    blocks = [
        *verdict_blocks(comparison),
        only_one_right(comparison),
        *slices,
        *details(comparison),
    ]
    return list(signed(blocks, stamp(comparison)))


def stamp(comparison: ChallengeComparison) -> Stamp:
    a, b = comparison.a, comparison.b
    return stamp_of([a, b], f"{a.run.name} vs {b.run.name}")


def verdict_blocks(comparison: ChallengeComparison) -> list[Block]:
    verdict = comparison.verdict
    return [Text(verdict.headline, "answer"), Text(verdict.figures), *limit_blocks(verdict.limits)]


def only_one_right(comparison: ChallengeComparison, passages: Link | None = None) -> Text:
    """Say how many pronouns only one run gets right. `passages` is the link to their list."""
    counts = Counter(comparison.right_in)
    sides = {"b": comparison.b.run.name, "a": comparison.a.run.name}
    links = [
        _narrowed(passages, right=side).named(f"Read the {counts[side]:,}")
        for side in sides
        if passages and counts[side]
    ]
    text = (
        f"{sides['b']} alone is right about {counts['b']:,} of the {counts.total():,} pronouns, and"
        f" {sides['a']} alone about {counts['a']:,}."
    )
    return Text(text, "callout", links=links)


def gains(
    comparison: ChallengeComparison, slots: Sequence[int], title: str, passages: Link
) -> Iterator[Block]:
    """The chart of the slices, with their table folded under it."""
    if not comparison.slices:
        return
    ahead = {(s.slicing, s.value): "ab"[s.difference.difference > 0] for s in comparison.slices}

    def passages_of(point: Any) -> Link:
        return _narrowed(passages, right=ahead[point[0], point[1]], **{point[0]: point[1]})

    yield replace(charts.gain_chart(comparison, slots, title), link=passages_of)
    yield folded(tables.slice_table(comparison))


def details(comparison: ChallengeComparison) -> Iterator[Block]:
    runs = comparison.a.run, comparison.b.run
    yield tables.difference_table(comparison)
    yield Text(f"{settings_summary(*runs)} {comparison.verdict.scope}".rstrip(), "note")
    yield from (Text(credit, "note") for credit in credits_of(runs))


def _passages(
    comparison: ChallengeComparison, slots: Sequence[int], query: Query
) -> Iterator[Block]:
    """The passages that only one run gets right."""
    a, b = comparison.a, comparison.b
    items, filters = a.items, Filters.of(a.items, query)
    allowed = [at for at, item in enumerate(items) if filters.allow(item)]
    found = Counter(comparison.right_in[at] for at in allowed)
    labels = {"b": f"Only {b.run.name}", "a": f"Only {a.run.name}", "neither": "Neither"}
    options = {who: f"{label} ({found[who]:,})" for who, label in labels.items()}
    right = query.choice("Who is right", "right", options, clears=[PAGE])
    yield bar(right, *filters.controls)
    listed = [at for at in allowed if comparison.right_in[at] == right.value]
    if not listed:
        links = [filters.cleared] if filters.sentences else []
        yield Empty("No such passage", "Choose another list above.", links)
        return
    said = f"{labels[right.value]} is right about {len(listed):,} of the {len(items):,} pronouns."
    said = " ".join([said, *filters.sentences])
    rows = (
        answer_row(side.run.name, items[at], side.answers[at]) for at in listed for side in (a, b)
    )
    table = tables.answer_table("Passages by who is right", rows, a.gold, said)
    shown, pager = paged(listed, query)
    link = version_link(a.has_versions)
    yield bar(Text(said), Files(table))
    yield passage_card(items, shown, columns_of([a, b], slots), link=link)
    yield pager


def _narrowed(passages: Link, **wanted: str) -> Link:
    return replace(passages, query={**dict.fromkeys([*SLICINGS, PAGE]), **passages.query, **wanted})
