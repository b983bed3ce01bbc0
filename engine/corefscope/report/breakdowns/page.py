"""The Breakdowns page: the thesis's tables for the chosen runs, with its own figures on request."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple, cast

from corefscope import glossary
from corefscope.analysis import published
from corefscope.analysis.breakdowns.counting import (
    Breakdown,
    Measure,
    breakdown,
    table_3_1,
    table_3_2,
)
from corefscope.analysis.breakdowns.examples import examples
from corefscope.analysis.breakdowns.slices import SLICINGS, Slices
from corefscope.analysis.errors.filters import TYPES_BEHIND, ErrorFilter
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.report.breakdowns import findings, slices, tables
from corefscope.report.breakdowns.charts import breakdown_chart, point_filter
from corefscope.report.compare.published import published_chart, published_table
from corefscope.report.elements.links import Link, to
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.links.reliability import WANTED_PRECISION, reliability_blocks
from corefscope.report.pages.blocks import Block, Part, Text, Wait, Widget, bar, row, signed
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection

ENTITY_TYPES = "entity types"
"""The widget that shows how far spaCy has come in finding them."""

_MOST_IN_HALF_A_PAGE = 2  # Runs.
_NEED_ENTITY_TYPES = {"4.6", "entity-type"}


class Topic(NamedTuple):
    """One section of the Breakdowns page."""

    label: str
    introduction: str
    columns: tuple[tuple[str, ...], ...]
    """The breakdowns of the left and the right half of the page."""
    finding: str
    """The breakdown that the opening sentence reads."""
    examples: str = ""

    @property
    def names(self) -> list[str]:
        return [name for column in self.columns for name in column]


_TOPICS = {
    "summary": Topic(
        "Summary",
        "The seven errors, the corpus and the scores, as Pani's thesis (2021) sets them out.",
        (("4.1",), ("3.1",)),
        "4.1",
    ),
    "spans": Topic("Spans", ErrorType.SPAN_ERROR.definition, (("4.3",),), "4.3", "4.2"),
    "mentions": Topic(
        "Mentions",
        "An extra mention was added to a real entity, and a missing one was left out of it.",
        (("4.5",), ("4.6",)),
        "4.5",
        "4.4",
    ),
    "entities": Topic(
        "Entities",
        "An extra entity is not in the gold at all, and a missing one was not found at all.",
        (("4.8", "4.10"), ("4.9", "single-type")),
        "4.8",
        "4.7",
    ),
    "pieces": Topic(
        "Conflated and divided",
        f"{glossary.PIECE} {glossary.ANCHOR}",
        (("4.12", "pronoun-pieces"),),
        "pronoun-pieces",
        "4.11",
    ),
    "slices": Topic(
        "Distance, type, size",
        "Where a run loses points: by distance to the antecedent, by entity type and by entity"
        " size.",
        (("distance", "entity-size"), ("entity-type",)),
        "distance",
    ),
}


def page(chosen: Selection, query: Query) -> Iterator[Block]:
    return signed(_blocks(chosen, query), chosen.stamp)


def exported(chosen: Selection) -> Iterator[Block]:
    """Yield every topic for an export, with examples from every run.

    The export has the summary's scores already.
    """
    shown = _Breakdowns(chosen)
    yield shown.own("3.1")
    for topic in list(_TOPICS.values())[1:]:
        real = [shown.examples(topic.examples, list(chosen.names))] if topic.examples else []
        yield Part(topic.label, [*map(shown.own, topic.names), *real], topic.introduction)
    if any(each.link_confidence for each in chosen.evaluations):
        yield Part("Links", list(reliability_blocks(chosen.evaluations, chosen.slots)))


def summary_tables(chosen: Selection) -> list[Block]:
    """The scores and the seven errors in the thesis's layout."""
    return [_Breakdowns(chosen).own(name) for name in ("3.2", "4.1")]


def _blocks(chosen: Selection, query: Query) -> Iterator[Block]:
    tabs = query.tabs({**{name: topic.label for name, topic in _TOPICS.items()}, "links": "Links"})
    if tabs.value == "links":
        wanted = query.slider("Wanted precision (%)", "precision", 50, 100, WANTED_PRECISION, 1)
        yield bar(tabs, wanted) if any(e.link_confidence for e in chosen.evaluations) else bar(tabs)
        yield from reliability_blocks(chosen.evaluations, chosen.slots, int(wanted.value))
        return
    measure = query.choice("Measure", "measure", {str(m): s for m, s in tables.MEASURES.items()})
    form = query.choice("Show as", "form", {"table": "Table", "bars": "Bars"})
    twins = query.toggle("Published", "published", help=published.SOURCE)
    topic, of_thesis, bars = _TOPICS[tabs.value], tabs.value != "slices", form.value == "bars"
    yield bar(tabs, measure, form, twins) if of_thesis else bar(tabs, form)
    yield Wait("Sorting the errors…")
    shown = _Breakdowns(chosen, cast(Measure, measure.value), bars)
    yield shown.finding(topic.finding)
    yield Text(
        f"{topic.introduction} Click a {'bar' if bars else 'number'} to read its errors.", "hint"
    )
    if _NEED_ENTITY_TYPES.intersection(topic.names):
        yield Widget(ENTITY_TYPES)
        yield Wait("Sorting the errors by entity type…")
    beside = of_thesis and twins.value
    wide = len(chosen.systems) > (_MOST_IN_HALF_A_PAGE if of_thesis or bars else 1)

    def both(name: str) -> Part:
        pair = [shown.own(name), *([shown.published(name)] if beside else [])]
        return row(*pair) if beside and not (wide or name == "3.2") else Part(blocks=pair)

    columns = [Part(blocks=[both(name) for name in names]) for names in topic.columns]
    yield from columns if beside or wide or len(columns) == 1 else [row(*columns)]
    if tabs.value == "summary":
        yield both("3.2")
    if topic.examples:
        labels = {name: label for label, name in chosen.names.items()}
        run = query.choice("Examples from", "run", labels, labelled=True)
        yield from [run] if len(labels) > 1 else []
        table = shown.examples(topic.examples, [labels[run.value]])
        none = f"{labels[run.value]} makes no such error, so there is no example."
        yield table if table.values else Text(none, "note")


