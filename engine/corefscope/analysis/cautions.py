"""Where a score would mislead."""

from collections.abc import Iterator

from corefscope.analysis.matched import is_corefud
from corefscope.documents import Corpus, Run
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
        text = f"{run.name} is an oracle, helped by the gold ({how}), not a system."
        yield Notice("oracle", text, example=how)
    trained_on = set(provenance.training_fingerprints)
    if trained_on and (seen := [d.key for d in gold.documents if d.fingerprint in trained_on]):
        share = f"{len(seen):,} of these {counted(len(gold.documents), 'document')}"
        text = f"{run.name} was trained on {share}: its scores are too high."
        yield Notice("trained_on_gold", text, len(seen), seen[0])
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
    """If there are too few to trust an interval."""
    if (number := len(gold.documents)) < FEW_DOCUMENTS:
        text = (
            f"With only {counted(number, 'document')}, intervals are rough and a small difference"
            " means little."
        )
        yield Notice("few_documents", text, number)
