"""Each cell is the length of its list, and the totals are those of Table 4.1."""

from dataclasses import replace

import pytest

from corefscope.analysis.breakdowns.counting import BREAKDOWNS, breakdown, table_3_1, table_3_2
from corefscope.analysis.breakdowns.examples import EXAMPLES, examples
from corefscope.analysis.errors.filters import filter_errors
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.analysis.evaluation import evaluate_runs
from corefscope.options import Scoring
from corefscope.problems import CorefscopeError
from corefscope.report.breakdowns.charts import breakdown_chart, point_filter
from corefscope.report.breakdowns.tables import breakdown_table, cell_filter
from corefscope.report.elements.tables import Cell
from corefscope.store import Store
from support.clusterings import evaluations_of
from support.corefud import conllu, evaluation_of, random_pair
from support.pairs import damaged

GOLD = "[Mara]1 saw [a boat]2 . [She]1 liked [it]2 . [Tom]3 waved [his]3 hat at [her]1 ."
A = "[Mara]1 saw a boat . [She]1 liked it . [Tom]3 waved [his]3 hat at [her]3 ."
B = "[Mara]1 saw [a boat]2 . She liked [it]2 . [Tom]3 waved [his]3 hat at [her]1 ."


@pytest.fixture(scope="module", params=["drop", "keep"])
def evaluations(request):
    if request.param == "zeros":
        return [evaluation_of(*random_pair(1, 12), match="head", singletons="keep")]
    gold = Store().load_corpus("sample")
    # One entity type for each mention, so that Table 4.6 has all its rows without spaCy.
    typed = (
        replace(d, named_entities={s: "AB"[s.start % 2] for e in d.entities for s in e})
        for d in gold.documents
    )
    gold = replace(gold, documents=tuple(typed))
    runs = [damaged(gold, "light", 0.3, 1), damaged(gold, "heavy", 0.7, 2)]
    found = evaluate_runs(
        gold=gold, systems=runs, scoring=Scoring(singletons=request.param, syntax="words")
    )
    assert all(all(evaluation.error_counts.values()) for evaluation in found)
    return found


WITH_ZEROS = pytest.mark.parametrize("evaluations", ["drop", "keep", "zeros"], indirect=True)


@WITH_ZEROS
@pytest.mark.parametrize("name", BREAKDOWNS)
def test_a_click_on_any_cell_or_bar_lists_as_many_errors_as_it_shows(evaluations, name):
    errors = {e.run.name: e.errors() for e in evaluations}

    def listed(conditions):
        return len(filter_errors(errors[conditions["run"][0]], **conditions))

    found = breakdown(evaluations, name)
    table = breakdown_table(found)
    cells = 0
    for row, values in zip(table.frame.index, table.values, strict=True):
        for column, value in zip(table.frame.columns, values, strict=True):
            if conditions := cell_filter(found, Cell(row, column, value)):
                whole = found.type_totals[column] if found.scheme.shares_only else 1
                assert listed(conditions) == pytest.approx(value * whole)
                cells += 1
    assert cells == found.counts.size
    if not found.scheme.shares_only:
        for trace in breakdown_chart(found).figure["data"]:
            assert [listed(point_filter(found, p)) for p in trace["customdata"]] == trace["x"]


@WITH_ZEROS
@pytest.mark.parametrize("name", ["4.1", "4.3", "4.5", "4.6", "4.8", "4.9", "4.12"])
def test_the_rows_share_out_the_errors_of_table_4_1(evaluations, name):
    found = breakdown(evaluations, name)
    for evaluation in evaluations:
        ids = [
            error
            for row in found.scheme.rows
            for column in found.scheme.columns
            if row.adds_up
            for error in evaluation.errors(**found.conditions(row.label, column))["id"]
        ]
        columns = found.scheme.columns.values()
        kinds = {ErrorType(kind) for column in columns for kind in column.get("type", ErrorType)}
        expected = sum(evaluation.error_counts[kind] for kind in kinds)
        total = next(at for at, row in enumerate(found.scheme.rows) if "Total" in row.label)
        assert len(ids) == len(set(ids)) == expected
        assert found.counts[evaluation.run.name].iloc[total].sum() == expected


