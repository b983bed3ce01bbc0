"""One grammar for marked text: a mark opens a mention or closes it, and may name its entity."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from corefscope.formats.annotation.links import are_entity_types
from corefscope.formats.reading import Listed


class Mark(NamedTuple):
    """One mark in a text, which opens or closes a mention."""

    start: int
    stop: int
    opens: bool
    entity: str
    """Empty where the other mark of the pair names it."""
    antecedent: str = ""
    """Where `entity` names only this mention, as MUC's `ID` does: its `REF`."""
    relation: str = ""
    """MUC's `TYPE`."""


class Notation(NamedTuple):
    """One way of marking mentions in a text, and how to recognise and read it."""

    sign: re.Pattern[str]
    """What tells it from other text."""
    marks: Callable[[str], Iterable[Mark]]
    named_twice: bool = False
    """Whether both marks name the entity. Mentions may then cross."""
    after_word: bool = False
    """Whether an opening mark follows the mention's first word."""
    unescape: Callable[[str], str] | None = None


_BOLD = re.compile(r"\*\*(?:(?=[\[<])|(?<=[)>]..)|(?<=\[..)(?=\S)|(?<=\S..)(?=\]))")
"""Around a mention, or just inside its marks."""


class Parsed(NamedTuple):
    """The words and mentions that were read from a marked text."""

    words: list[str]
    mentions: list[Listed]
    broken: list[str]
    """Each mark that lacks its partner, its entity or its words, with the text before it."""
    line_starts: list[int]
    """The first word of each line."""
    pointing: list[Mark]
    """The opening marks that name an antecedent or a relation."""


def parse(text: str, notation: Notation | None) -> Parsed:
    """Parse marked text into words and mentions. Words end at white space and at marks."""
    parsed = Parsed([], [], [], [0], [])
    words = parsed.words

    def add(piece: str) -> None:
        first, *others = piece.split("\n")
        words.extend(first.split())
        for line in others:
            parsed.line_starts.append(len(words))
            words.extend(line.split())

    if notation is None:
        add(text)
        return parsed
    if "**" in text and not notation.after_word:
        text = _BOLD.sub("", text)
    unclosed: dict[str, list[tuple[int, Mark]]] = defaultdict(list)
    broken: list[Mark] = []
    position = 0
    for mark in notation.marks(text):
        add(text[position : mark.start])
        position = mark.stop
        stack = unclosed[mark.entity if notation.named_twice else ""]
        if mark.opens:
            stack.append((len(words) - notation.after_word, mark))
            parsed.pointing.extend([mark] if mark.antecedent or mark.relation else [])
        elif stack and 0 <= (start := stack.pop()[0]) < len(words) and mark.entity:
            parsed.mentions.append((start, len(words) - 1, mark.entity))
        else:
            broken.append(mark)
    add(text[position:])
    if notation.unescape and ("\\" in text or "&" in text):
        words[:] = map(notation.unescape, words)
    broken += (mark for stack in unclosed.values() for _, mark in stack)
    parsed.broken.extend(text[max(0, mark.start - 20) : mark.stop] for mark in sorted(broken))
    return parsed


_NAME = r"[\w.#]{0,40}\d"
_CRAC_MARK = re.compile(rf"(\[?)({_NAME})(\]?)")
_CRAC_ONE = rf"(?:\[{_NAME}\]?|{_NAME}\]|e\d+)"
_CRAC_MARKS = re.compile(rf"\|{_CRAC_ONE}(?:[,-]?{_CRAC_ONE})*+")


def _crac(text: str) -> Iterator[Mark]:
    for match in _CRAC_MARKS.finditer(text):
        for opens, entity, closes in _CRAC_MARK.findall(match[0]):
            if opens:
                yield Mark(*match.span(), True, entity)
            if closes or not opens:
                yield Mark(*match.span(), False, entity if closes else "")


_TARGET = (
    r"\](?: ?\((?:#|(?=(?i:cluster|entity)))[\w\\ -]{0,40}?|\([ecEC]?(?=\d{1,3}\)))(\d{1,9})\)"
)
_BRACKETS = re.compile(rf"\\[][\\]|\[|{_TARGET}|(\]\(#[\w-]{{0,40}}\)?)|\]")


def _links(text: str) -> list[Mark]:
    """Most brackets that are the text's own pair up, or stand apart from the words."""
    marks: list[Mark] = []
    opened: list[int] = []

    def apart(position: int) -> bool:
        return text[position : position + 1].isspace()

    for match in _BRACKETS.finditer(text):
        at = match.start()
        if match[0] == "[":
            opened.append(at)
        elif match[0] == "]":
            if opened and (apart(opened[-1] + 1) or not apart(at - 1)):
                opened.pop()
        elif match.lastindex:
            while opened and (
                opened[-1] + 1 == at or (apart(opened[-1] + 1) and not apart(at - 1))
            ):
                opened.pop()
            if opened:
                marks.append(Mark(start := opened.pop(), start + 1, True, ""))
            marks.append(Mark(*match.span(), False, match[1] or ""))
    return sorted(marks)


