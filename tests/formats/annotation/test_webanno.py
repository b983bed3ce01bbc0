import pytest

import corefscope
from corefscope.documents import EmptyNode
from corefscope.formats import read_corpus
from support.format_samples import texts

CHAINS = "#T_CH=custom.Link|referenceRelation"


def sheet(layer, *rows):
    return "\n".join(["#FORMAT=WebAnno TSV 3.3", layer, "", *(r.replace(" ", "\t") for r in rows)])


@pytest.mark.parametrize(
    ("layer", "values", "entities", "codes"),
    [
        ("Span|cluster_id", "7 8 7 *", 3, []),
        ("Mention|label", "e1 e2 e1 e3", 3, []),
        ("Span|label", "e1 e2 e1 e3", 3, []),
        ("Mention|entity", "Ida Omar Ida *", 3, ["entities_by_feature"]),
        ("Referent|entity", "person place person person", 4, ["unlinked_document"]),
        ("Mention|form", "name name pronoun name", 4, ["unlinked_document"]),
    ],
)
def test_a_feature_names_the_entity_unless_it_holds_types(layer, values, entities, codes, saved):
    rows = (f"1-{i} 0-1 w{i} {value}" for i, value in enumerate(values.split(), 1))
    corpus = read_corpus(saved(sheet(f"#T_SP=custom.{layer}", *rows)))
    found = texts(corpus.documents[0])
    assert (len(found), found[0]) == (entities, ["w1", "w3"] if entities == 3 else ["w1"])
    assert [notice.code for notice in corpus.notices] == codes


def test_a_token_is_cut_where_mentions_start_and_end(saved):
    rows = [
        "1-1 10-18 🙂他说他的船 _",
        "1-1.1 14-15 他 *->1-1",
        "1-1.2 14-17 他的船 *->2-1",
        "1-2 18-21 和小明 _",
        "1-2.1 18-19 和 *->2-1",
        "1-2.2 19-21 小明 *->1-2",
    ]
    (document,) = read_corpus(saved(sheet(CHAINS, *rows))).documents
    assert document.words == ("🙂他说", "他", "的船", "和", "小明")
    assert document.entities == (((1, 1), (4, 4)), ((1, 3),))


def test_a_mention_without_width_is_a_zero(saved):
    rows = ["1-1 0-3 Ida *->1-1", "1-1.1 3-3  *->1-2", "2-1 4-8 Vino _", "2-1.1 4-4  *->1-3"]
    path = saved(sheet(CHAINS, *rows))
    (entity,) = read_corpus(path).documents[0].entities
    assert [mention.zero for mention in entity[1:]] == [EmptyNode(0), EmptyNode(1, follows=False)]
    assert corefscope.evaluate(gold=path, system=path).conll_f1 == 1


@pytest.mark.parametrize("word", ["Ida", "<e1>Ida</e1>", "(1)"])
@pytest.mark.parametrize("features", range(1, 9))
def test_the_signature_wins_however_many_columns_there_are(features, word, saved):
    layer = "#T_SP=custom.Mention|cluster" + "|x" * (features - 1)
    rows = (f"1-{i} 0-1 {word}" + " 1" * features for i in (1, 2))
    corpus = read_corpus(saved(sheet(layer, *rows)))
    assert (corpus.format, texts(corpus.documents[0])) == ("webanno", [[word, word]])
