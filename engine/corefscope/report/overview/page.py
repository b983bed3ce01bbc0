"""The Overview page: which run is better, why, and what its errors look like."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any

from corefscope.analysis.alignment import alignments, form_groups
from corefscope.analysis.compare.limits import limits_of
from corefscope.analysis.errors.faults import DETECTOR_AND_LINKER
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.findings import Finding, findings
from corefscope.analysis.grouping import Grouping, document_groups
from corefscope.analysis.ranking.systems import Ranking
from corefscope.documents import Corpus
from corefscope.problems import counted
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements import palette
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import Href, Link, anchor, here, to
from corefscope.report.elements.runs import colour_slots, run_label
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.leaderboard.charts import standings_chart
from corefscope.report.links.why import cause_blocks, weak_block
from corefscope.report.overview import cards, charts, tables
from corefscope.report.pages.blocks import (
    Block,
    Card,
    Empty,
    Part,
    Text,
    Wait,
    Widget,
    folded,
    row,
    signed,
)
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.store.public.corpora import SPANBERT

OFFER = "offer of SpanBERT"
"""The widget that offers to fetch SpanBERT's published run."""
NO_ERRORS = Empty(
    "No errors",
    "Every entity matches the gold exactly. If that is a surprise, check that the system's file is"
    " not the gold itself.",
    [to("documents").named("Read the documents")],
)

_LONGEST_LIST = 200  # Documents that an address may name.
_DETAILED = 3  # Of more runs than there are colours.
_RANKED = 12
_WEAK_SPOTS = 6


@dataclass(frozen=True, eq=False)
class Detail:
    """The runs that the page looks into."""

    evaluations: Sequence[Evaluation]
    slots: Sequence[int]
    ranking: Ranking | None = None
    """Of all the chosen runs, where they are too many to look into."""

    @cached_property
    def findings(self) -> list[Finding]:
        return findings(self.evaluations)

    @property
    def gold(self) -> Corpus:
        return self.evaluations[0].gold

    @property
    def names(self) -> dict[str, str]:
        """The runs' names, by their labels."""
        return {run_label(each.run): each.run.name for each in self.evaluations}


def page(chosen: Selection, query: Query) -> Iterator[Block]:
    yield Wait("Finding the errors…")
    yield from signed(_blocks(chosen, query), chosen.stamp)


def prepare(chosen: Selection) -> Detail:
    """Compute what the top of the page needs. The server calls this while the browser loads."""
    return chosen.remember("overview.detail", partial(_detail, chosen))


def _blocks(chosen: Selection, query: Query) -> Iterator[Block]:
    detail = prepare(chosen)
    if detail.ranking:
        yield from _standings(detail.ranking, detail)
    offer = [] if detail.ranking or SPANBERT.name in detail.names else [Widget(OFFER)]
    opening: list[Block] = [headline(detail), *_limits(detail), *_pointers(chosen, detail), *offer]
    yield Part(blocks=opening, name="opening")
    has_errors = any(any(each.error_counts.values()) for each in detail.evaluations)
    if has_errors:
        yield seven_errors(detail, query)
        yield _example(chosen, detail, query)
        yield why_it_errs(detail, query)
    else:
        yield NO_ERRORS
    yield scores(detail, query)
    yield from form(detail)
    if has_errors:
        yield from groups(chosen, detail, query)


def _detail(chosen: Selection) -> Detail:
    evaluations, slots, ranking = chosen.evaluations, chosen.slots, None
    if len(evaluations) > len(palette.RUNS):
        names = [run.name for run in chosen.systems]
        leading = []
        if not all(run.provenance.oracle for run in chosen.systems):
            ranking = Ranking({chosen.gold.label: (chosen.gold, chosen.systems)}, chosen.scoring)
            leading = [system.typical.name for system in ranking.systems]
        shown = (leading or names)[:_DETAILED]
        evaluations = [evaluations[names.index(name)] for name in shown]
        slots = colour_slots(shown, list(chosen.available))
    detail = Detail(evaluations, slots, ranking)
    headline(detail).html(lambda _: None)  # Resamples the scores, and finds the findings.
    return detail


def _standings(ranking: Ranking, detail: Detail) -> Iterator[Block]:
    rest = len(ranking.systems) - _RANKED
    label = f"{counted(rest, 'more system')} on the Leaderboard" if rest > 0 else "Leaderboard"
    links = [to("leaderboard").named(label)]
    if ranking.curves:
        links.append(to("leaderboard", section="checkpoints").named("The checkpoints, as curves"))
    yield Text(ranking.headline, "answer", links=links)
    yield from limit_blocks(ranking.limits)
    chart = standings_chart(ranking, most=_RANKED)
    yield replace(chart, link=lambda runs: to("overview", runs=runs))
    yield Part(
        "In detail",
        note=f"Each leading system is shown by its middle-scoring run: {', '.join(detail.names)}.",
    )


