"""Warnings for the cases in which a score would mislead."""

from collections.abc import Iterator

from corefscope.analysis.matched import is_corefud
from corefscope.documents import Corpus, Run
from corefscope.metrics.significance import FEWEST_TO_TELL
from corefscope.options import DEFAULT_SCORING, Scoring
from corefscope.problems import Notice, counted

FEW_DOCUMENTS = 20

_CONVENTIONS = {
    "ontonotes": "OntoNotes's conventions (no singletons, no predicatives)",
    "gum": "GUM's conventions (every referring phrase, singletons and predicatives too)",
    "litbank": "LitBank's conventions (six entity types only)",
}


def cautions(gold: Corpus, run: Run, scoring: Scoring = DEFAULT_SCORING) -> Iterator[Notice]:
    provenance = run.provenance
    if how := provenance.oracle:
        text = f"{run.name} is an oracle, helped by the gold ({how}), not a real system."
        yield Notice("oracle", text, example=how)
    learnt, marked = provenance.training_conventions, gold.conventions
    if learnt and marked and learnt != marked:
        yield Notice(
            "other_conventions",
            f"{run.name} was trained under {_CONVENTIONS.get(learnt, learnt)}, but {gold.label}"
            f" follows {_CONVENTIONS.get(marked, marked)}. A correct chain can look like an extra"
            " or a missing entity.",
            example=learnt,
        )
    if is_corefud(gold) and scoring.match == "exact":
        yield Notice(
            "exact_match",
            "Spans are matched exactly. The CorefUD shared task's official score matches by head,"
            " and is usually higher.",
            flags="Use --match head --singletons drop.",
        )


def few_documents(gold: Corpus) -> Iterator[Notice]:
    """Warn if there are too few documents to tell small differences from chance."""
    if (number := len(gold.documents)) < FEW_DOCUMENTS:
        effect = (
            "intervals are wide" if number >= FEWEST_TO_TELL else "there is no interval or test"
        )
        text = f"With only {counted(number, 'document')}, {effect}."
        yield Notice("few_documents", text, number)
