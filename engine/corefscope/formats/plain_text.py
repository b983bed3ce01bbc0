"""Plain text as a document without entities: words as in OntoNotes, and sentences."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import islice, pairwise
from os import PathLike
from pathlib import Path
from typing import Any

from corefscope.documents import Corpus, Document
from corefscope.formats import limits
from corefscope.formats.align.keys import genre_of
from corefscope.formats.reading import Place, Tally, check_length
from corefscope.formats.records.fields import encodable
from corefscope.formats.source import files_in, open_file, stem_of
from corefscope.problems import InputError

# Han, kana, Thai, Lao, Myanmar and Khmer put no space between words, and with no model to find
# the words each character is one. So is the punctuation of these scripts.
_UNSPACED = (
    "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3001-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
    "\uf900-\ufaff\uff01-\uff0f\uff1a-\uff20\U00020000-\U0003ffff]"
)
_TERMINAL = re.compile(r"[.!?…。！？؟۔।॥።։]+")
_PARAGRAPH = re.compile(r"\n[^\S\n]*\n|\u2029")
_LONGEST_CHUNK = 200
"""The tokeniser's time grows with the square of a run without spaces."""


def read_text(path: str | PathLike[str], encoding: str | None = None) -> Corpus:
    """A text file, or a folder of them: a document for each, named after it."""
    path = Path(path)
    documents: dict[str, Document] = {}
    tally = Tally(path.name)
    for file in files_in(path):
        source = open_file(file, encoding)
        if "\x00" in source.opening or source.data.startswith((b"%PDF", b"{\\rtf")):
            raise InputError(file, None, "is not plain text. Save it as a .txt file.")
        if source.doubt:
            tally.remark(source.doubt)
        key = stem_of(file)
        if key in documents:
            key = file.relative_to(path).as_posix()
        text = source.text().read(limits.TEXT_CHARACTERS + 1)
        documents[key] = _document(Place(str(file), None), key, text)
    return Corpus(stem_of(path), tuple(documents.values()), format="text", notices=tally.notices)


def text_document(key: str, text: str) -> Document:
    return _document(Place(key, None), key, re.sub(r"\r\n?", "\n", text))


def _document(place: Place, key: str, text: str) -> Document:
    chunks = sum(1 for _ in islice(re.finditer(r"\S+", text), limits.DOCUMENT_WORDS + 1))
    check_length(place, chunks)
    if len(text) > limits.TEXT_CHARACTERS:
        raise place.error(f"the text is over the limit of {limits.TEXT_CHARACTERS:,} characters.")
    text = encodable(text).replace("\ufeff", "").replace("\u200b", " ")
    bounds = list(islice(_word_bounds(text), limits.DOCUMENT_WORDS + 1))
    check_length(place, len(bounds))
    if not bounds:
        raise place.error("there is no text. Add some, or leave it out.")
    words = tuple(text[start:stop] for start, stop in bounds)
    return Document(key, words, sentence_starts(text, bounds), genre=genre_of(key))


@cache
def _tokeniser() -> Callable[[str], Any]:
    """spaCy's rules for English follow OntoNotes, and need no model."""
    import spacy

    return spacy.blank("en").tokenizer


def _word_bounds(text: str) -> Iterator[tuple[int, int]]:
    @cache
    def cuts(chunk: str) -> list[int]:
        found = {0, len(chunk)}
        for character in re.finditer(_UNSPACED, chunk):
            found.update(character.span())
        for start, stop in pairwise(sorted(found)):
            if 1 < stop - start <= _LONGEST_CHUNK:
                found.update(start + token.idx for token in _tokeniser()(chunk[start:stop]))
        return sorted(
            cut
            for cut in found
            if not 0 < cut < len(chunk) or unicodedata.category(chunk[cut])[0] != "M"
        )

    for chunk in re.finditer(r"\S+", text):
        yield from pairwise(chunk.start() + cut for cut in cuts(chunk[0]))


def sentence_starts(text: str, bounds: Sequence[tuple[int, int]]) -> tuple[int, ...]:
    """After a blank line, or after a sentence's last mark with the quotes that close on it."""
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
