"""Oracles: replace the detector or the linker with right answers (Wu and Gardner, section 3)."""

from collections.abc import Iterable, Sequence, Set
from typing import Literal

from corefscope.documents import Candidate, Clustering, Span, clustering, without_singletons

Fix = Literal["precision", "recall", "both", "semi-precision"]


def oracle_candidates(candidates: Sequence[Candidate], gold: Set[Span], fix: Fix) -> set[Span]:
    """The detector's spans after a fix. A span that is added may be wide, and may cross others.

    `semi-precision` removes only as many of the best-scored extra spans as `recall` adds.
    """
    spans = {candidate.span for candidate in candidates}
    if fix == "semi-precision":
        best_first = sorted(candidates, key=lambda candidate: -candidate.mention_score)
        extra = list(dict.fromkeys(c.span for c in best_first if c.span not in gold))
        return spans.difference(extra[: len(gold - spans)])
    if fix != "recall":
        spans.intersection_update(gold)
    if fix != "precision":
        spans.update(gold)
    return spans


def oracle_links(spans: Iterable[Span], gold: Clustering) -> Clustering:
    """The entities of a linker that is right about every candidate, however far back it must go."""
    candidates = set(spans)
    return without_singletons(clustering(candidates.intersection(entity) for entity in gold))
