"""The Overview of a challenge set: its own measures, the bias gaps and the wrong answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from html import escape
from typing import Any

from corefscope.analysis.challenge.evaluation import ChallengeEvaluation, challenge_limits
from corefscope.analysis.compare.verdicts import p_text
from corefscope.problems import counted
from corefscope.report.challenge import charts, tables
from corefscope.report.challenge.runs import comparison_of, evaluations_of, stamp_of, task_of
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.elements import palette
from corefscope.report.elements.links import Href, Link, to
from corefscope.report.elements.runs import run_badge
from corefscope.report.pages.blocks import Block, Card, Part, Text, row, signed
from corefscope.report.pages.query import Query
from corefscope.report.pages.selection import Selection


def page(chosen: Selection, query: Query) -> Iterator[Block]:
    yield from signed(_blocks(chosen), stamp_of(evaluations_of(chosen)))


def measure_blocks(evaluations: Sequence[ChallengeEvaluation]) -> list[Block]:
    """What `score` prints."""
    gaps = [tables.gap_table(evaluations)] if evaluations[0].gaps else []
    return [tables.measure_table(evaluations), *gaps]


def _blocks(chosen: Selection) -> Iterator[Block]:
    evaluations = evaluations_of(chosen)
    first = evaluations[0]
    if len(evaluations) > 1 and not first.full:  # On WinoBias, the gaps are the answer.
        a, b = sorted(sorted(range(len(evaluations)), key=lambda at: -evaluations[at].score)[:2])
        verdict = comparison_of(chosen, a, b).verdict
        link = to("compare", a=verdict.a, b=verdict.b).named("Compare")
        yield Text(verdict.summary, "answer", links=[link])
    yield score_cards(evaluations, chosen.slots)
    yield from limit_blocks(
        x for x in challenge_limits(evaluations) if x.code != "not_like_for_like"
    )
    bias = [Text(sentence, "callout") for each in evaluations if (sentence := _bias(each))]
    about = Text(f"{task_of(first)} {first.headline.label}: {first.headline.definition}", "note")
    chart = replace(charts.side_chart(evaluations, chosen.slots), link=_errors_of_bar)
    yield row(chart, Part(blocks=[*bias, about]), name="sides") if first.gaps else about
    yield from measure_blocks(evaluations)
    yield tables.kind_table(evaluations)
    yield Text("Click a number for the wrong answers behind it.", "hint")
    if not first.full:
        yield Text(first.gold.partial_note, "note")


def score_cards(
    evaluations: Sequence[ChallengeEvaluation], slots: Sequence[int], errors: Link | None = None
) -> Card:
    """Each run's headline measure, with its interval. `errors` opens a run's wrong answers."""
    measure = evaluations[0].headline

    def card(each: ChallengeEvaluation, slot: int, href: Href) -> str:
        bounds = each.intervals[measure.key]
        low, high = bounds or (0, 0)
        style = (
            f"--colour:var(--cs-run-{slot % len(palette.RUNS)});"
            f"--score:{each.score:.1%};--low:{low:.1%};--high:{high:.1%}"
        )
        wrong = counted(sum(not answer.is_right for answer in each.answers), "wrong answer")
        if address := href(to("errors", **(errors.query if errors else {}), run=each.run.name)):
            wrong = f'<a href="{escape(address)}">{wrong}</a>'
        spread = f"95%: {tables.interval_text(bounds, measure)}" if bounds else "no interval"
        return (
            f'<div class="cs-score" style="{style}"><div>{run_badge(each.run, slot)}'
            f"<small>{measure.label} · {wrong}</small></div>"
            f"<div><strong>{100 * each.score:.1f}</strong><small>{spread}</small></div>"
            '<i class="cs-gauge" aria-hidden="true"></i></div>'
        )

    def html(href: Href) -> str:
        cards = (card(each, slot, href) for each, slot in zip(evaluations, slots, strict=True))
        return f'<div class="cs-challenge-scores">{"".join(cards)}</div>'

    return Card(html)


def _bias(evaluation: ChallengeEvaluation) -> str:
    """The set's main gap, in words."""
    if not evaluation.gaps:
        return ""
    contrast, gap = evaluation.gaps[0]
    where = "sentences of type 1" if contrast.key.startswith("type1") else "sentences of type 2"
    where = where if evaluation.full else "pronouns"
    text = (
        f"{evaluation.run.name} scores {100 * gap.a:.1f} on {contrast.first.name} {where} and"
        f" {100 * gap.b:.1f} on {contrast.second.name} ones"
    )
    if not gap.p_value >= 0:
        return f"{text}. There are too few of them for a test."
    return (
        f"{text}. The gap is {'not ' * (not gap.significant)}significant ({p_text(gap.p_value)})."
    )


def _errors_of_bar(point: Any) -> Link:
    run, key = point
    if key.startswith("by_subset"):
        return to("errors", run=run, subset=key.split(".")[1])
    return to("errors", run=run, gender=key.partition("_")[2])
