"""Files in which a marked document takes many lines, as MUC's and HebPipe's do."""

import re
from collections.abc import Iterator

from corefscope.formats.marked.grammar import XML

_DOCUMENT = re.compile(r"^[ \t]*<DOC(?:\s[^<>]*)?>", re.I | re.M)
_KEY = re.compile(r"""<DOC(?:NO|ID)>([^<]*)</DOC(?:NO|ID)>|<DOC DOCNO=["']([^"'<>]*)["']>""", re.I)
_TAG = re.compile(r"<[/?!]?[A-Za-z][^<>]*>")
_TAG_ALONE = re.compile(r"^[ \t]*<[A-Za-z][^<>\n]*>[ \t]*$", re.M)
_SENTENCE_END = re.compile(r"</(?:s|sent|sentence|p)>", re.I)


def is_laid_out(text: str) -> bool:
    """Whether the lines are only layout: it has `<DOC>`, or a mention's tag alone on a line."""
    if not XML.sign.search(text):
        return False
    return bool(_DOCUMENT.search(text) or text.lstrip().startswith("<?xml")) or _is_vertical(text)


def _is_vertical(text: str) -> bool:
    return any(XML.sign.match(tag.strip()) for tag in _TAG_ALONE.findall(text))


def documents(text: str) -> Iterator[tuple[int, str, str]]:
    """Each one's line, key and text, with no tags but those of mentions."""
    starts = [match.start() for match in _DOCUMENT.finditer(text)][1:]
    line = 1
    for start, stop in zip([0, *starts], [*starts, len(text)], strict=True):
        own = text[start:stop]
        key = "".join(match.groups("")).strip() if (match := _KEY.search(own)) else ""
        flowing = own.replace("\n", " ") if _is_vertical(own) or _SENTENCE_END.search(own) else own
        yield line, key, _TAG.sub(_mark_or_space, _KEY.sub("", flowing))
        line += own.count("\n")


def _mark_or_space(tag: re.Match[str]) -> str:
    if any(XML.marks(tag[0])):
        return tag[0]
    return "\n" if _SENTENCE_END.match(tag[0]) else " "
