import json
from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from corefscope.documents import Corpus, Document, EmptyNode, Mention, Prediction, Run, clustering
from corefscope.formats import Upload, read_corpus, read_run, write_corpus
from corefscope.formats.shapes import shaped
from corefscope.formats.table import WRITABLE
from corefscope.formats.writing import corpus_text
from corefscope.problems import CorefscopeError, worded
from support.answer_samples import ANSWERS
from support.format_samples import CLUSTERS, CONLL, COREFUD, RECORDS, SAMPLES, TEXTS, texts
from support.small_files import GOLD, RIGHT, WORDS, jsonl

HOSTILE = ["<script>", "**a**", "$x$", ":smile:", "=1+1", "\\input", "#", "(1)", "|", "-", "7", "*"]
LETTERS = st.characters(categories=["L", "N", "P", "S"], exclude_characters="-_")
WORD = st.sampled_from(HOSTILE) | st.text(LETTERS, min_size=1, max_size=3)


@st.composite
def corpora(draw):
    documents = []
    for number in range(draw(st.integers(1, 2))):
        words = ("Start", *draw(st.lists(WORD, max_size=7)))
        offset = st.integers(0, len(words) - 1)
        spans = st.tuples(offset, offset).map(lambda pair: tuple(sorted(pair)))
        owners = draw(st.dictionaries(spans, st.integers(0, 11), max_size=10))
        entities = clustering([s for s in owners if owners[s] == e] for e in range(12))
        starts = tuple(sorted({0, *draw(st.sets(offset))}))
        documents.append(Document(f"d_{number}", words, starts, entities))
    return Corpus("c", tuple(documents))


def crosses(entity):
    return any(a.start < b.start <= a.end < b.end for a, b in combinations(entity, 2))


@pytest.mark.parametrize("format", [name for name in WRITABLE if name not in ANSWERS])
@settings(max_examples=80)
@given(corpora())
def test_round_trip(format, corpus):
    text, warnings = corpus_text(corpus, format, lenient=True)
    read = read_corpus(Upload("c", text.encode()), unannotated=True)
    assert read.warnings == ()
    said = " ".join(worded(warnings))
    crossing = any(crosses(entity) for doc in corpus.documents for entity in doc.entities)
    assert ("crossing" in said) == (crossing and format != "jsonlines")
    for before, after in zip(corpus.documents, read.documents, strict=True):
        assert (after.key, after.words) == (before.key, before.words)
        assert after.sentence_starts == before.sentence_starts or "joined" in said
        if "crossing" not in said:
            assert after.entities == before.entities
        for entity in after.entities:
            assert any(set(entity) <= set(whole) for whole in before.entities)


NODES = [EmptyNode(0, False), EmptyNode(1, True, 2), EmptyNode(3, dependencies=((1, "obj"),))]
SHAPES = st.builds(
    lambda rows: shaped([r for r in rows if type(r) is int], [n for n in NODES if n in rows]),
    st.sets(st.sampled_from([0, 1, 2, 3, *NODES]), min_size=1),
)


@settings(max_examples=80)
@given(st.sets(SHAPES, max_size=5))
def test_zeros_and_gaps_come_back_from_corefud_and_are_counted_elsewhere(mentions):
    mentions |= {shaped([], NODES[:1])}
    document = Document("d", tuple("abcd"), entities=clustering([m] for m in mentions))
    corpus = Corpus("c", (document,))
    text, notices = corpus_text(corpus, "corefud")
    assert read_corpus(Upload("c", text.encode())).documents[0].entities == document.entities
    assert not notices
    zeros = sum(isinstance(m, Mention) and not m.parts for m in mentions)
    for format in ("conll", "jsonlines"):
        counts = {
            notice.code: notice.count for notice in corpus_text(corpus, format, lenient=True)[1]
        }
        assert counts["zero_mention"] == zeros


@pytest.mark.parametrize(("text", "name"), [(CONLL, "a.conll"), (COREFUD, "a.conllu.gz")])
def test_a_format_keeps_its_own_layers(text, name, saved, tmp_path):
    corpus = read_corpus(saved(text))
    assert write_corpus(corpus, tmp_path / name) == ()
    assert read_corpus(tmp_path / name).documents == corpus.documents


