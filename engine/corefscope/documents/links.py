"""The antecedent that a system chose for a mention, and the others that it weighed."""

from collections.abc import Mapping
from typing import NamedTuple

from corefscope.documents.mentions import Clustering, Span, clustering


class Link(NamedTuple):
    """A system's choice of antecedent for one mention."""

    antecedent: Span | None
    """None is the answer "no antecedent"."""
    probability: float | None = None
    """That this answer is right: that the two mentions are in one entity, or that there is no
    antecedent. Several antecedents can be right at once, so a mention's need not add up to 1."""
    score: float | None = None
    """The system's raw score. Higher is surer, on a scale of the system's own."""
    alternatives: tuple["Link", ...] = ()
    """For the chosen answer: the others that were weighed, best first."""


Links = Mapping[Span, Link]
"""The chosen answer for each span that a system considered, which need not be in an entity."""


def sure_links(entities: Clustering, links: Links, least: float) -> tuple[Clustering, Links]:
    """Cut the links whose probability is under `least`, and split their entities there.

    A cut link stays as an alternative. A mention that is left alone is no longer a mention.
    """
    cut = {
        span: _without_antecedent(link)
        for span, link in links.items()
        if link.antecedent and link.probability is not None and link.probability < least
    }
    kept = {**links, **cut}
    pieces: list[tuple[Span, ...] | list[Span]] = []
    for entity in entities:
        if cut.keys().isdisjoint(entity):
            pieces.append(entity)
            continue
        piece_of = {span: [span] for span in entity}
        # Mentions that no link brought together, as those joined by name, stay together.
        unlinked = [span for span in entity if not (span in links and links[span].antecedent)]
        for span in entity:
            antecedent = kept[span].antecedent if span in kept else None
            antecedent = antecedent or (None if span in cut else unlinked[0])
            own, other = piece_of[span], piece_of.get(antecedent or span)
            if other and other is not own:
                other += own
                piece_of.update(dict.fromkeys(own, other))
        pieces += [piece for span, piece in piece_of.items() if piece[0] == span and piece[1:]]
    return clustering(pieces), kept


def _without_antecedent(link: Link) -> Link:
    none = next((other for other in link.alternatives if not other.antecedent), Link(None))
    others = (other for other in link.alternatives if other.antecedent)
    return none._replace(alternatives=(link._replace(alternatives=()), *others))
