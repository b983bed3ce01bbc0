"""A run on every dataset of a ranking. A single corpus is a suite of one dataset."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from corefscope.analysis.challenge.versions import by_passage
from corefscope.analysis.errors.rows import ErrorRow
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import Evaluation, evaluate_runs
from corefscope.analysis.ranking.tallies import Codes, RunTally, code_of, tally, type_counts
from corefscope.documents import Corpus, Run, fingerprint
from corefscope.formats.reading import some
from corefscope.metrics import Score, scores
from corefscope.metrics.overlaps import Floats
from corefscope.options import Scoring
from corefscope.problems import Notice, counted

Suite = Mapping[str, tuple[Corpus, Sequence[Run]]]
"""Each dataset's gold, with the runs that have it. A run has one name on all of them."""


@dataclass(frozen=True, eq=False)
class SuiteRun:
    """One run, evaluated on each dataset of a suite."""

    name: str
    evaluations: Mapping[str, Evaluation]
    """By dataset. On one that the run lacks, the run is evaluated as empty."""

    @cached_property
    def lacks(self) -> list[str]:
        return [name for name, each in self.evaluations.items() if not each.run.predictions]

    @cached_property
    def tallies(self) -> dict[str, RunTally]:
        return {name: tally(each) for name, each in self.evaluations.items()}

    @cached_property
    def units(self) -> list[Floats]:
        """Each dataset's counts, with a row for each document or each passage's versions."""
        return [
            by_passage(e.gold, self.tallies[name].counts) for name, e in self.evaluations.items()
        ]

    @cached_property
    def by_dataset(self) -> dict[str, dict[str, Score]]:
        return {name: scores(each.counts.sum(axis=0)) for name, each in self.tallies.items()}

    @cached_property
    def scores(self) -> dict[str, Score]:
        """The mean over the datasets, of each metric that all of them have."""
        parts = list(self.by_dataset.values())
        return {
            metric: Score(*np.mean([part[metric] for part in parts], axis=0))
            for metric in parts[0]
            if all(metric in part for part in parts)
        }

    @property
    def conll_f1(self) -> float:
        return float(self.scores["conll"].f1)

    @cached_property
    def errors(self) -> Codes:
        return np.concatenate([self.errors_on(name) for name in self.tallies])

    @cached_property
    def error_counts(self) -> dict[ErrorType, int]:
        return type_counts(self.errors)

    def newly_wrong(self, earlier: "SuiteRun") -> Codes:
        """Give this run's errors on mentions that the earlier run had entirely right."""
        found = []
        for name, own in self.tallies.items():
            before = earlier.tallies[name]
            troubled = np.isin(own.mentions, np.concatenate([before.mentions, before.unmatched]))
            found.append(np.delete(self.errors_on(name), own.owners[troubled]))
        return np.concatenate(found)

    @property
    def notices(self) -> Iterator[Notice]:
        if self.lacks:
            number = f"{len(self.lacks):,} of {counted(len(self.evaluations), 'dataset')}"
            text = f"{self.name} lacks {number}, counted as 0: {some(self.lacks, 50)}."
            yield Notice("missing_datasets", text, len(self.lacks), self.lacks[0])
        datasets: dict[Notice, list[str]] = {}
        for name, each in self.evaluations.items():
            for notice in each.gold.notices if name in self.lacks else each.notices:
                datasets.setdefault(notice, []).append(name)
        for notice, names in datasets.items():
            everywhere = len(names) == len(self.evaluations) or notice.code == "skipped_files"
            if everywhere or all(name in notice.text for name in names):
                yield notice
            else:
                yield replace(notice, text=f"{some(names, 3)}: {notice.text}")

    def errors_on(self, dataset: str) -> Codes:
        """Give the codes of this run's errors on a dataset.

        Keys may repeat between datasets, so the dataset is part of the code.
        """
        return self.tallies[dataset].errors ^ code_of(dataset)


def evaluate_on_suite(suite: Suite, names: Sequence[str], asked: Scoring) -> list[SuiteRun]:
    """The named runs, evaluated together on each dataset."""
    evaluations: dict[str, dict[str, Evaluation]] = {name: {} for name in names}
    for dataset, (gold, runs) in suite.items():
        scoring, syntax = asked, None
        evaluated = []
        if present := [run for run in runs if run.name in evaluations]:
            evaluated = evaluate_runs(gold=gold, systems=present, scoring=scoring)
            gold, scoring, syntax = evaluated[0].gold, evaluated[0].scoring, evaluated[0].syntax
        if absent := evaluations.keys() - {run.name for run in present}:
            silent, scoring = [Run(name, {}) for name in absent], replace(scoring, documents="all")
            evaluated += evaluate_runs(gold=gold, systems=silent, scoring=scoring, syntax=syntax)
        for each in evaluated:
            evaluations[each.run.name][dataset] = each
    return [SuiteRun(name, own) for name, own in evaluations.items()]


def suite_signature(evaluations: Iterable[Evaluation], scoring: Scoring) -> str:
    """Make the signature of a suite, from one evaluation on each of its datasets."""
    parts = sorted(
        f"{each.singletons}{each.gold.fingerprint}{each.scoring.match.replace('exact', '')}"
        for each in evaluations
    )
    return scoring.signature(datasets=str(len(parts)), gold=fingerprint(parts))


def locate(suite_runs: Sequence[SuiteRun], errors: Codes) -> dict[str, list[tuple[SuiteRun, int]]]:
    """Find the first run that makes each error, and the error's row there.

    The result is by dataset, in the order of the documents.
    """
    found: dict[str, list[tuple[int, int, SuiteRun]]] = {}
    for suite_run in suite_runs:
        for dataset, own in suite_run.tallies.items():
            places = np.flatnonzero(np.isin(suite_run.errors_on(dataset), errors)).tolist()
            found.setdefault(dataset, []).extend((own.documents[i], i, suite_run) for i in places)
        errors = np.setdiff1d(errors, suite_run.errors)
    return {
        dataset: [(suite_run, i) for _, i, suite_run in sorted(places, key=lambda p: p[0])]
        for dataset, places in found.items()
        if places
    }


def error_row(suite_run: SuiteRun, dataset: str, place: int) -> ErrorRow:
    """Give the row of one error, analysing only its document."""
    evaluation, documents = suite_run.evaluations[dataset], suite_run.tallies[dataset].documents
    rows = evaluation.document_errors(evaluation.gold.documents[documents[place]].key)
    return rows[place - int(np.searchsorted(documents, documents[place]))]
