"""More ways in which tools write the formats that are read."""

import json
import re

import pytest

import corefscope
from corefscope.formats import ReadOptions, read_corpus
from corefscope.problems import InputError
from support.format_samples import CLUSTERS, CONLL, SENTENCES, TEXTS, WORDS, texts


def test_each_dialect_gives_the_reference_scorers_figure(shared):
    cases = sorted(shared("cases/dialects").glob("*/expected.json"))
    assert len(cases) >= 13
    for case in cases:
        expected = json.loads(case.read_text(encoding="utf-8"))
        gold, system, *flags = expected["args"]
        names = (flag[2:].replace("-", "_") for flag in flags[::2])
        options = dict(zip(names, flags[1::2], strict=True))
        run = corefscope.evaluate(gold=case.parent / gold, system=case.parent / system, **options)
        assert run.conll_f1 == pytest.approx(expected["conll_f1"], abs=1e-9), case


@pytest.mark.parametrize("separator", [" ", "\t"])
@pytest.mark.parametrize("word", ["ferry\r", "fer\rry", "ferry\r\r"])
def test_a_carriage_return_in_a_word_ends_no_line(word, separator, saved):
    text = re.sub(r"(?m)^[^#].*", lambda row: separator.join(row[0].split()), CONLL)
    text = text.replace(f"{separator}ferry{separator}", separator + word + separator)
    assert "\r" in text
    assert texts(read_corpus(saved(text)).documents[0]) == TEXTS


def test_a_carriage_return_between_rows_still_ends_a_line(saved):
    rows = CONLL.split("\n")
    text = "\n".join([*rows[:2], f"{rows[2]}\r{rows[3]}", *rows[4:]])
    assert texts(read_corpus(saved(text)).documents[0]) == TEXTS


@pytest.mark.parametrize("letters", ["a", "zz", "aaa", "bbbbb"])
def test_craft_pieces_are_joined_with_any_number_of_letters(letters, saved):
    text = f"#begin document\nx\t(1{letters})\ny\t-\nz\t(1{letters})\nw\t(1)\n#end document\n"
    assert texts(read_corpus(saved(text)).documents[0]) == [["x … z", "w"]]


def test_ecb_plus_numbers_its_sentences_and_leaves_some_out(saved):
    ids = [("1a.xml", 0, 1), ("1a.xml", 4, 50), ("2b.xml", 4, 9)]
    rows = [
        f"1\t1_0\t{file}\t{sentence}\t{number}\t{word}\tTrue\t{'(1)' if word == 'it' else '-'}\n"
        for file, sentence, first in ids
        for number, word in enumerate("so it sank at dawn".split(), first)
    ]
    corpus = read_corpus(saved(f"#begin document a\n{''.join(rows)}#end document\n"))
    assert (corpus.documents[0].sentence_starts, corpus.notices) == ((0, 5, 10), ())


def test_stanzas_documents_part_where_the_offsets_go_back(saved):
    def sentence(number, start):
        misc = f"start_char={start}|end_char={start + 2}|coref_chains=unit-id0"
        zero = "0.1\t_\t_\t_\t_\t_\t_\t_\t_\tcoref_chains=unit-id0\n" if number == 2 else ""
        return f"# sent_id = {number}\n{zero}1\tw{number}\t_\t_\t_\t_\t0\t_\t_\t{misc}\n\n"

    text = "".join(map(sentence, range(4), (0, 3, 0, 0)))
    documents = read_corpus(saved(text)).documents
    assert [document.words for document in documents] == [("w0", "w1"), ("w2",), ("w3",)]
    assert [len(document.entities[0]) for document in documents] == [2, 2, 1]
    assert len(read_corpus(saved(f"# newdoc id = a\n{text}")).documents) == 1


def test_stanzas_json_may_open_a_document_with_zeros_or_a_long_token(saved):
    def token(id, **more):
        chains = [{"index": 0, "is_start": True, "is_end": True}]
        return {"id": id, "text": "w", "coref_chains": chains, **more}

    zeros = [token([0, 1]), token([0, 2]), token(1, start_char=0)]
    long = [{"id": [1, 4], "text": "wwww", "start_char": 0}]
    long += [token(number, start_char=number - 1) for number in range(1, 5)]
    for order in ([zeros, long, zeros], [long, zeros, zeros]):
        corpus = read_corpus(saved("".join(json.dumps([sentence]) for sentence in order)))
        sizes = [(len(document.words), len(*document.entities)) for document in corpus.documents]
        assert sizes == [(1, 3) if sentence is zeros else (4, 4) for sentence in order]


