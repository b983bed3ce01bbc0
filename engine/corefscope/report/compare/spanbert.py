"""BERT against SpanBERT, in three parts: like for like, by the seven errors, and as published."""

from collections.abc import Callable, Iterator
from html import escape
from typing import Any

from corefscope.analysis import published
from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.basis import credits_of
from corefscope.analysis.compare.verdicts import SCOPE
from corefscope.report.challenge import compare as challenge
from corefscope.report.challenge.overview import score_cards
from corefscope.report.challenge.passages import columns_of, passage_card, version_link
from corefscope.report.challenge.runs import comparison_of, evaluations_of, stamp_of, task_of
from corefscope.report.challenge.tables import measure_table
from corefscope.report.compare.cards import settings_card
from corefscope.report.compare.charts import difference_chart
from corefscope.report.compare.published import (
    PAIR,
    as_published,
    published_chart,
    published_differences,
    published_table,
)
from corefscope.report.compare.sections import result
from corefscope.report.compare.sections.parts import Sides, form_control
from corefscope.report.compare.tables import difference_table
from corefscope.report.elements import palette
from corefscope.report.elements.charts import Chart
from corefscope.report.elements.links import here, to
from corefscope.report.pages.blocks import Block, Card, Part, Text, Wait, Widget, bar, row, signed
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection
from corefscope.store.public.corpora import (
    COUNTER_GAP,
    JOSHI_BASE,
    JOSHI_LARGE,
    ONTOGUM_PAIR,
    SPANBERT,
)

MISSING = "runs to fetch"
"""The widget that stands in for a part whose runs are not in the store yet."""
PART, AS_PUBLISHED = "evidence", "published"
"""The address's parameter for the part, and its value for the thesis's tables."""

Open = Callable[[str, tuple[str, ...], tuple[str, ...]], Selection | None]
"""Opens a stored corpus with a pair of runs and further ones, if the store has them all.

The part's links then lead to that corpus and that pair, whatever the user has chosen.
"""

_PARTS = {
    "like-for-like": "1. Like for like, on Counter-GAP",
    "errors": "2. The seven errors, on OntoGUM",
    AS_PUBLISHED: "3. The thesis's published tables",
}
_TABLES = [name for name in published.BREAKDOWNS if name[0].isdigit()]
_EXAMPLES = 2
_SETTING = (
    "Both are Joshi et al.'s models: the same design and size, fine-tuned on OntoNotes. They read"
    " segments of {} and {} subtokens, where the thesis gave both {}."
)


def place(query: Query, open_runs: Open) -> Iterator[Block]:
    """Yield the blocks of the chosen part of BERT against SpanBERT."""
    part = query.choice("Part", PART, _PARTS, clears=("form", "table", "part"))
    back = here(**dict.fromkeys(("section", PART, *part.clears))).named("Compare other runs")
    yield bar(Text("BERT against SpanBERT", "answer"), part, Text("", "hint", links=[back]))
    if part.value == AS_PUBLISHED:
        yield from _published(query)
        return
    yield Wait("Reading the runs…")
    if part.value == "errors":
        asked = query.one("corpus")
        corpus = asked if asked == f"{SPANBERT.corpus}:test" else SPANBERT.corpus
        chosen = open_runs(corpus, ONTOGUM_PAIR, ())
        yield from _errors(chosen, query) if chosen else [Widget(MISSING, {"name": SPANBERT.name})]
    else:
        chosen = open_runs(COUNTER_GAP, JOSHI_BASE, JOSHI_LARGE)
        yield from _like_for_like(chosen) if chosen else [Widget(MISSING, {"name": COUNTER_GAP})]


def _like_for_like(chosen: Selection) -> Iterator[Block]:
    evaluations, slots = evaluations_of(chosen), chosen.slots[:2]
    comparison, passages = comparison_of(chosen), to("compare", section="passages")
    a, b = comparison.a, comparison.b
    lengths = [run.provenance.segment_length for run in (a.run, b.run, published.RUNS[0])]
    opening: list[Block] = [
        *challenge.verdict_blocks(comparison),
        score_cards([a, b], slots),
        challenge.only_one_right(comparison, passages),
        Text(f"{task_of(a)} {_SETTING.format(*lengths)}", "note"),
    ]
    of_all, of_pair = stamp_of(evaluations), challenge.stamp(comparison)
    yield row(Part(blocks=opening), of_all.on(_size_chart(evaluations, slots)), name="spanbert")
    yield from signed(challenge.gains(comparison, slots, "Where SpanBERT gains", passages), of_pair)
    yield from _examples(comparison, slots)
    yield of_all.on(measure_table(evaluations, linked=False))
    credit = " ".join([chosen.gold.credit, *credits_of([a.run, b.run])])
    yield Text(f"{comparison.method} {SCOPE} {credit}", "note")


