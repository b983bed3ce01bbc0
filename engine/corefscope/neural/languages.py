"""Keeping a model to the language that it was made for. Nothing here needs torch."""

import re
from collections import Counter

from corefscope.documents import Corpus
from corefscope.neural.catalog import ModelCard
from corefscope.problems import CorefscopeError, Notice, counted

_ENGLISH_ENCODER = re.compile(
    r"(distil|span)?(ro|de|modern)?berta?(-v\d)?-(x?small|base|x*large)(-(un)?cased)?"
    r"|(all-)?minilm-l\d+-(h\d+-uncased|v\d)|longformer-(base|large)-4096"
    r"|electra-(small|base|large)-discriminator"
)


def model_language(card: ModelCard) -> str:
    """The model's language as an ISO 639 code, or "" where it is not known."""
    encoder = card.provenance.encoder.lower().rpartition("/")[2]
    return "en" if _ENGLISH_ENCODER.fullmatch(encoder) else ""


def check_language(card: ModelCard, corpus: Corpus, stated: str | None) -> tuple[Notice, ...]:
    """Refuse a text in another language than the model's.

    If the user `stated` the text's language, the model runs, and the run gets the notice returned.
    """
    from corefscope.syntax.language import language_name, languages

    if not (own := model_language(card)):
        return ()
    others = {
        key: code for key, code in languages(corpus.documents).items() if code not in ("", own)
    }
    if not others:
        return ()
    code = Counter(others.values()).most_common(1)[0][0]
    first = next(key for key in others if others[key] == code)
    text = (
        f"{card.name} is a model for {language_name(own)}, but {corpus.label} has "
        f"{counted(len(others), 'document')} in another language ({language_name(code)}: {first}), "
        "where its entities would mean little."
    )
    if stated:
        return (Notice("other_language", text, len(others), first),)
    flags = (
        f"If the text is {language_name(own)}, say so with --language {own}. "
        f"--language {code} runs the model anyway."
    )
    raise CorefscopeError(text, flags)
