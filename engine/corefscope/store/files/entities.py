"""Entities as stored corpora and runs hold them.

A mention is `[start, end]`. A `Mention` has a third item: an object with
whichever of `parts`, `nodes`, `zero` and `unplaced` it has.
"""

from collections.abc import Iterable, Mapping
from typing import Any

from corefscope.documents import Clustering, EmptyNode, Mention, Span, clustering
from corefscope.store.files.envelope import Record


def encode_entities(
    entities: Clustering, heads: Mapping[Span, int], *, with_text: bool = True
) -> Record:
    """Encode entities for a stored file.

    Without `with_text`, empty nodes lose their forms, which are words of the corpus.
    """
    record: Record = {
        "entities": [[encode_span(span, with_text) for span in entity] for entity in entities]
    }
    if heads:
        record["heads"] = [heads.get(span) for entity in entities for span in entity]
    return record


def decode_entities(record: Record) -> tuple[Clustering, dict[Span, int]]:
    """The entities and their heads."""
    listed = [list(map(decode_span, entity)) for entity in record["entities"]]
    spans = [span for entity in listed for span in entity]
    if not all(type(start) is type(end) is int and 0 <= start <= end for start, end in spans):
        raise ValueError(f"a mention of {record['key']} is not a span")
    if len(set(spans)) < len(spans):
        raise ValueError(f"{record['key']} has a span twice")
    pairs = zip(spans, record["heads"], strict=True) if "heads" in record else ()
    heads = {span: head for span, head in pairs if head is not None}
    if not all(span.start <= head <= span.end for span, head in heads.items()):
        raise ValueError(f"a head in {record['key']} lies outside its mention")
    return clustering(listed), heads


def check_mentions(header: Record, clusterings: Iterable[Clustering]) -> None:
    found = sum(len(entity) for entities in clusterings for entity in entities)
    if found != header["mentions"]:
        raise ValueError(f"it lists {header['mentions']:,} mentions, and holds {found:,}")


def encode_span(span: Span, with_text: bool = True) -> tuple[Any, ...]:
    if not isinstance(span, Mention):
        return span
    more = {
        "parts": span.parts,
        "nodes": [_encode_node(node, with_text) for node in span.nodes],
        "zero": span.zero and _encode_node(span.zero, with_text),
        "unplaced": span.unplaced,
    }
    return (*span, {name: value for name, value in more.items() if value})


def decode_span(stored: list[Any]) -> Span:
    if len(stored) == 2:
        return Span(*stored)
    start, end, more = stored
    return Mention(
        start,
        end,
        tuple(Span(*part) for part in more.get("parts", ())),
        tuple(map(_decode_node, more.get("nodes", ()))),
        _decode_node(more["zero"]) if "zero" in more else None,
        more.get("unplaced", 0),
    )


def _encode_node(node: EmptyNode, with_text: bool) -> list[Any]:
    dependencies = [
        (governor if isinstance(governor, int) else _encode_node(governor, with_text), relation)
        for governor, relation in node.dependencies
    ]
    return [node.word, node.follows, node.number, node.form if with_text else "", dependencies]


def _decode_node(stored: list[Any]) -> EmptyNode:
    word, follows, number, form, listed = stored
    dependencies = tuple(
        (governor if isinstance(governor, int) else _decode_node(governor), relation)
        for governor, relation in listed
    )
    return EmptyNode(word, follows, number, form, dependencies)
