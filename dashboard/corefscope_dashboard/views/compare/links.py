"""Compare: which mentions each run links right, by their type and their distance."""

from functools import partial
from typing import Any, cast, get_args

import pandas as pd
import streamlit as st

from corefscope.analysis.compare.antecedents import (
    GROUPS,
    Criterion,
    LinkGrouping,
    paired_links,
)
from corefscope.report.compare.evidence import link_passages, passage_table
from corefscope.report.compare.tables import linked_differences
from corefscope.report.elements.tables import Table
from corefscope.report.viewer import Passage
from corefscope_dashboard import address, controls
from corefscope_dashboard.layout import HIDDEN, ITEM, halves, note
from corefscope_dashboard.views.compare.parts import (
    Rivals,
    show_differences,
    show_evidence,
    wants_tables,
)

_RIGHT = {"a": (True, False), "b": (False, True), "neither": (False, False), "both": (True, True)}
_PLURALS = {"unknown": "Of unknown type"}
_CRITERIA = {"entity": "The right entity", "antecedent": "The right antecedent"}


def render(rivals: Rivals) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        note("Which mentions does each run get right? Click a row to read them.")
        chosen = controls.segments("Right means", "criterion", _CRITERIA, clears=(ITEM,), **HIDDEN)
        criterion, as_table = cast(Criterion, chosen), wants_tables()
    comparison = rivals.comparison
    with st.container(gap=None), st.spinner("Following the links…"):
        paired = rivals.remember(("links", criterion), partial(paired_links, comparison, criterion))
    if paired.empty:
        note("No gold entity has two mentions, so there is no link to compare.")
        return
    groups: dict[str, LinkGrouping] = {}
    for by, place in zip(get_args(LinkGrouping), halves(stacked=as_table), strict=True):
        compute = partial(linked_differences, comparison, by, criterion, paired)
        found = rivals.remember(("links", criterion, by), compute)
        groups |= dict.fromkeys(found.frame.index, by)
        with place:
            show_differences(found, rivals, _link, as_table=as_table, rows=len(GROUPS["distance"]))
    _mentions(rivals, criterion, paired, groups)


def _link(group: str) -> str:
    return address.here(group=group, right=None, **{ITEM: None})


def _mentions(
    rivals: Rivals, criterion: Criterion, paired: pd.DataFrame, groups: dict[str, LinkGrouping]
) -> None:
    more: dict[str, Any] = {"clears": (ITEM,)}
    with st.container(horizontal=True, key="link-lists"):
        labels = {
            g: _PLURALS.get(g, f"{g.capitalize()}s") if by == "mention_type" else g
            for g, by in groups.items()
        }
        default = "pronoun" if "pronoun" in groups else next(iter(groups))
        group = controls.select("Mentions", "group", labels, default, width=200, **more) or default
        rows = paired[paired[groups[group]] == group]
        lists = {
            name: rows[(rows["right_a"] == a) & (rows["right_b"] == b)]
            for name, (a, b) in _RIGHT.items()
        }
        who = dict(
            zip(
                _RIGHT,
                (*(f"only {run}" for run in rivals.pair[:2]), "neither", "both"),
                strict=True,
            )
        )
        options = {k: f"{text[0].upper()}{text[1:]} · {len(lists[k]):,}" for k, text in who.items()}
        ahead = "a" if len(lists["a"]) > len(lists["b"]) else "b"
        right = controls.segments("Linked right by", "right", options, ahead, **more)

    def gather() -> tuple[list[Passage], Table]:
        passages = link_passages(rivals.chosen.gold, lists[right], rivals.pair, criterion)
        title = f"{labels[group]}, given {_CRITERIA[criterion].lower()} by {who[right]}"
        return passages, passage_table(rivals.chosen.gold, passages, title)

    passages, table = rivals.remember(("links", criterion, group, right), gather)
    show_evidence(rivals, passages, table, asked=address.read("group") + address.read("right"))
