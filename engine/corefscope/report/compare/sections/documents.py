"""Compare, document by document: against the gold, or without one."""

from collections.abc import Iterator
from dataclasses import replace

from corefscope.analysis.compare.basis import settings_summary
from corefscope.report.compare.cards import settings_card
from corefscope.report.compare.charts import document_chart
from corefscope.report.compare.sections.parts import Sides, every, form_control, laid_out
from corefscope.report.compare.tables import disagreement_table, document_table, genre_differences
from corefscope.report.elements.links import Link, here, to
from corefscope.report.pages.blocks import Block, Card, Text, Widget, bar
from corefscope.report.pages.query import Query
from corefscope.report.viewer import View, entities_view

SIDE_BY_SIDE = "side by side"
"""The widget that shows one document in both runs. It takes `key`, `view` and `asked`."""


def section(sides: Sides, query: Query) -> Iterator[Block]:
    comparison, pair, form = sides.comparison, sides.pair, form_control(query)
    genres = {document.genre for document in comparison.a.gold.documents}
    advice = ", or a genre for the errors in it" if len(genres) > 1 else ""
    yield bar(Text(f"Click a document to read it in the gold, A and B{advice}.", "hint"), form)

    def opened(key: str) -> Link:
        return to("documents", document=key, **sides.chosen.runs_to_open(key, sides.runs))

    frame = sides.remember("documents", comparison.by_document)
    table = replace(document_table(frame, pair), link=lambda cell: opened(cell.row), height=420)
    chart = replace(document_chart(frame, pair), link=opened)
    for kind in every(form, query):
        figures: list[Block] = [chart if kind == "chart" else table]
        if len(genres) > 1:
            figures.append(_by_genre(sides, genres, kind))
        elif kind == "chart" and not query.whole:
            figures.append(table)
        yield laid_out(kind, *figures)


def _by_genre(sides: Sides, genres: set[str], form: str) -> Block:
    found = sides.remember("genres", lambda: genre_differences(sides.comparison))

    def errors_in(genre: str) -> Link | None:
        made = "only_b" if found.frame["difference"][genre] < 0 else "only_a"
        return to("compare", section="errors", genre=genre, made=made) if genre in genres else None

    return sides.differences(found, errors_in, form)


def without_gold(sides: Sides, query: Query) -> Iterator[Block]:
    disagreement, pair, (a, b) = sides.disagreement, sides.pair, sides.runs
    yield Text(agreement_sentence(sides), "answer")
    if disagreement.left_out:
        narrowed = disagreement.corpus is not disagreement.whole
        label, other = ("Count them as empty", "all") if narrowed else ("Leave them out", "common")
        yield Text(disagreement.left_out, "caution", links=[here(documents=other).named(label)])
    table = sides.remember("no gold table", lambda: disagreement_table(disagreement))
    stale = dict.fromkeys(("error", "entity", "show", "tab", "fold", "find"))
    yield replace(table, link=lambda cell: here(document=cell.row, **stale), height=262)
    asked = query.known("document", disagreement.corpus.by_key, "the document")
    key = asked[0] if asked else disagreement.ranked[0].document

    def side_by_side() -> View:
        columns = dict(zip((a.name, b.name), disagreement.entities(key), strict=True))
        oracles = [run.name for run in (a, b) if run.provenance.oracle]
        return entities_view(
            disagreement.corpus.by_key[key], columns, slots=pair.slots, oracles=oracles
        )

    view = sides.remember(("no gold", key), side_by_side)
    yield Widget(SIDE_BY_SIDE, {"key": key, "view": view, "asked": bool(asked)})
    yield Card(lambda _: settings_card(a, b, pair), [settings_summary(a, b)])


def agreement_sentence(sides: Sides) -> str:
    agreement, pair = sides.disagreement.agreement, sides.pair
    if not agreement >= 0:
        return f"Neither {pair.a} nor {pair.b} has an entity, so their agreement is undefined."
    return f"The agreement of {pair.a} and {pair.b} is {100 * agreement:.1f} out of 100."
