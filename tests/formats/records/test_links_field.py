"""The `links` field of JSON lines, in each unit that offsets can count."""

import json

import pytest

from corefscope.documents import Corpus, Link, Span
from corefscope.documents.links import sure_links
from corefscope.formats import ReadOptions, read_run, write_corpus
from corefscope.problems import InputError
from corefscope.store import Store
from support.clusterings import document_of
from support.links import linked_run

GOLD = Corpus("gold", (document_of("[Mara Lind]1 met Ivo . [She]1 left ."),))
WORDS = GOLD.documents[0].words
EXPECTED = {Span(5, 5): Link(Span(0, 1), 0.75, None, (Link(Span(3, 3), 0.2), Link(None, 0.1)))}


def fields(she, mara, ivo, **changes):
    others = [{"antecedent": ivo, "probability": 0.2}, {"antecedent": None, "probability": 0.1}]
    link = {"mention": she, "antecedent": mara, "probability": 0.75, "alternatives": others}
    return {"doc_key": "doc", "clusters": [[mara, she]], "links": [link | changes]}


def in_words(**changes):
    return {"tokens": WORDS, **fields([5, 5], [0, 1], [3, 3], **changes)}


@pytest.mark.parametrize(
    "record",
    [
        in_words(),
        {"tokens": ["Ma", "ra", *WORDS[1:]], **fields([6, 6], [0, 2], [4, 4])},
        {"text": "Mara Lind met Ivo. She left.", **fields([19, 22], [0, 9], [14, 17])},
        {
            "sentences": [["[CLS]", "Ma", "##ra", *WORDS[1:], "[SEP]"]],
            "subtoken_map": [0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 7],
            **fields([7, 7], [1, 3], [5, 5]),
        },
    ],
    ids=["words", "other words", "characters", "subtokens"],
)
def test_links_count_as_the_files_mentions_do(saved, record):
    assert read_run(saved(record), gold=GOLD).predictions["doc"].links == EXPECTED


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"probability": 4.2}, "link 0 has the “probability” 4.2; call a raw score “score”"),
        ({"probability": "high"}, "not a finite number"),
        ({"score": float("nan")}, "not a finite number"),
        ({"mention": [5]}, r"has \[5\] for its “mention”"),
        ({"antecedent": [0, 99]}, "0 to 99, but the last offset is 7"),
        ({"alternatives": [[3, 3]]}, "an object with an “antecedent”"),
    ],
)
def test_a_broken_link_names_its_line_and_can_be_dropped(saved, changes, message):
    path = saved(in_words(**changes))
    with pytest.raises(InputError, match=f"line 1: .*{message}"):
        read_run(path, gold=GOLD)
    found = read_run(path, gold=GOLD, options=ReadOptions(lenient=True)).predictions["doc"]
    assert (found.links, found.entities) == ({}, GOLD.documents[0].entities)


@pytest.mark.parametrize(
    ("record", "code"),
    [
        (in_words(antecedent=[3, 3]), "stray_link"),
        (in_words() | {"links": ["https://example.org"]}, "unread_links"),
    ],
)
def test_what_is_no_link_of_these_entities_is_left_with_a_notice(saved, record, code):
    run = read_run(saved(record), gold=GOLD)
    assert ([notice.code for notice in run.notices], run.predictions["doc"].links) == ([code], {})


def test_a_shipped_runs_links_come_back_from_its_file_and_from_the_store(tmp_path, home):
    whole, shipped = Store().load_corpus("sample"), Store().load_run("roberta-base", "sample")
    corpus = Corpus("few", whole.documents[:2])
    write_corpus(corpus, tmp_path / "out.jsonlines", run=shipped)
    first = json.loads((tmp_path / "out.jsonlines").read_text().splitlines()[0])["links"][1]
    assert list(first) == ["mention", "antecedent", "probability", "score", "alternatives"]
    Store().save(corpus, [read_run(tmp_path / "out.jsonlines", gold=corpus)])
    for key, found in Store().load_run("out", "few").predictions.items():
        assert dict(found.links) == dict(shipped.predictions[key].links) != {}


def test_a_threshold_splits_an_entity_at_its_weak_links():
    a, b, c, d, e = (Span(n, n) for n in range(5))
    links = {b: Link(a, 0.9), c: Link(b, 0.4, 1, (Link(None, 0.5),)), d: Link(c, 0.5)}
    entities, kept = sure_links(((a, b, c, d, e),), links | {e: Link(a, 0.1)}, 0.5)
    assert entities == ((a, b), (c, d))
    assert kept[c] == Link(None, 0.5, None, (Link(b, 0.4, 1),))


def test_a_written_run_keeps_its_candidates_until_it_is_edited(saved, tmp_path):
    answers = {"Mara Lind": [], "Ivo": [], "She": [("Mara Lind", 0.8, 2.0), (None, 0.2, 0.0)]}
    run, path = linked_run(GOLD.documents[0], answers), tmp_path / "run.jsonlines"
    write_corpus(GOLD, path, run=run)
    record = json.loads(path.read_text())
    assert (
        read_run(path, gold=GOLD).predictions["doc"].detection == run.predictions["doc"].detection
    )
    record["predicted_clusters"][0].append([3, 3])
    assert read_run(saved(record), gold=GOLD).predictions["doc"].detection is None
