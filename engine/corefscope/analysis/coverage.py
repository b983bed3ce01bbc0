"""Which documents a score rests on, where a run lacks some of the gold's."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corefscope.documents import Corpus, Run
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError, Notice, counted


class Shortfall(NamedTuple):
    """The documents that a run lacks, and its CoNLL F1 either way."""

    keys: tuple[str, ...]
    as_empty: float
    """On every document of the gold."""
    on_its_own: float
    """On the documents that it has."""


def documents_to_score(
    gold: Corpus, runs: Sequence[Run], scoring: Scoring
) -> tuple[Corpus, Scoring]:
    """The gold to score against, and `scoring` with what `auto` came to if any document lacks.

    One run alone is scored as the reference scorer would. Runs that are compared are not, since
    the one with more documents would win whatever its quality.
    """
    common = tuple(d for d in gold.documents if all(d.key in run.predictions for run in runs))
    wanted = len(runs) > 1 or any(run.declares_documents for run in runs)
    narrows = scoring.documents == "common" or (scoring.documents == "auto" and wanted)
    if len(common) == len(gold.documents) or not narrows:
        return gold, scoring
    if not common:
        names = " and ".join(run.name for run in runs)
        raise CorefscopeError(
            f"{names} have no document of {gold.label} in common, so they cannot be compared.",
            "--documents all scores what a run lacks as empty.",
        )
    return replace(gold, documents=common), replace(scoring, documents="common")


def run_notices(run: Run, lacking: Shortfall | None, whole: int, scored: int) -> Iterator[Notice]:
    """The run's own notices, with what its missing documents did to the score. That comes first."""
    if lacking is not None:
        number, example = len(lacking.keys), lacking.keys[0]
        if scored < whole:
            yield Notice(
                "documents_left_out",
                f"{run.name} lacks {number:,} of the {whole:,} documents. They are left out, and "
                f"{counted(scored, 'document')} scored. With them as empty, {run.name} would score "
                f"{100 * lacking.as_empty:.1f}.",
                number,
                example,
                flags="--documents all counts them.",
            )
        else:
            said = next((n.text for n in run.notices if n.code == "missing_documents"), None)
            said = said or f"{run.name} lacks {counted(number, 'document')}, scored as empty."
            yield Notice(
                "missing_documents",
                f"{said} On the {counted(whole - number, 'document')} that it has, its CoNLL F1 is "
                f"{100 * lacking.on_its_own:.2f}.",
                number,
                example,
                flags="--documents common scores only those.",
            )
    yield from (notice for notice in run.notices if notice.code != "missing_documents")
