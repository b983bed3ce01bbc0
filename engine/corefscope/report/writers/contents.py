"""What a whole export holds, in order: the pages' own blocks, with every form of each."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import pandas as pd

from corefscope.analysis.challenge.evaluating import challenges_of
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.basis import credits_of
from corefscope.analysis.evaluation import Evaluation
from corefscope.report.breakdowns import page as breakdowns
from corefscope.report.challenge import export as challenge
from corefscope.report.compare.published import published_tables
from corefscope.report.documents.tables import document_table, entities_table
from corefscope.report.elements.signing import Stamp
from corefscope.report.elements.tables import Table
from corefscope.report.errors.listing import error_list_table
from corefscope.report.overview import page as overview
from corefscope.report.overview.tables import run_table
from corefscope.report.own_text.retrieval import exported_retrieval
from corefscope.report.pages.blocks import Block, Part, Section, Text, signed, tables_in
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.report.writers.compared import Pairs, comparisons
from corefscope.report.writers.parts import NO_FOCUS, Focus

if TYPE_CHECKING:
    from typing_extensions import TypeIs

Exported = Sequence[Evaluation] | Sequence[ChallengeEvaluation]
"""Runs that were evaluated together: on whole entities, or on a partial gold."""


def are_whole(evaluations: Exported) -> "TypeIs[Sequence[Evaluation]]":
    return isinstance(evaluations[0], Evaluation)


def sections(
    evaluations: Exported, slots: Sequence[int] | None, focus: Focus = NO_FOCUS
) -> Iterator[Section]:
    """Yield the sections of a whole export.

    A challenge set's own measures come first. `slots` are the runs' places in the palette.
    """
    own = challenges_of(evaluations) if are_whole(evaluations) else evaluations
    if own:
        yield from challenge.sections(own, slots or range(len(own)))
    if are_whole(evaluations):
        yield from _of_entities(evaluations, slots, focus)


def _of_entities(
    evaluations: Sequence[Evaluation], slots: Sequence[int] | None, focus: Focus = NO_FOCUS
) -> Iterator[Section]:
    """Without `slots`, no example is drawn."""
    chosen, query = Selection.of(evaluations, slots), Query(whole=True)
    detail = overview.Detail(evaluations, chosen.slots)
    compared = [focus.comparison] if focus.comparison else comparisons(evaluations)
    colours = dict(zip(evaluations, slots or (), strict=False))
    pairs = Pairs(evaluations, compared, focus.weights, colours)

    def section(title: str, *blocks: Block) -> Section:
        return Section(title, list(signed(blocks, chosen.stamp)))

    def opened_by(part: Part, *rest: Block) -> Section:
        return section(part.title, replace(part, title=""), *rest)

    yield opened_by(overview.seven_errors(detail, query))
    if slots and (examples := overview.every_example(detail)).blocks:
        yield opened_by(examples)
    if any(any(each.error_counts.values()) for each in evaluations):
        yield opened_by(overview.why_it_errs(detail, query))
    further = *overview.form(detail), *overview.groups(chosen, detail, query)
    yield opened_by(overview.scores(detail, query), *further)
    if compared:
        yield section("Comparison", *pairs.comparison_parts())
    real_task = exported_retrieval(focus.retrieval, [each.run for each in evaluations])
    yield section("Task fit", *pairs.task_parts(), *real_task)
    origin = Text("The errors in detail, with the numbers of the tables of Pani (2021).")
    yield section("Breakdowns", origin, *breakdowns.exported(chosen))


def every_table(evaluations: Exported, focus: Focus = NO_FOCUS) -> list[Table]:
    """List every table of an export, each with its signature and what was left out."""
    blocks = (block for section in sections(evaluations, None, focus) for block in section.blocks)
    if not are_whole(evaluations):
        return [challenge.run_table(evaluations), *tables_in(blocks)]
    runs = run_table(evaluations)
    credited = " ".join([runs.note, *credits_of([each.run for each in evaluations])]).strip()
    return [Stamp.of_runs(evaluations).on(replace(runs, note=credited)), *tables_in(blocks)]


def page_tables(evaluations: Exported) -> list[Table]:
    """What the pages have beside `every_table`, which is what an export writes."""
    if not are_whole(evaluations):
        return [every_error(evaluations)]
    entities = {key: entities_table(evaluations, key).frame for key in evaluations[0].gold.by_key}
    return [
        *tables_in(breakdowns.summary_tables(Selection.of(evaluations))),
        document_table(evaluations),
        Table("Entities", pd.concat(entities, names=["Document", None]).droplevel(1)),
        every_error(evaluations),
        *published_tables(),
    ]


def every_error(evaluations: Exported) -> Table:
    if not are_whole(evaluations):
        return challenge.every_wrong_answer(evaluations)
    errors = pd.concat([evaluation.errors() for evaluation in evaluations])
    table = error_list_table(errors, "Every error, in its context")
    return Stamp.of_runs(evaluations).on(table)
