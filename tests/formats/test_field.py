"""The dialects that real tools and corpora write."""

import json
import re
import shlex

import pytest

import corefscope
from corefscope.documents import Mention, Span, clustering
from corefscope.formats import ReadOptions, Upload, read_corpus, read_run
from corefscope.problems import CorefscopeError, InputError
from support.format_samples import (
    CLUSTERS,
    CONLL_UA,
    IN_TWO_FILES,
    RECORDS,
    SAMPLES,
    SENTENCES,
    TEXTS,
    WEBANNO,
    WORDS,
    texts,
)


def test_each_dialect_gives_the_reference_scorers_figure(shared):
    cases = sorted(shared("cases/field").glob("*/expected.json"))
    assert len(cases) >= 20
    for case in cases:
        expected = json.loads(case.read_text(encoding="utf-8"))
        gold, system = case.parent / expected["gold"], case.parent / expected["system"]
        words = [word for document in read_corpus(gold).documents for word in document.words]
        assert " ".join(words) == expected["words"], case
        run = corefscope.evaluate(gold=gold, system=system, singletons="keep")
        assert run.conll_f1 == pytest.approx(expected["conll_f1"], abs=1e-9), case


def test_spanberts_webanno_files_hold_its_clusters(shared):
    (folder,) = shared("data/yilunzhu/ontogum").glob("*/out/preds/tsv")
    gold = read_corpus(shared("cases/ontogum-dev/gold.conll"))
    expected = read_run(shared("cases/spanbert/in-gold-words.jsonlines"), gold=gold)
    edits = json.loads(shared("cases/spanbert/expected.json").read_text(encoding="utf-8"))
    names = [
        n for n, e in edits["documents"].items() if e == {"split": "dev", "characters_edited": 0}
    ]
    assert len(names) > 5
    for name in names:
        run = read_run(folder / f"{name}.tsv", gold=gold)
        assert run.entities(f"{name}_0") == expected.entities(f"{name}_0"), name


def in_a_folder(saved, files):
    return [saved(text, name=f"dev/{name}") for name, text in files.items()][-1].parent


@pytest.mark.parametrize("format", IN_TWO_FILES)
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_a_document_in_two_files(format, ending, saved):
    files = {name: text.replace("\n", ending) for name, text in IN_TWO_FILES[format].items()}
    folder, first = in_a_folder(saved, files), next(iter(files))
    for path in (folder, folder / first):
        corpus = read_corpus(path)
        (document,) = corpus.documents
        assert (corpus.format, document.key, corpus.notices) == (format, "ferry", ())
        assert (texts(document), document.sentence_starts) == (TEXTS, (0, 6))
    with pytest.raises(InputError, match="beside it"):
        read_corpus(Upload(str(folder / first), files[first].encode()))
    saved(files[first].replace("her ferry", "her boat"), name=f"dev/{first}")
    with pytest.raises(InputError, match="“her boat”, which is not at"):
        read_corpus(folder)


def test_brat_counts_carriage_returns_and_has_gaps(saved):
    ann = "T1\tM 0 1;4 5\ta c\nT2\tM 7 8\td\nR1\tCoreference Arg1:T2 Arg2:T1\nR2\tPart A:T1 B:T2\n"
    corpus = read_corpus(in_a_folder(saved, {"x.ann": ann, "x.txt": "a b c\r\nd"}))
    assert corpus.documents[0].entities == ((Mention(0, 2, (Span(0, 0), Span(2, 2))), Span(3, 3)),)
    assert [notice.code for notice in corpus.notices] == ["other_relation"]


def test_brat_may_name_the_entity_in_the_label(saved):
    ann = "T1\tPER 0 1\ta\nT2\tPER 2 3\tb\nT3\tAl-0 0 1\ta\nT4\tAl-0 2 3\tb\n"
    corpus = read_corpus(in_a_folder(saved, {"x.ann": ann, "x.txt": "a b"}))
    assert (texts(corpus.documents[0]), corpus.notices) == ([["a", "b"]], ())
    corpus = read_corpus(saved(ann[: ann.index("T3")], name="dev/x.ann"))
    assert [notice.code for notice in corpus.notices] == ["unlinked_document"]


def test_webanno_bridging_escapes_and_parts_of_words(saved):
    text = WEBANNO.replace("ana|ana", "ana|bridge:def").replace("\tsold", "\t\\[a\\_b")
    text = text.replace("\n2-3\t", "\n2-2.1\t34-38\tmiss\tevent\t_\t_\n2-3\t")
    corpus = read_corpus(saved(text))
    (document,) = corpus.documents
    assert texts(document) == [TEXTS[0], ["her ferry"], ["miss"], ["it"]]
    assert (document.words[2], corpus.notices[0].code) == ("[a_b", "other_relation")


