"""A comparison in a few lines of Markdown, for a pull request."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from corefscope.analysis.compare import basis
from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.same_errors import chosen_errors, overlap_counts, paired_errors
from corefscope.analysis.errors.properties import context
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.formats.reading import shorten
from corefscope.report.challenge.tables import difference_table
from corefscope.report.compare.pair import Pair
from corefscope.report.elements.tables import Table
from corefscope.report.writers.markdown import markdown_table, markdown_text

_NEW_ERRORS = 5


def markdown_summary(comparison: Comparison) -> str:
    a, b = comparison.a, comparison.b
    pair, found = Pair.compared(comparison), comparison.conll_f1
    verdict, own = comparison.verdict, comparison.challenge
    paired = paired_errors(a, b)
    scores = f"{pair.a} {100 * found.a:.2f}, {pair.b} {100 * found.b:.2f}"
    blocks = [
        f"### {markdown_text(verdict.headline)}",
        markdown_text(f"On {a.gold.label}: {scores}. {verdict.figures}"),
        *(f"> {markdown_text(limit.text)}" for limit in verdict.limits),
        *([markdown_table(difference_table(own)).strip()] if own else []),
        _moved(comparison, paired, pair),
        *_new_errors(comparison, paired, pair),
        markdown_text(verdict.scope),
        *map(markdown_text, basis.credits_of([a.run, b.run])),
        f"<sub>{markdown_text(a.signature)}</sub>",
    ]
    return "\n\n".join(filter(None, blocks))


def _moved(comparison: Comparison, paired: pd.DataFrame, pair: Pair) -> str:
    frame = comparison.error_differences().join(overlap_counts(paired))
    frame = frame[frame["only_a"] + frame["only_b"] > 0]
    if frame.empty:
        return "The two runs make the same errors."
    frame = frame.sort_values("difference", key=abs, ascending=False, kind="stable")
    headings = {
        "a": f"A: {pair.a}",
        "b": f"B: {pair.b}",
        "difference": "B − A",
        "only_a": "Gone",
        "only_b": "New",
        "p_holm": "Holm's p",
    }
    shown = frame[list(headings)].rename(columns=headings, index=lambda kind: ErrorType(kind).label)
    table = Table(
        "Errors that moved",
        shown.rename_axis("Error"),
        formats={"B − A": "+,d", "Holm's p": ".4f"},
        number_format=",d",
        best=[(row, 2) for row, significant in enumerate(frame["significant"]) if significant],
        note="A change in bold is significant." if frame["significant"].any() else "",
    )
    return markdown_table(table).strip()


def _new_errors(comparison: Comparison, paired: pd.DataFrame, pair: Pair) -> Iterator[str]:
    """One of each type that grew most, where A is clear if possible, and of few mentions."""
    new = chosen_errors(paired, "only_b")
    if new.empty:
        return
    growth = comparison.error_differences()["difference"]
    ranked = new.assign(growth=new["type"].map(growth)).sort_values(
        ["growth", "other_is_clear", "size"], ascending=[False, False, True], kind="stable"
    )
    ranked = ranked.drop_duplicates(["document", "start", "end"])
    turns = ranked.assign(turn=ranked.groupby("type").cumcount()).sort_values("turn", kind="stable")
    rows: list[Any] = list(turns.head(_NEW_ERRORS).itertuples())
    yield f"**New in {markdown_text(pair.b)}** ({len(rows)} of {len(new):,})"
    lines = []
    for row in rows:
        document, span = comparison.a.gold.by_key[row.document], row.spans[0]
        before, after = map(markdown_text, context(document, span))
        mention = markdown_text(shorten(document.text(span), 120))
        place = f"{row.document}, sentence {document.sentence_of(span.start) + 1}"
        lines += [
            f"- {ErrorType(row.type).label} in {markdown_text(f'{place}. {row.explanation}')}",
            f"  > … {before} **{mention}** {after}".rstrip(),
        ]
    yield "\n".join(lines)
