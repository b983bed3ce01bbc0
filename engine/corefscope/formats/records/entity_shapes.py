"""Recognise entities in a JSON value, whether they are written as lists or as objects."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import Any

from corefscope.formats.records.fields import whole_numbers

_EDGES = re.compile(r"start|begin|from", re.I), re.compile(r"end|stop|^to$", re.I)
_SENTENCE = re.compile(r"sent(?:ence)?_?(?:id|idx|index|no|num|number)?", re.I)
_PAIR = re.compile(r"pos(?:ition)?|span|offsets?|range", re.I)


class _InSentence(list[Any]):
    """A sentence, a start and an end, from an object that names them so."""


def as_lists(entities: Any) -> Any:
    """Rewrite entities as lists of mentions.

    Entities may be an object's values, or objects with a list, and mentions may be objects.
    """

    def pair(mention: Any) -> Any:
        if not isinstance(mention, dict):
            return mention
        named = (v for name, v in mention.items() if _SENTENCE.fullmatch(name))
        sentence = [number for v in named for number in whole_numbers([v], 1) or ()]
        edges = ([v for name, v in mention.items() if edge.search(name)] for edge in _EDGES)
        pairs = (v for name, v in mention.items() if _PAIR.fullmatch(name) and type(v) is list)
        found = [value for values in edges for value in values] or next(pairs, [])
        if len(found) != 2:
            return mention
        return _InSentence([sentence[0], *found]) if sentence else found

    def pairs(entity: Any) -> Any:
        lists = [v for v in entity.values() if isinstance(v, list)] if type(entity) is dict else []
        entity = lists[0] if len(lists) == 1 else entity
        return list(map(pair, entity)) if isinstance(entity, list) else entity

    entities = list(entities.values()) if isinstance(entities, dict) else entities
    return list(map(pairs, entities)) if isinstance(entities, list) else entities


def meaning_of_triples(entities: Any, text: Any) -> str:
    """Guess what three offsets mean: a choice for `triples`, "unclear", or "" for pairs.

    Objects may name their sentence, and yet count through the document. That is "labelled".
    """
    lists = (e for e in entities if isinstance(e, list)) if isinstance(entities, list) else ()
    mentions = [mention for entity in lists for mention in entity]
    triples = [numbers for mention in mentions if (numbers := whole_numbers(mention, 3))]
    if 2 * len(triples) <= len(mentions):
        return ""
    nested = isinstance(text, list) and all(isinstance(sentence, list) for sentence in text)
    in_sentences = nested and all(
        0 <= at < len(text) and start <= end <= len(text[at]) for at, start, end in triples
    )
    if any(isinstance(mention, _InSentence) for mention in mentions):
        if not nested:
            return "labelled"
        bounds = list(accumulate(map(len, text), initial=0))
        through = all(bisect_right(bounds, start) - 1 == at for at, start, _ in triples)
        return "labelled" if through and not in_sentences else "sentence-start-end"
    with_heads = all(start <= head <= end for start, end, head in triples)
    if with_heads == in_sentences:
        return "unclear"
    return "start-end-head" if with_heads else "sentence-start-end"


def pairs_in(value: Any) -> list[list[int]]:
    """The start and end of every mention in a value. Empty if it holds no entities."""
    entities = as_lists(value)
    if not isinstance(entities, list) or not all(isinstance(e, list) for e in entities):
        return []
    mentions = (mention for entity in entities for mention in entity)
    pairs = [mention[1:] if isinstance(mention, _InSentence) else mention for mention in mentions]
    if all(whole_numbers(pair, 3) for pair in pairs):
        with_heads = meaning_of_triples(entities, None) == "start-end-head"
        pairs = [pair[:2] if with_heads else pair[1:] for pair in pairs]
    fit = all(isinstance(pair, list) and list(map(type, pair)) == [int, int] for pair in pairs)
    return pairs if fit else []
