"""Keeping a model to the language that it was made for. Nothing here needs torch."""

import re
from collections import Counter

from corefscope.documents import Corpus, Document
from corefscope.neural.catalog import ModelCard
from corefscope.problems import CorefscopeError, Notice, counted
from corefscope.store import Store

_ENGLISH_ENCODER = re.compile(
    r"(distil|span)?(ro|de|modern)?berta?(-v\d)?-(x?small|base|x*large)(-(un)?cased)?"
    r"|(all-)?minilm-l\d+-(h\d+-uncased|v\d)|longformer-(base|large)-4096"
    r"|electra-(small|base|large)-discriminator"
)


_SAMPLE = 200
"""Training documents whose language is looked at."""


def check_language(
    card: ModelCard, corpus: Corpus, stated: str | None, store: Store
) -> tuple[Notice, ...]:
    """Refuse a text in another language than the model's.

    A model's languages are those of its training corpus, if that is in the store, and English if
    its encoder is a known English one. If the user `stated` the text's language, the model runs,
    and the run gets the notice returned.
    """
    from corefscope.syntax.language import language_name, languages

    encoder = card.provenance.encoder.lower().rpartition("/")[2]
    known = ["en"] if _ENGLISH_ENCODER.fullmatch(encoder) else []
    found = languages(corpus.documents)
    if not {*found.values()} <= {"", *known}:
        known += filter(None, languages(_training_documents(card, store)).values())
    others = {key: code for key, code in found.items() if code not in ("", *known)}
    if not (known and others):
        return ()
    own = Counter(known).most_common(1)[0][0]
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


def _training_documents(card: ModelCard, store: Store) -> list[Document]:
    """An even sample of those that the store has."""
    try:
        stored = store.load_corpus(card.provenance.training_data).documents
    except CorefscopeError:
        return []
    seen = set(card.provenance.training_fingerprints)
    documents = [document for document in stored if document.fingerprint in seen]
    return documents[:: len(documents) // _SAMPLE + 1]
