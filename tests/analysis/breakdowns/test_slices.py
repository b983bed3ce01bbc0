from dataclasses import replace

import pytest

from corefscope.analysis.breakdowns.slices import SLICINGS
from corefscope.analysis.errors.distances import later_mentions
from corefscope.analysis.errors.filters import filter_errors
from corefscope.documents import Span
from corefscope.report.breakdowns.slices import slice_cell_filter, slice_chart, slice_table
from corefscope.report.elements.tables import Cell
from support.clusterings import document_of, evaluations_of
from support.corefud import evaluation_of, random_pair

GAP = "and " * 1200
GOLD = f"[Mara]1 lost [her]1 [hat]2 , [it]2 {GAP} [she]1 wept , [Bo]3"
SYSTEM = f"[Mara]1 lost [her]1 [hat]2 , [it]2 {GAP} [she]2 wept , [Bo]3"


def test_recall_by_distance_finds_the_entity_that_returns_after_a_long_gap():
    (evaluation,) = evaluations_of(GOLD, SYSTEM)
    found = SLICINGS["distance"]([evaluation])
    assert found.table().to_dict("split", index=True)["data"] == [[2, 1, 0], [1, 0, 1]]
    assert list(found.conditions) == ["0–9", "1,000–2,999"]
    (error,) = evaluation.errors(**found.conditions["1,000–2,999"]).itertuples()
    assert (error.type, error.text, error.distances) == ("divided_entity", "she", (1203,))


def test_an_entity_counts_towards_its_own_size_and_type():
    types = {Span(0, 0): "person", Span(3, 3): "object"}
    evaluations = evaluations_of(replace(document_of(GOLD), named_entities=types), SYSTEM)
    # Of Mara's three mentions two stay together: MUC 1/2, B³ 5/9 and CEAF-e 4/5.
    recall = (1 / 2 + 5 / 9 + 4 / 5) / 3
    by_size = SLICINGS["entity-size"](evaluations).scores["a"]
    assert by_size.loc["1"].tolist() == [1, 1, 1, 0]
    assert by_size.loc["3–5"].tolist() == pytest.approx([recall, recall, recall, 2])
    by_type = SLICINGS["entity-type"](evaluations).scores["a"]
    assert list(by_type.index) == ["object", "person", "Unknown"]
    assert by_type.loc["person", "Recall"] == pytest.approx(recall)
    assert by_type.loc["object", "Precision"] == pytest.approx(recall)


@pytest.mark.parametrize("match", ["exact", "head"])
def test_every_count_is_its_list_and_every_error_and_loss_is_in_one_slice(match):
    evaluation = evaluation_of(*random_pair(2, 10), match=match, singletons="keep")
    errors = evaluation.errors()
    lost = [
        r.distance
        for d in evaluation.diagnoses.values()
        for r in later_mentions(d)
        if not r.recalled
    ]
    assert lost and sorted(errors["distances"].sum()) == sorted(lost)
    for name, sliced in SLICINGS.items():
        found = sliced([evaluation])
        counts = slice_table(found).frame["system", "Errors"]
        for row, count in counts[counts > 0].items():
            conditions = slice_cell_filter(found, Cell(row, ("system", "Errors"), count))
            assert len(filter_errors(errors, **conditions)) == count
        assert name == "distance" or counts.sum() == len(errors)
        assert len(slice_chart(found).figure["data"][0]["x"]) == len(counts)
