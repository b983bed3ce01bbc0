"""The filters' counts and the tables of the Errors and Documents pages."""

import pandas as pd
import pytest

from corefscope.analysis.errors.filters import filter_errors
from corefscope.report.documents.tables import KEY, document_table
from corefscope.report.errors.facets import choices, describe
from corefscope.report.errors.listing import error_list_table
from support.scenes import harbour_evaluations

EVALUATIONS = harbour_evaluations()


@pytest.fixture
def errors():
    return pd.concat([evaluation.errors(entity_types=False) for evaluation in EVALUATIONS])


@pytest.mark.parametrize(
    "name", ["type", "mention_type", "pronouns", "rest_names", "genre", "fault"]
)
@pytest.mark.parametrize("conditions", [{}, {"run": ["a"], "type": ["conflated_entities"]}])
def test_the_count_of_a_choice_is_the_length_of_its_list(errors, name, conditions):
    offered = choices(errors, conditions, name)
    listed = [len(filter_errors(errors, **conditions | {name: c.value})) for c in offered]
    assert offered
    assert [choice.errors for choice in offered] == listed


def test_a_value_from_a_link_is_offered_too(errors):
    assert choices(errors, {"names": ["1+"]}, "names")[-1][:3] == ("1+", "1+", 1)


def test_conditions_in_words():
    assert describe("not_type", ["span_error"]) == "Type: not Span error"
    assert describe("id", list("abcd")) == "Error: any of 4"


def test_the_error_list_has_each_error_in_its_context(errors):
    (row,) = error_list_table(filter_errors(errors, type="extra_mention")).frame.to_dict("records")
    shown = [row[name] for name in ("Run", "Sentence", "Type", "Mention")]
    assert shown == ["b", 5, "Extra mention", "It"]
    assert row["Word offsets"] == ["27–27"]
    assert row["Before"].endswith("Ice formed .")
    assert row["After"].startswith("was clear")


@pytest.mark.parametrize(
    ("order", "keys"),
    [
        ("corpus", "harbour calm twins"),
        ("most", "harbour twins calm"),
        ("fewest", "calm twins harbour"),
        ("worst", "harbour twins calm"),
        ("best", "calm twins harbour"),
        ("longest", "harbour twins calm"),
    ],
)
def test_documents_in_order(order, keys):
    assert document_table(EVALUATIONS, order).frame[KEY].tolist() == keys.split()
