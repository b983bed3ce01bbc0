"""Compare: which mentions each run links right, by their type and their distance."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import cast, get_args

import pandas as pd

from corefscope.analysis.compare.antecedents import GROUPS, Criterion, LinkGrouping, paired_links
from corefscope.report.compare.evidence import link_passages, passage_table
from corefscope.report.compare.sections.parts import ITEM, Sides, every, form_control, laid_out
from corefscope.report.compare.tables import Differences, linked_differences
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.tables import Table
from corefscope.report.links.why import differing_block
from corefscope.report.pages.blocks import Block, Evidence, Part, Text, Wait, bar
from corefscope.report.pages.query import Query
from corefscope.report.viewer import Passage

_RIGHT = {"a": (True, False), "b": (False, True), "neither": (False, False), "both": (True, True)}
_PLURALS = {"unknown": "Of unknown type"}
_CRITERIA = {"entity": "The right entity", "antecedent": "The right antecedent"}


def section(sides: Sides, query: Query) -> Iterator[Block]:
    chosen = query.choice("Right means", "criterion", _CRITERIA, clears=[ITEM])
    criterion, form = cast(Criterion, chosen.value), form_control(query)
    hint = Text("Which mentions does each run get right? Click a row to read them.", "hint")
    yield bar(hint, chosen, form)
    yield Wait("Following the links…")
    paired = _paired(sides, criterion)
    if paired.empty:
        yield Text("No gold entity has two mentions, so there is no link to compare.", "note")
        return
    for kind in every(form, query):
        for each in every(chosen, query) if kind == "table" else [criterion]:
            found = _differences(sides, cast(Criterion, each)).values()
            rows = len(GROUPS["distance"])
            yield laid_out(kind, *(sides.differences(x, _link, kind, rows) for x in found))
    yield differing_block(sides.comparison)
    if not query.whole:
        groupings = _differences(sides, criterion).items()
        groups = {group: by for by, each in groupings for group in each.frame.index}
        yield from _mentions(sides, query, criterion, paired, groups)


def _paired(sides: Sides, criterion: Criterion) -> pd.DataFrame:
    return sides.remember(("links", criterion), partial(paired_links, sides.comparison, criterion))


def _differences(sides: Sides, criterion: Criterion) -> dict[LinkGrouping, Differences]:
    def compute() -> dict[LinkGrouping, Differences]:
        paired, groupings = _paired(sides, criterion), get_args(LinkGrouping)
        return {by: linked_differences(sides.comparison, by, criterion, paired) for by in groupings}

    return sides.remember(("link differences", criterion), compute)


def _link(group: str) -> Link:
    return here(group=group, right=None, **{ITEM: None})


def _mentions(
    sides: Sides,
    query: Query,
    criterion: Criterion,
    paired: pd.DataFrame,
    groups: dict[str, LinkGrouping],
) -> Iterator[Block]:
    labels = {
        name: _PLURALS.get(name, f"{name.capitalize()}s") if by == "mention_type" else name
        for name, by in groups.items()
    }
    usual = "pronoun" if "pronoun" in groups else None
    group = query.choice("Mentions", "group", labels, usual, dropdown=True, clears=[ITEM])
    rows = paired[paired[groups[group.value]] == group.value]
    lists = {
        name: rows[(rows["right_a"] == a) & (rows["right_b"] == b)]
        for name, (a, b) in _RIGHT.items()
    }
    pair, gold = sides.pair, sides.comparison.a.gold
    who = {"a": f"only {pair.a}", "b": f"only {pair.b}", "neither": "neither", "both": "both"}
    options = {k: f"{text[0].upper()}{text[1:]} · {len(lists[k]):,}" for k, text in who.items()}
    ahead = "a" if len(lists["a"]) > len(lists["b"]) else "b"
    right = query.choice("Linked right by", "right", options, ahead, clears=[ITEM])
    controls = [replace(each, labelled=True) for each in (group, right)]
    yield Part(blocks=controls, layout="bar", name="link-lists")

    def gather() -> tuple[list[Passage], Table]:
        passages = link_passages(gold, lists[right.value], pair, criterion)
        title = f"{labels[group.value]}, given {_CRITERIA[criterion].lower()} by {who[right.value]}"
        return passages, passage_table(gold, passages, title)

    passages, table = sides.remember(("links", criterion, group.value, right.value), gather)
    yield Evidence(sides.evaluations, passages, table, query.one("group") + query.one("right"))
