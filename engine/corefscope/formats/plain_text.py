"""Plain text as a document without entities: words as in OntoNotes, and sentences."""

import io
import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from corefscope.documents import Corpus, Document
from corefscope.documents.corpus import Original
from corefscope.formats import limits
from corefscope.formats.align.keys import genre_of
from corefscope.formats.reading import Place, Tally, check_length
from corefscope.formats.records.fields import encodable
from corefscope.formats.source import Source, files_in, open_file, stem_of
from corefscope.problems import InputError

# Han, kana, Thai, Lao, Myanmar and Khmer put no space between words, and with no model to find
# the words each character is one. So is the punctuation of these scripts.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff01-\uff0f\uff1a-\uff20\U00020000-\U0003ffff]"
)
_TERMINAL = re.compile(r"[.!?…。！？؟۔।॥።։]+")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n|\u2029")
_BLOCK_MARK = re.compile(
    r"^[ \t]*+(?:(?P<whole_line>#{1,6}[ \t]|\|)|[-*+•◦▪‣][ \t]|\d{1,3}[.)][ \t])", re.M
)
"""What opens a heading, a row of a table or an item of a list in Markdown."""
_OWN_WORD = re.compile(r"(?<=[^\W\d_])(?:n't|'(?:s|d|m|ll|re|ve))\b|[][]|(?<=\])\(", re.IGNORECASE)
"""What spaCy's rules cut off only in some spellings, or only at the edge of a word."""
_FOR_CUTTING = str.maketrans("’\r\ufeff\u200b", "'\n  ")
"""Character for character, so that offsets stay those of the untouched text."""
_ATTACHED = re.compile(r"[.,;:!?)\]”’%]+|n['’]t|['’](?:s|d|m|ll|re|ve)", re.IGNORECASE)
"""Words that are written with no space before them."""
_BRACKETS = {"-LRB-": "(", "-RRB-": ")", "-LSB-": "[", "-RSB-": "]"}
_LONGEST_CHUNK = 200
"""The tokeniser's time grows with the square of a run without spaces."""
_NO_TEXT = "there is no text. Add some, or leave it out."


def read_text(path: str | PathLike[str], encoding: str | None = None) -> Corpus:
    """A text file, or a folder of them: a document for each, named after it.

    An empty file among others is a document without words.
    """
    path = Path(path)
    documents: dict[str, Document] = {}
    tally = Tally(path.name)
    for file in files_in(path):
        key = stem_of(file)
        if key in documents:
            key = file.relative_to(path).as_posix()
        text = text_in(open_file(file, encoding), tally)
        documents[key] = text_or_empty(key, text, Place(str(file), None))
    if not any(document.words for document in documents.values()):
        raise InputError(path, None, _NO_TEXT)
    return Corpus(stem_of(path), tuple(documents.values()), format="text", notices=tally.notices)


def text_in(source: Source, tally: Tally) -> str:
    """The text of a file, with its line ends as they are."""
    if "\x00" in source.opening or source.data.startswith((b"%PDF", b"{\\rtf")):
        raise InputError(source.name, None, "is not plain text. Save it as a .txt file.")
    if source.doubt:
        tally.remark(source.doubt)
    stream = io.TextIOWrapper(io.BytesIO(source.data), source.encoding, "replace", newline="")
    return stream.read(limits.TEXT_CHARACTERS + 1)


def text_document(key: str, text: str, place: Place | None = None) -> Document:
    """Make a document from plain text. `place` is where the text came from, for a message."""
    return _document(place or Place(key, None), key, text)


def text_or_empty(key: str, text: str, place: Place) -> Document:
    """As `text_document`, but a blank text gives a document without words."""
    if text.replace("\ufeff", "").replace("\u200b", "").strip():
        return _document(place, key, text)
    return Document(key, (), original=Original(text, ()))