@dataclass(frozen=True)
class _Breakdowns:
    """Makes each breakdown as a table or as bars, with the links to its errors."""

    chosen: Selection
    measure: Measure = "count"
    bars: bool = False

    def own(self, name: str) -> Block:
        chosen = self.chosen
        if name == "3.1":
            sizes = partial(table_3_1, chosen.evaluations[0].gold)
            return tables.corpus_table(chosen.remember(("breakdowns", name), sizes))
        if name == "3.2":
            return self._scores()
        return self._slices(name) if name in SLICINGS else self._counts(name)

    def finding(self, name: str) -> Text:
        if name in SLICINGS:
            return findings.recall_by_distance(self._sliced(name))
        return findings.largest_group(self._counted(name))

    def published(self, name: str) -> Block:
        if name == "4.3":
            return Text(published.WHY_NOT_4_3, "note")
        if self.bars and name in published.BREAKDOWNS and name[0].isdigit():
            return published_chart(name, self.measure)
        return published_table(name, self.measure)

    def examples(self, number: str, labels: list[str]) -> Table:
        """Real errors of the runs with these labels."""
        chosen = self.chosen
        frames = {
            run_label(each.run): chosen.remember(
                ("examples", each.run.name, number), partial(examples, each, number)
            )
            for each in chosen.evaluations
            if run_label(each.run) in labels
        }
        table = tables.examples_table(frames, number)
        places = (
            chosen.in_text(str(error.document), str(error.id), chosen.names[label])
            for label, frame in frames.items()
            for error in frame.itertuples()
        )
        links = dict(zip(table.frame.index, places, strict=True))
        return replace(table, link=lambda cell: links[cell.row])

    def _counted(self, name: str) -> Breakdown:
        compute = partial(breakdown, self.chosen.evaluations, name)
        return self.chosen.remember(("breakdowns", name), compute)

    def _sliced(self, name: str) -> Slices:
        compute = partial(SLICINGS[name], self.chosen.evaluations)
        return self.chosen.remember(("breakdowns", name), compute)

    def _scores(self) -> Table:
        names = self.chosen.names

        def errors_behind(cell: Cell) -> Link | None:
            part = {"P": "precision", "R": "recall", "F1": "f1"}[cell.column[1]]
            lowered = cell.value is not None and cell.value < 100 - 1e-9
            return to("errors", run=names[cell.row], type=TYPES_BEHIND[part]) if lowered else None

        frame = table_3_2(self.chosen.evaluations).set_axis(list(names)).rename_axis("Run")
        table = tables.conll_table(frame)
        return replace(table, name=f"{table.name}, as in the thesis", link=errors_behind)

    def _counts(self, name: str) -> Block:
        chosen = self.chosen
        counted_errors = self._counted(name)
        if self.bars and not counted_errors.scheme.shares_only:
            chart = breakdown_chart(counted_errors, self.measure, chosen.slots)
            return replace(chart, link=lambda point: _listed(point_filter(counted_errors, point)))

        def errors_of(cell: Cell) -> Link | None:
            return (
                _listed(tables.cell_filter(counted_errors, cell)) if (cell.value or 0) > 0 else None
            )

        table = replace(tables.breakdown_table(counted_errors, self.measure), link=errors_of)
        return replace(table, name=f"{table.name}, as in the thesis") if name == "4.1" else table

    def _slices(self, name: str) -> Block:
        chosen = self.chosen
        sliced = self._sliced(name)
        if self.bars:
            chart = slices.slice_chart(sliced, chosen.slots)
            return replace(chart, link=lambda point: _listed(slices.slice_filter(sliced, *point)))
        table = slices.slice_table(sliced)
        return replace(table, link=lambda cell: _listed(slices.slice_cell_filter(sliced, cell)))


def _listed(conditions: ErrorFilter | None) -> Link | None:
    return to("errors", **conditions) if conditions else None
