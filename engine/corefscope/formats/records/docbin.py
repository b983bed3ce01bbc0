"""spaCy's DocBin, with an entity in each span group named `coref_clusters_N`."""

import re
import zlib
from collections.abc import Iterator
from typing import Any

from corefscope.documents import Document
from corefscope.formats import limits
from corefscope.formats.reading import (
    Draft,
    NoticeKind,
    Place,
    Reading,
    check_length,
    without_blanks,
)
from corefscope.formats.source import Source
from corefscope.problems import InputError

_GROUP = re.compile(r"coref_(head_)?clusters_(\d{1,9})")
HEADS_ONLY = NoticeKind(
    "heads_only",
    "document",
    "the mentions of {} are single head words, as spaCy's span resolver did not run",
    "--match head scores them.",
)
_CHUNK = 1 << 26


def recognises(data: bytes) -> bool:
    """Whether the data is a DocBin, which is a MessagePack map compressed by zlib."""
    try:
        return b"\xa5attrs" in zlib.decompressobj().decompress(data[:1000], 100)
    except zlib.error:
        return False


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    place = Place(source.name, None)
    try:
        _check_size(source)
        from spacy.tokens import DocBin
        from spacy.vocab import Vocab

        docs = DocBin(store_user_data=True).from_bytes(source.data)
        for tokens in docs.tokens:
            check_length(place, len(tokens))
        drafts = [_draft(doc, place, reading) for doc in docs.get_docs(Vocab())]
    except (InputError, MemoryError):
        raise
    except Exception as error:  # spaCy lets through whatever a damaged file causes.
        raise place.error(f"not a whole spaCy DocBin ({type(error).__name__}).") from None
    for draft in drafts:
        yield without_blanks(draft, reading)


def _check_size(source: Source) -> None:
    stream, waiting, size = zlib.decompressobj(), source.data, 0
    while waiting and not stream.eof:
        size += len(stream.decompress(waiting, _CHUNK))
        waiting = stream.unconsumed_tail
        limits.check_bytes(source.name, size, source.limit)


def _draft(doc: Any, place: Place, reading: Reading) -> Draft:
    groups = [match for name in doc.spans if (match := _GROUP.fullmatch(name))]
    if not (whole := [group for group in groups if not group[1]]) and groups:
        reading.count(HEADS_ONLY, groups[0][0])
    mentions = [
        (span.start, span.end - 1, group[2])
        for group in sorted(whole or groups, key=lambda group: int(group[2]))
        for span in doc.spans[group[0]]
    ]
    starts = (0, *(token.i for token in doc if token.i and token.is_sent_start))
    return Draft(place, Document("", tuple(token.text for token in doc), starts), mentions)
