"""The summary of tags, for the Errors page and for `corefscope notes shares`."""

from collections.abc import Iterator
from dataclasses import replace

from corefscope.notes.forgiving import Forgiven, forgive, tagged_as_gold_faults
from corefscope.notes.judgements import GOLD_IS_WRONG
from corefscope.notes.tallies import JudgePair, judge_pairs
from corefscope.report.elements.links import Link, here, to
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.errors import judged
from corefscope.report.errors.listed import ListedErrors
from corefscope.report.pages.blocks import Block, Empty, Part, row
from corefscope.report.pages.selection import Selection

_HEIGHT = 320


def tag_blocks(chosen: Selection, errors: ListedErrors) -> Iterator[Block]:
    yield row(shares(replace(errors, conditions=errors.others)), gold_faults(chosen, errors))
    if (proposed := corrections(chosen, errors)).values:
        yield proposed
    for pair in judge_pairs(errors.judgements, errors.drawn["mistake"]):
        yield _judges(pair, errors)


def shares(errors: ListedErrors) -> Table | Empty:
    table = judged.share_table(errors.listed, sampled=bool(errors.size))
    if table.frame.empty:
        advice = "In the list of errors, a number key tags the chosen one and moves on to the next."
        back = here(show=None).named("Back to the list")
        return Empty("None of these errors has a tag yet", advice, [back])
    stale = dict.fromkeys(("show", "error", "not_tag"))
    once = None if errors.size else "yes"
    scope = ", ".join([errors.scope, *(errors.filters[name] for name in errors.by_tag)])
    return replace(
        table, filter=f"{scope}.", link=lambda cell: here(tag=cell.row, once=once, **stale)
    )


def forgiven(chosen: Selection, errors: ListedErrors) -> list[Forgiven]:
    """Each run's score without the errors that are tagged as the gold's fault, listed or not."""
    ids = tagged_as_gold_faults(errors.judgements, errors.judge)
    return chosen.remember(("forgiven", ids), lambda: [forgive(e, ids) for e in chosen.evaluations])


def gold_faults(chosen: Selection, errors: ListedErrors) -> Table:
    def errors_of(cell: Cell) -> Link | None:
        if cell.column != "Errors forgiven" or not cell.value:
            return None
        run = chosen.names[cell.row]
        return to("errors", run=run, tag=GOLD_IS_WRONG, judge=errors.judge or None)

    table = judged.forgiven_table(chosen.evaluations, forgiven(chosen, errors))
    return replace(table, filter=_whose(errors), link=errors_of)


def corrections(chosen: Selection, errors: ListedErrors) -> Table:
    table = judged.corrections_table(errors.table, chosen.gold, errors.judgements)
    return replace(table, filter=_whose(errors), height=_HEIGHT)


def _whose(errors: ListedErrors) -> str:
    return f"Tags by {errors.judge}." if errors.judge else ""


def _judges(pair: JudgePair, errors: ListedErrors) -> Part:
    scope = f"{replace(errors, judge='').scope}."
    kappas = replace(judged.kappa_table(pair), filter=scope)
    if not pair.differences:
        return row(kappas, Part())
    differences = replace(
        judged.differences_table(pair, errors.table, errors.judgements),
        filter=scope,
        link=lambda cell: to("errors", mistake=pair.differences[cell.row], once="yes"),
        height=_HEIGHT,
    )
    return row(kappas, differences)