def test_what_is_written(gold):
    conll = corpus_text(gold, "conll")[0].splitlines()
    assert conll[0] == "#begin document (nw/ferry); part 000"
    assert conll[4] == "nw/ferry\t0\t3\ther\tPRP$\t(NP*\t-\t-\t-\tAnn\t*\t(1|(0)"
    assert "\tEntity=(e2--1(e1-PERSON-1)\n" in corpus_text(gold, "corefud")[0]
    assert json.loads(corpus_text(gold, "jsonlines")[0])["clusters"] == CLUSTERS


@pytest.mark.parametrize("format", ["conll", "corefud"])
def test_what_columns_cannot_say_is_counted(format):
    document = Document("d", ("a", "\n", "c", "d"), entities=clustering([[(0, 2), (1, 3)]]))
    text, warnings = corpus_text(Corpus("c", (document,)), format, lenient=True)
    assert texts(read_corpus(Upload("c", text.encode())).documents[0]) == [["a _ c"]]
    assert len(warnings) == 2
    assert "1 mention crossing" in " ".join(worded(warnings)) and "in 1 word" in " ".join(
        worded(warnings)
    )


def test_a_run_on_other_words_is_refused(gold, tmp_path):
    run = Run("r", {"nw/ferry_0": Prediction((), "0" * 16)})
    with pytest.raises(CorefscopeError, match="another text"):
        write_corpus(gold, tmp_path / "a.conll", run=run)
    assert not (tmp_path / "a.conll").exists()


def test_keys_that_would_meet_in_conll_stay_apart(gold):
    twins = tuple(replace(gold.documents[0], key=key) for key in ("a", "a_0"))
    text, warnings = corpus_text(Corpus("c", twins), "conll")
    assert list(read_corpus(Upload("c", text.encode())).by_key) == ["a_0", "a_1"]
    assert "another part number" in warnings[0].text


@pytest.mark.parametrize("name", ["o.conll", "o.conllu", "o.jsonl", "o.v4_gold_conll"])
def test_convert(name, cli, saved, tmp_path):
    assert cli("convert", saved(SAMPLES["bert"]), "--out", tmp_path / name).status == 0
    assert texts(read_corpus(tmp_path / name).documents[0]) == TEXTS


def test_convert_puts_a_system_on_the_golds_words(cli, saved, gold, tmp_path):
    system = saved({"doc_key": "nw/ferry", "predicted_clusters": CLUSTERS[1:]})
    out = tmp_path / "o.conll"
    assert cli("convert", system, "--gold", tmp_path / "gold.conll", "--out", out).status == 0
    assert texts(read_corpus(out).by_key["nw/ferry_0"]) == TEXTS[1:]


def test_convert_a_file_with_both_sides(cli, saved, gold, tmp_path):
    path = saved({**RECORDS["jsonlines"], "predicted_clusters": CLUSTERS[1:]})
    assert "predictions are written" in cli("convert", path, "--out", tmp_path / "s.conll").err
    cli("convert", path, "--out", tmp_path / "g.conll", "--side", "gold")
    cli("convert", path, "--out", tmp_path / "b.jsonl")
    for name, expected in (("s.conll", TEXTS[1:]), ("g.conll", TEXTS), ("b.jsonl", TEXTS)):
        assert texts(read_corpus(tmp_path / name).documents[0]) == expected
    run = read_run(tmp_path / "b.jsonl", gold=gold)
    assert run.entities("nw/ferry_0") == clustering(CLUSTERS[1:])


def test_convert_overwrites_only_when_asked(cli, saved):
    source, out = saved(CONLL), saved("precious", name="o.dat")
    assert "does not tell which format" in cli("convert", source, "--out", out).err
    refused = cli("convert", source, "--out", out, "--to", "conll")
    assert (refused.status, out.read_text(encoding="utf-8")) == (2, "precious")
    assert cli("convert", source, "--out", out, "--to", "conll", "--overwrite").status == 0
    assert texts(read_corpus(out).documents[0]) == TEXTS


@pytest.mark.parametrize("fields", [{"clusters": RIGHT}, {}])
def test_convert_keeps_the_marks_of_training_documents(fields, files, cli, tmp_path):
    marked = jsonl(sentences=[WORDS], predicted_clusters=RIGHT, trained_on=True, **fields)
    (gold, system), copy = files(GOLD, marked), tmp_path / "copy.jsonl"
    for side in ([], ["--side", "system"]):
        assert cli("convert", system, *side, "--out", copy, "--overwrite").status == 0
        status, out, error = cli("score", gold, copy, "--min", 0.5)
        assert (status, "100.00" in out, "trained on" in error) == (2, True, True)
