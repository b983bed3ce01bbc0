import pytest

from corefscope.documents import Span
from corefscope.formats import read_corpus
from corefscope.problems import InputError
from support.format_samples import COREFUD, STANZA, TEXTS, texts


def sentence(*rows, fields="eid-etype-head-other"):
    """From "index word brackets" rows."""
    lines = ["# newdoc id = d", f"# global.Entity = {fields}"]
    for index, word, *brackets in map(str.split, rows):
        lines.append("\t".join([index, word, *"_______", *(f"Entity={b}" for b in brackets)]))
    return "\n".join(line if line.count("\t") != 8 else line + "\t_" for line in lines) + "\n"


def test_the_layers(saved):
    (document,) = read_corpus(saved(COREFUD)).documents
    assert (document.key, document.genre) == ("nw/ferry", "memoir")
    assert document.governors == (2, 0, -1, 4, 2, 2, 7, -1, 7, 7)
    assert (document.universal_tags[3], document.tags[3]) == ("PRON", "PRP$")
    assert document.relations[3] == "nmod:poss"
    assert document.speakers == ("Ann",) * 6 + ("-",) * 4
    assert document.named_entities[Span(3, 4)] == "object"


def test_the_header_names_the_fields(saved):
    path = saved(sentence("1 a (place-7", "2 b 7)", "3 c (place-7)", fields="etype-GRP"))
    (document,) = read_corpus(path).documents
    assert texts(document) == [["a b", "c"]]
    assert set(document.named_entities.values()) == {"place"}


def test_multiword_tokens_and_empty_nodes_are_not_words(saved):
    path = saved(sentence("1-2 du", "1 de", "2 le (e1", "2.1 ø", "3 port e1)"))
    (document,) = read_corpus(path).documents
    assert (document.words, texts(document)) == (("de", "le", "port"), [["le port"]])


def test_zeros_and_mentions_with_gaps_are_counted(saved):
    rows = ["0.1 ø (e1)", "1 a (e2[1/2])", "1.1 ø (e3", "2 b", "2.1 ø e3)", "3 c (e2[2/2])(e1)"]
    corpus = read_corpus(saved(sentence(*rows)))
    assert texts(corpus.documents[0]) == [["b"], ["c"]]
    zeros, gaps = corpus.warnings
    assert "1 zero mention" in zeros and "1 discontinuous mention" in gaps


def test_an_entity_may_close_and_open_on_one_word(saved):
    path = saved(sentence("1 a (e1", "2 b e1)(e1", "3 c e1)"))
    assert texts(read_corpus(path).documents[0]) == [["a b", "b c"]]


def test_spaces_for_tabs(saved):
    assert texts(read_corpus(saved(COREFUD.replace("\t", "    "))).documents[0]) == TEXTS


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Entity=e1)", "_", "line 6: in document nw/ferry, entity e1 has an opening bracket"),
        ("Entity=e1)", "Entity=e1", "line 7: .*not a series of brackets"),
        ("3\tsold\t_\tVERB\tVBD\t_\t0\troot\t_\t_\n", "", "line 8: .*word 4 is out of order"),
        ("sold\t_\tVERB", "sold", "line 8: .*the row has 8 columns"),
    ],
)
def test_damage_is_located(old, new, message, saved):
    with pytest.raises(InputError, match=message):
        read_corpus(saved(COREFUD.replace(old, new)))


def test_stanzas_stand_in_heads_are_no_parse(saved):
    rows = [f"{n}\tw\t_\t_\t_\t_\t{n - 1}\t_\t_\tcoref_chains=unit-id0\n" for n in (1, 2, 3)]
    assert read_corpus(saved("".join(rows))).documents[0].governors is None


@pytest.mark.parametrize("named", [False, True])
def test_stanzas_documents_are_apart_without_newdoc(named, saved):
    def document(name, first):
        label = f"# doc_id = {name}\n" * named
        numbered = STANZA.replace("sent_id = 1\n", f"sent_id = {first}\n{label}")
        return numbered.replace("sent_id = 2\n", f"sent_id = {first + 1}\n{label}")

    corpus = read_corpus(saved(document("a", 0) + document("b", 2 * named), name="x"))
    assert list(corpus.by_key) == (["a", "b"] if named else ["x#1", "x#2"])
    assert [texts(document) for document in corpus.documents] == [TEXTS, TEXTS]
