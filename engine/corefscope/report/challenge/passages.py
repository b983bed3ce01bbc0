"""Passages as HTML: the pronoun and the names in their text, beside each run's choice."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from html import escape
from itertools import pairwise

from corefscope.analysis.challenge.answers import Answer, Item, Outcome
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.challenge.versions import ORIGINAL, VERSIONS
from corefscope.documents import Run, Span
from corefscope.formats.plain_text import running_text
from corefscope.report.elements.links import Href, Link, anchor, here, to
from corefscope.report.elements.runs import run_badge
from corefscope.report.pages.blocks import Card, Text
from corefscope.report.pages.query import Query

PAGE = "from"
"""The address's parameter for the first passage that a list shows."""
_PAGE_SIZE = 20
_LEGEND = (
    '<mark class="cs-pronoun">pronoun</mark> <mark class="cs-name cs-gold">right answer</mark>'
)
_OTHER_NAME = ' <mark class="cs-name">other name</mark>'

Column = tuple[Run, int, Sequence[Answer]]
"""A run, its place in the palette, and its answer for each item."""


def columns_of(evaluations: Sequence[ChallengeEvaluation], slots: Sequence[int]) -> list[Column]:
    return [(each.run, slot, each.answers) for each, slot in zip(evaluations, slots, strict=True)]


def passage_card(
    items: Sequence[Item],
    shown: Sequence[int],
    columns: Sequence[Column],
    *,
    link: Callable[[Item], Link] | None = None,
    current: str = "",
    remarks: Mapping[tuple[int, int], str] = {},
) -> Card:
    """Draw the items at the positions `shown`, one to a row.

    `remarks` are by position and column.
    """

    of_one_passage = len({items[at].version.passage for at in shown}) == 1

    def row(at: int, href: Href) -> str:
        item = items[at]
        version = item.version.name
        has_name = version != ORIGINAL or (of_one_passage and len(shown) > 1)
        about = [VERSIONS[version]] * has_name + [f"ID <bdi>{escape(item.document.key)}</bdi>"]
        about += filter(None, [anchor(link(item), href)] if link else [])
        right = _names(item, item.antecedents) or "neither"
        choices = "".join(
            _choice(item, answers[at], remarks.get((at, number), ""))
            for number, (_, _, answers) in enumerate(columns)
        )
        marked = ' aria-current="true"' if item.document.key == current and len(shown) > 1 else ""
        return (
            f'<tr{marked}><td><p dir="auto">{"".join(_text(item))}</p>'
            f"<small>{' · '.join(about)}</small></td><td>{right}</td>{choices}</tr>"
        )

    def html(href: Href) -> str:
        runs = "".join(f'<th scope="col">{run_badge(run, slot)}</th>' for run, slot, _ in columns)
        legend = _LEGEND + _OTHER_NAME * bool(items[0].document.question)
        return (
            '<div class="cs-scroll"><table class="cs-passages"><thead><tr>'
            f'<th scope="col">{legend}</th><th scope="col">Gold</th>{runs}</tr></thead>'
            f"<tbody>{''.join(row(at, href) for at in shown)}</tbody></table></div>"
        )

    return Card(html)


def version_link(has_versions: bool) -> Callable[[Item], Link]:
    """Make a function that links an item to its passage on the Documents page."""
    label = "All versions" if has_versions else "Open"
    return lambda item: to("documents", document=item.document.key, view=None).named(label)


def paged(positions: Sequence[int], query: Query) -> tuple[Sequence[int], Text]:
    """The positions on the page that the address asks for, and the links to the other pages."""
    start = query.count(PAGE, "the place in the list")
    start = start if start < len(positions) else 0
    stop = min(start + _PAGE_SIZE, len(positions))
    links = [here(**{PAGE: max(0, start - _PAGE_SIZE) or None}).named("Previous")] * (start > 0)
    links += [here(**{PAGE: stop}).named("Next")] * (stop < len(positions))
    where = f"Showing {start + 1:,} to {stop:,} of {len(positions):,}."
    return positions[start:stop], Text(where, "hint", links=links)


def _text(item: Item) -> Iterator[str]:
    """Names may overlap, so the text is cut at every edge, and each piece marked by itself."""
    original, question = running_text(item.document), item.document.question
    marks = dict.fromkeys((question.a, question.b), "cs-name") if question else {}
    marks |= dict.fromkeys(item.antecedents, "cs-name cs-gold") | {item.pronoun: "cs-pronoun"}
    places = {original.characters(span): kind for span, kind in marks.items()}
    edges = sorted({0, len(original.text), *(edge for place in places for edge in place)})
    for start, stop in pairwise(edges):
        piece = escape(original.text[start:stop])
        kinds = [kind for (low, high), kind in places.items() if low <= start and stop <= high]
        yield f'<mark class="{kinds[-1]}">{piece}</mark>' if kinds else piece


def _names(item: Item, spans: Iterable[Span]) -> str:
    text = running_text(item.document)
    return " and ".join(f"<bdi>{escape(text.slice(span))}</bdi>" for span in spans)


def _choice(item: Item, answer: Answer, remark: str) -> str:
    nothing = "neither" if item.document.question else "nothing"
    words = "no answer" if answer.outcome is Outcome.NO_ANSWER else _names(item, answer.chosen)
    kind, sign = ("right", "✓") if answer.is_right else ("wrong", "✗")
    below = f"<small>{escape(remark)}</small>" if remark else ""
    sign = f'<span role="img" aria-label="{kind}">{sign}</span>'
    return f'<td><b class="cs-{kind}">{sign} {words or nothing}</b>{below}</td>'
