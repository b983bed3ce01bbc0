"""The downstream task's result: for the terminal, and for Compare's Task fit."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from html import escape

import pandas as pd

from corefscope.analysis.compare.verdicts import p_number
from corefscope.documents import Run
from corefscope.downstream.results import PLAIN, Change, Result
from corefscope.downstream.study import Study, studies_of
from corefscope.problems import counted
from corefscope.report.elements.links import Link, here
from corefscope.report.elements.signing import Stamp
from corefscope.report.elements.tables import Cell, Table
from corefscope.report.own_text.resolved import pieces_html, pieces_text
from corefscope.report.pages.blocks import Block, Card, Files, Part, Text, Widget, signed
from corefscope.report.pages.query import Query
from corefscope.version import VERSION

RUN_AGAIN = "run the task"
"""The widget that runs a shipped result's task again, to get the text that it lacks."""

_TITLE = "A real task: find the sentence that answers a question"
_RETRIEVERS = {"bm25": "BM25", "embedding": "Embedding"}
_AS_IT_IS = "The text as it is"
_OF_A_LIST = ("retriever", "resolver", "outcome")


def with_real_task(
    proxies: Iterable[Block], results: Sequence[Result], runs: Sequence[Run], query: Query
) -> Iterator[Block]:
    """Yield the Task fit section.

    The real task comes first if it was run with one of these runs' systems.
    """
    models = _models(runs)
    if leads := any(_is_of(result, models) for result in results):
        yield from retrieval(results, models, query)
        yield Part("Proxies for other tasks", note="They are counted on this corpus's gold.")
    yield from proxies
    if not leads:
        yield from retrieval(results, models, query)


def exported_retrieval(results: Sequence[Result], runs: Sequence[Run]) -> Iterator[Part]:
    """Yield the scores of these runs' systems on each set of questions, without any text of it."""
    models = _models(runs)
    for study in studies_of(result for result in results if _is_of(result, models)):
        yield Part(_TITLE, list(signed(summary(study), stamp_of(study))))


def _models(runs: Sequence[Run]) -> list[str]:
    return [run.provenance.model or run.name for run in runs]


def _is_of(result: Result, models: Collection[str]) -> bool:
    return result.model in models or result.system in models


def retrieval(results: Sequence[Result], models: Collection[str], query: Query) -> Iterator[Block]:
    """The stored results, opening at those that have the most of the chosen runs' `models`."""
    studies = sorted(
        studies_of(results),
        key=lambda study: sum(_is_of(result, models) for result in study.results),
    )[::-1]  # Of equals, the user's come before the shipped ones.
    if not studies:
        return
    by_name = {_name(study): study for study in studies}
    choice = query.choice("Questions", "questions", [*by_name], dropdown=True, clears=_OF_A_LIST)
    study = by_name[choice.value]
    blocks: list[Block] = [*summary(study), *_changes(study, query)]
    if absent := sorted(set(models) - {n for r in study.results for n in (r.model, r.system)}):
        text = f"The task has not been run with {' or '.join(absent)} on these questions."
        blocks.insert(1, Text(text, "note"))
    yield Part(
        _TITLE,
        list(signed(blocks, stamp_of(study))),
        controls=[choice] if studies[1:] else [],
    )


def summary(study: Study) -> list[Block]:
    """Whether the best system beats the plain text, and the table of all."""
    retriever = study.retrievers[-1]
    own = (test for test in study.tests if (test.retriever, test.measure) == (retriever, "top1"))
    tests = list(own)
    best = max((t for t in tests if t.a == PLAIN), key=lambda t: t.verdict.difference.difference)
    by = "BM25" if retriever == "bm25" else "the embedding"
    between = " ".join(test.verdict.summary for test in tests if test.a != PLAIN)
    return [
        Text(f"With {by}, {best.verdict.summary}", "callout"),
        scores_table(study),
        *([Text(f"With {by}, {between}", "note")] if between else []),
    ]


def stamp_of(study: Study) -> Stamp:
    first = study.results[0]
    signature = (
        f"corefscope:{VERSION}|questions:{first.fingerprint[:8]}|mode:{first.how.mode}"
        f"|min-probability:{first.how.min_probability:g}|embedding:{first.embedding or 'none'}"
    )
    questions = counted(len(first.paragraphs), "question")
    return Stamp(signature, documents=f"{first.questions} ({questions})")


