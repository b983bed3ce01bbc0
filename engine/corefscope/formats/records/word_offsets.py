"""JSON whose offsets count words through the document: e2e-coref, wl-coref, Maverick, AllenNLP."""

from collections.abc import Iterable, Iterator

from corefscope.documents import Document
from corefscope.formats.reading import Draft, Listed, Reading
from corefscope.formats.records.fields import encodable, layer_of, offsets, starts_of_ids, words_of
from corefscope.formats.records.objects import Record
from corefscope.formats.records.sides import PREDICTED, side_field


def _mentions(record: Record, name: str, reading: Reading, *, excluded: bool) -> list[Listed]:
    if name not in record.fields and reading.side == "gold":
        return []
    listed = offsets(record, name, reading)
    return [(start, end - excluded, entity) for (start, end), entity in listed]


def read_e2e(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for record in records:
        place, fields = record
        source = next((name for name in ("sentences", "tokens") if name in fields), None)
        words, starts = words_of(place, fields[source], source) if source else ((), (0,))
        genre = fields.get("genre")
        document = Document(
            place.key,
            words,
            starts,
            genre=encodable(genre) if isinstance(genre, str) else "",
            speakers=layer_of(fields.get("speakers"), len(words)),
        )
        name = side_field(record, reading)
        yield Draft(place, document, _mentions(record, name, reading, excluded=False))


def read_wl_coref(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for record in records:
        place, fields = record
        words, starts = words_of(place, fields.get("cased_words"), "cased_words")
        if isinstance(ids := fields.get("sent_id"), list) and len(ids) == len(words):
            starts = starts_of_ids(ids)
        speakers = layer_of(fields.get("speaker"), len(words))
        # Its training files call the gold `clusters`, and its predict.py leaves them in place.
        name = side_field(record, reading, "span_clusters")
        mentions = _mentions(record, name, reading, excluded=True)
        yield Draft(place, Document(place.key, words, starts, speakers=speakers), mentions)


def read_maverick(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    return _read_flat(records, reading, "tokens", "clusters_token_offsets")


def read_allennlp(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    return _read_flat(records, reading, "document", PREDICTED)


def _read_flat(
    records: Iterable[Record], reading: Reading, text: str, predicted: str
) -> Iterator[Draft]:
    for record in records:
        place, fields = record
        words, starts = words_of(place, fields.get(text), text)
        mentions = _mentions(
            record, side_field(record, reading, predicted), reading, excluded=False
        )
        yield Draft(place, Document(place.key, words, starts), mentions)
