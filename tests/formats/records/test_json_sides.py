"""Which field is read, and what its offsets count."""

import json

import pytest

from corefscope.documents import clustering
from corefscope.formats import ReadOptions, read_corpus, read_run
from corefscope.problems import InputError
from corefscope.store import open_inputs
from support.format_samples import CLUSTERS, RECORDS, SEGMENTS, TEXTS, WORDS, record, texts

KEY = "nw/ferry_0"
BERT = RECORDS["bert"]


def test_a_file_with_gold_and_prediction(saved, cli):
    path = saved({**RECORDS["jsonlines"], "predicted_clusters": CLUSTERS[1:]})
    gold, (run,) = open_inputs(path)
    assert texts(gold.by_key[KEY]) == texts(read_corpus(path).by_key[KEY]) == TEXTS
    assert run.entities(KEY) == read_run(path, gold=gold).entities(KEY) == clustering(CLUSTERS[1:])
    muc = json.loads(cli("score", path, "--json").out)["metrics"]["muc"]
    assert (muc["precision"], muc["recall"]) == (1, pytest.approx(1 / 3))


@pytest.mark.parametrize(
    ("format", "gold_field", "system_field"),
    [
        ("jsonlines", "clusters", "pred_clusters"),
        ("jsonlines", "clusters", "predictions"),
        ("jsonlines", "gold_clusters", "clusters"),
        ("jsonlines", "goldClusters", "clusters_sys"),
        ("bert", "clusters", "predict_clusters"),
        ("allennlp", "clusters", "predicted_clusters"),
        ("fastcoref", "gold_clusters", "clusters"),
        ("maverick", "clusters", "clusters_token_offsets"),
    ],
)
def test_the_two_sides_under_other_names(format, gold_field, system_field, saved):
    fields = dict(RECORDS[format])
    entities = fields.pop("clusters_token_offsets", None) or fields.pop("clusters")
    gold, (run,) = open_inputs(saved({**fields, gold_field: entities, system_field: entities[:1]}))
    (document,) = gold.documents
    assert texts(document) == TEXTS
    assert run.entities(document.key) == document.entities[:1]


def test_a_field_of_entities_that_is_not_read_is_named(saved, gold):
    run = read_run(
        saved({**RECORDS["jsonlines"], "clusters": [[[0, 0], [1, 1]]], "model_v2": CLUSTERS[1:]}),
        gold=gold,
    )
    assert "“model_v2” holds entities too, but “clusters” is read" in run.warnings[0]


def test_word_offsets_beside_a_running_text(saved, gold):
    own = {"doc_key": KEY, "text": " ".join(WORDS)}
    run = read_run(saved({**own, "predicted_clusters": CLUSTERS}), gold=gold)
    assert run.entities(KEY) == clustering(CLUSTERS)
    corpus = read_corpus(saved({**own, "clusters": [[[0, 2], [6, 7]]]}))
    assert "a word is cut by 2 mentions; check that the offsets count" in corpus.warnings[0]


def test_sentences_that_are_strings(saved):
    with pytest.raises(InputError, match="must be a list of words"):
        read_corpus(saved({"sentences": ["She left .", "She sat ."], "clusters": [[[0, 0]]]}))


def test_a_file_with_one_side_has_no_run(saved):
    assert not open_inputs(saved(RECORDS["jsonlines"]))[1]


@pytest.mark.parametrize("order", [1, -1])
def test_the_gold_never_stands_in_for_a_missing_prediction(order, saved):
    both = record("a", "x y", [[[0, 0], [1, 1]]], predicted_clusters=[])
    path = saved(*[both, record("b", "p q", [[[0, 0], [1, 1]]])][::order])
    with pytest.raises(InputError, match="document b, “predicted_clusters” is missing"):
        open_inputs(path)


def test_no_gold_mention_is_an_error(saved):
    path = saved(record("a", "x y", [], predicted_clusters=[[[0, 0], [1, 1]]]))
    with pytest.raises(InputError, match="has no gold mention"):
        read_corpus(path)
    assert read_corpus(path, unannotated=True).documents[0].words == ("x", "y")


