"""The Errors page, which lists the errors behind the numbers of every other page."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache, partial

import pandas as pd

from corefscope.analysis.errors.filters import CONDITIONS, matching
from corefscope.notes.columns import errors_of, with_notes
from corefscope.notes.judgements import Judgements
from corefscope.notes.notebook import Notebook
from corefscope.problems import CorefscopeError, counted
from corefscope.report.elements.links import here, to
from corefscope.report.elements.tables import Table
from corefscope.report.errors.facets import describe
from corefscope.report.errors.filter_bar import FIND_TYPES, bar_data
from corefscope.report.errors.listed import ListedErrors, need_entity_types
from corefscope.report.errors.listing import error_list_table
from corefscope.report.errors.tags import tag_blocks
from corefscope.report.overview.page import NO_ERRORS
from corefscope.report.pages.blocks import Block, Empty, Files, Part, Text, Wait, Widget, signed
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection

ENTITY_TYPES, FILTERS, LIST, EXCHANGE = "entity types", "filters", "list", "exchange"
"""The widgets: spaCy's progress, the filter bar, the list to judge, and the notes' files."""


def page(chosen: Selection, notebook: Notebook, query: Query) -> Iterator[Block]:
    return signed(_blocks(chosen, notebook, query), chosen.stamp)


def _blocks(chosen: Selection, notebook: Notebook, query: Query) -> Iterator[Block]:
    asked = _conditions(query)
    # Entity types are always there, unless spaCy would have to read the whole corpus for them.
    at_hand = chosen.evaluations[0].syntax.entity_type_source != "spacy"
    typed = at_hand or need_entity_types(asked) or bool(query.one(FIND_TYPES))
    if typed:
        yield Widget(ENTITY_TYPES)
    yield Wait("Finding the errors…")
    now, unread = notebook.read_or_warn()
    judge = next(iter(query.known("judge", now.judges, "the judge")), "")
    table = _noted(chosen, typed, now, judge)
    if table.empty:
        yield NO_ERRORS
        return
    conditions = {}
    for name, values in asked.items():
        try:
            matching(table.head(0), {name: values})
            conditions[name] = values
        except CorefscopeError as error:
            yield Text(f"{error} It is ignored.", "caution")
    size, seed = query.count("sample", "the sample's size"), query.count("seed", "the seed")
    once, by_confidence = query.one("once") == "yes", query.one("order") == "confidence"
    errors = ListedErrors(table, conditions, now, judge, size, seed, once, by_confidence)
    if by_confidence:
        unranked = (each for each in chosen.evaluations if not each.link_confidence)
        yield from (
            Text(f"{each.links_note} Its errors are listed last.", "note") for each in unranked
        )
    sums_up = query.one("show") == "tags"
    lists = not (sums_up or errors.listed.empty)
    bar = Widget(FILTERS, {"data": bar_data(chosen, errors, sums_up=sums_up)})
    files = [_files(chosen, errors, notebook, typed)] if lists else []
    yield Part(blocks=[bar, *files], name="error-filters")
    if lists:  # Its tag bar says it if the notes cannot be read.
        yield Widget(LIST, {"errors": errors})
        return
    yield from (Text(notice.message, "caution") for notice in unread)
    if sums_up:
        yield Wait("Scoring…")
        yield from tag_blocks(chosen, errors)
        yield Widget(EXCHANGE, {"now": now})
    else:
        yield _no_match(errors)


def _conditions(query: Query) -> dict[str, list[str]]:
    """An empty value asks for an empty cell, but there is no empty word."""
    return {
        name: values
        for name, asked in query.parameters.items()
        if name.removeprefix("not_") in CONDITIONS
        and (values := [value for value in asked if value.strip() or name != "word"])
    }


@lru_cache(2)  # Each judgement makes a new table, so the selection's own cache would fill up.
def _noted(chosen: Selection, typed: bool, now: Judgements, judge: str) -> pd.DataFrame:
    find = partial(errors_of, chosen.evaluations, typed=typed)
    return with_notes(chosen.remember(("errors.table", typed), find), now, judge)


def _files(chosen: Selection, errors: ListedErrors, notebook: Notebook, typed: bool) -> Files:
    whole = chosen.remember(("errors.export", typed), partial(error_list_table, errors.table))

    def listed(table: Table) -> Table:
        # A tag shows in the list before the page is drawn again, so the notes are read anew.
        noted = with_notes(errors.listed, notebook.read_or_warn()[0], errors.judge)
        rows = table.frame.loc[noted.index].assign(Tags=noted["tags"], Note=noted["note"])
        return replace(table, frame=rows.reset_index(drop=True))

    return Files(replace(whole, filter=errors.filter_sentence), listed)


def _no_match(errors: ListedErrors) -> Empty:
    """Say which one filter stands in the way."""
    conditions, links = errors.conditions, []
    for name, values in conditions.items():
        others = {other: wanted for other, wanted in conditions.items() if other != name}
        if found := len(replace(errors, conditions=others).listed):
            label = f"{counted(found, 'error')} without “{describe(name, values)}”"
            links.append(here(**{name: None, "error": None}).named(label))
    if len(conditions) > 1:
        links.append(to("errors").named(f"All {counted(len(errors.table), 'error')}"))
    advice = "An error must meet every filter to be listed. Remove a filter to see more."
    return Empty("No error matches these filters", advice, links)
