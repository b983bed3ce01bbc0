"""Which field of a JSON record holds the gold, and which the prediction."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import Any

from corefscope.formats.marked.grammar import notation_of
from corefscope.formats.marked.outcomes import Outcomes, stated_failure
from corefscope.formats.reading import Reading, shorten
from corefscope.formats.records.entity_shapes import pairs_in
from corefscope.formats.records.fields import encodable, keyed, whole_numbers
from corefscope.formats.records.objects import Record, records
from corefscope.formats.source import Source
from corefscope.problems import Notice

GOLD, PREDICTED = "clusters", "predicted_clusters"
_PREDICTED_IN_FORMATS = (PREDICTED, "span_clusters", "clusters_token_offsets")
"""The fields of the prediction in e2e-coref's, wl-coref's and Maverick's JSON."""


def _spelt_with(word: str) -> re.Pattern[str]:
    entities = "(?:clusters?|chains|entities)"
    return re.compile(rf"(?:{word})(?:[_ -]?{entities})?|{entities}[_ -]?(?:{word})", re.I)


_OTHER_GOLD = _spelt_with("gold|true|reference")
_OTHER_PREDICTED = _spelt_with("preds?|predict(?:ed|ions?)?|sys(?:tem)?|response|hyp(?:othesis)?")
_LIKE_A_PREDICTION = re.compile(
    r"cluster|chain|coref|output|response|prediction|^hyps?$|hypothes", re.I
)
_NO_PREDICTION = re.compile(
    r"(strings|text|ids|types|map|sentences|tokens|words)$|^(gold|word|head)_", re.I
)
_LISTS_AS_TEXT = re.compile(r"\s*\[\s*\[\s*[\[\"']")
_OF_ENTITIES = re.compile(r"cluster|chain|entities|pred", re.I)
"""A field called just `system` or `response` may be null in a record that has its answer."""
_NEVER_A_SIDE = frozenset({"clusters_char_offsets"})  # Maverick's same entities, in characters.


def holds_a_side(fields: dict[str, Any]) -> bool:
    return any(name in fields for name in _sides(fields, PREDICTED))


def holds_offsets(fields: dict[str, Any]) -> bool:
    return any(map(_holds_entities, fields.values()))


def why_unanswered(fields: dict[str, Any], stated: str = "") -> str:
    """Say why a system's record has no answer. Empty if it has one, even one without entities.

    `stated` is the field of the entities, if the user named it.
    """
    named = filter(_OF_ENTITIES.search, filter(_OTHER_PREDICTED.fullmatch, fields))
    own = stated or next(chain(filter(fields.__contains__, _PREDICTED_IN_FORMATS), named), "")
    if fields.get(own):
        return ""
    if not ((failure := stated_failure(fields)) or fields.get(own or GOLD, []) is None):
        return ""
    if own not in fields:
        # Beside a failure, `clusters` may well be the gold, unless another field is.
        golds = set(filter(_OTHER_GOLD.fullmatch, fields)) or {GOLD}
        if any(_prediction_in(name, fields[name], None) for name in fields.keys() - golds):
            return ""
    return failure or encodable(f"“{own or GOLD}” is null")


def answered_records(source: Source, reading: Reading, stated: str = "") -> Iterator[Record]:
    """A file's records, without those in which a system says that it failed."""
    outcomes = Outcomes()
    for record in map(keyed, records(source)):
        if reading.side == "system" and (cause := why_unanswered(record.fields, stated)):
            outcomes.fail(record.place, cause)
        else:
            outcomes.answer(record.place)
            yield record
    outcomes.report(source.name, reading)


