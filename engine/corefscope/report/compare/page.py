"""The Compare page: run A against run B, and BERT against SpanBERT."""

from collections.abc import Callable, Iterator, Sequence

from corefscope.analysis.challenge.slices import SLICINGS
from corefscope.analysis.challenge.versions import is_winobias
from corefscope.analysis.compare.basis import credits_of
from corefscope.downstream.results import Result
from corefscope.notes.judgements import Judgements
from corefscope.report.challenge import compare as challenge
from corefscope.report.challenge.passages import PAGE
from corefscope.report.compare import spanbert
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.compare.sections import documents, errors, links, result, tasks
from corefscope.report.compare.sections.parts import ITEM, Sides
from corefscope.report.elements.links import Link, here, to
from corefscope.report.own_text.retrieval import with_real_task
from corefscope.report.pages.blocks import Block, Text, Widget, bar, signed
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.store.public.corpora import SPANBERT_VIEW

# What only the dashboard can draw.
OFFER, PAIR, NO_PAIR = "offer", "pair", "no pair"

_WITH_GOLD = {
    "result": "Result",
    "errors": "Errors",
    "links": "Links",
    "documents": "Documents",
    "tasks": "Task fit",
}
_WITHOUT_GOLD = {"disagreement": "Disagreement"}
_OF_A_CHALLENGE = {"passages": "Who is right"}
_OF_ONE_SECTION = (
    *(ITEM, "made", "type", "mention_type", "genre", "tag", "not_entity_size", "group", "right"),
    *("run", "row", "document", "entity", "show", "tab", "fold", "find", "table"),
    *("questions", "retriever", "resolver", "outcome", PAGE, *SLICINGS),
)
"""The parameters that a change of section drops."""
_MIRRORED = {"made": ("only_a", "only_b", "only_a_clear", "only_b_clear"), "right": ("a", "b")}
"""Values that name a run by its letter, in pairs."""


def page(
    chosen: Selection | None,
    query: Query,
    notes: Callable[[], Judgements] | None = None,
    open_runs: spanbert.Open = lambda corpus, pair, others: None,
    results: Callable[[], Sequence[Result]] = list,
) -> Iterator[Block]:
    """Yield the blocks of the Compare page.

    `notes` reads the tags, by which Errors can be narrowed, and `results` the real task's.
    """
    if query.one("section") == SPANBERT_VIEW["section"]:
        yield from spanbert.place(query, open_runs)
        return
    tabs = query.tabs(_sections(chosen), clears=_OF_ONE_SECTION)
    if chosen is None or len(chosen.systems) < 2:
        yield bar(tabs, Widget(OFFER))
        yield Widget(NO_PAIR)
        return
    sides = Sides(chosen)
    yield bar(tabs, Widget(OFFER), Widget(PAIR, {"swap": _swap(sides, query)}))
    if tabs.value == "passages":
        yield from challenge.passages(chosen, query)
    elif chosen.gold.is_partial:
        yield from challenge.result(chosen, query)
    else:
        section = signed(_section(tabs.value, sides, query, notes), sides.stamp)
        if tabs.value == "tasks":
            section = with_real_task(section, results(), sides.runs, query)
        yield from section
        if tabs.value == "disagreement":
            judging = to("text", section="judge").named("Judge their disagreements blind")
            yield Text("To find out which is right:", links=[judging])
        yield from (Text(credit, "note") for credit in credits_of(sides.runs))


def _sections(chosen: Selection | None) -> dict[str, str]:
    if chosen and chosen.gold.is_partial:
        return {"result": "Result"} | _OF_A_CHALLENGE
    if chosen and not chosen.has_gold:
        return _WITHOUT_GOLD
    return _WITH_GOLD | (_OF_A_CHALLENGE if chosen and is_winobias(chosen.gold) else {})


def _section(
    name: str, sides: Sides, query: Query, notes: Callable[[], Judgements] | None
) -> Iterator[Block]:
    if name in ("result", "disagreement"):
        yield from (result.section if name == "result" else documents.without_gold)(sides, query)
        return
    # What forbids a verdict must be read first. The lesser limits follow the figures.
    limits = sides.comparison.limits
    yield from limit_blocks(limit for limit in limits if limit.reason)
    if name == "errors":
        yield from errors.section(sides, query, notes() if notes else None)
    else:
        yield from {"links": links, "documents": documents, "tasks": tasks}[name].section(
            sides, query
        )
    yield from limit_blocks(limit for limit in limits if not limit.reason)


def _swap(sides: Sides, query: Query) -> Link:
    """The same view, of the same runs' errors."""
    a, b = (run.name for run in sides.runs)
    mirrored = {
        name: values[values.index(value) ^ 1]
        for name, values in _MIRRORED.items()
        if (value := query.one(name)) in values
    }
    # An error that both runs make is listed as A's.
    stale = {ITEM: None} if query.one("made") == "both" else {}
    return here(a=b, b=a, **mirrored, **stale).named("Swap A and B")
