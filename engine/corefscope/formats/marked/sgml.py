"""Files in which a marked document takes many lines, as MUC's and HebPipe's do."""

import re
from collections.abc import Iterator
from itertools import pairwise

from corefscope.formats.marked.grammar import XML

_DOCUMENT = re.compile(r"^[ \t]*<DOC(?:UMENT)?(?:\s[^<>]*)?>", re.I | re.M)
_PART = re.compile(r"""<TEXT PARTNO=["'](\d{1,9})["']>""", re.I)
_KEY = re.compile(
    r"<DOC(?:NO|ID)>([^<]*)</DOC(?:NO|ID)>"
    r"""|<DOC(?:UMENT)?(?:\s[^<>]*)?\s(?:DOC_?)?(?:NO|ID|NAME)=["']([^"'<>]*)["'][^<>]*>""",
    re.I,
)
_ROOT = re.compile(r"\s*+<([A-Za-z]++)(?:\s[^<>]*)?>[ \t]*\n")
_TAG = re.compile(r"<[/?!]?[A-Za-z][^<>]*>")
_TAG_ALONE = re.compile(r"^[ \t]*<[A-Za-z][^<>\n]*>[ \t]*$", re.M)
_SENTENCE_END = re.compile(r"</(?:s|sent|sentence|p)>", re.I)


def is_laid_out(text: str) -> bool:
    """Whether the lines are only layout, so that each is not a document of its own."""
    if not XML.sign.search(text):
        return False
    if _DOCUMENT.search(text) or text.lstrip().startswith("<?xml"):
        return True
    return _is_one_element(text) or _is_vertical(text) or _points_across_lines(text)


def _is_one_element(text: str) -> bool:
    """Such as `<TXT>`, on the first line, to `</TXT>` on the last."""
    root = _ROOT.match(text)
    return root is not None and text.rstrip().partition(end := f"</{root[1]}>")[1:] == (end, "")


def _is_vertical(text: str) -> bool:
    """Whether a mention's tag stands alone on a line."""
    return any(XML.sign.match(tag.strip()) for tag in _TAG_ALONE.findall(text))


def _points_across_lines(text: str) -> bool:
    """Whether each mention has an id of its own, and some antecedent is on another line."""
    lines: dict[str, int] = {}
    pointers = []
    for number, line in enumerate(text.split("\n")):
        for mark in (mark for mark in XML.marks(line) if mark.opens):
            if mark.entity in lines:
                return False
            lines[mark.entity] = number
            pointers.append((mark.antecedent, number))
    return any(lines.get(antecedent, number) != number for antecedent, number in pointers)


def documents(text: str) -> Iterator[tuple[int, str, str]]:
    """Yield each document's line number, key and text, with no tags but those of mentions.

    Each part of an OntoNotes file is a document, with the key that it has in CoNLL-2012.
    """
    line = 1
    for document in _cut_before(_DOCUMENT, text):
        key = "".join(match.groups("")).strip() if (match := _KEY.search(document)) else ""
        for own in _cut_before(_PART, document):
            part = _PART.search(own) if key else None
            flows = _is_vertical(own) or _SENTENCE_END.search(own)
            bare = _TAG.sub(_mark_or_space, _KEY.sub("", own.replace("\n", " ") if flows else own))
            yield line, f"{key.partition('@')[0]}_{int(part[1])}" if part else key, bare
            line += own.count("\n")


def _cut_before(opening: re.Pattern[str], text: str) -> list[str]:
    """What precedes the first opening tag stays with it."""
    starts = [match.start() for match in opening.finditer(text)][1:]
    return [text[start:stop] for start, stop in pairwise([0, *starts, len(text)])]


def _mark_or_space(tag: re.Match[str]) -> str:
    if any(XML.marks(tag[0])):
        return tag[0]
    return "\n" if _SENTENCE_END.match(tag[0]) else " "