def side_field(record: Record, reading: Reading, predicted: str = PREDICTED) -> str:
    """Which field to read, in a record that may hold both the gold and a prediction."""
    place, fields = record
    gold, predicted = _sides(fields, predicted)
    if predicted not in fields:
        reading.without_prediction = reading.without_prediction or place
    elif gold in fields:
        reading.has_predictions = True
        reading.has_gold_too = reading.has_gold_too or bool(fields[gold])
    elif reading.side == "gold" and predicted == PREDICTED:
        text = f"there is no “{gold}”, so “{predicted}” is read as the gold."
        reading.remark(Notice("prediction_as_gold", text))
    if reading.side == "system" and reading.has_predictions and reading.without_prediction:
        if reading.has_gold_too:
            # Falling back here would score the gold against itself.
            cause = f"“{predicted}” is missing, though other documents have it beside the gold."
            raise reading.without_prediction.error(cause)
        text = (
            f"some documents have no “{predicted}”, so their “{gold}” are read as the prediction."
        )
        line = f"line {reading.without_prediction.line}"
        reading.remark(Notice("gold_as_prediction", text, example=line, cited=True))
    name = (
        gold
        if gold in fields and (reading.side == "gold" or predicted not in fields)
        else predicted
    )
    falls_back = reading.side == "system" and name == gold
    for other in sorted(fields.keys() - {gold, predicted} - _NEVER_A_SIDE):
        if falls_back and not reading.unread_prediction and not _NO_PREDICTION.search(other):
            found = _prediction_in(other, fields[other], fields[gold])
            reading.unread_prediction = encodable(found)
        if _holds_entities(fields[other]) and fields[other] != fields.get(name):
            text = (
                f"“{shorten(encodable(other))}” holds entities too, but “{name}” is read as the "
                f"{reading.side}'s. Rename the fields if that is wrong."
            )
            reading.remark(Notice("unread_entities", text, example=shorten(encodable(other))))
    return name


def _prediction_in(name: str, value: Any, gold: Any, depth: int = 2) -> str:
    """The name of the field, or of one inside it, that may hold a system's entities; else ""."""
    if isinstance(value, dict) and depth and not pairs_in(value):
        for key, inner in value.items():
            if found := _prediction_in(f"{name}.{key}", inner, gold, depth - 1):
                return found
    if isinstance(value, str):
        return name if notation_of(value) or _LISTS_AS_TEXT.match(value) else ""
    if not isinstance(value, list | dict) or not value or value == gold:
        return ""
    first = value[:1] if isinstance(value, list) else value
    likely = _holds_entities(value) or _LIKE_A_PREDICTION.search(name) or pairs_in(first)
    return name if likely or _holds_rows(value) or _quotes_mentions(value, gold) else ""


def _holds_rows(value: Any) -> bool:
    """Whether it is rows of a start, an end and an entity, or several lists of entities."""
    if not isinstance(value, list):
        return False
    return all(whole_numbers(row, 3) for row in value) or _holds_entities(value[0])


def _quotes_mentions(value: Any, gold: Any) -> bool:
    """Whether it is lists of strings, and too few to be a layer with one for each word."""
    if not all(isinstance(row, list) and row and isinstance(row[0], str) for row in value):
        return False
    last_entity = pairs_in(gold[-1:]) if isinstance(gold, list) else []
    return sum(map(len, value)) <= max((end for _, end in last_entity), default=0)


def _sides(fields: dict[str, Any], predicted: str) -> tuple[str, str]:
    """The two fields' names as this record spells them. Either may be absent from it."""

    def spelt(pattern: re.Pattern[str]) -> str | None:
        lists = (name for name, value in fields.items() if value == [] or _holds_entities(value))
        return next(filter(pattern.fullmatch, lists), None)

    if predicted not in fields:
        predicted = spelt(_OTHER_PREDICTED) or predicted
    gold = spelt(_OTHER_GOLD) or GOLD
    # Beside `gold_clusters`, plain `clusters` are the prediction.
    if gold != GOLD and predicted not in fields and GOLD in fields:
        predicted = GOLD
    return gold, predicted


def _holds_entities(value: Any) -> bool:
    """Judged by its first mention."""
    for _ in range(2):
        value = next(filter(None, value), None) if isinstance(value, list) else None
    return isinstance(value, list) and [type(item) for item in value] == [int, int]