def _size_chart(evaluations: list[ChallengeEvaluation], slots: list[int]) -> Chart:
    """`evaluations` are of BERT and SpanBERT at base size, then at large."""
    traces: list[dict[str, Any]] = []
    for family, (name, slot) in enumerate(zip(("BERT", "SpanBERT"), slots, strict=True)):
        own, colour = evaluations[family::2], palette.run_colour(slot)
        scores = [100 * each.score for each in own]
        bounds = [each.intervals["accuracy"] or (each.score, each.score) for each in own]
        traces.append(
            {
                "type": "scatter",
                "mode": "lines+markers+text",
                "name": name,
                "x": [size + 0.06 * (2 * family - 1) for size in (0, 1)],
                "y": scores,
                "text": [f"  {score:.1f}  " for score in scores],
                "textposition": ("bottom right", "top left")[family],
                "textfont": {"color": colour, "size": 13},
                "line": {"color": colour, "width": 1.5},
                "marker": {"color": colour, "size": 10, "symbol": ("circle", "diamond")[family]},
                "error_y": {
                    "array": [100 * high - s for s, (_, high) in zip(scores, bounds, strict=True)],
                    "arrayminus": [
                        s - 100 * low for s, (low, _) in zip(scores, bounds, strict=True)
                    ],
                    "color": colour,
                    "thickness": 1.5,
                    "width": 0,
                },
                "customdata": [each.run.name for each in own],
                "hovertext": [f"{each.run.name}: {100 * each.score:.1f}" for each in own],
                "hoverinfo": "text",
            }
        )
    sizes = {"tickvals": [0, 1], "ticktext": ["Base", "Large"], "range": [-0.4, 1.4]}
    layout = {
        "height": 290,
        "showlegend": True,
        "xaxis": {**sizes, "showgrid": False, "zeroline": False},
        "yaxis": {"title": {"text": "Accuracy"}},
    }
    return Chart(
        "All four models, by size",
        {"data": traces, "layout": layout},
        "The vertical lines are 95% intervals.",
        link=lambda run: to("errors", runs=[run]),
    )


def _examples(comparison: ChallengeComparison, slots: list[int]) -> Iterator[Part]:
    """The first passages that only one gets right, of those that the set did not alter."""
    items, columns = comparison.a.items, columns_of([comparison.a, comparison.b], slots)
    for side, name in (("b", "SpanBERT-base"), ("a", "BERT-base")):
        own = [at for at, who in enumerate(comparison.right_in) if who == side]
        shown = [at for at in own if items[at].version.name == "original"][:_EXAMPLES]
        every = to("compare", section="passages", right=side).named(f"All {len(own):,}")
        card = passage_card(items, shown, columns, link=version_link(has_versions=True))
        yield Part(f"Only {name} is right", [card, Text("", links=[every])])


def _errors(chosen: Selection, query: Query) -> Iterator[Block]:
    sides = Sides(chosen)
    yield from signed(result.section(sides, query), sides.stamp)
    more = [
        to("compare", section="errors").named("The errors that only one makes"),
        to("compare", section="links").named("The links that only one gets right"),
    ]
    yield Text("", links=more)
    yield from (Text(credit, "note") for credit in credits_of(sides.runs))


def _published(query: Query) -> Iterator[Block]:
    form = form_control(query)
    as_table, both = form.value == "table", published_differences()
    yield bar(Text(published.SOURCE, "note", "Published figures, not computed here."), form)
    yield Card(lambda _: settings_card(published.RUNS[0], published.RUNS[1], PAIR))
    yield published_table("3.2")
    if as_table:
        yield from (as_published(difference_table(found, PAIR)) for found in both)
    else:
        drawn = (difference_chart(found, PAIR, rows=len(both[0].frame)) for found in both)
        yield row(*map(as_published, drawn))
    number = query.choice("Table", "table", _TABLES)
    shown = published_table(number.value) if as_table else published_chart(number.value)
    yield Part("The published breakdowns", [shown], published.WHY_NOT_4_3, controls=[number])
    remarks = {f"Table {table}": text for table, text in published.DISAGREEMENTS.items()}
    terms = "".join(f"<dt>{name}</dt><dd>{escape(text)}</dd>" for name, text in remarks.items())
    card = Card(
        lambda _: f'<dl class="cs-remarks">{terms}</dl>', list(map(": ".join, remarks.items()))
    )
    yield Part("Where the thesis contradicts its own tables", [card], "The tables are followed.")