def test_conll_ua_has_heads_gaps_and_markables_that_do_not_refer(saved):
    text = CONLL_UA.replace("m5", "m2").replace("1|MarkableID=m4", "3-Pseudo|MarkableID=m4")
    corpus = read_corpus(saved(text))
    (document,) = corpus.documents
    gapped = Mention(3, 8, (Span(3, 4), Span(8, 8)))
    assert document.entities == ((Span(0, 1), Span(3, 3)), (gapped,))
    assert (document.heads, corpus.notices[0].code) == ({Span(0, 1): 0}, "non_referring")


def test_lingmess_by_its_name(saved, gold):
    path = saved({"text": " ".join(WORDS), "tokens": WORDS, "clusters": CLUSTERS})
    run = read_run(path, gold=gold, options=ReadOptions("lingmess"))
    assert run.entities("nw/ferry_0") == clustering(CLUSTERS)


STOPS = [[[start, end + 1] for start, end in entity] for entity in CLUSTERS]


@pytest.mark.parametrize(("clusters", "format"), [(CLUSTERS, "maverick"), (STOPS, "fastcoref")])
def test_a_mention_of_one_word_shows_whether_the_end_is_included(clusters, format, saved):
    corpus = read_corpus(saved({"text": WORDS, "clusters": clusters}))
    assert (corpus.format, texts(corpus.documents[0])) == (format, TEXTS)


def test_a_docbin_with_heads_only(saved):
    from spacy.tokens import Doc, DocBin
    from spacy.vocab import Vocab

    doc = Doc(Vocab(), WORDS)
    doc.spans["coref_head_clusters_1"] = [doc[1:2], doc[6:7]]
    corpus = read_corpus(saved(DocBin(docs=[doc]).to_bytes()))
    assert texts(corpus.documents[0]) == [["Lindqvist", "She"]]
    assert "--match head" in corpus.warnings[0]


OBJECTS = {
    f"e{number}": {"mentions": [{"begin": start, "end": stop} for start, stop in entity]}
    for number, entity in enumerate(RECORDS["fastcoref"]["clusters"])
}


@pytest.mark.parametrize(
    "fields",
    [
        {"title": "nw/ferry", "toks": SENTENCES, "pos": ["X"] * 10, "chains": CLUSTERS},
        {"tokens": WORDS, "coref": STOPS},
        {"name": "nw/ferry", "body": RECORDS["fastcoref"]["text"], "output": {"chains": OBJECTS}},
        {"body": " ".join(WORDS), "chains": CLUSTERS},
    ],
)
def test_the_refusal_suggests_the_fields_that_read_the_file(fields, saved, gold):
    path = saved(fields)
    with pytest.raises(InputError, match="try --gold-fields"):
        read_corpus(path)
    with pytest.raises(InputError, match="try --fields") as refusal:
        read_run(path, gold=gold)
    options = ReadOptions(fields=shlex.split(refusal.value.flags)[-1])
    assert read_run(path, gold=gold, options=options).entities("nw/ferry_0") == clustering(CLUSTERS)


@pytest.mark.parametrize(
    ("fields", "message"),
    [("word=a", "from: words="), ("unit=bytes", "words, characters"), ("words=a", "no field")],
)
def test_fields_that_are_wrong(fields, message, saved):
    with pytest.raises(CorefscopeError, match=message):
        read_corpus(saved(RECORDS["jsonlines"]), ReadOptions(fields=fields))


def test_a_file_without_mentions_has_its_cause_named(saved, gold):
    rows = [f"{i % 6 + 1}\t{word}\t_\tNN\tO\t0\tROOT" for i, word in enumerate(WORDS)]
    with pytest.raises(InputError, match=r"CoreNLP.*no coreference.*JSON"):
        read_run(saved("\n".join(rows)), gold=gold)
    run = read_run(saved(re.sub(r"Entity=[^|\n]*", "_", SAMPLES["corefud"])), gold=gold)
    assert "No word has Entity=" in run.warnings[0]


@pytest.mark.parametrize("format", SAMPLES)
def test_a_file_that_ends_in_the_middle_is_called_cut_off(format, saved):
    text = SAMPLES[format]
    middle = text.rindex("ferry") if format != "s2e" else len(text) - 9
    for end in (middle, middle + 3):
        with pytest.raises(InputError, match="cut off"):
            read_corpus(saved(text[:end] if format != "conll" else text[: text.index("NN *")]))
