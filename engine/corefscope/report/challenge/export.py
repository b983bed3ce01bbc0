"""What an export of a challenge set holds, and one passage by itself for a notebook."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, combinations
from os import PathLike
from pathlib import Path

import pandas as pd

from corefscope.analysis.challenge.comparison import ChallengeComparison
from corefscope.analysis.challenge.evaluation import ChallengeEvaluation
from corefscope.analysis.compare.basis import credits_of
from corefscope.formats.atomic import write_output
from corefscope.report.challenge import charts, compare, documents, overview, tables
from corefscope.report.challenge.passages import columns_of, passage_card
from corefscope.report.challenge.runs import selection_of, stamp_of, task_of
from corefscope.report.elements.assets import asset, style_sheet
from corefscope.report.elements.runs import run_description, run_label
from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Card, Part, Section, Text, signed
from corefscope.report.pages.query import Query
from corefscope.report.writers.block_html import sentence_html

_MOST_COMPARED = 4
"""Of more runs, only the first is compared with each other."""
_EXAMPLES = 10


def sections(evaluations: Sequence[ChallengeEvaluation], slots: Sequence[int]) -> Iterator[Section]:
    first, stamp = evaluations[0], stamp_of(evaluations)
    chart = [charts.side_chart(evaluations, slots)] if first.gaps else []
    blocks: list[Block] = [Text(task_of(first)), *chart, *overview.measure_blocks(evaluations)]
    yield Section("The set's own measures", list(signed(blocks, stamp)))
    wrong = [at for at, answer in enumerate(first.answers) if not answer.is_right][:_EXAMPLES]
    card = passage_card(first.items, wrong, columns_of(evaluations, slots))
    examples = [Part(f"The first that {first.run.name} gets wrong", [card])] if wrong else []
    yield Section("Wrong answers", [stamp.on(tables.kind_table(evaluations)), *examples])
    pairs = combinations(evaluations, 2)
    few = len(evaluations) <= _MOST_COMPARED
    parts = [
        Part(f"{a.run.name} against {b.run.name}", compare.summary(ChallengeComparison(a, b)))
        for a, b in pairs
        if few or a is first
    ]
    if parts:
        yield Section("Comparison on the set's own measures", parts)


def run_table(evaluations: Sequence[ChallengeEvaluation]) -> Table:
    runs = [each.run for each in evaluations]
    frame = pd.DataFrame(
        {"About": [run_description(run.provenance) for run in runs]},
        pd.Index(list(map(run_label, runs)), name="Run"),
    )
    credited = " ".join([evaluations[0].gold.credit, *credits_of(runs)]).strip()
    return stamp_of(evaluations).on(Table("Runs", frame, credited))


def every_wrong_answer(evaluations: Sequence[ChallengeEvaluation]) -> Table:
    rows = chain(*(each.wrong_answers() for each in evaluations))
    table = tables.answer_table("Every wrong answer", rows, evaluations[0].gold)
    return stamp_of(evaluations).on(table)


@dataclass(frozen=True)
class PassageView:
    """A passage's versions beside each run's choice. It displays itself in a notebook."""

    body: str

    @staticmethod
    def of(evaluations: Sequence[ChallengeEvaluation], key: str) -> "PassageView":
        blocks = documents.page(selection_of(evaluations), Query({"document": key}))
        shown = (block for block in blocks if isinstance(block, Text | Card))
        return PassageView("".join(sentence_html(block, lambda _: None) for block in shown))

    def _repr_html_(self) -> str:
        return f"<style>{style_sheet()}</style>{self.body}"

    def save(self, path: str | PathLike[str]) -> Path:
        """Write a page that opens offline."""
        style = f"<style>{style_sheet()}{asset('report.css')}</style>"
        page = f'<!doctype html><meta charset="utf-8"><title>Passage</title>{style}{self.body}'
        write_output(Path(path), page.encode("utf-8", "replace"))
        return Path(path)
