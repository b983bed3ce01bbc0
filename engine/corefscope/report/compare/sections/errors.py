"""Compare: the errors that only A makes, that only B makes, and that both make."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from corefscope.analysis.compare.same_errors import chosen_errors, overlap_counts, paired_errors
from corefscope.analysis.errors.filters import filter_errors
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.notes.columns import with_notes
from corefscope.notes.judgements import Judgements
from corefscope.problems import counted
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.sections.parts import ITEM, Sides
from corefscope.report.compare.tables import overlap_columns, overlap_table
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.tables import Cell
from corefscope.report.errors.facets import MENTION_TYPE_LABELS, describe
from corefscope.report.errors.listing import error_list_table
from corefscope.report.pages.blocks import Block, Evidence, Text, Wait, bar
from corefscope.report.pages.query import Control, Query

_HINT = (
    "Click a number to read its errors. Mentions that are both conflated and divided are listed"
    " once."
)
_TYPES = {kind.label: kind.value for kind in ErrorType}


def section(sides: Sides, query: Query, notes: Judgements | None = None) -> Iterator[Block]:
    """Yield the section's blocks. With `notes`, the errors can be narrowed to a tag."""
    yield Wait("Pairing the errors…")
    every = sides.remember("errors", lambda: paired_errors(*sides.evaluations))
    every = every if notes is None else with_notes(every, notes)
    controls = list(_filters(every, query, notes))
    conditions = {control.name: [control.value] for control in controls if control.value}
    if query.one("not_entity_size") == "1":  # What MUC's score links to where singletons are kept.
        conditions["not_entity_size"] = ["1"]
    paired, columns = filter_errors(every, **conditions), overlap_columns(sides.pair)
    makers = {label: made for made, label in columns.items()}

    def errors_of_cell(cell: Cell) -> Link | None:
        link = here(made=makers[cell.column], type=_TYPES.get(cell.row), **{ITEM: None})
        return link if cell.value else None

    counts, narrowed = overlap_counts(paired), _said(conditions)
    yield Text(_finding(counts, sides.pair, filtered=bool(narrowed)), "answer")
    yield bar(Text(_HINT, "hint"), *controls)
    yield replace(
        overlap_table(counts, sides.pair),
        filter=narrowed and f"{_share(paired, every)} {narrowed}",
        link=errors_of_cell,
    )
    if query.whole:
        return

    asked = query.known("made", columns, "the run that errs")
    kinds = query.known("type", _TYPES.values(), "the type of error")
    made = asked[0] if asked else "only_a"
    listed = filter_errors(chosen_errors(paired, made), type=kinds)
    table = error_list_table(listed, _title(sides.pair, made, kinds))
    narrowed = _said(({"type": kinds} if kinds else {}) | conditions)
    whose = _title(sides.pair, made, [])  # A CSV file has no title.
    table = replace(table, filter=f"{_share(listed, every)} {whose}. {narrowed}".strip())
    yield Evidence(sides.evaluations, listed, table, asked=" ".join(asked + kinds))


def _finding(counts: pd.DataFrame, pair: Pair, *, filtered: bool) -> str:
    only_a, both, only_b = (int(counts[made].sum()) for made in ("only_a", "both", "only_b"))
    return (
        f"{'Under these filters, the' if filtered else 'The'} runs share {counted(both, 'error')}."
        f" {pair.a} makes {only_a:,} of its own, and {pair.b} {only_b:,}."
    )


def _filters(
    errors: pd.DataFrame, query: Query, notes: Judgements | None
) -> Iterator[Control[str]]:
    def choice(label: str, name: str, options: dict[str, str]) -> Control[str]:
        return query.choice(label, name, options, placeholder=f"Any {label.lower()}", clears=[ITEM])

    zeros = {"zero": "Zeros only"} if (errors["mention_type"] == "zero").any() else {}
    yield choice("Mention composition", "mention_type", MENTION_TYPE_LABELS | zeros)
    if genres := sorted(set(errors["genre"]) - {""}):
        yield choice("Genre", "genre", dict(zip(genres, genres, strict=True)))
    if notes is not None:
        used = {query.one("tag")}.union(*errors["tags"])
        if tags := {tag: tag for tag in notes.tags if tag in used}:
            yield choice("Tag", "tag", tags)


def _share(shown: pd.DataFrame, every: pd.DataFrame) -> str:
    return f"{len(shown):,} of the {counted(len(every), 'error')} that either run makes."


def _said(conditions: dict[str, list[str]]) -> str:
    return " ".join(f"{describe(name, values)}." for name, values in conditions.items())


def _title(pair: Pair, made: str, kinds: list[str]) -> str:
    what = ", ".join(ErrorType(kind).plural for kind in kinds).capitalize() or "Errors"
    if made == "both":
        return f"{what} that both runs make"
    own, other = (pair.a, pair.b) if made.startswith("only_a") else (pair.b, pair.a)
    title = f"{what} that only {own} makes"
    return f"{title}, where {other} makes no error" if made.endswith("clear") else title
