"""JSON whose offsets count words through the document: e2e-coref, wl-coref, Maverick, AllenNLP."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from corefscope.documents import Corpus, Document, Run
from corefscope.formats.align.keys import genre_of
from corefscope.formats.languages import language_code
from corefscope.formats.reading import Draft, NoticeKind, Reading, Tally
from corefscope.formats.records.candidates import detection_field, detection_of
from corefscope.formats.records.fields import encodable, layer_of, listed, starts_of_ids, words_of
from corefscope.formats.records.links import links_field, links_of
from corefscope.formats.records.objects import Record
from corefscope.formats.records.sides import GOLD, PREDICTED, holds_a_side, side_field
from corefscope.formats.shapes import plain_entities

UNANNOTATED = NoticeKind(
    "unannotated_document",
    "document",
    "has no list of entities in {}, though others have one",
    "Remove each, or give it an empty list if it has no entities.",
    anyway="reads each as having no entities",
)
_TRAINED_ON = "trained_on"
# Some readers end a line at these three, too.
_ESCAPES = {ord(c): f"\\u{ord(c):04x}" for c in "\x85\u2028\u2029"}


def is_e2e(fields: dict[str, Any]) -> bool:
    return "sentences" in fields or "tokens" in fields or holds_a_side(fields)


def is_allennlp(fields: dict[str, Any]) -> bool:
    worded = isinstance(fields.get("document"), list)
    return worded and not fields.keys() & {"sentences", "tokens"} and holds_a_side(fields)


def _read(
    records: Iterable[Record],
    reading: Reading,
    texts: tuple[str, ...] = ("sentences", "tokens"),
    predicted: str = PREDICTED,
    end_excluded: bool = False,
) -> Iterator[Draft]:
    for record in records:
        place, fields = record
        source = next((name for name in texts if name in fields), "")
        words, starts = words_of(place, fields.get(source), source) if source else ((), (0,))
        if isinstance(ids := fields.get("sent_id"), list) and len(ids) == len(words):
            starts = starts_of_ids(ids)
        genre = encodable(genre) if isinstance(genre := fields.get("genre"), str) else ""
        named = None if reading.words_only else fields.get("speakers") or fields.get("speaker")
        speakers = layer_of(named, len(words))
        name = side_field(record, reading, predicted)
        unannotated = fields.get(name) is None and reading.side == "gold"
        if unannotated and words:
            reading.count(UNANNOTATED, place.key or f"line {place.line}")
        mentions = [] if unannotated else listed(record, name, reading, end_excluded)
        document = Document(place.key, words, starts, genre=genre, speakers=speakers)
        if isinstance(language := fields.get("language") or fields.get("lang"), str):
            document = replace(document, language=language_code(language))
        if fields.get(_TRAINED_ON) is True:
            reading.trained_on += document.fingerprints
        links = links_of(record, reading, end_excluded)
        detection = detection_of(fields, place.key) if links and name == PREDICTED else None
        yield Draft(place, document, mentions, links=links, detection=detection)


read_e2e = _read
read_allennlp = partial(_read, texts=("document",))
read_maverick = partial(
    _read, texts=("tokens", "sentences", "text"), predicted="clusters_token_offsets"
)
# Its training files call the gold `clusters`, and its predict.py leaves them in place.
read_wl_coref = partial(_read, texts=("cased_words",), predicted="span_clusters", end_excluded=True)


def e2e_lines(corpus: Corpus, run: Run | None, tally: Tally) -> Iterator[str]:
    for document in corpus.documents:
        speakers = document.speakers or ("-",) * len(document.words)
        fields: dict[str, object] = {
            "doc_key": document.key,
            "sentences": [document.words[start : end + 1] for start, end in document.sentences],
            "speakers": [speakers[start : end + 1] for start, end in document.sentences],
            GOLD: plain_entities(document, document.entities, tally),
        }
        if run:
            fields[PREDICTED] = None  # So that a document that the run lacks stays missing.
        if run and (prediction := run.predictions.get(document.key)):
            fields[PREDICTED] = plain_entities(document, prediction.entities, tally)
            fields |= {_TRAINED_ON: True} if run.was_trained_on(document) else {}
            fields |= links_field(prediction.links)
            if prediction.links and prediction.detection:
                fields |= detection_field(prediction.detection, fields)
        if document.genre != genre_of(document.key):
            fields["genre"] = document.genre
        if document.language:
            fields["language"] = document.language
        yield json.dumps(fields, ensure_ascii=False).translate(_ESCAPES)
