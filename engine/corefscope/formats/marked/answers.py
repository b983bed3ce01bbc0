"""Reading answers: a document a line, a folder of text files, or JSON lines."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

from corefscope.documents import Document
from corefscope.formats.annotation.links import entity_names, is_coreference
from corefscope.formats.marked import envelopes, sgml, strings
from corefscope.formats.marked.grammar import (
    CRAC,
    XML,
    Notation,
    Parsed,
    notation_of,
    parse,
    repeated_attribute,
)
from corefscope.formats.marked.outcomes import Outcomes, failure_of, hit_token_limit
from corefscope.formats.marked.zeros import ZERO, draft_with_zeros, in_lines
from corefscope.formats.reading import (
    Draft,
    Listed,
    NoticeKind,
    Place,
    Reading,
    Side,
    check_length,
)
from corefscope.formats.records.fields import (
    encodable,
    list_of,
    show,
    whole_numbers,
    words_of,
)
from corefscope.formats.records.objects import Record, records, start_of_json
from corefscope.formats.records.sides import answered_records, holds_offsets
from corefscope.formats.source import Source, open_file, stem_of
from corefscope.problems import InputError

BROKEN_MARK = NoticeKind("broken_mark", "broken mark", "left out {}")
TOKEN_LIMIT = NoticeKind("token_limit", "answer", "the token limit cut off {}")
UNREAD_ATTRIBUTE = NoticeKind(
    "unread_entities",
    "text",
    "links no mentions in {}, where an attribute that is not read seems to name the entities",
    "Rename that attribute to “cluster”.",
    anyway="reads each mention as an entity of its own",
)
UNREAD_JSON = NoticeKind(
    "unread_answer",
    "answer",
    "has JSON without marked text or lists of mention strings in {}",
    "If it holds offsets, put them in the line's own “predicted_clusters”.",
)

_FEW_MENTIONS = 4
_SAMPLE = 50
"""Answers that are looked at to tell the notation. The first may well be refusals."""
_OPENING = 50_000
_ASIDE = re.compile(
    r"\A(?:\s*+<(think|thinking|reasoning)>.*?(?:</\1>|\Z)|.*?(?:</think>|<\|channel\|>final))"
    r"|<\|\w{1,20}\|>|^[ \t]*+```+[\w-]*+[ \t]*$|\x1b\[[\d;?]*+[A-Za-z]",
    re.S | re.M,
)
"""A model's reasoning and special tokens, the lines of a code fence, and a terminal's colours."""
_NO_LISTS = re.compile(r"\s*+(?:\{\s*+\"\w++\"\s*+:\s*+)?\[\s*+\]\s*+\}?\s*+")


def has_answer(fields: dict[str, Any]) -> bool:
    """Whether a record holds an answer, or says why it has none."""
    named = envelopes.answer_fields(fields, "system")
    if named and envelopes.answer_in(fields, "system"):
        return True
    is_result = bool(named or fields.keys() & {"custom_id", "key", "request"})
    return is_result and (bool(failure_of(fields)) or hit_token_limit(fields))


def sample(source: Source, fields: dict[str, Any], side: Side = "system") -> str:
    """The first answers of a file whose first JSON object, if any, has `fields`."""
    if not fields:
        opening = source.opening[:_OPENING]
        return "" if opening.count("\t") > 2 * opening.count("\n") + 2 else _ASIDE.sub("", opening)
    if not envelopes.may_hold_answer(fields, side):
        return ""
    answers = []
    with suppress(InputError):  # The reader says what is wrong.
        for _, own in islice(_records(source), _SAMPLE):
            answers.append(_ASIDE.sub("", envelopes.answer_in(own, side))[:_OPENING])
    return "\n".join(answers)


def _records(source: Source) -> Iterator[Record]:
    return chain.from_iterable(map(envelopes.opened, records(source)))


def read(source: Source, reading: Reading, notation: Notation | None = None) -> Iterator[Draft]:
    """Read the answers of a file as documents.

    An answer with no sign of `notation` tells its own.
    """
    if _is_json(source):
        yield from _results(source, reading, notation)
        return
    text = source.text().read().replace("\ufeff", "").rstrip("\x1a")
    if notation is XML and sgml.is_laid_out(text):
        for number, key, own in sgml.documents(text):
            yield draft_of(Place(source.name, number, key), own, reading, XML)
        return
    lines = list(enumerate(text.rstrip().split("\n"), 1))
    filled = [(number, line) for number, line in lines if line.strip()]
    if reading.in_folder or (notation is None and strings.has_lists(text) and "[\n" in text):
        filled = lines = [(1, text)]
    # A blank line is an empty answer, unless blank lines are what parts the answers.
    parted = len(lines) >= 2 * len(filled) - 1 and len(filled) != 2
    for number, line in filled if parted else lines:
        yield draft_of(Place(source.name, number), line, reading, notation)


def _results(source: Source, reading: Reading, notation: Notation | None) -> Iterator[Draft]:
    """A request that failed says nothing about the model, so its document is left missing."""
    outcomes = Outcomes()
    firsts = (own for _, own in islice(_records(source), _SAMPLE))
    usual = [*dict.fromkeys(chain.from_iterable(map(envelopes.answer_names, firsts)))]
    for place, fields in _records(source):
        answer, where = envelopes.answer_in(fields, reading.side), place.key or f"line {place.line}"
        is_empty = envelopes.lists_nothing(fields)
        lacks_entities = not (is_empty or envelopes.has_entities(answer))
        if lacks_entities and (cause := _why_no_answer(Record(place, fields), usual, reading.side)):
            outcomes.fail(place, cause)
            continue
        draft = draft_of(place, answer, reading, notation)
        if not (draft.mentions or draft.quoted) and _holds_unread_lists(answer):
            reading.count(UNREAD_JSON, where)
        if is_empty:
            draft.quoted = []
        if hit_token_limit(fields):
            draft.cut_off = True
            reading.count(TOKEN_LIMIT, where)
        outcomes.answer(place)
        yield draft
    outcomes.report(source.name, reading)


def _why_no_answer(record: Record, usual: Sequence[str], side: Side) -> str:
    """Say why a record without entities is no answer at all. Empty if it is a refusal."""
    place, fields = record
    if cause := failure_of(fields):
        return cause
    is_text = envelopes.answer_in(fields, side) or envelopes.may_hold_answer(fields, side)
    if not is_text and holds_offsets(fields):
        raise place.error(
            "this line has offsets, but the file began with a line that holds only text. If that"
            " document failed, give it an “error”."
        )
    return envelopes.null_answer(fields, usual) if side == "system" else ""


def _is_json(source: Source) -> bool:
    """A text that quotes some JSON is still a text."""
    if start_of_json(source.opening) is None:
        return False
    try:
        first = next(_records(source), None)
    except InputError:
        return source.opening.lstrip().startswith("{")
    fenced = "```" in source.opening[: start_of_json(source.opening)]
    return first is not None and (not fenced or bool(first.place.key))


def draft_of(place: Place, answer: str, reading: Reading, notation: Notation | None) -> Draft:
    text = _ASIDE.sub("", answer)
    written = envelopes.object_in(text)
    if "clusters_token_offsets" in written and isinstance(written.get("tokens"), list):
        with suppress(InputError):  # It is then an answer without marks.
            return _crac_json(Record(place, written), answer, reading)
    if written and notation_of(inner := envelopes.answer_in(written, "system")):
        text = inner
    elif written and not notation_of(text) and isinstance(_as_json(text), dict):
        text = envelopes.in_arguments(written) or text
    is_listed = strings.has_lists(text) or _NO_LISTS.fullmatch(text)
    if notation is None or (reading.side == "system" and not notation.sign.search(text)):
        notation = notation_of(text) or (None if is_listed else notation)
    if notation is None and is_listed:
        if reading.side == "gold":
            raise place.error(
                "mention strings come without a text, so they can only be a system's output."
            )
        quoted = strings.lists_in(text)
        return Draft(place, Document(place.key, ()), [], answer=answer, quoted=quoted)
    parsed = parse(text, notation)
    mentions = _linked(parsed, place, reading) if parsed.pointing else parsed.mentions
    words, broken, line_starts = parsed.words, parsed.broken, parsed.line_starts
    check_length(place, len(words))
    where = place.key or (Path(place.file).name if reading.in_folder else f"line {place.line}")
    unlinked = len({entity for _, _, entity in mentions}) == len(mentions) > _FEW_MENTIONS
    if notation is XML and unlinked and (attribute := repeated_attribute(text)):
        reading.count(UNREAD_ATTRIBUTE, f"“{attribute}”, in {where}")
    if broken:
        reading.count(BROKEN_MARK, f"“{' '.join(broken[0].split())}”, in {where}", len(broken))
    if notation is CRAC and ZERO in text:
        draft = draft_with_zeros(place, words, mentions, line_starts)
    else:
        draft = Draft(place, in_lines(place.key, words, line_starts), mentions)
    draft.answer = answer
    return draft


def _as_json(text: str) -> Any:
    """The value of a text that is JSON and nothing else. None for any other text."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def _holds_unread_lists(answer: str) -> bool:
    values = strings.named_values(_as_json(_ASIDE.sub("", answer)))
    return any(isinstance(value, list) and any(value) for _, value in values)


