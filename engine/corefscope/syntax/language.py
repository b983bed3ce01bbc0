"""Each document's language: as it was given, or else as its tag set or its text shows it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import chain, islice

import pycld2

from corefscope.documents import Document
from corefscope.syntax import tag_sets

_FEW_WORDS, _SAMPLE_WORDS = 10, 200
_ISO_CODES = {"iw": "he", "jw": "jv", "un": "", "xx": "", "sco": "en"}
"""The detector takes terse English for Scots."""
_NAMES: dict[str, str] = {
    _ISO_CODES.get(code, code): name.replace("_", " ").title()
    for name, code in reversed(pycld2.LANGUAGES)
}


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
    return _NAMES.get(code, code)


def _detect(words: Iterable[str], *, guess: bool = False) -> str:
    """A few plain words fit many languages, so only a letter that English lacks makes them tell."""
    sample = list(filter(str.isprintable, islice(words, _SAMPLE_WORDS)))
    text = " ".join(sample)
    doubtful = guess or len(sample) < _FEW_WORDS
    foreign = doubtful and any(letter.isalpha() and not letter.isascii() for letter in text)
    reliable, _, found = pycld2.detect(text, isPlainText=True, bestEffort=guess and foreign)
    code: str = found[0][1].partition("-")[0]
    code = _ISO_CODES.get(code, code)
    told = reliable and (len(sample) >= _FEW_WORDS or foreign or code == "en")
    return code if told or (guess and foreign) else ""
