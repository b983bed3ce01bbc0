"""Entities that are given as lists of their mentions' words, in JSON of the model's own design."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from corefscope.formats.annotation.links import are_entity_types
from corefscope.formats.records.fields import encodable

Entities = list[list[str]]

_QUOTE = re.compile(r"(?:mention|span)(?:_?text)?|text|quote|phrase|surface", re.I)
_ENTITY_NAME = re.compile(r"(?:coref_?)?(?:cluster|chain|group)(?:_?id)?|(?:entity|[ce])_?id", re.I)
_OF_ENTITIES = re.compile(r"cluster|chain|group|coref|mention", re.I)
_OF_OTHER_THINGS = re.compile(
    r"sentences|tokens|words|(?:\w+_)?(?:type|tag|label|name|note|reason|warning|error)s?", re.I
)
_STRING = r'"(?:[^"\\\n]|\\.)*+"|\'(?:[^\'\\\n]|\\.)*+\''
_ENTITY = re.compile(rf"\[\s*+((?:(?:{_STRING})\s*+,?\s*+)++)(?:\]|(?:[\"'][^\n]*+)?\Z)")
_ALL_LISTS = re.compile(r"""\[\s*+\[\s*+["']""")
_LISTS_START = re.compile(r"""[\[:]\s*+\[\s*+["']""")


def are_entities(value: Any) -> bool:
    return (
        isinstance(value, list)
        and all(isinstance(entity, list) for entity in value)
        and {type(mention) for entity in value for mention in entity} == {str}
    )


def named_values(value: Any) -> Iterator[tuple[str, Any]]:
    """The names and values of an object, and of the objects in it."""
    waiting = [("", value)]
    while waiting:
        name, own = waiting.pop()
        if isinstance(own, dict):
            waiting += reversed(own.items())
        else:
            yield name, own


def entities_in(answer: Any) -> Entities:
    """Gather the entities from all the fields of an object, whatever they are called.

    Without lists of entities, each list of strings is one, as in a tool that is called for each.
    """
    lists = [
        (name, value)
        for name, value in named_values(answer)
        if isinstance(value, list) and not _OF_OTHER_THINGS.fullmatch(name)
    ]
    parts = [(name, part) for name, value in lists if are_entities(part := _as_entities(value))]
    if not parts:
        flat = [(name, part) for name, value in lists if are_entities(part := [_strings(value)])]
        parts = [(name, part) for name, part in flat if _OF_ENTITIES.search(name)] or flat
    named = joined([part for name, part in parts if _OF_ENTITIES.search(name)])
    # Beside those, another field may only say more about the same mentions.
    known = {mention for entity in named for mention in entity}
    others = [part for name, part in parts if not _OF_ENTITIES.search(name)]
    new = [p for p in others if 2 * sum(not known.isdisjoint(entity) for entity in p) < len(p)]
    return named + joined(new)


def joined(parts: Sequence[Entities]) -> Entities:
    """Join the entities of several fields or tool calls. A later version replaces its draft."""
    kept: list[Entities] = []
    later: set[tuple[str, ...]] = set()
    for part in reversed(parts):
        if len(part) == 1 or 2 * sum(tuple(entity) in later for entity in part) < len(part):
            kept.append(part)
            later.update(map(tuple, part) if len(part) > 1 else ())
    return [entity for part in reversed(kept) for entity in part]


def _as_entities(items: list[Any]) -> list[Any]:
    """Lists of strings, from a list of entities or from mentions that each name their entity."""
    by_name = defaultdict(list)
    for item in items:
        name = _naming_field(item)
        if not (name and isinstance(quote := _quote(item, besides=name), str)):
            return list(map(_quotes, items))
        by_name[repr(item[name])].append(quote)
    return list(by_name.values())


def _naming_field(mention: Any) -> str:
    """The field in which a mention names its entity, if it has one."""
    if not isinstance(mention, dict) or any(isinstance(own, list) for own in mention.values()):
        return ""
    is_named = "entity" in mention and not are_entity_types([str(mention["entity"])])
    return next(filter(_ENTITY_NAME.fullmatch, mention), "entity" if is_named else "")


def _strings(items: list[Any]) -> list[Any]:
    """Mentions as strings, where they say nothing else that could link them otherwise."""
    return [_quote(item) if isinstance(item, dict) and len(item) == 1 else item for item in items]


def _quotes(entity: Any) -> Any:
    if isinstance(entity, dict):
        lists = [own for own in entity.values() if isinstance(own, list)]
        entity = entity.get("mentions", lists[0] if len(lists) == 1 else entity)
    return list(map(_quote, entity)) if isinstance(entity, list) else entity


def _quote(mention: Any, besides: str = "") -> Any:
    if not isinstance(mention, dict):
        return mention
    strings = [name for name, own in mention.items() if isinstance(own, str) and name != besides]
    names = list(filter(_QUOTE.fullmatch, strings)) or strings
    return mention[names[0]] if len(names) == 1 else mention


def has_lists(answer: str) -> bool:
    """Whether an answer lists its entities as strings.

    The `tokens` of the shared task's JSON do not count.
    """
    return _LISTS_START.search(answer) is not None and '"tokens":' not in answer


def lists_in(answer: str) -> list[list[str]]:
    """Each list of strings, in JSON's quotes or Python's, as far as the answer goes.

    Of a draft and a final list, the last.
    """
    start = max((match.start() for match in _ALL_LISTS.finditer(answer)), default=0)
    answer = answer[start:]
    return [list(map(_unquoted, re.findall(_STRING, found))) for found in _ENTITY.findall(answer)]


def _unquoted(string: str) -> str:
    try:
        return encodable(json.loads(string))
    except ValueError:
        return re.sub(r"\\(.)", r"\1", string[1:-1])