def running_text(document: Document) -> Original:
    """The untouched text; or, for a document that came as words, those words joined up."""
    if document.original:
        return document.original
    pieces, bounds, length, attached = [], [], 0, True
    for form in document.forms:
        word = _BRACKETS.get(form, form)
        piece = word if attached or _ATTACHED.fullmatch(word) else f" {word}"
        pieces.append(piece)
        length += len(piece)
        bounds.append((length - len(word), length))
        attached = word in ("(", "[", "“", "‘")
    return Original("".join(pieces), tuple(bounds))


def _document(place: Place, key: str, text: str) -> Document:
    chunks = sum(1 for _ in islice(re.finditer(r"\S+", text), limits.DOCUMENT_WORDS + 1))
    check_length(place, chunks)
    if len(text) > limits.TEXT_CHARACTERS:
        raise place.error(f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters.")
    printable = encodable(text)
    plain = printable.replace("\r\n", " \n").translate(_FOR_CUTTING)
    bounds = tuple(islice(_word_bounds(plain), limits.DOCUMENT_WORDS + 1))
    check_length(place, len(bounds))
    if not bounds:
        raise place.error(_NO_TEXT)
    words = tuple(printable[start:stop] for start, stop in bounds)
    starts = _with_blocks(sentence_starts(plain, bounds), plain, bounds)
    return Document(key, words, starts, genre=genre_of(key), original=Original(text, bounds))


@cache
def _tokeniser() -> Callable[[str], Any]:
    """spaCy's rules for English follow OntoNotes, and need no model."""
    import spacy

    return spacy.blank("en").tokenizer


def _word_bounds(text: str) -> Iterator[tuple[int, int]]:
    for chunk in re.finditer(r"\S+", text):
        cuts = (_cuts if len(chunk[0]) > _LONGEST_CHUNK else _remembered_cuts)(chunk[0])
        yield from pairwise(chunk.start() + cut for cut in cuts)


def _cuts(chunk: str) -> list[int]:
    """The offsets at which words begin and end in a run of characters without spaces."""
    offsets = {0, len(chunk)}
    whole = {word.span() for word in _OWN_WORD.finditer(chunk)}
    offsets.update(*whole, *(character.span() for character in re.finditer(_UNSPACED, chunk)))
    for start, stop in pairwise(sorted(offsets)):
        if 1 < stop - start <= _LONGEST_CHUNK and (start, stop) not in whole:
            offsets.update(start + token.idx for token in _tokeniser()(chunk[start:stop]))
    return sorted(
        cut
        for cut in offsets
        if not 0 < cut < len(chunk) or unicodedata.category(chunk[cut])[0] != "M"
    )


_remembered_cuts = lru_cache(maxsize=2**16)(_cuts)


def _with_blocks(
    sentences: Sequence[int], text: str, bounds: Sequence[tuple[int, int]]
) -> tuple[int, ...]:
    """The starts of sentences, with each heading, table row and list item starting its own."""
    starts = set(sentences)
    for mark in _BLOCK_MARK.finditer(text):
        first, after_mark = (bisect_left(bounds, (edge,)) for edge in mark.span())
        starts.difference_update(range(first + 1, after_mark + 1))  # "1." ends no sentence.
        starts.add(first)
        if mark["whole_line"] and (line_end := text.find("\n", mark.end())) >= 0:
            starts.add(bisect_left(bounds, (line_end,)))
    return tuple(sorted(starts - {len(bounds)}))


def sentence_starts(text: str, bounds: Sequence[tuple[int, int]]) -> tuple[int, ...]:
    """Find where sentences start: after a blank line, or after a final mark and its quotes."""
    starts, ended = [0], False
    for word, ((before, gap), (start, stop)) in enumerate(pairwise(bounds), 1):
        ended = ended or _TERMINAL.fullmatch(text, before, gap) is not None
        first = text[start]
        kind = unicodedata.category(first)
        if ended and start == gap and kind[0] == "P" and kind not in ("Ps", "Pi"):
            continue
        goes_on = first.islower() or first in ",;:" or _TERMINAL.fullmatch(text, start, stop)
        if (ended and not goes_on) or _PARAGRAPH.search(text, gap, start):
            starts.append(word)
        ended = False
    return tuple(starts)
