from corefscope.formats import Upload, describe
from support.format_samples import CONLL, RECORDS, TEXTS, json_lines


def test_an_upload_as_gold():
    seen = describe(Upload("dev.conll", CONLL.encode()))
    assert (seen.format, seen.corpus.name, seen.run) == ("CoNLL-2012", "dev", None)
    assert (seen.documents, seen.words, seen.entities, seen.mentions) == (1, 10, 2, 5)
    assert [list(example.texts) for example in seen.examples] == TEXTS


def test_an_upload_as_system(gold):
    fields = {**RECORDS["jsonlines"], "predicted_clusters": [[[0, 2], [0, 2]]]}
    seen = describe(Upload("mine.jsonl", json_lines(fields).encode()), gold=gold)
    assert (seen.run.name, seen.mentions, seen.singletons) == ("mine", 1, 1)
    assert seen.examples == (("nw/ferry_0", ("Zoë Lindqvist sold",)),)
    assert "1 repeated span" in seen.notices[0].text
