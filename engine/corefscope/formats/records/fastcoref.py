"""fastcoref and LingMess: a text, and offsets that count its characters, or else its words."""

from collections.abc import Iterable, Iterator
from typing import Any

from corefscope.documents import Document
from corefscope.formats.character_offsets import cut_into_words
from corefscope.formats.reading import Draft, Reading
from corefscope.formats.records.fields import encodable, listed, words_of
from corefscope.formats.records.links import links_of
from corefscope.formats.records.objects import Record
from corefscope.formats.records.sides import GOLD, PREDICTED, side_field
from corefscope.formats.records.word_offsets import read_e2e

_STRINGS = "clusters_strings"


def fits(fields: dict[str, Any]) -> bool:
    """Whether a record is in this format. fastcoref writes `clusters`; a file of one's own may well
    repeat the text.
    """
    telling = fields.keys() & {"text", GOLD, PREDICTED, "sentences", "tokens"}
    return _STRINGS in fields or telling == {"text", GOLD}


def read(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    drafts, unconfirmed = list[Draft](), list[Draft]()
    in_words: list[tuple[Draft, Record]] = []
    for record in records:
        place, fields = record
        if "tokens" in fields and _STRINGS not in fields:  # As LingMess's own repository writes.
            drafts += read_e2e([record], reading)
            continue
        name = side_field(record, reading)
        mentions = listed(record, name, reading, end_excluded=True)
        if isinstance(text := fields.get("text"), str):
            strings = _strings(fields.get(_STRINGS)) if name == GOLD else {}
            links, text = links_of(record, reading, end_excluded=True), encodable(text)
            drafts.append(cut_into_words(place, text, mentions, reading, strings, links=links))
        else:
            drafts.append(
                Draft(place, Document(place.key, *words_of(place, text, "text")), mentions)
            )
            unconfirmed += [] if _STRINGS in fields else drafts[-1:]
            in_words.append((drafts[-1], record))
    # Maverick's evaluation writes the same fields, but includes the end, as one word shows: [3, 3].
    if any(start == end + 1 for draft in unconfirmed for start, end, _ in draft.mentions):
        for draft in unconfirmed:
            draft.mentions = [(start, end + 1, entity) for start, end, entity in draft.mentions]
            draft.format = "maverick"
    for draft, record in in_words:
        draft.links = links_of(record, reading, end_excluded=draft.format != "maverick")
    return iter(drafts)


def _strings(value: Any) -> dict[str, set[str]]:
    """What the system itself says that its mentions are, by entity."""
    entities = value if isinstance(value, list) else []
    return {
        str(entity): {encodable(text) for text in texts if isinstance(text, str)}
        for entity, texts in enumerate(entities)
        if isinstance(texts, list)
    }
