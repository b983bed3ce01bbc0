"""The thesis's figures, against its own totals and prose and against a separate transcription."""

import json

import pytest

from corefscope.analysis import published
from corefscope.analysis.errors.taxonomy import ErrorType
from corefscope.report.compare.published import published_chart, published_table


@pytest.fixture(scope="module")
def transcription(shared):
    return json.loads(shared("published/pani-2021.json").read_bytes())


def test_scores_and_error_counts(transcription):
    metrics, errors = published.metric_differences(), published.error_differences()
    for side, run in (("a", "BERT-base"), ("b", "SpanBERT-base")):
        scores = dict(transcription["table_3_2"][run])
        scores["conll"] = {"f1": scores.pop("conll_f1")}
        scores["mentions"] = {"f1": transcription["table_4_1_mention_f1"][run]}
        expected = {(m, part): x / 100 for m, parts in scores.items() for part, x in parts.items()}
        assert metrics[side].to_dict() == pytest.approx(expected)
        assert errors[side].to_dict() == transcription["table_4_1"][run]
    assert metrics["p_value"].isna().all()


@pytest.mark.parametrize(
    ("table", "keys"),
    [
        ("4.5", ["table_4_5"]),
        ("4.6", ["table_4_6_names", "table_4_6_nominals"]),
        ("4.8", ["table_4_8 (names nominals pronouns)"]),
        ("4.10", ["table_4_10"]),
    ],
)
def test_rows_are_in_the_transcriptions_order(transcription, table, keys):
    expected = [row for key in keys for row in transcription[key]["rows"].values()]
    rows = iter(published.breakdown(table).counts.to_numpy().tolist())
    assert all(row in rows for row in expected)


def test_tables_4_9_and_4_12_row_by_row(transcription):
    counts = published.breakdown("4.9").counts
    names = {"exact": "Same text", "head": "Same head", "neither": "Neither"}
    for label, expected in transcription["table_4_9"]["rows"].items():
        match, kind = label.split()
        assert counts.T[kind.title(), names[match]].tolist() == expected
    found = published.breakdown("4.12")
    expected = transcription["table_4_12 (piece | rest: names nominals pronouns)"]["rows"]
    for row, values in zip(found.scheme.rows, found.counts.to_numpy().tolist(), strict=True):
        assert values == expected[row.conditions.get("pattern", [row.label[0].lower()])[0]]


@pytest.mark.parametrize("table", ["4.5", "4.6", "4.8", "4.9", "4.12"])
def test_rows_add_up_to_table_4_1(table):
    found, errors = published.breakdown(table), published.error_differences()
    kinds = [ErrorType(column["type"][0]) for column in found.scheme.columns.values()]
    parts = found.counts[[row.adds_up for row in found.scheme.rows]]
    assert parts.sum().tolist() == [errors[side][kind] for side in "ab" for kind in kinds]


def test_the_shares_that_the_prose_quotes():
    single = published.breakdown("single-type").table().iloc[0]
    assert single.tolist() == pytest.approx([0.6650, 0.5559, 0.7030, 0.5412], abs=1e-4)


def test_every_figure_is_labelled_as_published():
    tables = [published_table(name) for name in ("3.1", "3.2", *published.BREAKDOWNS)]
    for figure in (*tables, published_chart("4.8")):
        assert figure.title.endswith("(published)")
        assert "Pani (2021)" in figure.signature
    assert "The table gives it fewer" in published_table("4.1").note