def headline(detail: Detail) -> Card:
    """Each run's score, beside what matters most."""
    findings = detail.findings
    real = [each for each in detail.evaluations if not each.run.provenance.oracle]
    ranked = sorted(real, key=lambda evaluation: -evaluation.conll_f1)

    def evidence(finding: Finding) -> Link | None:
        if finding.evidence:
            error = finding.example and finding.example.id
            return to("errors", run=finding.run, error=error, **finding.evidence).named("See them")
        if finding is findings[0] and len(ranked) > 1:
            a, b = (each.run.name for each in detail.evaluations if each in ranked[:2])
            return to("compare", a=a, b=b).named("Compare")
        return None

    def html(href: Href) -> str:
        return cards.headline(
            detail.evaluations,
            detail.slots,
            findings,
            lambda finding: anchor(evidence(finding), href),
            lambda run: href(to("errors", run=run.name)) or "",
            href(here(singletons="drop")) or "",
        )

    return Card(html, [finding.text for finding in findings])


def _limits(detail: Detail) -> list[Text]:
    """Those of the verdict. The score without singletons is on each run's card already."""
    verdict = detail.findings[0].verdict
    limits = verdict.limits if verdict else limits_of(detail.evaluations)
    said = detail.ranking.limits if detail.ranking else []
    return limit_blocks(x for x in limits if x.code != "no_singletons" and x not in said)


def _pointers(chosen: Selection, detail: Detail) -> Iterator[Text]:
    if detail.gold.name == "sample":
        own = to("data").named("Add your own files, or fetch a public corpus")
        yield Text("", "hint", links=[own])
    systems = Counter(each.system for each in chosen.available.values() if each.step is None)
    shown = (each.run.provenance.system for each in detail.evaluations)
    if not detail.ranking and any(system and systems[system] > 1 for system in shown):
        means = to("leaderboard").named("The Leaderboard has their means")
        yield Text(
            "These are single runs of systems that have several runs.", "hint", links=[means]
        )


def seven_errors(detail: Detail, query: Query) -> Part:
    names = detail.names
    types = {kind.label: kind.value for kind in ErrorType}

    def errors_of_bar(point: Any) -> Link:
        return to("errors", run=point[0], type=point[1])

    def errors_of_cell(cell: Cell) -> Link | None:
        return errors_of_bar((names[cell.column[0]], types.get(cell.row))) if cell.value else None

    def table() -> Table:
        return replace(tables.error_table(detail.evaluations), link=errors_of_cell)

    def bars() -> Part:
        builders = (charts.error_count_chart, charts.error_gain_chart)
        drawn = (build(detail.evaluations, detail.slots) for build in builders)
        return row(*(replace(chart, link=errors_of_bar) for chart in drawn), name="errors")

    shape = query.choice("Show as", "form", {"bars": "Bars", "table": "Table"})
    shown: list[Block] = [table() if shape.value == "table" else bars()]
    return Part(
        "The seven errors",
        [*shown, folded(table())] if query.whole else shown,
        hint="Click a bar or a number to read the errors behind it.",
        controls=[shape],
    )


def why_it_errs(detail: Detail, query: Query) -> Part:
    """The causes and the weak slices: of one run on the screen, and of each in a file."""
    by_name = {each.run.name: each for each in detail.evaluations}
    best = max(detail.evaluations, key=lambda e: (not e.run.provenance.oracle, e.conll_f1))
    labels = {name: label for label, name in detail.names.items()}
    run = query.choice("Run", "why", labels, best.run.name)
    blocks: list[Block] = []
    for evaluation in by_name.values() if query.whole else [by_name[run.value]]:
        weak = weak_block(evaluation, None if query.whole else _WEAK_SPOTS)
        if causes := cause_blocks(evaluation):
            blocks += causes[0], row(causes[1], weak)
        else:
            note = (
                f"{evaluation.links_note} The causes of errors are known only for new runs of"
                " corefscope's own models."
            )
            blocks += weak, Text(note.lstrip(), "hint")
    hint = "Click a row to read its errors."
    return Part("Why it errs", blocks, hint=hint, controls=[run] if len(labels) > 1 else [])


