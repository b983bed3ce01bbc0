"""Where the documents of an SGML or XML file begin and end."""

import pytest

from corefscope.formats import read_corpus
from support.format_samples import texts

POINTING = '<COREF ID="X1">Ida\nLund</COREF> and <COREF ID="1">Omar</COREF> left .\n'
POINTING += '<COREF ID="2" REF="1">He</COREF> ran .\n'
IDA, OMAR = (
    f'<COREF ID="1" TYPE="IDENT">{name}</COREF> saw <COREF ID="1" TYPE="IDENT">{self}</COREF>\n'
    for name, self in (("Ida", "herself"), ("Omar", "himself"))
)
TWO = [[["Ida", "herself"]], [["Omar", "himself"]]]


@pytest.mark.parametrize("layout", ["{}", "<TXT>\n{}</TXT>\n"])
def test_a_document_of_many_lines_needs_no_doc_element(layout, saved):
    (document,) = read_corpus(saved(layout.format(POINTING))).documents
    assert texts(document) == [["Ida Lund"], ["Omar", "He"]]
    assert " ".join(document.words) == "Ida Lund and Omar left . He ran ."


def test_one_element_around_all_lines_makes_one_document(saved):
    text = "<text>\n<s><e1>Ida</e1> left</s>\n<s><e1>She</e1> ran</s>\n</text>"
    assert [texts(own) for own in read_corpus(saved(text)).documents] == [[["Ida", "She"]]]


def test_lines_that_each_point_within_themselves_are_documents(saved):
    line = '<COREF ID="1">{}</COREF> saw <COREF ID="2" REF="1">{}</COREF>\n'
    corpus = read_corpus(saved("".join(line.format(*entity) for (entity,) in TWO)))
    assert [texts(document) for document in corpus.documents] == TWO


@pytest.mark.parametrize(
    ("layout", "keys"),
    [
        (
            '<DOC DOCNO="nw/a_01@01@a@nw@en@on">\n<TEXT PARTNO="000">\n{}</TEXT>\n'
            '<TEXT PARTNO="001">\n{}</TEXT>\n</DOC>',
            ["nw/a_01_0", "nw/a_01_1"],
        ),
        (
            '<?xml version="1.0"?>\n<corpus>\n<document id="a">\n{}</document>\n'
            '<document lang="en" id="b">\n{}</document>\n</corpus>',
            ["a", "b"],
        ),
    ],
)
def test_each_document_and_each_part_has_its_own_entities(layout, keys, saved):
    documents = read_corpus(saved(layout.format(IDA, OMAR))).documents
    assert ([own.key for own in documents], [texts(own) for own in documents]) == (keys, TWO)
