"""Finding the answer, and the key, in a line of JSON: one's own, or a chat API's batch result."""

import json
import re
from collections.abc import Iterator, Sequence
from itertools import compress
from typing import Any

from corefscope.formats.marked.grammar import notation_of
from corefscope.formats.marked.strings import (
    are_entities,
    entities_in,
    has_lists,
    joined,
    lists_in,
    named_values,
)
from corefscope.formats.reading import Side
from corefscope.formats.records.fields import encodable, keyed
from corefscope.formats.records.objects import Record

_MODELS = re.compile(
    r"(?:(?:raw|model|llm|final|filtered)_)?(?:resps|(?:response|completion|generation|prediction"
    r"|pred)s?|generated|predict(?:ed)?)(?:_(?:text|output|answer))?"
    r"|(?:raw|model|llm|system)_(?:output|answer)|choices|candidates",
    re.I,
)
_EITHER = re.compile(r"(?:outputs?|answer|result|annotated|marked)(?:_text)?|messages?", re.I)
"""In a set of training data these hold the right answer, and the model's may stand beside it."""
_GOLDS = re.compile(r"(?:gold|label|target|reference|expected)(?:_(?:text|output|answer))?", re.I)
_NO_ANSWER = re.compile(
    r"(?:^|_)(?:gold|label|target|ref|reference|expected|true|truth|prompt|input|instruction"
    r"|system|example|question|source|error)s?(?:_|$)",
    re.I,
)
_INNER_FIELDS = ("body", "content", "parts", "text", "refusal", "tool_calls", "function_call")
_CALLS = ("tool_use", "function_call", "custom_tool_call")
"""The types of a part that is a tool call. Other parts hold one, under one of `_CALL_FIELDS`."""
_CALL_FIELDS = ("function", "custom", "functionCall", "function_call")
_ARGUMENTS = ("arguments", "input", "args")
_LISTS = ("predicted_clusters", "clusters", "entities", "chains", "clusters_text_mentions")
_ALTERNATIVES = re.compile(r"(?:choice|candidate|output|resp|response|\w+ion)s")
_PROVIDERS_ID = re.compile(r"(?:chatcmpl-|cmpl-|msg_|resp_|batch_req_)")
_OBJECT_START = re.compile(r'\{\s*+"')


def opened(record: Record) -> Iterator[Record]:
    """Unwrap a record and set its key.

    One that holds answers by their keys gives a record for each.
    """
    fields = record.fields
    if _is_by_key(record):
        for key, answer in fields.items():
            yield keyed(Record(record.place, {"doc_key": key, "response": answer}))
    elif (own := fields.get("custom_id")) is not None:
        yield Record(keyed(Record(record.place, {"doc_key": own})).place, fields)
    else:
        yield record if _PROVIDERS_ID.match(keyed(record).place.key) else keyed(record)


def _is_by_key(record: Record) -> bool:
    fields = record.fields
    if keyed(record).place.key or answer_fields(fields, "system") or "custom_id" in fields:
        return False
    named = any(name in _INNER_FIELDS or _NO_ANSWER.search(name) for name in fields)
    return not named and len(_marked_strings(fields)) > 1


def _marked_strings(fields: dict[str, Any]) -> list[str]:
    """Fields of any name, in an object without lists, but for the prompt and the gold."""
    if any(isinstance(value, list) for value in fields.values()):
        return []
    strings = (name for name, value in fields.items() if isinstance(value, str))
    return [name for name in strings if not _NO_ANSWER.search(name) and notation_of(fields[name])]


def answer_fields(fields: dict[str, Any], side: Side) -> list[str]:
    """List the fields that may hold the answer, of the likeliest kind only.

    Otherwise the gold could be taken for the answer of a failed request.
    """
    if side == "gold":
        marked = [name for name in filter(_GOLDS.fullmatch, fields) if _has_marks(fields[name])]
        either = [name for name in filter(_EITHER.fullmatch, fields) if _has_marks(fields[name])]
        if marked or either:
            return marked or either
    if named := [*filter(_MODELS.fullmatch, fields)] or [*filter(_EITHER.fullmatch, fields)]:
        return named
    others = _marked_strings(fields)
    return others if len(others) == 1 else []


def _has_marks(value: Any) -> bool:
    return notation_of(_text(value)) is not None


def answer_in(fields: dict[str, Any], side: Side) -> str:
    """Find the answer in a record.

    It is empty for a failed request, even if the line holds the prompt or the gold.
    """
    names = answer_fields(fields, side)
    return encodable(_first_text(fields, names) if names else _text(fields))