def _example(chosen: Selection, detail: Detail, query: Query) -> Part:
    note = (
        "This is a real error from this corpus. Mentions with the same colour and number are one"
        " entity."
    )
    if any(p.detection for e in detail.evaluations for p in e.run.predictions.values()):
        note += f" {DETECTOR_AND_LINKER}"
    made = [kind for kind in ErrorType if any(e.error_counts[kind] for e in detail.evaluations)]
    first = next((finding.example.type for finding in detail.findings if finding.example), made[0])
    asked = query.choice("Error", "example", {kind.value: kind.label for kind in made}, first.value)
    kind, shown = ErrorType(asked.value), list[Block]([asked])
    find = partial(cards.example_of, detail.evaluations, detail.slots, kind)
    if example := chosen.remember(("overview.example", kind), find):
        run, count = example.evaluation.run, example.evaluation.error_counts[kind]
        more = to("errors", run=run.name, type=kind.value, error=example.error.id)
        shown += example.view, Text("", links=[more.named(f"All {count:,} by {run_label(run)}")])
    return Part("What each error looks like", shown, note)


def every_example(detail: Detail) -> Part:
    """Show an example of every type of error, for a report, which has no control to choose one."""
    found = (cards.example_of(detail.evaluations, detail.slots, kind) for kind in ErrorType)
    # One misplaced piece can be the example of two types, and its card names both.
    views = {(each.error.document, each.error.spans): each.view for each in found if each}
    note = "One real error of each type. Mentions with the same colour and number are one entity."
    return Part("Examples", list(views.values()), note)


def scores(detail: Detail, query: Query) -> Part:
    names, evaluations = detail.names, detail.evaluations

    def errors_behind(cell: Cell) -> Link | None:
        found = tables.errors_behind(cell, evaluations[0].singletons)
        return None if found is None else to("errors", run=names[cell.column[0]], **found)

    intervals = query.toggle("Intervals", "intervals", default=True)
    # A file has the bounds as numbers, in a table of their own.
    table = tables.score_table(evaluations, intervals=intervals.value and not query.whole)
    bounds = [folded(tables.interval_table(evaluations))] if query.whole else []
    return Part(
        "Scores",
        [replace(table, link=errors_behind), *bounds],
        tables.PARTS_NOTE,
        hint="Click a score to read the errors that lower it.",
        controls=[intervals],
    )


def form(detail: Detail) -> Iterator[Part]:
    """Show how a run's text differed from the gold's, if it did."""
    if changed := [each for each in detail.evaluations if alignments(each)]:
        yield Part(
            "Form and coreference",
            [replace(tables.form_table(e), link=partial(_errors_in_state, e)) for e in changed],
            "A run that changes the text or stops early can lose points even where its coreference"
            " is right.",
            hint="Click a row for those documents' errors.",
        )


def _errors_in_state(evaluation: Evaluation, cell: Cell) -> Link | None:
    (keys,) = (group.keys for group in form_groups(evaluation) if group.state == cell.row.lower())
    if len(keys) == len(evaluation.gold.documents):
        return to("errors", run=evaluation.run.name)
    return _errors_in(evaluation.run.name, keys)


def groups(chosen: Selection, detail: Detail, query: Query) -> Iterator[Part]:
    """The scores by genre and by length, and the hardest documents."""
    names, evaluations, varied = detail.names, detail.evaluations, tables.groupings(detail.gold)
    every: list[Grouping] = [*varied, "document"] if query.whole else []
    appendix = [folded(tables.group_table(evaluations, by)) for by in every]
    if len(detail.gold.documents) == 1:
        yield from appendix
        return
    hardest = replace(
        tables.hardest_table(evaluations),
        link=lambda cell: chosen.in_text(cell.row, run=names[cell.column]),
    )
    drawn = [_group_chart(detail, by) for by in varied]
    halves: list[Block] = [*drawn[:1], Part(blocks=[*drawn[1:], hardest])]
    hint = "Click a point for the errors in those documents."
    yield Part("Where it is hard", [row(*halves), *appendix], hint=hint)


def _group_chart(detail: Detail, by: Grouping) -> Chart:
    members = document_groups(detail.gold, by)

    def errors_of(point: Any) -> Link | None:
        run, group = point
        documents = [detail.gold.documents[index] for index in members[group]]
        if by == "genre" and documents[0].genre:
            return to("errors", run=run, genre=documents[0].genre)
        return _errors_in(run, [document.key for document in documents])

    return replace(charts.group_chart(detail.evaluations, detail.slots, by), link=errors_of)


def _errors_in(run: str, keys: Sequence[str]) -> Link | None:
    return to("errors", run=run, document=keys) if len(keys) <= _LONGEST_LIST else None
