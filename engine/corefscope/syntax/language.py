"""Each document's language: as it was given, or else as its tag set or its text shows it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import pycld2

from corefscope.documents import Document
from corefscope.syntax import tag_sets

_SAMPLE_WORDS = 400
_ISO_CODES = {"iw": "he", "jw": "jv", "un": "", "xx": ""}
_NAMES = {code: name.replace("_", " ").title() for name, code in reversed(pycld2.LANGUAGES)}


def languages(documents: Sequence[Document]) -> dict[str, str]:
    """ISO 639 codes by key. A text too short to tell has its corpus's language, or else ""."""
    found = {
        document.key: document.language or tag_sets.language(document) or _detect(document.words)
        for document in documents
    }
    if all(found.values()):
        return found
    known = Counter(filter(None, found.values()))
    words = chain.from_iterable(document.words for document in documents)
    usual = known.most_common(1)[0][0] if known else _detect(words, guess=True)
    return {key: language or usual for key, language in found.items()}


def language_name(code: str) -> str:
    old_codes = {new: old for old, new in _ISO_CODES.items()}
    return _NAMES.get(old_codes.get(code, code), code)


def _detect(words: Iterable[str], *, guess: bool = False) -> str:
    """A guess needs a letter that English lacks: a few plain words fit many languages."""
    text = " ".join(filter(str.isprintable, islice(words, _SAMPLE_WORDS)))
    guess = guess and any(letter.isalpha() and not letter.isascii() for letter in text)
    reliable, _, found = pycld2.detect(text, isPlainText=True, bestEffort=guess)
    code: str = found[0][1].partition("-")[0]
    return _ISO_CODES.get(code, code) if reliable or guess else ""