def _text(value: Any) -> str:
    if isinstance(value, str):
        return value
    if are_entities(lists := _as_lists(value)):
        lone = lists[0][0] if len(lists) == len(lists[0]) == 1 else ""
        return lone if notation_of(lone) else json.dumps(lists, ensure_ascii=False)
    if isinstance(value, list):
        turns = value and all(isinstance(item, dict) and "role" in item for item in value)
        parts = list(map(_text, value[-1:] if turns else value))
        calls = (isinstance(item, dict) and _arguments(item) is not None for item in value)
        called = list(compress(parts, calls))
        if not any(map(notation_of, parts)) and len(listed := [*filter(has_lists, called)]) > 1:
            return json.dumps(joined(list(map(lists_in, listed))), ensure_ascii=False)
        return "[]" if "[]" in parts and not any(map(has_entities, parts)) else "".join(parts)
    if not isinstance(value, dict) or value.get("role") in ("system", "developer", "user"):
        return ""
    if value.get("thought") or value.get("type") in ("reasoning", "thinking"):
        return ""
    if (arguments := _arguments(value)) is not None:
        return in_arguments(arguments)
    if are_entities(entities := _as_lists(_entities(value))):
        return _text(entities)
    return _first_text(value, [*answer_fields(value, "system"), *_INNER_FIELDS])


def _arguments(part: dict[str, Any]) -> Any:
    """What the model gave a tool; None unless the part is a tool call, with no text beside it."""
    calls = (call for name in _CALL_FIELDS if isinstance(call := part.get(name), dict))
    call = part if part.get("type") in _CALLS or "arguments" in part else next(calls, {})
    return None if part.get("content") else next((call[n] for n in _ARGUMENTS if n in call), None)


def in_arguments(arguments: Any) -> str:
    """The tool's author names its fields, so the answer is whichever of them has entities."""
    if isinstance(arguments, str):
        written = object_in(arguments) if arguments.lstrip().startswith("{") else {}
        if not written:
            return arguments
        arguments = written
    if isinstance(arguments, dict) and "clusters_token_offsets" in arguments:
        return json.dumps(arguments, ensure_ascii=False)
    values = [value for _, value in named_values(arguments)]
    text, *texts = map(_text, [arguments, *values])
    if marked := next(filter(notation_of, [text, *texts]), ""):
        return marked
    if entities := entities_in(arguments):
        return json.dumps(entities, ensure_ascii=False)
    if listed := next(filter(has_lists, [text, *texts]), ""):
        return listed
    if any(value for value in values if isinstance(value, list)):
        return json.dumps(arguments, ensure_ascii=False)  # In a form that is not read.
    return "[]" if [] in values else text or max(texts, key=len, default="")


def has_entities(answer: str) -> bool:
    return notation_of(answer) is not None or has_lists(answer)


def _first_text(fields: dict[str, Any], names: list[str]) -> str:
    """The first that has marks, or else lists, or else any text."""
    texts: list[str] = []
    for name in names:
        inner = fields.get(name)
        if isinstance(inner, list) and not are_entities(inner) and _ALTERNATIVES.fullmatch(name):
            inner = inner[:1]
        texts += filter(None, [_text(inner)])
    if not texts[1:]:
        return "".join(texts)
    listing = (text for text in texts if text == "[]" or has_lists(text))
    return next(filter(notation_of, texts), "") or next(listing, texts[0])


def _as_lists(value: Any) -> Any:
    """Entities may be named, `{"e1": […]}`, or be objects with their `mentions`."""
    if isinstance(value, dict) and all(re.search(r"\d$", name) for name in value):
        value = list(value.values())
    if isinstance(value, list):
        return [item.get("mentions", item) if isinstance(item, dict) else item for item in value]
    return value


def object_in(answer: str) -> dict[str, Any]:
    """The JSON object that a model wrote as its answer, if it did."""
    try:
        start = _OBJECT_START.search(answer)
        return json.JSONDecoder(strict=False).raw_decode(answer, start.start())[0] if start else {}
    except (ValueError, RecursionError):
        return {}


def _entities(fields: dict[str, Any]) -> Any:
    """The first such field decides: fastcoref's strings come after its offsets."""
    return next((fields[name] for name in _LISTS if name in fields), None)


def lists_nothing(fields: dict[str, Any]) -> bool:
    """Whether a record has an empty list of entities, which is an answer and not a refusal."""
    return [fields[name] for name in answer_names(fields)] == [[]]


def answer_names(fields: dict[str, Any]) -> list[str]:
    """The fields that hold a system's answer, as text or as lists."""
    return answer_fields(fields, "system") or [name for name in _LISTS if name in fields][:1]


def null_answer(fields: dict[str, Any], usual: Sequence[str]) -> str:
    """Say that a system's answer is null or absent. Empty if it is there, be it an empty text.

    `usual` are the fields in which the file's other records have theirs.
    """
    names = answer_fields(fields, "system") or usual
    if not names or fields.get("refusal") or any(fields.get(name) is not None for name in names):
        return ""
    return encodable(f"“{names[0]}” is {'null' if names[0] in fields else 'missing'}")


def may_hold_answer(fields: dict[str, Any], side: Side) -> bool:
    """Whether a record may hold a model's answer.

    Offsets beside an answer are the gold's, unless they are called predicted.
    """
    if (entities := _entities(fields)) and not are_entities(entities):
        of_gold = side == "system" and not fields.get("predicted_clusters")
        listed = are_entities(_as_lists(entities))
        return listed or (of_gold and bool(answer_fields(fields, side)))
    only_a_key = not any(isinstance(value, list) and value for value in fields.values())
    named = answer_fields(fields, side) or fields.keys() & _INNER_FIELDS
    return only_a_key or bool(entities or named)