@pytest.mark.parametrize(
    ("mention", "cause"),
    [
        ([9, 10], "9 to 10, counting from 0. that is outside the 10 words"),
        ([-1, 0], "outside the 10 words"),
        ([5, 4], "starts after its end"),
        ([1.5, 2], "not 2 whole numbers"),
        ([True, True], "not 2 whole numbers"),
        ([1], "not 2 whole numbers"),
    ],
)
@pytest.mark.parametrize("text", [{"sentences": [WORDS]}, {}])
def test_broken_offsets(mention, cause, text, saved, gold):
    fields = {"doc_key": KEY, **text, "clusters": [CLUSTERS[0], [*CLUSTERS[1], mention]]}
    path = saved("\n" + json.dumps(fields), name="s.jsonl")
    with pytest.raises(InputError, match=f"s.jsonl, line 2: in document {KEY}, entity 1 .*{cause}"):
        read_run(path, gold=gold)
    run = read_run(path, gold=gold, options=ReadOptions(lenient=True))
    assert run.entities(KEY) == clustering(CLUSTERS)
    assert "1 broken mention" in run.warnings[0]


def test_offsets_that_went_through_a_table(saved):
    path = saved(record("a", "x y", [[[0.0, 0.0], ["1", "1"]]]))
    assert texts(read_corpus(path).documents[0]) == [["x", "y"]]
    path = saved({**BERT, "subtoken_map": list(map(float, BERT["subtoken_map"]))})
    assert texts(read_corpus(path).documents[0]) == TEXTS


def test_repeated_spans_keep_the_first_listed_and_score_100(saved, cli):
    path = saved(record("a", "v w x y", [[[2, 2], [3, 3], [3, 3]], [[0, 0], [1, 1], [2, 2]]]))
    assert texts(read_corpus(path).documents[0]) == [["v", "w"], ["x", "y"]]
    outcome = cli("score", path, path, "--json")
    assert {score["f1"] for score in json.loads(outcome.out)["metrics"].values()} == {1}
    assert outcome.err.count("2 repeated spans") == 1


def test_subtokens_that_collapse_to_one_word(saved, gold):
    fine = [[[index, index]] for index in (1, 5, 6, 7, 8, 11, 14, 15)] + [[[1, 7]], [[1, 8]]]
    run = read_run(saved({**BERT, "clusters": [[[2, 4]], [[2, 3]], *fine]}), gold=gold)
    assert sum(entity == ((1, 1),) for entity in run.entities(KEY)) == 1
    assert "widened 1 mention" in run.warnings[0] and "1 repeated span" in run.warnings[1]


def test_word_offsets_beside_a_subtoken_map(saved, gold):
    path = saved({**BERT, "clusters": CLUSTERS})
    run = read_run(path, gold=gold)
    assert run.entities(KEY) == clustering(CLUSTERS)
    assert "3 of 5 spans are impossible as subtokens" in run.warnings[0]
    forced = read_run(path, gold=gold, options=ReadOptions(offsets="subtokens"))
    assert forced.entities(KEY) == clustering([[(0, 0), (1, 1), (3, 3)], [(5, 5)]])


def test_offsets_words_overrides(saved, gold):
    path = saved({**BERT, "clusters": [[[5, 5], [6, 6]]]})
    assert read_run(path, gold=gold).entities(KEY) == clustering([[(2, 2), (3, 3)]])
    in_words = read_run(path, gold=gold, options=ReadOptions(offsets="words"))
    assert in_words.entities(KEY) == clustering([[(5, 5), (6, 6)]])


def test_ragged_subtoken_spans_that_cannot_be_words_stay_subtokens(saved, gold):
    run = read_run(saved({**BERT, "clusters": [[[1, 3], [11, 11]]]}), gold=gold)
    assert run.entities(KEY) == clustering([[(0, 1), (6, 6)]])
    assert "read as subtokens" in run.warnings[0]


@pytest.mark.parametrize("first", ["zoe", "[UNK]"])
def test_what_a_vocabulary_loses_does_not_stop_alignment(first, saved, gold):
    path = saved({**BERT, "sentences": [["[CLS]", first, *SEGMENTS[0][2:]], SEGMENTS[1]]})
    assert read_run(path, gold=gold).entities(KEY) == clustering(CLUSTERS)


def test_coref_hoi_writes_no_newline_between_objects(saved):
    path = saved("".join(json.dumps({**BERT, "doc_key": key, "tokens": WORDS}) for key in "ab"))
    assert [texts(document) for document in read_corpus(path).documents] == [TEXTS, TEXTS]
