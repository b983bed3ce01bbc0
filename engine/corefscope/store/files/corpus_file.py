"""A corpus as a stored file."""

from collections.abc import Container
from pathlib import Path

from corefscope.documents import Clustering, Corpus, Document, Span, clustering
from corefscope.store.files.envelope import (
    Record,
    decode_notices,
    encode_notices,
    pack,
    reading,
    unpack,
)

_LAYERS = ("speakers", "tags", "universal_tags", "tree_bits", "governors", "relations")


def encode_corpus(corpus: Corpus) -> bytes:
    documents = corpus.documents
    header = {
        "name": corpus.name,
        "format": corpus.format,
        "conventions": corpus.conventions,
        "credit": corpus.credit,
        **({"origin": corpus.origin} if corpus.origin else {}),
        **encode_notices(corpus.notices),
        "words": sum(len(document.words) for document in documents),
        "mentions": sum(len(entity) for document in documents for entity in document.entities),
        "splits": dict(corpus.splits),
        "fingerprints": {document.key: document.fingerprint for document in documents},
    }
    return pack("corpus", header, map(_record, documents))


def _record(document: Document) -> Record:
    layers = {name: getattr(document, name) for name in _LAYERS}
    return {
        "key": document.key,
        "genre": document.genre,
        "words": document.words,
        "sentence_starts": document.sentence_starts,
        "entities": document.entities,
        "named_entities": [(*span, label) for span, label in document.named_entities.items()],
        **{name: layer for name, layer in layers.items() if layer is not None},
    }


def read_corpus_file(path: Path, keys: Container[str] | None = None) -> Corpus:
    """The corpus, with all of its documents or those in `keys`."""
    with reading(path, "corpus"):
        header, records = unpack(path, "corpus", keys)
        documents = tuple(map(_document, records.values()))
        for document in documents:
            if document.fingerprint != header["fingerprints"][document.key]:
                raise ValueError(f"the words of {document.key} have changed")
        return Corpus(
            name=header["name"],
            documents=documents,
            splits={split: tuple(members) for split, members in header["splits"].items()},
            format=header["format"],
            conventions=header["conventions"],
            credit=header["credit"],
            origin=header.get("origin", ""),
            notices=decode_notices(header),
        )


def _document(record: Record) -> Document:
    words = tuple(record["words"])
    layers: Record = {name: tuple(record[name]) for name in _LAYERS if name in record}
    if any(len(layer) != len(words) for layer in layers.values()):
        raise ValueError(f"a layer of {record['key']} does not have one value for each word")
    entities = decode_entities(record)
    if any(span.end >= len(words) for entity in entities for span in entity):
        raise ValueError(f"a mention lies outside {record['key']}")
    return Document(
        key=record["key"],
        words=words,
        sentence_starts=tuple(record["sentence_starts"]),
        entities=entities,
        genre=record["genre"],
        named_entities={Span(start, end): label for start, end, label in record["named_entities"]},
        **layers,
    )


def decode_entities(record: Record) -> Clustering:
    entities = clustering(record["entities"])
    spans = [span for entity in entities for span in entity]
    if not all(type(start) is type(end) is int and 0 <= start <= end for start, end in spans):
        raise ValueError(f"a mention of {record['key']} is not a span")
    if len(set(spans)) < len(spans):
        raise ValueError(f"{record['key']} has a span twice")
    return entities
