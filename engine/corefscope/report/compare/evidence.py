"""The mentions behind a comparison's numbers, each with a sentence, for lists and for export."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from corefscope.analysis.compare.antecedents import Criterion
from corefscope.analysis.compare.task_fit import Proxy, TaskFit
from corefscope.analysis.errors.properties import context
from corefscope.documents import Corpus, Document, Span
from corefscope.formats.reading import shorten
from corefscope.problems import counted
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.runs import run_label
from corefscope.report.elements.tables import Table
from corefscope.report.viewer import Passage
from corefscope.syntax.english import THIRD_PERSON

_LINK_TITLES = {
    "entity": ("Only {} is right", "Both are right", "Neither is right"),
    "antecedent": (
        "Only {} finds an antecedent in its entity",
        "Both find an antecedent in its entity",
        "Neither finds an antecedent in its entity",
    ),
}
_OUTCOME_TITLES = {
    "correct": "Resolved correctly",
    "wrong": "Resolved wrongly",
    "missing": "Not resolved",
    "nothing_to_find": "Nothing to resolve it to",
}
_LIST_TITLES = {
    ("pronouns", "correct"): "Pronouns that {} resolves correctly",
    ("pronouns", "wrong"): "Pronouns that {} resolves wrongly",
    ("pronouns", "missing"): "Pronouns that {} does not resolve",
    ("pronouns", "nothing_to_find"): "Pronouns that neither {} nor the gold resolves",
    ("pronouns", "all"): "Every gold pronoun, as {} resolves it",
    ("chains", "whole"): "Chains of {} that are not whole",
    ("chains", "pure"): "Chains of {} that are not pure",
    ("chains", "missing"): "Chains of {} that lack mentions",
    ("chains", "wrong"): "Chains of {} that hold wrong mentions",
    ("chains", "exact"): "Chains of {} that are exactly right",
    ("chains", "entities"): "Each gold entity, with its chain in {}",
}


def link_passages(
    gold: Corpus, links: pd.DataFrame, pair: Pair, criterion: Criterion = "entity"
) -> list[Passage]:
    """Turn rows of `paired_links`, made under this criterion, into passages to read."""
    one, both, neither = _LINK_TITLES[criterion]
    passages = []
    for row in _rows(links):
        document = gold.by_key[row.document]
        sides = (pair.a, row.linked_to_a, row.right_a), (pair.b, row.linked_to_b, row.right_b)
        right = [name for name, _, is_right in sides if is_right]
        text = f"{_quoted(document, row.span)} belongs with {_quoted(document, row.antecedent)}."
        for name, linked, _ in (side for side in sides if not side[2]):
            to = f"linked it to {_quoted(document, linked)}" if linked else "gave it no antecedent"
            text += f" {name} {to}."
        title = one.format(*right) if len(right) == 1 else both if right else neither
        wrong = (linked for _, linked, is_right in sides if not is_right)
        passages.append(
            Passage(row.document, _spans(row.span, row.antecedent, *wrong), title, text)
        )
    return passages


def task_passages(fit: TaskFit, proxy: Proxy, figure: str) -> tuple[str, list[Passage]]:
    """Turn what `TaskFit.behind` lists into passages to read, and give them a title."""
    run = run_label(fit.evaluation.run)
    kind, build = ("pronouns", _pronoun) if proxy == "pronouns" else ("chains", _chain)
    passages = [build(fit.evaluation.gold, row, run) for row in _rows(fit.behind(proxy, figure))]
    return _LIST_TITLES[kind, figure].format(run), passages


def telling_pronoun(right: TaskFit, wrong: TaskFit) -> Passage | None:
    """A pronoun that one run resolves correctly and the other wrongly, in the shortest passage."""
    gold = right.evaluation.gold

    def clutter(row: Any) -> tuple[bool, int]:
        word = gold.by_key[row.document].text(row.span).lower()
        reach = row.span.start - min(row.in_system.start, row.in_gold.start)
        return word not in THIRD_PERSON, reach

    rows = wrong.pronouns[right.pronouns["outcome"] == "correct"].query("outcome == 'wrong'")
    if rows.empty:
        return None
    clearest = min(_rows(rows), key=clutter)
    passage = _pronoun(gold, clearest, run_label(wrong.evaluation.run))
    return replace(passage, title=f"Only {run_label(right.evaluation.run)} is right")


def _pronoun(gold: Corpus, row: Any, run: str) -> Passage:
    """`row` is one of `TaskFit.pronouns`."""
    document = gold.by_key[row.document]
    found, wanted = (
        _quoted(document, span) if span else "no name or nominal"
        for span in (row.in_system, row.in_gold)
    )
    text = f"{run} resolves {_quoted(document, row.span)} to {found}"
    text += ", as the gold does." if row.in_system == row.in_gold else f"; the gold, to {wanted}."
    spans = _spans(row.span, row.in_gold, row.in_system)
    return Passage(row.document, spans, _OUTCOME_TITLES[row.outcome], text)


def _chain(gold: Corpus, row: Any, run: str) -> Passage:
    """`row` is one of `TaskFit.chains`."""
    name = _quoted(gold.by_key[row.document], row.anchor)
    text = f"{name} has {row.mentions:,} mentions. {run} links {row.found or 'none'} of them"
    text += f", with {counted(len(row.intruders), 'other mention')}." if row.wrong else "."
    title = f"{row.missing:,} missing, {row.wrong:,} wrong" if row.missing + row.wrong else ""
    spans = _spans(row.anchor, *row.intruders[:2], *row.left_out[:2])
    return Passage(row.document, spans, title or "Exactly right", text)


def passage_table(gold: Corpus, passages: Sequence[Passage], title: str) -> Table:
    rows = []
    for passage in passages:
        document, span = gold.by_key[passage.document], passage.spans[0]
        before, after = context(document, span)
        where = document.key, document.sentence_of(span.start) + 1
        rows.append((*where, before, document.text(span), after, passage.title, passage.text))
    columns = ["Document", "Sentence", "Before", "Mention", "After", "Outcome", "Explanation"]
    return Table(title, pd.DataFrame(rows, columns=columns), number_format="d")


def _rows(frame: pd.DataFrame) -> list[Any]:
    return list(frame.itertuples(index=False))


def _spans(*spans: Span | None) -> tuple[Span, ...]:
    return tuple(dict.fromkeys(span for span in spans if span))


def _quoted(document: Document, span: Span) -> str:
    return f"“{shorten(document.text(span))}”"
