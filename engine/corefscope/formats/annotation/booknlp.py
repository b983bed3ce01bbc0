"""BookNLP: mentions in `NAME.entities`, on the words of the `NAME.tokens` beside it."""

from collections.abc import Iterator

from corefscope.documents import Document
from corefscope.formats.columns.sheets import as_plain_columns
from corefscope.formats.reading import Draft, Place, Reading, check_length, shorten
from corefscope.formats.records.fields import starts_of_ids, whole_numbers
from corefscope.formats.source import Source

_ENTITIES, _TOKENS = "COREF\tstart_token\t", "paragraph_ID\tsentence_ID\t"


def recognises(opening: str) -> bool:
    return any(header in opening[:2000] for header in (_ENTITIES, _TOKENS))


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    given_tokens = _TOKENS in as_plain_columns(source).opening[:2000]
    tokens = source if given_tokens else source.beside(".tokens")
    entities = source.beside(".entities") if given_tokens else source
    words, sentences = list[str](), list[str]()
    for place, (id, sentence, word) in _rows(
        tokens, "token_ID_within_document", "sentence_ID", "word"
    ):
        if whole_numbers([id], 1) != [len(words)]:
            raise place.error(f"word {shorten(id)} is out of order: a row is missing or repeated.")
        words.append(word)
        sentences.append(sentence)
        check_length(place, len(words))
    mentions = []
    for place, (entity, *offsets, text) in _rows(
        entities, "COREF", "start_token", "end_token", "text"
    ):
        start, end = whole_numbers(offsets, 2) or (0, -1)
        if 0 <= start <= end and "".join(words[start : end + 1]).replace(" ", "") == "".join(
            text.split(" ")
        ):
            mentions.append((start, end, f"alone at {start}-{end}" if entity == "-1" else entity))
        else:
            cause = f"has “{shorten(text)}”, which is not at those words of {tokens.name}"
            reading.broken(place, entity, cause)
    document = Document("", tuple(words), starts_of_ids(sentences))
    yield Draft(Place(entities.name, 1), document, mentions)


def _rows(source: Source, *names: str) -> Iterator[tuple[Place, list[str]]]:
    """The named cells of each row under the header."""
    columns: list[int] = []
    for number, line in as_plain_columns(source).lines():
        place, cells = Place(source.name, number), line.split("\t")
        if set(cells).issuperset(names):
            columns = list(map(cells.index, names))
        elif columns and len(cells) > max(columns):
            yield place, [cells[column] for column in columns]
        elif columns and line[0] not in "#`":
            raise place.error("the row lacks columns: it is damaged, or the file is cut off.")
    if not columns:
        raise Place(source.name, None).error(f"no header names the columns {', '.join(names)}.")
