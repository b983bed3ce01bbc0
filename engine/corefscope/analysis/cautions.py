"""Where a score would mislead."""

from collections.abc import Iterator

from corefscope.documents import Corpus, Run
from corefscope.problems import counted

FEW_DOCUMENTS = 20

_CONVENTIONS = {
    "ontonotes": "OntoNotes's conventions (no singletons, no predicatives)",
    "gum": "GUM's conventions (every referring phrase, singletons and predicatives too)",
    "litbank": "LitBank's conventions (six entity types only)",
}


def cautions(gold: Corpus, run: Run) -> Iterator[str]:
    provenance = run.provenance
    if provenance.oracle:
        yield f"{run.name} is an oracle, helped by the gold ({provenance.oracle}), not a system."
    trained_on = set(provenance.training_fingerprints)
    if trained_on and (seen := sum(doc.fingerprint in trained_on for doc in gold.documents)):
        documents = counted(len(gold.documents), "document")
        yield f"{run.name} was trained on {seen:,} of these {documents}: its scores are too high."
    learnt, marked = provenance.training_conventions, gold.conventions
    if learnt and marked and learnt != marked:
        yield (
            f"{run.name} was trained under {_CONVENTIONS.get(learnt, learnt)}, but {gold.label}"
            f" follows {_CONVENTIONS.get(marked, marked)}. A correct chain can look like an extra"
            " or a missing entity."
        )
    if gold.format == "corefud" and not gold.conventions:  # The fetched corpora are not its data.
        yield (
            "Spans are matched exactly. The CorefUD shared task's official score matches by head,"
            " and is usually higher."
        )


def few_documents_note(gold: Corpus) -> str:
    """Empty where there are enough documents to trust an interval."""
    if len(gold.documents) >= FEW_DOCUMENTS:
        return ""
    return (
        f"With only {counted(len(gold.documents), 'document')}, intervals are rough and a small"
        " difference means little."
    )
