"""The parts of an export that set two runs against each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from corefscope.analysis.compare.comparison import Comparison
from corefscope.analysis.compare.task_fit import PROXIES, TaskFit, TradeOff, Weights
from corefscope.analysis.evaluation import Evaluation
from corefscope.report.compare import tables, task_fit
from corefscope.report.compare.cards import limit_blocks
from corefscope.report.compare.charts import difference_chart
from corefscope.report.compare.evidence import telling_pronoun
from corefscope.report.compare.pair import Pair
from corefscope.report.compare.sections import documents, errors, links, result
from corefscope.report.compare.sections.parts import Sides
from corefscope.report.elements.names import abbreviations
from corefscope.report.elements.signing import Stamp
from corefscope.report.elements.tables import Table
from corefscope.report.pages.blocks import Block, Part, Text, folded, row, signed
from corefscope.report.pages.query import Query
from corefscope.report.viewer import Passage, View, excerpt_view

_NAME_IN_SHEET = 9
_TOPICS = {
    "What else differs": "settings",
    "Right entity by mention type": "types",
    "Right entity by distance to the antecedent": "distance",
    "By mention type": "links",
    "By distance to the antecedent": "link gaps",
    "Thesis findings": "thesis",
    "Shared errors": "shared",
    "Task fit": "task fit",
    "Difference in weighted F1": "weighted",
}
"""What a sheet's name has room for beside two runs. Other tables go by their last word."""


def comparisons(evaluations: Sequence[Evaluation]) -> list[Comparison]:
    """Compare the best run with each of the others, taking the earlier one as A.

    An oracle is in none.
    """
    real = [each for each in evaluations if not each.run.provenance.oracle]
    best = max(real, key=lambda each: each.conll_f1, default=None)
    return [
        Comparison(best, other) if real.index(best) < real.index(other) else Comparison(other, best)
        for other in real
        if best and other is not best
    ]


@dataclass(frozen=True)
class Pairs:
    """Builds the parts of an export that compare pairs of runs."""

    evaluations: Sequence[Evaluation]
    compared: Sequence[Comparison]
    weights: Weights
    slots: Mapping[Evaluation, int]
    """Empty where no chart is wanted."""

    def comparison_parts(self) -> Iterator[Part]:
        for comparison in self.compared:
            sides, query, verdict = self._sides(comparison), Query(whole=True), comparison.verdict
            shown = chain(
                result.details(sides, query),
                *(each.section(sides, query) for each in (errors, links, documents)),
            )
            blocks = [
                Text(verdict.figures),
                *limit_blocks(verdict.limits),
                *([Text(verdict.scope)] if verdict.scope else []),
                *self._for_a_file(shown, comparison),
            ]
            yield Part(verdict.headline, list(signed(blocks, _stamp(comparison))))

    def _for_a_file(self, blocks: Iterable[Block], comparison: Comparison) -> Iterator[Block]:
        """Yield the page's blocks, with each table named after its pair.

        The tables in a part repeat its charts, so they are folded.
        """
        for block in blocks:
            if isinstance(block, Table):
                yield self._named(block, comparison)
            elif isinstance(block, Part):
                inner = self._for_a_file(block.blocks, comparison)
                yield replace(
                    block, blocks=[folded(x) if isinstance(x, Table) else x for x in inner]
                )
            elif isinstance(block, Text) and block.kind == "answer":
                yield Part(block.text)
            else:
                yield block

    def task_parts(self) -> Iterator[Part]:
        paired = (side for each in self.compared for side in (each.a, each.b))
        fits = {evaluation: TaskFit(evaluation) for evaluation in (*self.evaluations, *paired)}
        weight, weighed, summaries = self.weights.weight, [], []
        for each in self.compared:
            found = {proxy: TradeOff(each, fits[each.a], fits[each.b], proxy) for proxy in PROXIES}
            weighed.append((found, self._pair(each)))
            summary = task_fit.trade_off_table(list(found.values()), self._pair(each), weight)
            summaries.append(self._named(summary, each))
        opening = f"What tasks take from coreference. {task_fit.PROXY_NOTE}"
        yield Part(blocks=summaries, note=opening)
        for proxy in PROXIES:
            task, why = task_fit.USES[proxy]
            table = task_fit.proxy_table([fits[each] for each in self.evaluations], proxy)
            if not self.slots:
                yield Part(task, [table], why)
                continue
            sides = [(e, *both) for e in self.compared for both in ((e.a, e.b), (e.b, e.a))]
            drawn = (
                _stamp(f[proxy].comparison).on(task_fit.trade_off_chart(f[proxy], p, weight))
                for f, p in weighed
            )
            blocks: list[Block] = [
                *(Text(task_fit.weight_sentence(f[proxy], p, weight)) for f, p in weighed),
                row(table, *drawn),
                *(
                    self._excerpt(each, passage)
                    for each, right, wrong in (sides if proxy == "pronouns" else ())
                    if (passage := telling_pronoun(fits[right], fits[wrong]))
                ),
            ]
            yield Part(task, blocks, why)
        if self.weights.of_metrics != Weights().of_metrics:
            yield from map(self._weighted, self.compared)

    def _weighted(self, comparison: Comparison) -> Part:
        weights, pair = self.weights.of_metrics, self._pair(comparison)
        found = comparison.weighted_f1(**weights)
        differences = tables.weighted_differences(comparison, weights, found)
        table = tables.difference_table(differences, pair, comparison.method)
        drawn = (
            [row(_stamp(comparison).on(difference_chart(differences, pair)))] if self.slots else []
        )
        return Part(
            "The metrics, weighted",
            [*drawn, folded(self._named(table, comparison))],
            comparison.verdict_on(found, "weighted F1").figures,
        )

    def _excerpt(self, comparison: Comparison, passage: Passage) -> View:
        pair, both = self._pair(comparison), (comparison.a, comparison.b)
        return excerpt_view(both, passage, slots=pair.slots, letters=pair.places)

    def _pair(self, comparison: Comparison) -> Pair:
        return self._sides(comparison).pair

    def _sides(self, comparison: Comparison) -> Sides:
        """In a report a run has one letter. Files keep A and B, so that all pairs read alike."""
        if not self.slots:
            return Sides.of(comparison)
        names = [each.run.name for each in self.evaluations]
        a, b = (names.index(side.run.name) for side in (comparison.a, comparison.b))
        slots = [self.slots[self.evaluations[at]] for at in (a, b)]
        return replace(Sides.of(comparison, slots), places=(a, b))

    def _named(self, table: Table, comparison: Comparison) -> Table:
        """Among sheets or files, a table has to say which runs it compares."""
        a, b, name = comparison.a.run.name, comparison.b.run.name, table.name or table.title
        table = _stamp(comparison).on(replace(table, title=f"{table.title} ({a} vs {b})"))
        if len(self.compared) == 1:
            return replace(table, name=f"A vs B, {name}")
        short = abbreviations([each.run.name for each in self.evaluations], _NAME_IN_SHEET)
        sheet = f"{short[a]} v {short[b]} {_TOPICS.get(name, name.split()[-1])}"
        return replace(table, name=f"{name}, {a} vs {b}", sheet=sheet)


def _stamp(comparison: Comparison) -> Stamp:
    """A pair may rest on more documents than all the runs of the export have in common."""
    return Stamp.of_runs([comparison.a, comparison.b])
