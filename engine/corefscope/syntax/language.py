"""Each document's language: as it was given, or else as its tag set or its text shows it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, islice
from typing import Any

from corefscope.documents import Document
from corefscope.documents.languages import language_names
from corefscope.syntax import tag_sets

_FEW_WORDS, _SAMPLE_WORDS = 10, 200
_SURE = 0.5
_END_OF_LATIN = "\u0250"
_ENGLISH = frozenset(
    """the and of that with which this these those there their they them she his him it its you your
    who what when where were are been have has would could should not from about 's n't""".split()
)
"""Common English words that are rare in other languages."""
_ENGLISH_SHARE = 0.06
_ISO_CODES = {"pcm": "en", "ary": "ar", "arz": "ar", "wuu": "zh", "yue": "zh", "zxx": ""}
"""The detector takes some terse texts for a dialect, such as English for Nigerian Pidgin."""


def languages(documents: Sequence[Document]) -> dict[str, str]:
    """Give each document's language as an ISO 639 code, by the document's key.

    A text too short to tell has its corpus's language, or else "".
    """
    by_key = {
        document.key: document.language or tag_sets.language(document) or _detect(document.words)
        for document in documents
    }
    if all(by_key.values()):
        return by_key
    known = Counter(filter(None, by_key.values()))
    words = chain.from_iterable(document.words for document in documents)
    usual = known.most_common(1)[0][0] if known else _detect(words, guess=True)
    return {key: language or usual for key, language in by_key.items()}


def language_name(code: str) -> str:
    return language_names().get(code, code)


def _detect(words: Iterable[str], *, guess: bool = False) -> str:
    """A few plain words fit many languages, so only a letter that English lacks makes them tell.

    Names do not count: “Beyoncé sang” is English, and so is a list of Japanese singers.
    """
    sample = list(filter(str.isprintable, islice(words, _SAMPLE_WORDS)))
    if _is_plainly_english(sample):
        return "en"
    unnamed = [word for word in sample if any(map(str.isalpha, word)) and not _is_name(word)]
    foreign = any(letter.isalpha() and not letter.isascii() for letter in "".join(unnamed))
    if not foreign and (len(sample) < _FEW_WORDS or len(unnamed) < _FEW_WORDS / 2):
        return ""
    code = _classify(" ".join(sample), guess=guess and foreign)
    if code != "en" and len(unnamed) >= _FEW_WORDS and _classify(" ".join(unnamed)) == "en":
        return "en"
    return code


def _is_name(word: str) -> bool:
    """Whether it is a capitalised word in Latin letters."""
    return word.istitle() and max(word) < _END_OF_LATIN


def _classify(text: str, *, guess: bool = False) -> str:
    code, probability = _detector().classify(text)
    return str(_ISO_CODES.get(code, code)) if probability > _SURE or guess else ""


def _is_plainly_english(words: Sequence[str]) -> bool:
    """Most corpora are English, and this spares them the half second that the detector takes."""
    english = [word for word in map(str.lower, words) if word in _ENGLISH]
    kinds = max(2, len(words) // 40)  # English titles in another text repeat “the” and “of”.
    return len(english) >= _ENGLISH_SHARE * len(words) and len(set(english)) >= kinds


@cache
def _detector() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
