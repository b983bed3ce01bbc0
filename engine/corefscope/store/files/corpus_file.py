"""A corpus as a stored file."""

from collections.abc import Container
from itertools import chain
from pathlib import Path

from corefscope.documents import Choice, Clustering, Corpus, Document, Question, Span
from corefscope.documents.corpus import Original
from corefscope.formats.records.fields import encodable
from corefscope.store.files.entities import (
    check_mentions,
    decode_entities,
    decode_span,
    encode_entities,
    encode_span,
)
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
        "mentions": sum(len(spans) for document in documents for spans in _labelled(document)),
        "splits": dict(corpus.splits),
        "fingerprints": {document.key: document.fingerprint for document in documents},
    }
    return pack("corpus", header, map(_record, documents))


def _labelled(document: Document) -> Clustering:
    """The mentions that the header counts."""
    return (document.question.spans,) if document.question else document.entities


def _record(document: Document) -> Record:
    layers = {name: getattr(document, name) for name in _LAYERS}
    types, marked = document.named_entities.items(), set(chain(*document.entities))
    return {
        "key": document.key,
        "genre": document.genre,
        "words": document.words,
        "sentence_starts": document.sentence_starts,
        **encode_entities(document.entities, document.heads),
        **({"question": document.question} if document.question else {}),
        **({"language": document.language} if document.language else {}),
        **({"original": document.original._asdict()} if document.original else {}),
        "named_entities": [
            (*encode_span(span), label)
            for span, label in types
            if span in marked or type(span) is Span
        ],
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
        if len(documents) == len(header["fingerprints"]):
            check_mentions(header, map(_labelled, documents))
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
    entities, heads = decode_entities(record)
    if any(span.end >= len(words) for entity in entities for span in entity):
        raise ValueError(f"a mention lies outside {record['key']}")
    return Document(
        key=record["key"],
        words=words,
        sentence_starts=tuple(record["sentence_starts"]),
        entities=entities,
        genre=record["genre"],
        named_entities={decode_span(span): label for *span, label in record["named_entities"]},
        heads=heads,
        question=_question(record) if "question" in record else None,
        language=record.get("language", ""),
        original=_original(record),
        **layers,
    )


def _original(record: Record) -> Original | None:
    if not (stored := record.get("original")):
        return None
    text, bounds = stored["text"], tuple((start, stop) for start, stop in stored["bounds"])
    if [encodable(text[start:stop]) for start, stop in bounds] != record["words"]:
        raise ValueError(f"the words of {record['key']} are not those of its text")
    return Original(text, bounds)


def _question(record: Record) -> Question:
    *stored, (is_a, is_b) = record["question"]
    pronoun, a, b = spans = [Span(*span) for span in stored]
    if not all(0 <= start <= end < len(record["words"]) for start, end in spans):
        raise ValueError(f"a mention lies outside {record['key']}")
    return Question(pronoun, a, b, Choice(bool(is_a), bool(is_b)))