def _linked(parsed: Parsed, place: Place, reading: Reading) -> list[Listed]:
    """The mentions, each under the entity that its antecedents lead to.

    A pointer to nothing joins `parsed.broken`. Tags that share an id under a relation other than
    coreference, as OntoNotes' appositions do, are no mentions.
    """
    names = dict.fromkeys(name for _, _, name in parsed.mentions)
    links, others = [], set()
    for mark in parsed.pointing:
        if not is_coreference([mark.relation], place, reading):
            others.update([] if mark.antecedent else [mark.entity])
        elif mark.antecedent and mark.antecedent not in names:
            parsed.broken.append(f"the pointer from {mark.entity} to {mark.antecedent}")
        elif mark.antecedent and mark.entity in names:
            links.append((mark.entity, mark.antecedent))
    entities = entity_names(names, links)
    others -= {name for link in links for name in link}
    return [(a, b, entities[name]) for a, b, name in parsed.mentions if name not in others]


def unmarked(file: Path, like: Draft, encoding: str | None) -> Draft | None:
    """Read a file without marks as a refusal, if the other files with its suffix are answers."""
    if file.suffix.lower() != Path(like.place.file).suffix.lower():
        return None
    text = open_file(file, encoding).text().read().replace("\ufeff", "")
    document = Document(stem_of(file), tuple(text.split()))
    return Draft(Place(str(file), 1), document, [], format=like.format, answer=text)


