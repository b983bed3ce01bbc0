"""Errors and differences as cards, lists of them, and views as HTML."""

import json
from html.parser import HTMLParser

import pytest

import corefscope
from corefscope.documents import Document, Span, clustering
from corefscope.problems import CorefscopeError
from corefscope.report import viewer
from corefscope.report.viewer import list_view
from support.awkward import KEYS, TEXTS, awkward_evaluations
from support.clusterings import document_of, evaluations_of
from support.scenes import GOLD, A, B, harbour_evaluations


def cards_of(view):
    return view.payload["scene"]["cards"]


def test_a_misplaced_piece_has_one_card_and_so_has_an_error_of_both_runs():
    cards = cards_of(viewer.document_view(evaluations_of(GOLD, A, B), "doc"))
    assert [(card["kinds"], card["runs"]) for card in cards] == [
        (["span_error"], ["b"]),
        (["conflated_entities", "divided_entity"], ["a"]),
        (["extra_mention"], ["b"]),
        (["missing_entity"], ["a", "b"]),
        (["missing_mention"], ["a"]),
    ]
    text = "“She” belongs with “Mara Lind”, but was joined to “the harbour master”."
    assert (cards[1]["text"], sorted(cards[1]["entities"])) == (text, ["1", "2"])


def test_the_same_mention_misplaced_in_two_ways_has_two_cards():
    gold = "[Bo]1 [Bo]1 [Al]2 [Al]2 [Cy]3 [Cy]3 [he]"
    cards = cards_of(
        viewer.document_view(evaluations_of(gold + "1", gold + "2", gold + "3"), "doc")
    )
    assert [card["runs"] for card in cards] == [["a"], ["b"]]


def test_a_missed_mention_says_whose_fault_it_was():
    entity, mention = cards_of(viewer.document_view(harbour_evaluations(), "harbour"))[-2:]
    assert (mention["faults"], [*mention["terms"]]) == (["Too wide"], ["Too wide"])
    assert entity["faults"] == ["A · 1 mention pruned, 1 mention not linked"]
    assert [*entity["terms"]] == ["Pruned", "Not linked"]


def test_a_fault_has_the_letter_of_its_runs_column():
    runs = harbour_evaluations()
    for places, letter in (((0, 1), "A"), ((2, 0), "C")):
        entity = cards_of(viewer.document_view(runs, "harbour", places=places))[-2]
        assert entity["faults"][0].startswith(f"{letter} · ")


def test_an_unknown_error_or_document_is_named():
    evaluations = evaluations_of(GOLD, A)
    with pytest.raises(CorefscopeError, match="no error 'doc:x'"):
        viewer.document_view(evaluations, "doc", error="doc:x")
    with pytest.raises(CorefscopeError, match="no document 'other'"):
        viewer.document_view(evaluations, "other")


def test_without_gold_there_are_differences_and_no_errors():
    sides = {"one": document_of(A).entities, "two": document_of(GOLD).entities}
    view = viewer.entities_view(document_of(GOLD), sides)
    assert [card["text"] for card in cards_of(view)] == [
        "“She”: linked to “the harbour master” in A, but linked to “Mara Lind” in B.",
        "Only B has “a licence” and 1 more, kept as a separate entity.",
        "Only B has “the old vessel”, linked to “her ferry”.",
    ]
    assert "error" not in view.json.lower()


def test_an_excerpt_holds_only_the_sentences_that_explain_its_error():
    evaluations = evaluations_of(GOLD, A)
    row = evaluations[0].errors(entity_types=False, type="missing_mention").iloc[0]
    scene = viewer.excerpt_view(evaluations, row).payload["scene"]
    assert [row[0] for row in scene["rows"]] == [1, 5, 6]


def test_a_passage_is_drawn_in_every_column():
    passage = viewer.Passage("doc", (Span(13, 13),), "Only b is right")
    scene = viewer.excerpt_view(evaluations_of(GOLD, A, B), passage).payload["scene"]
    assert [column["letter"] for column in scene["columns"]] == ["", "A", "B"]
    assert sorted(scene["cards"][0]["entities"]) == ["1", "2"]


def test_a_long_list_is_sent_a_page_at_a_time():
    document = Document("doc", ("Bo",) * 62, entities=clustering([[(i, i) for i in range(62)]]))
    evaluations = evaluations_of(document, [[(0, 0), (1, 1)]])
    errors = evaluations[0].errors(entity_types=False)
    page = viewer.list_view(evaluations, errors, page_of="doc:missing_mention:30-30").payload
    assert (page["total"], page["offset"], len(page["items"])) == (60, 25, 25)
    assert page["before"] == "doc:missing_mention:26-26@a"
    assert page["after"] == "doc:missing_mention:52-52@a"


class Elements(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.found = []
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.found.append((tag, dict(attrs)))


def test_the_corpus_stays_text_in_html():
    view = viewer.document_view(awkward_evaluations(), KEYS[1])
    (tag, attributes), (script, _) = Elements(view._repr_html_()).found
    assert (tag, script) == ("corefscope-view", "script")
    rows = json.loads(attributes["data-payload"])["scene"]["rows"]
    assert tuple(row[2][0] for row in rows) == TEXTS
    assert not {"b", "i", "u"} & {tag for tag, _ in Elements(view.page()).found}


def test_quotes_and_broken_characters_survive_saving(tmp_path):
    words = ("'", '"', "&amp;", "\ud83d")
    viewer.entities_view(Document("\ud83d", words), {"a": ()}).save(tmp_path / "view.html")
    found = dict(Elements((tmp_path / "view.html").read_text(encoding="utf-8")).found)
    assert json.loads(found["corefscope-view"]["data-payload"])["scene"]["rows"][0][2] == [*words]


def test_a_list_has_a_conflated_and_divided_piece_once_under_either_name():
    evaluation = corefscope.evaluate(gold="sample", system="bert-base")
    errors = evaluation.errors(document=evaluation.gold.documents[0].key)
    divided = errors[(errors["type"] == "divided_entity") & (errors["twin"] != "")]
    piece = divided.iloc[-1]
    listed = list_view([evaluation], errors, page_of=piece["id"]).payload
    assert listed["total"] == len(errors) - len(divided) < len(errors)
    assert [item["id"] for item in listed["items"] if piece["id"] in item["alsoNamed"]] == [
        piece["twin"]
    ]
    assert list_view([evaluation], divided).payload["total"] == len(divided)