@WITH_ZEROS
def test_table_4_10_shares_out_the_first_two_rows_of_table_4_8(evaluations):
    pairs = breakdown(evaluations, "4.8").counts.iloc[:2].sum()
    counts = breakdown(evaluations, "4.10").counts
    assert pairs.sum() > 0
    assert counts.iloc[:-1].sum().tolist() == counts.iloc[-1].tolist() == pairs.tolist()


def test_counts_shares_and_rates_of_a_small_case():
    runs = evaluations_of(GOLD, A, B)
    found = breakdown(runs, "4.1")
    # A misses the boat and puts "her" with Tom. B leaves out "She". The gold has seven mentions.
    assert found.table()["a", ""].tolist() == [0, 1, 0, 0, 1, 0, 1, 3]
    assert found.table()["b", ""].tolist() == [0, 0, 0, 0, 0, 1, 0, 1]
    assert found.table("share").loc["Missing entity", ("a", "")] == pytest.approx(1 / 3)
    assert found.table("rate").loc["Total", ("a", "")] == pytest.approx(3000 / 7)
    assert breakdown(runs, "4.10").counts.loc["it"].tolist() == [0, 1, 0, 0]
    assert breakdown(runs, "4.5").occurrences == {"she": 1}


def test_tables_3_1_and_3_2_of_a_small_case():
    runs = evaluations_of(GOLD, A, B)
    assert table_3_1(runs[0].gold).iloc[0].to_dict() == {
        "Documents": 1,
        "Words": 16,
        "Mentions": 7,
        "Links": 4,
        "Entities": 3,
        "Singletons": 0,
    }
    # B's three links are all right, of the gold's four.
    assert table_3_2(runs).loc["b", "MUC"].tolist() == pytest.approx([1, 3 / 4, 6 / 7])


def test_a_bar_gives_no_share_of_no_errors():
    found = breakdown(evaluations_of(GOLD, A, B), "4.8")
    extra, _, missing, _ = breakdown_chart(found, "share").figure["data"]
    assert (extra["text"][0], missing["text"][0]) == ("–", "100.0%")


def test_examples_show_both_sides():
    a, _ = evaluations_of(GOLD, A, B)
    assert examples(a, "4.7")[["error", "system", "gold"]].to_numpy().tolist() == [
        ["Missing entity", "", "a boat · it"]
    ]
    assert examples(a, "4.11")["system"][0] == "Tom · his · [her]"
    _, b = evaluations_of(GOLD, A, B)
    assert examples(b, "4.4")["gold"][0] == "Mara · [She] · her"


def test_a_wrong_head_is_an_example_where_no_other_span_error_is():
    gold, system = (conllu(f"old/(e1--{head} Ana/e1) left she/(e1--1)") for head in (2, 1))
    found = examples(evaluation_of(gold, system, match="head"), "4.2")
    assert found[["error", "system", "gold"]].to_numpy().tolist() == [
        ["Span error", "“old Ana” has the wrong head.", "old Ana"]
    ]


@pytest.mark.parametrize("name", EXAMPLES)
def test_examples_are_errors_of_the_run(evaluations, name):
    ids = examples(evaluations[1], name)["id"].tolist()
    assert set(evaluations[1].errors(id=ids)["type"]) == set(EXAMPLES[name])


def test_a_table_says_what_stood_in_for_trees(evaluations):
    note = breakdown(evaluations, "4.3").note
    assert "word lists" in note
    assert "Without trees" in note


def test_unknown_names_list_the_choices():
    runs = evaluations_of(GOLD, A, B)
    with pytest.raises(CorefscopeError, match=r"Choose from: 4\.1, 4\.3"):
        breakdown(runs, "4.13")
    with pytest.raises(CorefscopeError, match="count, share, rate"):
        breakdown(runs, "4.1").table("percent")
    with pytest.raises(CorefscopeError, match="different names"):
        breakdown([runs[0], runs[0]], "4.1")
