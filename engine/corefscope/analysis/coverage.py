"""Which documents a score rests on, where a run lacks some or was trained on some."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from corefscope.documents import Corpus, Run
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError, Notice, counted


class Shortfall(NamedTuple):
    """The documents that a run lacks, and its scores with and without them."""

    keys: tuple[str, ...]
    as_empty: float
    """On every document of the gold."""
    on_its_own: float
    """On the documents that it has."""
    measure: str = "CoNLL F1"
    rule: str = ""
    """What scoring a document as empty means, where that is not plain. It starts with a space."""


def lacking(corpus: Corpus, run: Run) -> list[str]:
    """List the keys of the documents that a run has no output for."""
    return [key for key in corpus.by_key if key not in run.predictions]


def trained_on(corpus: Corpus, run: Run) -> set[str]:
    """The keys of the documents whose words the run is known to have been trained on."""
    return {document.key for document in corpus.documents if run.was_trained_on(document)}


def documents_to_score(
    gold: Corpus, runs: Sequence[Run], scoring: Scoring
) -> tuple[Corpus, Scoring]:
    """Choose the documents to score, and return them with the scoring options that say so.

    A document that a run lacks counts as empty, as in the reference scorer, unless the run declares
    its documents: leaving it out unasked would hide a crash.
    """
    choice, gone = scoring.documents, set()
    for run in runs:
        if "common" in choice or (run.declares_documents and choice != "all"):
            gone.update(lacking(gold, run))
    if gone and len(gone) == len(gold.documents):
        names = " and ".join(run.name for run in runs)
        raise CorefscopeError(
            f"{names} have no document of {gold.label} in common, so they cannot be compared.",
            "--documents all scores the documents that a run lacks as empty.",
        )
    if "unseen" in choice:
        gone.update(*(trained_on(gold, run) for run in runs))
    if not gone:
        return gold, scoring
    kept = tuple(document for document in gold.documents if document.key not in gone)
    if not kept:
        raise CorefscopeError(
            f"No document of {gold.label} is left once the training documents are taken out."
            " Score the runs on other documents."
        )
    resolved = replace(scoring, documents="common") if choice == "auto" else scoring
    return replace(gold, documents=kept), resolved


def run_notices(
    run: Run, shortfall: Shortfall | None, whole: Corpus, scored: Corpus
) -> Iterator[Notice]:
    """The run's own notices, after those on the documents that it lacks or was trained on."""
    total, size = len(whole.documents), len(scored.documents)
    if shortfall and lacking(scored, run):
        number = len(shortfall.keys)
        said = next((n.text for n in run.notices if n.code == "missing_documents"), None)
        said = said or f"{run.name} lacks {counted(number, 'document')}, scored as empty."
        yield Notice(
            "missing_documents",
            f"{said}{shortfall.rule} On the {counted(total - number, 'document')} that it has, its "
            f"{shortfall.measure} is {100 * shortfall.on_its_own:.2f}.",
            number,
            shortfall.keys[0],
            flags="--documents common scores only those.",
        )
    elif shortfall:
        yield Notice(
            "documents_left_out",
            f"{run.name} lacks {len(shortfall.keys):,} of the {total:,} documents. They are left"
            f" out, and {counted(size, 'document')} scored. If they were scored as empty,"
            f" {run.name} would score {100 * shortfall.as_empty:.1f}.{shortfall.rule}",
            len(shortfall.keys),
            shortfall.keys[0],
            flags="--documents all counts them.",
        )
    seen = trained_on(whole, run) & run.predictions.keys()
    if counted_in := [key for key in scored.by_key if key in seen]:
        share = f"{len(counted_in):,} of these {counted(size, 'document')}"
        text = f"{run.name} was trained on {share}: its scores are too high."
        flags = "--documents unseen leaves them out." * (len(counted_in) < size)
        yield Notice("trained_on_gold", text, len(counted_in), counted_in[0], flags=flags)
    elif seen:
        text = f"{run.name} was trained on {len(seen):,} of the {total:,} documents, left out."
        yield Notice("training_documents_left_out", text, len(seen), min(seen))
    yield from (notice for notice in run.notices if notice.code != "missing_documents")
