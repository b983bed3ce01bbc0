"""Decide what `auto` means for the match and the singleton policy. The gold alone decides.

If a run had a say, its score would depend on its company, and one more correct singleton could
lower it.
"""

from collections.abc import Iterable
from dataclasses import replace

from corefscope.documents import Clustering, Corpus
from corefscope.options import Scoring

# Corpora that annotate singletons have them in over half of their entities; slips stay far below.
_LEAST_SINGLETON_SHARE = 0.05


def has_singletons(clusterings: Iterable[Clustering]) -> bool:
    """Whether over 5% of the entities have one mention."""
    sizes = [len(entity) for entities in clusterings for entity in entities]
    return sizes.count(1) > _LEAST_SINGLETON_SHARE * len(sizes)


def annotates_singletons(corpus: Corpus) -> bool:
    return has_singletons(document.entities for document in corpus.documents)


def names_heads(gold: Corpus) -> bool:
    """Whether it is in CorefUD's format and names its mentions' heads, as shared task data does."""
    return gold.format == "corefud" and any(document.heads for document in gold.documents)


def resolved(gold: Corpus, scoring: Scoring) -> tuple[Scoring, str]:
    """Replace `auto` with a definite match and singleton policy, and explain the policy in a
    sentence.
    """
    shared_task = names_heads(gold)
    if scoring.match == "auto":
        scoring = replace(scoring, match="head" if shared_task else "exact")
    if scoring.singletons != "auto":
        done = "kept" if scoring.singletons == "keep" else "dropped"
        return scoring, f"Singletons were {done}, as asked."
    if not shared_task and annotates_singletons(gold):
        return replace(scoring, singletons="keep"), "Singletons were kept: the gold annotates them."
    why = ", as in the CorefUD shared task" if shared_task else ": the gold does not annotate them"
    return replace(scoring, singletons="drop"), f"Singletons were dropped{why}."
