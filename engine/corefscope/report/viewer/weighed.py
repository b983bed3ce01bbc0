"""What each run weighed for a mention: its antecedents, how sure it was, and which are right."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain

from corefscope.analysis.errors.properties import context
from corefscope.analysis.evaluation import Evaluation
from corefscope.analysis.links.causes import Decisions
from corefscope.analysis.links.table import score_rank
from corefscope.documents import Link, Span
from corefscope.documents.mentions import mention_id
from corefscope.report.elements.palette import RUNS
from corefscope.report.elements.runs import run_label, run_letter
from corefscope.report.viewer.view import Payload

Answer = tuple[Span | None, bool, float | None, float | str | None]
"""The antecedent, whether it is right, the length of its bar, and any raw score or remark."""


def weighed(
    runs: Mapping[int, Evaluation],
    slots: Sequence[int] | None,
    key: str,
    spans: Iterable[Span],
    *,
    with_text: bool,
) -> Payload:
    """What weighed.js reads, for some mentions. Empty if no run has links.

    `runs` are by the place of their letter, and `slots` are theirs in the palette. `with_text` adds
    the words around each antecedent, for a scene that lacks some sentences.
    """
    evaluations = list(runs.values())
    if not (known := [found for each in evaluations if (found := each.decisions(key))]):
        return {}
    mentions: Payload = {}
    cited: set[Span | None] = set()
    for span in spans:
        in_gold = next((each.as_gold(span) for each in known if each.as_gold(span) != span), span)
        written = [e.diagnosis(key).written.get(in_gold, in_gold) for e in evaluations]
        lists = [_answers(e, key, own) for e, own in zip(evaluations, written, strict=True)]
        mentions[mention_id(span)] = (span, lists)
        for own in written:
            mentions.setdefault(mention_id(own), (own, lists))
        if with_text:
            answers = chain.from_iterable(own for own in lists if isinstance(own, list))
            cited.update([span, *written], (answer[0] for answer in answers))
    document, lines = evaluations[0].gold.by_key[key], {}
    for span in filter(None, cited):
        before, after = context(document, span)
        lines[f"{span.start}-{span.end}"] = (before, document.text(span), after)
    columns = [
        {"name": run_label(each.run), "letter": run_letter(place), "position": slot % len(RUNS)}
        for (place, each), slot in zip(runs.items(), slots or runs, strict=False)
    ]
    return {"weighed": {"columns": columns, "mentions": mentions, "lines": lines}}


def _answers(evaluation: Evaluation, key: str, span: Span) -> list[Answer] | str:
    """The chosen answer first, or a sentence on why there is none."""
    if not (decisions := evaluation.decisions(key)):
        return "This run has no link probabilities."
    if not (chosen := decisions.links.get(span)):
        fault = decisions.detector_fault(span)
        return f"It was not a candidate: {fault}." if fault else "The run gives no link for it."
    answers = [
        (link.antecedent, decisions.is_right(span, link), *_confidence(evaluation, link))
        for link in (chosen, *chosen.alternatives)
    ]
    return answers if any(right for _, right, *_ in answers) else [*answers, _lost(decisions, span)]


def _confidence(evaluation: Evaluation, link: Link) -> tuple[float | None, float | str | None]:
    if link.probability is not None or link.score is None:
        return link.probability, None
    return round(score_rank(evaluation, link.score), 2), link.score


def _lost(decisions: Decisions, span: Span) -> Answer:
    """The gold's nearest antecedent, or its answer that there is none, which the run lacks."""
    if not (earlier := decisions.gold_antecedents(span)):
        return None, True, None, "not listed"
    return earlier[-1], True, None, decisions.detector_fault(earlier[-1]) or "not kept"
