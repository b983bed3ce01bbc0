"""The JSON lines of e2e-coref: sentences of words, and clusters of word offsets."""

from collections.abc import Iterable, Iterator

from corefscope.documents import Document
from corefscope.formats.fields import encodable, layer_of, offsets, side_field, words_of
from corefscope.formats.reading import Draft, Reading
from corefscope.formats.records import Record


def read(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for record in records:
        place, fields = record
        name = side_field(record, reading, "clusters", "predicted_clusters")
        source = next((name for name in ("sentences", "tokens") if name in fields), None)
        words, starts = words_of(place, fields[source], source) if source else ((), (0,))
        unannotated = words and name not in fields and reading.side == "gold"
        listed = [] if unannotated else offsets(record, name, reading)
        genre = fields.get("genre")
        document = Document(
            place.key,
            words,
            starts,
            genre=encodable(genre) if isinstance(genre, str) else "",
            speakers=layer_of(fields.get("speakers"), len(words)),
        )
        mentions = [(start, end, entity) for (start, end), entity in listed]
        yield Draft(place, document, mentions, "exact" if words else "absent")
