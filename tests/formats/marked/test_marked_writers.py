import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from corefscope.documents import Corpus, Document, EmptyNode, Mention, clustering
from corefscope.formats import Upload, read_corpus, read_run
from corefscope.formats.writing import corpus_text
from support.answer_samples import MARKED
from support.format_samples import CONLL, WORDS

FORMS = ["crac-text", "crac-json", "markdown"]
AWKWARD = ["a", "Bé", "[", "]", "[1]", "(", ")", "|", "\\", "#", ",", "-", "e1", "<b>", "字", '{"']


def crosses(a, b):
    return a[0] < b[0] <= a[1] < b[1]


@st.composite
def documents(draw):
    words = draw(st.lists(st.sampled_from(AWKWARD), min_size=1, max_size=10))
    word = st.integers(0, len(words) - 1)
    spans = st.tuples(word, word).map(sorted).map(tuple)
    owners = draw(st.dictionaries(spans, st.integers(0, 2), min_size=1, max_size=5))
    entities = ([span for span in owners if owners[span] == n] for n in range(3))
    return Document("d", ("The", *words), entities=clustering(entities))


@pytest.mark.parametrize("form", FORMS)
@given(documents())
def test_what_is_written_reads_back_the_same(form, document):
    text, notices = corpus_text(Corpus("c", (document,)), form, lenient=True)
    spans = [span for entity in document.entities for span in entity]
    groups = {"markdown": [spans], "crac-text": document.entities, "crac-json": []}[form]
    assert bool(notices) == any(crosses(a, b) for group in groups for a in group for b in group)
    assume(not notices)
    file = Upload("f", text.encode())
    (again,) = read_corpus(file).documents
    assert (again.words, again.entities) == (document.words, document.entities)
    assert read_run(file, gold=Corpus("c", (document,))).entities("d") == document.entities


@pytest.mark.parametrize("form", FORMS[:2])
def test_a_zero_is_written_after_its_governor(form):
    node = EmptyNode(0, form="ella", dependencies=((2, "nsubj"),))
    entities = clustering([[(0, 0), Mention(0, 0, (), (node,), node)]])
    document = Document("d", ("Ana", "ya", "viene", "."), entities=entities)
    text, _ = corpus_text(Corpus("c", (document,)), form, lenient=True)
    ((_, zero),) = read_corpus(Upload("f", text.encode())).documents[0].entities
    assert (zero.zero, zero.zero.form, zero.zero.dependencies[0][0]) == (EmptyNode(2), "ella", 2)


def test_the_command(saved, cli, tmp_path):
    def written(name, *flags):
        assert cli("convert", saved(CONLL), "--out", tmp_path / name, *flags).status == 0
        return (tmp_path / name).read_text(encoding="utf-8")

    assert written("a.txt") == MARKED["crac-text"]
    assert written("a.md") == MARKED["markdown"].replace(").", ") .")
    assert written("b.txt", "--blind").split() == WORDS
    assert json.loads(written("a.json"))[0]["clusters_text_mentions"][1] == ["her ferry", "it"]
    assert json.loads(written("a.jsonl", "--to", "markdown"))["doc_key"] == "nw/ferry_0"
