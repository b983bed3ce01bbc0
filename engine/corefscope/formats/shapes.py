"""Make mentions with gaps or empty nodes, and simplify them for formats that have neither."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

from corefscope.documents import Clustering, Document, EmptyNode, Mention, Span, clustering
from corefscope.formats.reading import Draft, NoticeKind, Tally, cite

ZERO = NoticeKind(
    "zero_mention",
    "zero mention",
    "this format cannot hold {}",
    "A .conllu file can hold them.",
    anyway="leaves them out",
)
DISCONTINUOUS = ZERO._replace(code="discontinuous_mention", noun="discontinuous mention")
UNPLACED = NoticeKind(
    "unplaced_mention",
    "mention",
    "cannot hold {} with no place in the text, so it would score higher than the run",
    anyway="leaves them out",
)


def runs(numbers: Iterable[int]) -> tuple[Span, ...]:
    """The stretches of consecutive numbers."""
    if not (ordered := sorted(set(numbers))):
        return ()
    if ordered[-1] - ordered[0] < len(ordered):
        return (Span(ordered[0], ordered[-1]),)
    edges = [edge for pair in pairwise(ordered) if pair[1] - pair[0] > 1 for edge in pair]
    return tuple(map(Span, [ordered[0], *edges[1::2]], [*edges[::2], ordered[-1]]))


def shaped(
    words: Iterable[int], nodes: Sequence[EmptyNode] = (), zero: EmptyNode | None = None
) -> Span:
    """Make the mention of these words and empty nodes: a plain span where one will do."""
    parts = runs(words)
    if len(parts) == 1 and not nodes:
        return parts[0]
    if not parts:
        return Mention(nodes[0].word, nodes[-1].word, (), tuple(nodes), zero or nodes[0])
    return Mention(parts[0].start, parts[-1].end, parts, tuple(nodes), zero)


def add_shaped(draft: Draft, mention: Span, entity: str) -> None:
    if isinstance(mention, Mention):
        draft.shaped.append((mention, entity))
    else:
        draft.mentions.append((mention.start, mention.end, entity))


def _written(span: Span) -> Span:
    """Without the empty nodes that it only covers."""
    if not isinstance(span, Mention) or span.zero or not span.nodes:
        return span
    return span.parts[0] if len(span.parts) == 1 else Mention(span.start, span.end, span.parts)


def ignore_empty_nodes(
    drafts: Sequence[Draft], gold: Iterable[Document], gold_mentions: Iterable[Span]
) -> None:
    """Drop the empty nodes from mentions, unless the gold has zeros or heads as CorefUD has."""
    if not any(draft.shaped for draft in drafts) or any(document.heads for document in gold):
        return
    if any(isinstance(mention, Mention) and mention.zero for mention in gold_mentions):
        return
    for draft in filter(lambda draft: draft.shaped, drafts):
        shapes, draft.shaped = draft.shaped, []
        for mention, entity in shapes:
            add_shaped(draft, _written(mention), entity)
        heads = {_written(span): head for span, head in draft.document.heads.items()}
        types = {_written(span): kind for span, kind in draft.document.named_entities.items()}
        draft.document = replace(draft.document, heads=heads, named_entities=types)


def plain_entities(document: Document, entities: Clustering, tally: Tally) -> Clustering:
    """Reduce mentions to plain spans, for a format that holds nothing else.

    What is left out is counted.
    """
    if not any(isinstance(span, Mention) for entity in entities for span in entity):
        return entities
    kept: list[list[Span]] = [[] for _ in entities]
    taken: set[Span] = set()
    for spans, entity in zip(kept, entities, strict=True):
        for span in map(_written, entity):
            if isinstance(span, Mention):
                notice_kind = UNPLACED if span.unplaced else ZERO if span.zero else DISCONTINUOUS
                tally.count(notice_kind, cite(document, *span))
            elif span not in taken:
                taken.add(span)
                spans.append(span)
    return clustering(kept)