def as_one(lines: Sequence[Draft], reading: Reading) -> Draft:
    """Join the lines of a file that turns out to be a single answer."""
    draft = draft_of(lines[0].place, "\n".join(line.answer or "" for line in lines), reading, None)
    draft.format = lines[0].format
    return draft


def is_crac_json(fields: dict[str, Any]) -> bool:
    """Whether a record is in the CRAC shared task's JSON.

    Maverick's has the same fields, but no `doc_id` and no zeros.
    """
    tokens = fields.get("tokens")
    return (
        isinstance(tokens, list)
        and "clusters_token_offsets" in fields
        and (ZERO in tokens or ("doc_id" in fields and "clusters_char_offsets" not in fields))
    )


def read_crac_json(source: Source, reading: Reading) -> Iterator[Draft]:
    for record in answered_records(source, reading):
        yield _crac_json(record, encodable(json.dumps(record.fields, ensure_ascii=False)), reading)


def _crac_json(record: Record, answer: str, reading: Reading) -> Draft:
    place, fields = record
    tokens, _ = words_of(place, fields.get("tokens") or [], "tokens")
    name, mentions = "clusters_token_offsets", []
    for entity, listed in enumerate(list_of(place, fields.get(name) or [], list, name)):
        for mention in listed:
            start, end = whole_numbers(mention, 2) or (-1, -1)
            if 0 <= start <= end < len(tokens):
                mentions.append((start, end, str(entity)))
            else:
                reading.count(BROKEN_MARK, f"{show(mention)}, line {place.line}")
    draft = draft_with_zeros(place, tokens, mentions)
    draft.answer = answer
    return draft
