"""What the document view draws in each column, and what it says of each entity."""

from dataclasses import replace

import pytest
from hypothesis import given, settings

from corefscope.documents import Document, clustering
from corefscope.problems import CorefscopeError
from corefscope.report import viewer
from corefscope.report.viewer.hues import HUES, NO_HUE, assign_hues
from support.clusterings import WORDS, clusterings, document_of, evaluations_of
from support.scenes import GOLD, A, B


def scene_of(gold, *systems):
    return viewer.document_view(evaluations_of(gold, *systems), "doc").payload["scene"]


def boxes(scene, column):
    words = [word for row in scene["rows"] for word in row[2]]
    return [
        (" ".join(words[start : end + 1]), label, state)
        for start, end, label, state in scene["columns"][column]["mentions"]
    ]


def test_only_wrong_mentions_have_a_state():
    scene = scene_of(GOLD, A, B)
    assert [[box for box in boxes(scene, column) if box[2]] for column in range(3)] == [
        [],
        [
            ("She", "2", "astray"),
            ("a licence", "4", "ghost"),
            ("the old vessel", "3", "ghost"),
            ("the paper", "4", "ghost"),
        ],
        [("It", "3", "unmatched"), ("a licence", "4", "ghost"), ("the paper", "4", "ghost")],
    ]
    assert [column["note"] for column in scene["columns"]] == ["4 entities", "4 errors", "3 errors"]


def test_a_span_error_is_drawn_as_the_system_wrote_it():
    drawn = boxes(scene_of(GOLD, B), 1)
    assert ("her ferry .", "3", "") in drawn
    assert "her ferry" not in [text for text, _, _ in drawn]


def test_an_entity_takes_the_number_of_the_gold_entity_that_it_aligns_with():
    scene = scene_of("[Bo]1 [Al]2 [he]2 [Bo]1 [him]1", "Bo [Al]1 [he]1 [Bo]2 [him]2")
    assert [label for _, label, _ in boxes(scene, 1)] == ["1", "2", "2", "1", "1"]


def test_systems_share_the_label_of_an_entity_that_the_gold_lacks():
    scene = scene_of(
        "[Bo]1 [he]1 rain it snow that",
        "[Bo]1 [he]1 rain it [snow]2 [that]2",
        "[Bo]1 [he]1 [rain]2 [it]2 [snow]3 [that]3",
    )
    assert [label for _, label, _ in boxes(scene, 1)[2:]] == ["+1", "+1"]
    assert [label for _, label, _ in boxes(scene, 2)[2:]] == ["+2", "+2", "+1", "+1"]
    assert scene["entities"]["+1"]["hue"] == NO_HUE
    assert [fate["entity"] for fate in scene["fates"]] == ["1", "+1", "+2"]


def test_a_gold_entity_has_one_colour_beside_every_system():
    beside_a, beside_b = (scene_of(GOLD, system)["entities"] for system in (A, B))
    assert beside_a == beside_b
    assert len({entity["hue"] for entity in beside_a.values()}) == 4


def test_neighbours_differ_in_colour_when_the_hues_run_out():
    hues = assign_hues(clustering([(i, i), (i + 100, i + 100)] for i in range(3 * len(HUES))))
    assert all(len(set(hues[i : i + 4])) == 4 for i in range(len(hues) - 3))


def test_a_text_without_sentences_is_cut_into_rows():
    document = Document("doc", ("word",) * 400, entities=clustering([[(149, 150), (399, 399)]]))
    rows = scene_of(document, document.entities)["rows"]
    assert [(row[0], row[1], len(row[2])) for row in rows] == [
        (1, 0, 150),
        (1, 150, 150),
        (1, 300, 100),
    ]


@pytest.mark.parametrize(
    ("speakers", "shown"), [("Bo Bo Al Al", ["Bo", "Al"]), ("Bo Bo - -", ["", ""])]
)
def test_speakers_are_named_where_they_take_turns(speakers, shown):
    document = replace(document_of("[I]1 came | [you]1 did"), speakers=tuple(speakers.split()))
    assert [row[3] for row in scene_of(document, document.entities)["rows"]] == shown


@pytest.mark.parametrize(
    ("system", "outcomes"),
    [
        ("[Bo]1 [he]1 [him]1 [his]1 [Al]2 [she]2 it", ["Whole", "Whole"]),
        ("[Bo]1 [he]1 [him]3 [his]3 [Al]2 [she]2 it", ["Split in 2", "Whole"]),
        ("[Bo]1 [he]1 [him]1 [his]1 [Al]1 [she]1 it", ["Merged", "Merged into another"]),
        ("[Bo]1 [he]1 [him]1 his Al she [it]1", ["1 missed, 1 extra", "Missed"]),
    ],
)
def test_what_became_of_each_entity(system, outcomes):
    evaluations = evaluations_of("[Bo]1 [he]1 [him]1 [his]1 [Al]2 [she]2 it", system)
    table = viewer.entity_table(evaluations, "doc")
    assert table[["anchor", "mentions"]].to_numpy().tolist() == [["Bo", 4], ["Al", 2]]
    assert table["outcome"].tolist() == outcomes


@settings(max_examples=40)
@given(clusterings().filter(bool), clusterings(), clusterings())
def test_every_mention_and_every_error_is_drawn_once(gold, first, second):
    evaluations = evaluations_of(Document("doc", WORDS, (0, 7), gold), first, second)
    scene = viewer.document_view(evaluations, "doc").payload["scene"]
    for index, entities in enumerate((gold, first, second)):
        drawn = {}
        for start, end, label, state in scene["columns"][index]["mentions"]:
            if state != "ghost":
                drawn.setdefault(label, []).append((start, end))
        assert clustering(drawn.values()) == entities
    for index, evaluation in enumerate(evaluations, 1):
        cards = [card for card in scene["cards"] if index in card["columns"]]
        ids = sorted(id for card in cards for id in card["ids"])
        assert ids == sorted(row.id for row in evaluation.document_errors("doc"))
        spans = {box[:2] for box in scene["columns"][index]["mentions"]}
        assert all(spans.issuperset(card["spans"]) for card in cards)
    for fate in scene["fates"]:
        for outcome in filter(None, fate["outcomes"]):
            own = (piece["count"] for piece in outcome["pieces"] if piece["role"] != "added")
            assert sum(own) == fate["size"]


def test_runs_with_different_singleton_policies_are_refused():
    gold = "[Bo]1 [he]1 [Al]2"
    apart = [evaluations_of(gold, gold, singletons=policy)[0] for policy in ("keep", "drop")]
    with pytest.raises(CorefscopeError, match="Evaluate them together"):
        viewer.document_view(apart, "doc")
