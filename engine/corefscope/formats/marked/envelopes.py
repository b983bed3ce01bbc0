"""Finding the answer, and the key, in a line of JSON: one's own, or a chat API's batch result."""

import json
import re
from typing import Any

from corefscope.formats.reading import Side
from corefscope.formats.records.fields import encodable, keyed
from corefscope.formats.records.objects import Record

ANSWER_FIELDS = (
    *("response", "output", "answer", "completion", "generated_text", "generation", "prediction"),
    *("model_output", "output_text", "result", "choices", "candidates", "message", "messages"),
)
_INNER_FIELDS = (*ANSWER_FIELDS, "body", "content", "parts", "text", "refusal")
_LISTS = ("predicted_clusters", "clusters", "entities", "chains", "clusters_text_mentions")
_ALTERNATIVES = ("choices", "candidates")
_STRING = r'"(?:[^"\\\n]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\''
_ENTITY = re.compile(rf"\[\s*+((?:(?:{_STRING})\s*+,?\s*+)++)(?:\]|(?:[\"'][^\n]*+)?\Z)")
_LISTS_START = re.compile(r"""[\[:]\s*+\[\s*+["']""")


def with_key(record: Record) -> Record:
    """In a batch result, `id` is the provider's and `custom_id` the user's."""
    if (own := record.fields.get("custom_id")) is not None:
        return Record(keyed(Record(record.place, {"doc_key": own})).place, record.fields)
    return keyed(record)


def answer_in(fields: dict[str, Any]) -> str:
    """Empty for a request that failed, though its line may still hold the prompt or the gold."""
    own = {name: fields[name] for name in ANSWER_FIELDS if name in fields}
    return encodable(_text(own or fields))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list):
        if _is_lists(value):
            return json.dumps(value, ensure_ascii=False)
        return "".join(map(_text, value))
    if not isinstance(value, dict) or value.get("role") in ("system", "developer", "user"):
        return ""
    if value.get("thought") or value.get("type") in ("reasoning", "thinking"):
        return ""
    if _is_lists(entities := _entities(value)):
        return _text(entities)
    for name in _INNER_FIELDS:
        inner = value.get(name)
        if isinstance(inner, list) and name in (*_ALTERNATIVES, "messages"):
            inner = inner[-1:] if name == "messages" else inner[:1]
        if text := _text(inner):
            return text
    return ""


def _is_lists(value: Any) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(entity, list) for entity in value)
        and {type(mention) for entity in value for mention in entity} == {str}
    )


def _entities(fields: dict[str, Any]) -> Any:
    """The first such field decides: fastcoref's strings come after its offsets."""
    return next((fields[name] for name in _LISTS if name in fields), None)


def lists_nothing(fields: dict[str, Any]) -> bool:
    """An empty list of entities is an answer, and no refusal."""
    answers = [fields[name] for name in ANSWER_FIELDS if name in fields]
    return (answers or [_entities(fields)]) == [[]]


def may_hold_answer(fields: dict[str, Any], side: Side) -> bool:
    """Offsets beside an answer are the gold's."""
    if (entities := _entities(fields)) and not _is_lists(entities):
        return side == "system" and not fields.keys().isdisjoint(ANSWER_FIELDS)
    only_a_key = not any(isinstance(value, list) and value for value in fields.values())
    return only_a_key or bool(entities) or not fields.keys().isdisjoint(_INNER_FIELDS)


def has_lists(answer: str) -> bool:
    return _LISTS_START.search(answer) is not None


def lists_in(answer: str) -> list[list[str]]:
    """Each list of strings, in JSON's quotes or Python's, as far as the answer goes."""
    return [list(map(_unquoted, re.findall(_STRING, found))) for found in _ENTITY.findall(answer)]


def _unquoted(string: str) -> str:
    try:
        return encodable(json.loads(string))
    except ValueError:
        return re.sub(r"\\(.)", r"\1", string[1:-1])
