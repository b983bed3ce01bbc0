"""A model is kept to its own language."""

from dataclasses import replace

import pytest

from corefscope.documents import Corpus
from corefscope.formats import text_document
from corefscope.neural.catalog import find_model
from corefscope.neural.languages import check_language
from corefscope.problems import CorefscopeError
from corefscope.store import Store

ENGLISH = "Anna met her brother at the station. She gave him the keys, and he thanked her."
GERMAN = "Anna traf ihren Bruder am Bahnhof. Sie gab ihm die Schlüssel, und er dankte ihr dafür."
CHINESE = "小明昨天去了图书馆。他借了一本书，然后把它送给了他的妹妹。"


def corpus(*texts):
    return Corpus("story", tuple(text_document(f"d{n}", text) for n, text in enumerate(texts)))


@pytest.mark.parametrize(("text", "name"), [(GERMAN, "German"), (CHINESE, "Chinese")])
def test_an_english_model_runs_on_another_language_only_if_it_is_stated(text, name, tmp_path):
    card, store = find_model("roberta-base"), Store(tmp_path)
    assert check_language(card, corpus(ENGLISH, "Hi!"), None, store) == ()
    with pytest.raises(CorefscopeError, match=f"1 document .*{name}: d1.*--language en"):
        check_language(card, corpus(ENGLISH, text), None, store)
    (notice,) = check_language(card, corpus(text), name, store)
    assert notice.code == "other_language"


def test_a_trained_model_has_the_language_of_its_training_corpus(tmp_path):
    german, store, card = corpus(GERMAN), Store(tmp_path), find_model("roberta-base")
    store.save(german, [])
    about = replace(
        card.provenance,
        encoder="xlm-roberta-base",
        training_data="story",
        training_fingerprints=(german.documents[0].fingerprint,),
    )
    card = replace(card, provenance=about)
    assert check_language(card, german, None, store) == ()
    with pytest.raises(CorefscopeError, match="is a model for German"):
        check_language(card, corpus(ENGLISH), None, store)
