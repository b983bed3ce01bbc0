"""Stanza's JSON: arrays of sentences, with an object for each word that lists its mentions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from corefscope.documents import Document, EmptyNode
from corefscope.formats.columns.brackets import Bracket, bracket, paired
from corefscope.formats.reading import Draft, Reading, check_length
from corefscope.formats.records.fields import encodable, list_of
from corefscope.formats.records.objects import Record, records
from corefscope.formats.shapes import add_shaped, shaped
from corefscope.formats.source import Source


def fits(fields: dict[str, Any]) -> bool:
    telling = fields.keys() & {"coref_chains", "start_char", "upos", "lemma"}
    return bool(telling) and "text" in fields and _first_number(fields) in (0, 1)


def _first_number(token: dict[str, Any]) -> Any:
    """A pair of numbers is a multiword token, whose words follow, or else a zero."""
    id = token.get("id")
    return id[0] if isinstance(id, list) and len(id) == 2 else id if id else None


def read(source: Source, reading: Reading) -> Iterator[Draft]:
    tokens: list[Record] = []
    opening: list[Record] = []  # Zeros before a sentence's first word, which tells their document.
    reached, in_token = 0, False
    for record in records(source):
        fields, first = record.fields, _first_number(record.fields)
        if first == 0:
            opening.append(record)
            continue
        if isinstance(start := fields.get("start_char"), int):
            # Nothing but the offsets parts two documents.
            if tokens and first == 1 and not in_token and start <= reached:
                yield _draft(tokens, reading)
                tokens = []
            reached = start
        in_token = isinstance(fields.get("id"), list) and "start_char" in fields
        tokens += opening
        opening = []
        if not isinstance(fields.get("id"), list) or fields.get("coref_chains"):
            tokens.append(record)
            check_length(record.place, len(tokens))
    yield from [_draft(tokens, reading)] if tokens else []


def _draft(tokens: list[Record], reading: Reading) -> Draft:
    words: list[str] = []
    starts = {0}
    rows: list[int | EmptyNode] = []
    for place, fields in tokens:
        id, text = fields.get("id"), fields.get("text")
        if isinstance(id, list):
            follows = bool(words) and id[:1] != [0]
            zero = EmptyNode(len(words) - follows, follows)
            before = rows[-1] if rows else 0
            if isinstance(before, EmptyNode) and replace(before, number=1) == zero:
                zero = replace(zero, number=before.number + 1)
            rows.append(zero)
        elif isinstance(text, str):
            starts.add(len(words) if id == 1 else 0)
            rows.append(len(words))
            words.append(encodable(text))
        else:
            raise place.error("each of Stanza's words must have a “text”.")

    def brackets(token: Record) -> Iterator[Bracket]:
        chains = token.fields.get("coref_chains") or []
        for chain in list_of(token.place, chains, dict, "coref_chains"):
            opens, closes = chain.get("is_start"), chain.get("is_end")
            if opens or closes:
                yield bracket(encodable(str(chain.get("index", ""))), opens, closes)

    def fault(row: int, entity: str, cause: str) -> None:
        reading.broken(tokens[row].place, entity, cause)

    draft = Draft(tokens[0].place, Document("", tuple(words), tuple(sorted(starts))), [])
    for first, last, entity, _, _ in paired(enumerate(map(brackets, tokens)), fault):
        own = [row for row in rows[first : last + 1] if isinstance(row, int)]
        node = rows[first]
        if own or (isinstance(node, EmptyNode) and node.word < len(words)):
            add_shaped(draft, shaped(own, [] if own or isinstance(node, int) else [node]), entity)
    return draft