_TAG = r"(?!h[1-6]>)[a-z]{1,12}[_-]?\d{1,9}"
_ELEMENT = "(?:e|m|entity|mention|markable|referent|cluster|coref)"
_OF_ENTITY = (
    *("cluster", "chain", "corefcluster", "corefchain", "entitycluster", "corefset", "corefclass"),
    *("corefgroup", "group", "set", "coref", "e"),
)
"""Attributes that name the entity, each also with `id` after it. The surest come first."""
_OF_ANTECEDENT = ("ref", "antecedent", "refersto")
_VALUE = r"""(?:"[^"<>]{0,300}"|'[^'<>]{0,300}'|[^\s"'<>]{1,40})"""
_ATTRIBUTE = re.compile(rf"([\w:-]{{1,40}})\s?=\s?({_VALUE})")
_ATTRIBUTES = rf"(?:\s++[\w:-]{{1,40}}\s?=\s?{_VALUE}){{1,20}}+"
_NAMING = r"\s(?:id|ref|entity|cluster|chain|group|set|coref|[ce]id)\w{0,16}\s?="
_WITH_ID = (
    rf"<(?P<element>{_ELEMENT})(?=[^<>]{{0,999}}?{_NAMING})(?P<attributes>{_ATTRIBUTES})\s*+>"
)
_XML = re.compile(rf"<(?P<closes>/)?(?P<entity>{_TAG}) ?>|{_WITH_ID}|</{_ELEMENT}>", re.I)
_SEQ2SEQ = re.compile(r"<m>|(?:\|\s{0,3}(?P<entity>\w{0,20})\s{0,3})?(?P<closes></m>)")


def _tags(text: str) -> Iterator[Mark]:
    """A closing tag without a number, such as `</entity>`, closes the innermost."""
    opened: list[str] = []
    for match in _XML.finditer(text):
        if match["attributes"]:
            mark = Mark(*match.span(), True, *_named_by(match["element"], match["attributes"]))
            opened.append(mark.entity)
            yield mark
            continue
        entity = (match["entity"] or "").lower()
        if opens := bool(entity) and not match["closes"]:
            opened.append(entity)
        elif opened and entity in ("", opened[-1]):
            entity = opened.pop()
        yield Mark(*match.span(), opens, entity)


def _named_by(element: str, attributes: str) -> tuple[str, str, str]:
    """A tag's entity, antecedent and relation. Its `id` is the entity only if nothing else is."""
    values = {
        re.sub(r"[_-]", "", name.lower()): value.strip("\"'").strip()
        for name, value in _ATTRIBUTE.findall(attributes)
    }
    names = (*(name + end for name in _OF_ENTITY for end in ("", "id")), "entityid", "cid")
    entity = next(filter(None, map(values.get, names)), "")
    id, antecedent = values.get("id", ""), next(filter(None, map(values.get, _OF_ANTECEDENT)), "")
    if not entity and not (id and are_entity_types([values.get("entity", "")])):
        entity = values.get("entity", "")
    if entity or not id:
        return (entity or antecedent).lower(), "", ""
    relation = values.get("type", "") if element.lower() == "coref" else ""
    return id.lower(), antecedent.lower(), "" if are_entity_types([relation]) else relation


def repeated_attribute(text: str) -> str:
    """Name an attribute that seems to link tags: it repeats a number, an id or a referent."""
    tags = (match["attributes"] or "" for match in _XML.finditer(text))
    pairs = [(name, value.strip("\"'")) for tag in tags for name, value in _ATTRIBUTE.findall(tag)]
    ids = {value for name, value in pairs if name.lower() == "id" and not value.isdigit()}
    for (name, value), count in Counter(pairs).items():
        is_label = re.fullmatch(r"[^\d.]*\d+", value) or "refer" in name.lower()
        is_label = is_label or (value.istitle() and f">{value}" in text)  # A mention's own name.
        is_other = name.lower() == "id" or name.lower().startswith("sent")
        if not is_other and (value in ids or (count > 1 and is_label)):
            return str(name)
    return ""


def _seq2seq(text: str) -> Iterator[Mark]:
    for match in _SEQ2SEQ.finditer(text):
        yield Mark(*match.span(), not match["closes"], (match["entity"] or "").lower())


CRAC = Notation(re.compile(rf"\|\[{_NAME}"), _crac, named_twice=True, after_word=True)
MARKDOWN = Notation(
    re.compile(_TARGET), _links, unescape=partial(re.compile(r"\\([][\\*])").sub, r"\1")
)
XML = Notation(
    re.compile(rf"<({_TAG})>.{{1,500}}?</(?:\1|{_ELEMENT})>|{_WITH_ID}", re.I),
    _tags,
    named_twice=True,
    unescape=partial(re.compile(r"&#?\w{2,8};").sub, lambda match: html.unescape(match[0])),
)
SEQ2SEQ = Notation(re.compile(r"\|\s{0,3}\w{1,20}\s{0,3}</m>"), _seq2seq)
NOTATIONS = (CRAC, MARKDOWN, XML, SEQ2SEQ)


def notation_of(text: str) -> Notation | None:
    """Guess a text's notation: the one that it shows the most signs of."""
    if not text:
        return None
    signs = [len(notation.sign.findall(text)) for notation in NOTATIONS]
    return NOTATIONS[signs.index(max(signs))] if any(signs) else None