def test_muc_documents_take_many_lines_and_may_point_forwards(saved):
    document = (
        "<DOC>\n<DOCNO> {} </DOCNO>\n<TXT>\n"
        '<s> <COREF ID="1" TYPE="IDENT" REF="2">She</COREF> ran . </s>\n'
        '<s> <COREF ID="2" MIN="Ida">Old\nIda</COREF> won . </s>\n</TXT>\n</DOC>\n'
    )
    corpus = read_corpus(saved(document.format("a") + document.format("b")))
    assert (list(corpus.by_key), corpus.notices) == (["a", "b"], ())
    for own in corpus.documents:
        assert (texts(own), own.sentence_starts) == ([["She", "Old Ida"]], (0, 3))


@pytest.mark.parametrize(
    "attributes", ['id="m{}" cluster="7"', "chain_id=7 id={}", "id='{}' entity='person' group='7'"]
)
@pytest.mark.parametrize("gap", [" ", "\n"])
def test_an_xml_attribute_names_the_entity_beside_the_mentions_id(attributes, gap, saved):
    parts = (f"<mention {attributes.format(i)}>{gap}w{i}{gap}</mention>{gap}" for i in (1, 2))
    (document,) = read_corpus(saved("".join(parts))).documents
    assert texts(document) == [["w1", "w2"]]


IN_SENTENCES = [[[a // 6, a % 6, b % 6] for a, b in entity] for entity in CLUSTERS]


@pytest.mark.parametrize(
    ("words", "entities"),
    [
        (SENTENCES, IN_SENTENCES),
        (SENTENCES, [[{"sent_id": s, "pos": [a, b]} for s, a, b in e] for e in IN_SENTENCES]),
        (
            SENTENCES,
            [[{"sentence": s, "start": a, "end": b} for s, a, b in e] for e in IN_SENTENCES],
        ),
        (SENTENCES, [[{"sent_id": str(s), "pos": [a, b]} for s, a, b in e] for e in IN_SENTENCES]),
        (SENTENCES, [[{"sent": a // 6, "start": a, "end": b} for a, b in e] for e in CLUSTERS]),
        (WORDS, [[{"sent": a // 6, "start": a, "end": b} for a, b in e] for e in CLUSTERS]),
        (WORDS, {f"role {n}": [[a, b, b] for a, b in e] for n, e in enumerate(CLUSTERS)}),
        (SENTENCES, [[[a, b, a] for a, b in entity] for entity in CLUSTERS]),
    ],
)
def test_mentions_with_a_sentence_or_a_head_are_read_by_the_suggested_fields(
    words, entities, saved
):
    path = saved({"toks": words, "groups": entities})
    with pytest.raises(InputError, match="try --gold-fields") as refusal:
        read_corpus(path)
    corpus = read_corpus(path, ReadOptions(fields=refusal.value.flags.split()[-1]))
    assert texts(corpus.documents[0]) == TEXTS


def test_offsets_within_sentences_are_refused_without_the_sentences(saved):
    entities = [[{"sent_id": s, "pos": [a, b]} for s, a, b in e] for e in IN_SENTENCES]
    with pytest.raises(InputError, match="offsets count within sentences"):
        read_corpus(saved({"words": WORDS, "clusters": entities}), ReadOptions(fields="unit=words"))


def test_triples_that_fit_both_meanings_need_the_option(saved):
    path = saved({"sentences": SENTENCES, "clusters": [[[0, 1, 1]]]})
    with pytest.raises(InputError, match="not clear which"):
        read_corpus(path, ReadOptions(fields="unit=words"))
    for meaning, text in (("start-end-head", "Zoë Lindqvist"), ("sentence-start-end", "Lindqvist")):
        corpus = read_corpus(path, ReadOptions(fields=f"triples={meaning}"))
        assert texts(corpus.documents[0]) == [[text]]


def test_entities_by_their_names_are_refused_with_the_option_that_reads_them(saved):
    path = saved({"token": WORDS, "clusters": {"ZOE": [[0, 1, 1], [3, 3, 3]]}})
    with pytest.raises(InputError, match="is an object") as refusal:
        read_corpus(path)
    corpus = read_corpus(path, ReadOptions(fields=refusal.value.flags.split()[-1]))
    assert corpus.documents[0].entities == (((0, 1), (3, 3)),)
