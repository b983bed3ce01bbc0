"""JSON whose offsets count words within a sentence: CoreNLP, PreCo, Hugging Face's OntoNotes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, groupby
from typing import Any

from corefscope.documents import Document
from corefscope.formats.columns.ptb import parse_trees
from corefscope.formats.reading import Draft, Listed, Place, Reading, without_blanks
from corefscope.formats.records.fields import (
    encodable,
    layer_of,
    list_of,
    offsets,
    show,
    whole_numbers,
    words_of,
)
from corefscope.formats.records.objects import Record
from corefscope.problems import InputError, counted


class Sentences:
    """Collects a document's mentions, each given within its sentence."""

    def __init__(self, place: Place, sentences: Sequence[Any], name: str, reading: Reading) -> None:
        sentences = list_of(place, sentences, list, name)
        self.words, self.starts = words_of(place, sentences, name)
        self.mentions: list[Listed] = []
        self._bounds = list(accumulate(map(len, sentences), initial=0))
        self._place = place
        self._reading = reading

    def add(self, sentence: int, start: int, end: int, entity: str) -> None:
        """Add a mention. All offsets count from 0, and the end is included."""
        if not 0 <= sentence < len(self._bounds) - 1:
            sentences = counted(len(self._bounds) - 1, "sentence")
            where = f"in sentence {sentence}, counting from 0"
            cause = f"has a mention ({where}) that is outside the {sentences}"
            self._reading.broken(self._place, entity, cause)
            return
        first, stop = self._bounds[sentence : sentence + 2]
        if self._reading.within(
            self._place, (start, end, entity), stop - first, of=f" of sentence {sentence + 1}"
        ):
            self.mentions.append((first + start, first + end, entity))

    def draft(self, **layers: Any) -> Draft:
        document = Document(self._place.key, self.words, self.starts, **layers)
        return Draft(self._place, document, self.mentions)


def has_rows(fields: dict[str, Any]) -> bool:
    """Whether each sentence is an object."""
    return isinstance(rows := fields.get("sentences"), list) and dict in map(type, rows[:1])


def is_corenlp(fields: dict[str, Any]) -> bool:
    return "corefs" in fields or (has_rows(fields) and "tokens" in fields["sentences"][0])


def read_preco(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for record in records:
        text = Sentences(record.place, record.fields.get("sentences", []), "sentences", reading)
        for (sentence, start, stop), entity in offsets(record, "mention_clusters", reading, 3):
            text.add(sentence, start, stop - 1, entity)
        yield without_blanks(text.draft(), reading)


def read_hugging_face(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for place, fields in records:
        rows = list_of(place, fields.get("sentences"), dict, "sentences")
        for part, group in groupby(rows, lambda row: row.get("part_id") or 0):
            key = place.key and f"{place.key}_{encodable(str(part))}"
            yield _part(place._replace(key=key), list(group), reading)


def _part(place: Place, rows: list[dict[str, Any]], reading: Reading) -> Draft:
    text = Sentences(place, [row.get("words") for row in rows], "words", reading)
    for sentence, row in enumerate(rows):
        for span in list_of(place, row.get("coref_spans"), list, "coref_spans"):
            if numbers := whole_numbers(span, 3):
                text.add(sentence, numbers[1], numbers[2], str(numbers[0]))
            else:
                reading.broken(place, "", f"{show(span)} is not [entity, start, end]")
    speakers = [row.get("speaker") for row in rows for _ in row["words"]]
    draft = text.draft(speakers=layer_of(speakers, len(text.words)))
    return _with_trees(draft, [row.get("parse_tree") for row in rows])


def read_corenlp(records: Iterable[Record], reading: Reading) -> Iterator[Draft]:
    for place, fields in records:
        rows = list_of(place, fields.get("sentences"), dict, "sentences")
        sentences = [list_of(place, row.get("tokens"), dict, "tokens") for row in rows]
        words = [[t.get("originalText") or t.get("word") for t in tokens] for tokens in sentences]
        text = Sentences(place, words, "tokens", reading)
        if not isinstance(chains := fields.get("corefs"), dict):
            raise place.error("“corefs” is missing: run CoreNLP with its coref annotator.")
        for entity, mentions in chains.items():
            entity = encodable(entity)
            for mention in list_of(place, mentions, dict, "corefs"):
                values = [mention.get(name) for name in ("sentNum", "startIndex", "endIndex")]
                if numbers := whole_numbers(values, 3):
                    text.add(numbers[0] - 1, numbers[1] - 1, numbers[2] - 2, entity)
                else:
                    cause = "has a mention without sentNum, startIndex and endIndex"
                    reading.broken(place, entity, cause)
        tags = [token.get("pos") for tokens in sentences for token in tokens]
        draft = text.draft(tags=layer_of(tags, len(text.words)))
        yield _with_trees(draft, [row.get("parse") for row in rows])


def _with_trees(draft: Draft, trees: list[Any]) -> Draft:
    """Adds the trees where every word has its leaf."""
    if not all(isinstance(tree, str) for tree in trees):
        return draft
    try:
        _, tags, bits = parse_trees(encodable("\n".join(trees)))
    except InputError:
        return draft
    if bits and len(bits) == len(draft.document.words):
        draft.document = replace(draft.document, tags=tags, tree_bits=bits)
    return draft
