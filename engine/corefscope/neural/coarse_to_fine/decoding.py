"""Step 5: from each candidate's chosen link to entities."""

from collections.abc import Sequence

from corefscope.documents import Candidate, Clustering, Span, clustering


def decide(best: Sequence[Candidate], link_bias: float = 0.0) -> tuple[Candidate, ...]:
    """Keeps each best antecedent that, with the bias, beats the dummy's score of 0."""
    return tuple(
        Candidate(span, mention, other if score + link_bias > 0 else -1, score + link_bias)
        if other >= 0
        else Candidate(span, mention, -1, 0.0)
        for span, mention, other, score in best
    )


def entities_of(candidates: Sequence[Candidate]) -> Clustering:
    """Join linked candidates into entities.

    If two spans of subtokens cover the same words, they stay in the entity that was formed first.
    """
    roots: list[int] = []
    chains: dict[int, list[Span]] = {}
    for index, (span, _, antecedent, _) in enumerate(candidates):
        roots.append(index if antecedent < 0 else roots[antecedent])
        if antecedent >= 0:
            chains.setdefault(roots[index], [candidates[roots[index]].span]).append(span)

    taken: set[Span] = set()
    entities = []
    for chain in chains.values():
        if len(own := set(chain) - taken) > 1:
            entities.append(own)
            taken |= own
    return clustering(entities)
