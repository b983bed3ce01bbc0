"""Files that other tools wrote. Their text stays outside the project, so these tests count."""

import json
import re

import pytest

from corefscope.formats import describe, read_corpus, read_run, write_corpus
from corefscope.formats.columns.ptb import read_trees
from corefscope.store import open_inputs
from support.format_samples import texts


def records(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


@pytest.mark.parametrize(
    "name", ["gum-word-ids.conll", "ontogum-3-columns.conll", "winobias.v4_auto_conll"]
)
def test_a_mention_for_each_opening_bracket(name, shared):
    path = shared(f"cases/formats/{name}")
    rows = [line for line in path.read_text(encoding="utf-8").splitlines() if "\t" in line]
    seen = describe(path)
    assert seen.mentions == sum(row.split("\t")[-1].count("(") for row in rows)
    assert (seen.words, seen.notices) == (len(rows), ())


@pytest.mark.parametrize(
    "name",
    ["formats/corefud-french.conllu", "formats/corefud-czech-zeros.conllu", "czech/gold.conllu"],
)
def test_each_corefud_mention_is_read_and_written_back(name, shared, tmp_path):
    path = shared(f"cases/{name}")
    brackets = "".join(re.findall(r"\bEntity=([^|\s]+)", path.read_text(encoding="utf-8")))
    seen = describe(path)
    assert seen.mentions == brackets.count("(") - len(re.findall(r"\[[2-9]/\d\]-", brackets))
    assert write_corpus(seen.corpus, tmp_path / "again.conllu") == ()
    again = read_corpus(tmp_path / "again.conllu")
    for before, after in zip(seen.corpus.documents, again.documents, strict=True):
        assert (repr(after.entities), after.heads) == (repr(before.entities), before.heads)


def test_mentions_are_the_strings_that_their_tools_give(shared):
    path = shared("cases/formats/corenlp.json")
    chains = json.loads(path.read_text(encoding="utf-8"))["corefs"].values()
    expected = sorted([mention["text"] for mention in chain] for chain in chains)
    assert sorted(texts(read_corpus(path).documents[0])) == expected

    def unspaced(entities):
        return sorted([text.replace(" ", "") for text in entity] for entity in entities)

    path = shared("cases/formats/fastcoref.jsonlines")
    for document, fields in zip(read_corpus(path).documents, records(path), strict=True):
        assert unspaced(texts(document)) == unspaced(fields["clusters_strings"])


def test_ends_are_excluded_in_preco_and_wl_coref(shared):
    def preco(fields):
        sentences = fields["sentences"]
        return [[sentences[s][a:b] for s, a, b in e] for e in fields["mention_clusters"]]

    def wl_coref(fields):
        return [[fields["cased_words"][a:b] for a, b in e] for e in fields["span_clusters"]]

    for name, sliced in (("preco.jsonl", preco), ("wl-coref.jsonlines", wl_coref)):
        path = shared(f"cases/formats/{name}")
        for document, fields in zip(read_corpus(path).documents, records(path), strict=True):
            expected = [sorted(map(" ".join, entity)) for entity in sliced(fields)]
            assert sorted(map(sorted, texts(document))) == sorted(expected)


def test_a_file_that_predicts_in_one_field_and_then_the_other(shared):
    path = shared("cases/formats/e2e-french.jsonlines")
    _, (run,) = open_inputs(path)
    first, second = records(path)
    sizes = [len(prediction.entities) for prediction in run.predictions.values()]
    assert sizes == [len(first["predicted_clusters"]), len(second["clusters"])]
    assert "read as the prediction" in run.warnings[0]


def test_coref_hois_output_holds_the_gold_that_it_was_given(shared):
    gold = read_corpus(shared("cases/hoi-checkpoint/gold.conll"))
    path = shared("cases/hoi-checkpoint/predict-output.jsonlines")
    for document in read_corpus(path).documents:
        original = gold.by_key[document.key]
        assert (document.entities, document.sentences) == (original.entities, original.sentences)
    assert read_run(path, gold=gold).warnings == ()


@pytest.mark.parametrize(
    ("gold", "system"),
    [
        ("kitmus/gold.jsonlines", "kitmus/bert4coref.jsonlines"),
        ("kitmus/gold.jsonlines", "kitmus/c2f.jsonlines"),
        ("kitmus/gold.jsonlines", "kitmus/stanford-neural.jsonlines"),
        ("books/maverick.jsonl", "books/booknlp.jsonl"),
    ],
)
def test_scores_equal_those_of_other_scorers(gold, system, shared, cli):
    gold, system = shared(f"cases/{gold}"), shared(f"cases/{system}")
    expected = json.loads(system.with_suffix(".expected.json").read_text(encoding="utf-8"))["score"]
    scored = json.loads(cli("score", gold, system, "--singletons", "keep", "--json").out)
    for metric, values in expected["metrics"].items():
        found = {name: scored["metrics"][metric][name] for name in values}
        assert found == pytest.approx(values, abs=1e-9), metric


def test_a_books_crossing_mentions_are_counted(shared, tmp_path):
    book = read_corpus(shared("cases/books/maverick.jsonl"))
    warnings = " ".join(map(str, write_corpus(book, tmp_path / "book.conll", lenient=True)))
    lost = sum(map(len, book.documents[0].entities)) - describe(tmp_path / "book.conll").mentions
    assert lost > 0 and f"cannot hold {lost} mentions crossing" in warnings


def test_trees_and_conllu_agree_with_the_same_document_in_columns(shared):
    (gum,) = shared("data/amir-zeldes/gum").iterdir()
    columns = read_corpus(shared("cases/ontogum-dev/gold.conll")).by_key["GUM_bio_byron_0"]
    (document,) = read_corpus(gum / "coref/ontogum/conllu/GUM_bio_byron.conllu").documents
    assert (document.words, document.entities) == (columns.words, columns.entities)
    assert (document.sentences, document.genre) == (columns.sentences, columns.genre)
    assert read_trees(gum / "const/GUM_bio_byron.ptb").tree_bits == columns.tree_bits