def scores_table(study: Study) -> Table:
    first = study.results[0]
    tests = {
        (test.retriever, test.b): test.verdict.difference
        for test in study.tests
        if (test.a, test.measure) == (PLAIN, "top1")
    }
    rows, asked = {}, {}
    for score in study.scores:
        label = _RETRIEVERS[score.retriever], _AS_IT_IS if score.system == PLAIN else score.system
        rows[label] = {"Top-1 (%)": 100 * score.top1, "MRR": score.mrr}
        if found := tests.get((score.retriever, score.system)):
            asked[label] = {"retriever": score.retriever, "resolver": score.system}
            rows[label] |= {
                "Gain": 100 * found.difference,
                "95% from": 100 * found.low,
                "95% to": 100 * found.high,
                "p": found.p_value,
                "Won": score.won,
                "Lost": score.lost,
            }

    def link(cell: Cell) -> Link | None:
        opens = cell.column in ("Won", "Lost") and cell.value
        return here(**asked[cell.row], outcome=cell.column.lower()) if opens else None

    frame = pd.DataFrame(list(rows.values()), pd.MultiIndex.from_tuples(list(rows)))
    frame["p"] = frame["p"].map(p_number, na_action="ignore")
    searches = counted(len(first.paragraphs), "question searches", "questions search")
    added = " and adds names after other mentions" if first.how.mode == "index" else ""
    embedding = f" The embedding is {first.embedding}." if first.embedding else ""
    return Table(
        f"Retrieval on {first.questions}",
        frame.rename_axis(["Retriever", "Resolved by"]),
        note=f"{searches} the sentences of all paragraphs."
        f" Each system replaces pronouns{added}.{embedding} Each test is against the text as it is,"
        " paired by paragraph, and is not corrected for the others.",
        formats={"MRR": ".3f", "Won": ",d", "Lost": ",d"}
        | dict.fromkeys(("Gain", "95% from", "95% to"), "+.1f"),
        explanations={
            "Top-1 (%)": "How often the sentence with the answer is retrieved first.",
            "MRR": "The mean of 1 divided by the rank of the sentence with the answer.",
            "Won": "Questions whose sentence comes first only after resolving.",
            "Lost": "Questions whose sentence came first only before resolving.",
        },
        missing="",
        link=link,
    )


def _name(study: Study) -> str:
    first = study.results[0]
    embedding = first.embedding.rpartition("/")[2] or "BM25"
    how = f"{first.how.mode} at {first.how.min_probability:g}"
    return f"{first.questions}, {embedding}, {how}, {first.fingerprint[:4]}"


def _changes(study: Study, query: Query) -> Iterator[Block]:
    """The questions behind the number that was clicked."""
    by_system = {result.system: result for result in study.results}
    asked = (
        query.known("retriever", study.retrievers, "the retriever"),
        query.known("resolver", by_system, "the system"),
        query.known("outcome", ("won", "lost"), "the outcome"),
    )
    if not all(asked):
        yield Text("Click a number under Won or Lost for its questions.", "hint")
        return
    retriever, system, outcome = (values[0] for values in asked)
    result = by_system[system]
    title = f"Questions that {system} {outcome} ({_RETRIEVERS[retriever]})"
    inside: list[Block]
    if result.changes is None:
        text = (
            "This result came with corefscope, without XQuAD's text. Run the task here to read the"
            " questions."
        )
        inside = [Text(text), Widget(RUN_AGAIN, {"result": result})]
    else:
        changes = [c for c in result.changes if (c.retriever, c.outcome) == (retriever, outcome)]
        html = f'<div class="cs-changes">{"".join(map(_change_html, changes))}</div>'
        inside = [Card(lambda _: html), Files(_changes_table(title, changes))]
    yield Part(title, inside, asked=f"{retriever} {system} {outcome}", name="retrieval-changes")


def _distractor_label(change: Change) -> str:
    return "Came first before" if change.outcome == "won" else "Now comes first"


def _change_html(change: Change) -> str:
    replaced = [
        p.replacement.strip() for p in (*change.answer, *change.distractor) if p.replacement
    ]
    cause = ", ".join(dict.fromkeys(replaced)) or "names elsewhere changed the words' weights"
    return (
        f"<details><summary><bdi>{escape(change.question)}</bdi> <small>{escape(cause)}</small>"
        f"</summary><b>Has the answer, in {escape(change.paragraph)}</b>"
        f"{pieces_html(change.answer)}<b>{_distractor_label(change)}</b>{pieces_html(change.distractor)}"
        "</details>"
    )


def _changes_table(title: str, changes: Sequence[Change]) -> Table:
    rows = [
        (c.question, c.paragraph, pieces_text(c.answer), pieces_text(c.distractor)) for c in changes
    ]
    columns = ["Question", "Paragraph", "Has the answer", "The other sentence"]
    return Table(title, pd.DataFrame(rows, columns=columns))
