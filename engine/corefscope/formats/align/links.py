"""Keeping a system's links in step with its mentions, as those move to the gold's words."""

from collections.abc import Callable

from corefscope.documents import Clustering, Document, Link, Links, Span
from corefscope.formats.reading import NoticeKind, Place, Reading, cite

STRAY = NoticeKind("stray_link", "link", "left out {} whose two mentions are not in one entity")


def moved_links(links: Links, move: Callable[[Span], Span | None]) -> Links:
    """The links with each span moved. One that leads to a span with no new place is left out."""

    def moved(link: Link) -> Link | None:
        antecedent = link.antecedent and move(link.antecedent)
        if link.antecedent and not antecedent:
            return None
        others = tuple(filter(None, map(moved, link.alternatives)))
        return Link(antecedent, link.probability, link.score, others)

    pairs = ((move(span), moved(link)) for span, link in links.items())
    return {span: link for span, link in pairs if span and link}


def links_within(links: Links, length: int, place: Place, reading: Reading) -> Links:
    """Check that no link reaches past the end of a document of `length` units."""

    def inside(span: Span) -> Span | None:
        if span.end < length:
            return span
        cause = (
            f"a link has the span {span.start} to {span.end}, but the last offset is {length - 1}"
        )
        reading.broken(place, "", cause)
        return None

    return moved_links(links, inside)


def agreeing_links(links: Links, entities: Clustering, gold: Document, reading: Reading) -> Links:
    """Leave out the links that contradict the entities, which are what is scored."""
    if not links:
        return links
    owner = {span: number for number, entity in enumerate(entities) for span in entity}
    kept = {}
    for span, link in links.items():
        antecedent = link.antecedent
        if not antecedent or (antecedent != span and owner.get(span, -1) == owner.get(antecedent)):
            kept[span] = link
        else:
            reading.count(STRAY, cite(gold, *span))
    return kept
