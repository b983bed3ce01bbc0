import runpy
from pathlib import Path

import pytest
import spacy

from corefscope.store import Store

SCRIPT = Path(__file__).parents[2] / "scripts" / "build_sample.py"


@pytest.fixture(scope="module")
def sample():
    return Store().load_corpus("sample")


def test_the_sample_is_large_and_varied(sample):
    words = [word for doc in sample.documents for word in doc.words if any(map(str.isalnum, word))]
    assert len(sample.documents) >= 20 and len(words) >= 10_000
    assert len({document.genre for document in sample.documents}) >= 7
    assert any(len(set(document.speakers or ())) > 2 for document in sample.documents)


def test_it_follows_ontonotes_has_syntax_and_says_who_labelled_it(sample):
    assert "model-labelled" in sample.credit and sample.conventions == "ontonotes"
    for document in sample.documents:
        assert min(map(len, document.entities)) > 1
        assert document.tags and document.governors and document.relations


def test_it_is_what_its_sources_say(sample):
    script = runpy.run_path(str(SCRIPT))
    tokeniser = spacy.blank("en")
    sources = [script["read_source"](path, tokeniser) for path in script["SOURCES"].glob("*.txt")]
    assert {doc.key: (doc.words, doc.entities) for doc in sources} == {
        doc.key: (doc.words, doc.entities) for doc in sample.documents
    }
