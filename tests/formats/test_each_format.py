import pytest

from corefscope.documents import Span, clustering
from corefscope.formats import FORMATS, ReadOptions, read_corpus, read_run
from corefscope.formats.columns.ptb import parse_trees
from corefscope.problems import CorefscopeError, InputError
from support.answer_samples import ANSWERS
from support.format_samples import (
    CLUSTERS,
    IN_TWO_FILES,
    RECORDS,
    S2E,
    SAMPLES,
    SENTENCES,
    TEXTS,
    WITH_TEXT,
    WORDS,
    texts,
)

KEY = "nw/ferry_0"


def test_every_sample_has_its_format():
    assert {*SAMPLES, *IN_TWO_FILES, *ANSWERS, "spacy", "fields"} <= set(FORMATS)


@pytest.mark.parametrize("format", WITH_TEXT)
def test_as_gold(format, saved):
    corpus = read_corpus(saved(SAMPLES[format]))
    (document,) = corpus.documents
    assert (corpus.format, corpus.warnings) == (format, ())
    assert (list(document.words), texts(document)) == (WORDS, TEXTS)
    assert document.sentence_starts == ((0,) if format in ("maverick", "allennlp") else (0, 6))


@pytest.mark.parametrize("named", [False, True])
@pytest.mark.parametrize("format", SAMPLES)
def test_as_system(format, named, saved, gold):
    options = ReadOptions(format if named else None)
    run = read_run(saved(SAMPLES[format]), gold=gold, options=options)
    assert (run.entities(KEY), run.warnings) == (clustering(CLUSTERS), ())
    assert run.predictions[KEY].fingerprint == gold.documents[0].fingerprint


def test_spacy_docbin(saved, gold):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    doc = Doc(Vocab(), words=[*SENTENCES[0], "\n\n", *SENTENCES[1]])
    doc[7].is_sent_start = True
    doc.spans["coref_clusters_1"] = [doc[0:2], doc[3:4], doc[7:8]]
    doc.spans["coref_clusters_2"] = [doc[3:5], doc[9:10]]
    doc.spans["coref_head_clusters_1"] = [doc[1:2], doc[3:4]]
    data = DocBin(docs=[doc]).to_bytes()
    (document,) = read_corpus(saved(data)).documents
    assert (texts(document), document.sentence_starts) == (TEXTS, (0, 6))
    assert read_run(saved(data), gold=gold).entities(KEY) == clustering(CLUSTERS)
    with pytest.raises(InputError, match="not a whole spaCy DocBin"):
        read_corpus(saved(data[:-9]))


def test_format_overrides_detection(saved):
    path = saved({"document": WORDS, "sentences": [["other"]], "clusters": CLUSTERS})
    assert texts(read_corpus(path, ReadOptions("allennlp")).documents[0]) == TEXTS
    with pytest.raises(CorefscopeError, match="Choose from: conll, "):
        read_corpus(path, ReadOptions("yaml"))


def test_a_file_without_text_cannot_be_the_gold(saved):
    with pytest.raises(InputError, match="no text"):
        read_corpus(saved({"doc_key": "a", "clusters": CLUSTERS}))
    assert "no words" in read_corpus(saved(S2E)).warnings[0]


def test_fastcoref_counts_words_when_its_text_is_a_list(saved):
    clusters = RECORDS["wl-coref"]["span_clusters"]
    path = saved({"text": WORDS, "clusters": clusters, "clusters_strings": []})
    assert texts(read_corpus(path).documents[0]) == TEXTS


def test_fastcoref_null_mentions_are_counted(saved):
    fields = RECORDS["fastcoref"]
    clusters = [[*fields["clusters"][0], None], [[None, 5], *fields["clusters"][1]]]
    corpus = read_corpus(saved({**fields, "clusters": clusters}))
    assert texts(corpus.documents[0]) == TEXTS
    assert "2 null mentions" in corpus.warnings[0]


def test_fastcoref_offsets_must_give_its_own_strings(saved):
    fields = RECORDS["fastcoref"]
    with pytest.raises(InputError, match="“clusters_strings” lacks"):
        read_corpus(saved({**fields, "text": "A" + fields["text"]}))


def test_wl_coref_keeps_its_gold_beside_its_prediction(saved, gold):
    path = saved({**RECORDS["wl-coref"], "clusters": [[[3, 5], [8, 9]]], "part_id": [0] * 10})
    assert texts(read_corpus(path).by_key[KEY]) == TEXTS[1:]
    assert read_run(path, gold=gold).entities(KEY) == clustering(CLUSTERS)


def test_one_hugging_face_row_holds_all_parts(saved):
    later = {
        "part_id": 1,
        "words": ["It", "sank"],
        "speaker": "Bo",
        "parse_tree": "(TOP (S (NP (PRP It)) (VP (VBD sank))))",
        "coref_spans": [[7, 0, 0]],
    }
    fields = RECORDS["huggingface"]
    corpus = read_corpus(saved({**fields, "sentences": [*fields["sentences"], later]}))
    first, second = corpus.documents
    assert (first.key, texts(first)) == (KEY, TEXTS)
    assert (second.key, second.entities) == ("nw/ferry_1", ((Span(0, 0),),))
    assert (second.tags, second.speakers) == (("PRP", "VBD"), ("Bo", "Bo"))
    assert second.tree_bits == ("(TOP(S(NP*)", "(VP*)))")


def test_an_offset_may_not_leave_its_sentence(saved):
    with pytest.raises(InputError, match=r"entity 0 .* outside the 6 words of sentence 1"):
        read_corpus(saved({**RECORDS["preco"], "mention_clusters": [[[0, 5, 7]]]}))


def test_formats_do_not_mix_in_one_file(saved):
    with pytest.raises(InputError, match=r"line 2: .*AllenNLP.*began as e2e-coref"):
        read_corpus(saved(RECORDS["jsonlines"], RECORDS["allennlp"]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("Dear Sir,\nthe ferry is late.\n", "line 1: unknown format: it starts “Dear Sir,”"),
        ('{"title": "x"}', "unknown format: the JSON has the fields title"),
        ("word,entity\nZoë,1\n", "unknown format"),
        (b"PK\x03\x04", "ZIP archive"),
        (b"\x89PNG\x00\x00\x01", "not text"),
        ("version https://git-lfs.github.com/spec/v1\n", "Git LFS"),
        (" \n", "empty"),
        (
            '{"sentences": [["a"]], "clusters": []}\n{"sentences": [["a"',
            "line 2: the file is cut off",
        ),
        ("{'sentences': [['a']]}", "line 1: not valid JSON"),
        ('{"sentences": [["a", 3]], "clusters": []}', "“sentences” must be a list of strings"),
    ],
)
def test_what_cannot_be_read_says_why(content, message, saved):
    with pytest.raises(InputError, match=message):
        read_corpus(saved(content))


def test_trees_lose_function_tags_and_traces():
    trees = parse_trees("( (S (NP-SBJ=1 (-NONE- *)) (VP (VB Go) (-LRB- -LRB-))))\n(ROOT (UH Oh))")
    assert trees == (("Go", "-LRB-", "Oh"), ("VB", "-LRB-", "UH"), ("(TOP(S(VP*", "*)))", "(TOP*)"))
    for broken in ("(S (NN a)", "(S (NN a)))", "(S (NN a) b)"):
        with pytest.raises(InputError, match="line 1"):
            parse_trees(broken)
